//! Reads an item's operands as the grammar does: each enumerant among them has needs of its own.

use spirv::{MemoryAccess, Op, StorageClass};
use spirv_llc_grammar::{self as grammar, Category, Cursor, Entry, Kind, Quantifier};
use spirv_llc_mir::Operand;

use super::Needs;
use crate::contents::Item;

/// Whether the operands of `item` plainly fit and need nothing, as those of most instructions do.
fn is_plain(item: &Item<'_>) -> bool {
    use Operand::{Block, Literal, Value};
    const ALIGNED: u32 = MemoryAccess::ALIGNED.bits();
    const FUNCTION: u32 = StorageClass::Function as u32;
    const VALUE: grammar::Operand = grammar::Operand { kind: Kind::IdRef, quantifier: Quantifier::One };
    let are_values = |operands: &[Operand]| operands.iter().all(|operand| matches!(operand, Value(_)));
    let takes_values = |entry: &Entry, operands: &[Operand]| {
        let expected = entry.operands();
        expected.len() == operands.len() && expected.iter().all(|&kind| kind == VALUE) && are_values(operands)
    };
    match (item.op, item.operands) {
        _ if item.kind != Kind::Op => false,
        (Op::Load, [Value(_), Literal(ALIGNED), Literal(_)])
        | (Op::Store, [Value(_), Value(_), Literal(ALIGNED), Literal(_)])
        | (Op::Variable, [Literal(FUNCTION)])
        | (Op::CompositeExtract, [Value(_), Literal(_)])
        | (Op::CompositeInsert, [Value(_), Value(_), Literal(_)])
        | (Op::Branch, [Block(_)])
        | (Op::BranchConditional, [Value(_), Block(_), Block(_)]) => true,
        (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [Value(_), Value(_), rest @ ..])
        | (Op::FunctionCall, [Operand::Function(_), rest @ ..]) => are_values(rest),
        (Op::ExtInst, [Operand::Set(set), Literal(number), rest @ ..]) => {
            set.kind().entry(*number).is_some_and(|entry| takes_values(entry, rest))
        }
        (_, operands) => takes_values(item.entry, operands),
    }
}

impl Needs<'_> {
    /// Fails with the fault, as a noun phrase, if the operands do not fit the grammar.
    pub(super) fn add_operands(&mut self, item: &Item<'_>) -> Result<(), String> {
        if is_plain(item) {
            return Ok(());
        }
        let (mut cursor, operands) = match *item.operands {
            [Operand::Set(set), Operand::Literal(number), ref operands @ ..] => {
                let entry =
                    set.kind().entry(number).ok_or_else(|| format!("the unknown instruction {number}"))?;
                (Cursor::new(entry), operands)
            }
            _ => (Cursor::new(item.entry), item.operands),
        };
        for &operand in operands {
            let kind = cursor.advance(operand.literal()).ok_or("too many operands")?;
            match (kind, operand) {
                (Kind::IdRef, Operand::Value(_)) | (Kind::LiteralInteger, Operand::Literal(_)) => {}
                (Kind::LiteralString, Operand::String(_)) => {}
                // The one kind whose numbers may take two words.
                (Kind::LiteralContextDependentNumber, Operand::Literal(_)) => return Ok(()),
                (Kind::IdScope | Kind::IdMemorySemantics, Operand::Value(value)) => {
                    let kind = if kind == Kind::IdScope { Kind::Scope } else { Kind::MemorySemantics };
                    if let Some(bits) = self.module.constant_bits(value) {
                        self.enumerant(kind, bits as u32, item.site);
                    }
                }
                _ => self.add_operand(kind, operand, item)?,
            }
        }
        if cursor.may_end() { Ok(()) } else { Err("too few operands".to_owned()) }
    }

    fn add_operand(&mut self, kind: Kind, operand: Operand, item: &Item<'_>) -> Result<(), String> {
        let fits = match (kind.category(), operand) {
            (Category::ValueEnum | Category::BitEnum, Operand::Literal(word)) => {
                let mut known = None;
                for entry in kind.decode(word) {
                    *known.get_or_insert(0) |= entry.value();
                    self.entry(kind, entry, item.site);
                }
                return if known == Some(word) {
                    Ok(())
                } else {
                    Err(format!("the unknown {kind:?} {word}"))
                };
            }
            (_, Operand::String(_)) => false,
            (Category::Composite, _) => true,
            (Category::Literal, Operand::Literal(_)) => kind != Kind::LiteralString,
            (category, operand) => category == Category::Id && operand.literal().is_none(),
        };
        if fits { Ok(()) } else { Err(format!("an operand that is no {kind:?}")) }
    }
}
