//! Spells out how vectors such as `<20 x i12>`, whose lanes are not whole bytes, lie in memory.
//!
//! LLVM 22's x86 back end mixes up their bits, so the host sees them only as plain integers.

use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Vector {
    lanes: u32,
    width: u32,
}

/// Rewrites the loads, stores and bitcasts of such vectors in IR that `opt` has printed.
pub(super) fn spell_out(ir: &str) -> String {
    let mut used = BTreeSet::new();
    let mut text = String::new();
    for (number, line) in ir.lines().enumerate() {
        let line = pack_operand(line, number, &mut used).unwrap_or_else(|| line.into());
        let (earlier, line) = line.rsplit_once('\n').unwrap_or(("", &line));
        let line = unpack_result(line, number, &mut used).unwrap_or_else(|| line.into());
        text += &format!("{earlier}\n{line}\n");
    }
    used.into_iter().fold(text, |text, vector| text + &vector.helpers())
}

/// Whether the type `ty` has such a vector in it.
pub(super) fn holds_packed_vector(ty: &str) -> bool {
    ty.match_indices('<').any(|(start, _)| Vector::parse(&ty[start..]).is_some())
}

/// Where the operands start in `line`, if it is an instruction with this opcode.
pub(super) fn operands(line: &str, opcode: &str) -> Option<usize> {
    let instruction = line.strip_prefix("  ")?.split_once(" = ").map_or(&line[2..], |(_, rest)| rest);
    let rest = instruction.strip_prefix(opcode)?.strip_prefix(' ')?;
    Some(line.len() - rest.trim_start_matches("volatile ").len())
}

/// Where the comma before a store's address is. Either operand may be an expression with more pointers.
pub(super) fn address_of_store(line: &str) -> Option<usize> {
    let is_outermost =
        |&comma: &usize| line[..comma].matches('(').count() == line[..comma].matches(')').count();
    line.rmatch_indices(", ptr").map(|(comma, _)| comma).find(is_outermost)
}

fn pack_operand(line: &str, number: usize, used: &mut BTreeSet<Vector>) -> Option<String> {
    let (start, end) = match operands(line, "store") {
        Some(start) => (start, address_of_store(line)?),
        None => (operands(line, "bitcast")?, line.rfind(" to ")?),
    };
    let (vector, _) = Vector::parse(&line[start..])?;
    used.insert(vector);
    let (before, operand, after, whole) = (&line[..start], &line[start..end], &line[end..], vector.whole());
    Some(format!(
        "  %packed.{number} = call {whole} @\"pack {vector}\"({operand})\n{before}{whole} %packed.{number}{after}"
    ))
}

fn unpack_result(line: &str, number: usize, used: &mut BTreeSet<Vector>) -> Option<String> {
    let start = match operands(line, "load") {
        Some(start) => start,
        None => operands(line, "bitcast").and(line.rfind(" to "))? + " to ".len(),
    };
    let (vector, after) = Vector::parse(&line[start..])?;
    used.insert(vector);
    let ((result, before), whole) = (line[..start].split_once(" = ")?, vector.whole());
    Some(format!(
        "  %whole.{number} = {before}{whole}{after}\n{result} = call {vector} @\"unpack {vector}\"({whole} %whole.{number})"
    ))
}

impl Vector {
    /// The type that `text` starts with, and what follows it.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let (inside, after) = text.strip_prefix('<')?.split_once('>')?;
        let (lanes, width) = inside.split_once(" x i")?;
        let vector = Self { lanes: lanes.parse().ok()?, width: width.parse().ok()? };
        (vector.lanes > 1 && !vector.width.is_multiple_of(8)).then_some((vector, after))
    }

    /// The integer type of the same size.
    fn whole(self) -> String {
        format!("i{}", self.lanes * self.width)
    }

    fn helpers(self) -> String {
        let (Self { lanes, width }, whole) = (self, self.whole());
        let (mut pack, mut unpack) = (String::new(), String::new());
        for lane in 0..lanes {
            let (next, shift) = (lane + 1, lane * width);
            pack += &format!(
                "  %lane{lane} = extractelement {self} %vector, i32 {lane}
  %low{lane} = zext i{width} %lane{lane} to {whole}
  %shifted{lane} = shl {whole} %low{lane}, {shift}
  %bits{next} = or {whole} %bits{lane}, %shifted{lane}\n"
            );
            unpack += &format!(
                "  %shifted{lane} = lshr {whole} %bits, {shift}
  %lane{lane} = trunc {whole} %shifted{lane} to i{width}
  %vector{next} = insertelement {self} %vector{lane}, i{width} %lane{lane}, i32 {lane}\n"
            );
        }
        format!(
            r#"
define internal {whole} @"pack {self}"({self} %vector) alwaysinline {{
  %bits0 = freeze {whole} 0
{pack}  ret {whole} %bits{lanes}
}}

define internal {self} @"unpack {self}"({whole} %bits) alwaysinline {{
  %vector0 = freeze {self} zeroinitializer
{unpack}  ret {self} %vector{lanes}
}}
"#
        )
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} x i{}>", self.lanes, self.width)
    }
}
