//! Splits the loads and stores of aggregates that hold packed vectors, so that `packed` sees each vector.

use super::packed::{address_of_store, holds_packed_vector, operands};

/// Rewrites such accesses in IR that `opt` has printed into one for each scalar and vector.
pub(super) fn split_accesses(ir: &str) -> String {
    let lines = ir.lines().enumerate();
    lines
        .map(|(number, line)| split(line, &format!("%member.{number}")).unwrap_or_else(|| line.into()) + "\n")
        .collect()
}

/// `line` member by member, with names that start with `stem`.
fn split(line: &str, stem: &str) -> Option<String> {
    let stored = operands(line, "store");
    let start = stored.or_else(|| operands(line, "load"))?;
    let (ty, after_type) = first_type(&line[start..]);
    let members = members(ty).filter(|_| holds_packed_vector(ty))?;
    let address = if stored.is_some() { &line[address_of_store(line)?..] } else { after_type };
    let address = address.strip_prefix(", ")?.rsplit_once(", align ")?.0;
    let pointer = if address.starts_with("ptr addrspace(") { &address[..=address.find(')')?] } else { "ptr" };

    let (mut lines, mut whole) = (Vec::new(), "poison".to_owned());
    for (index, member) in members.into_iter().enumerate() {
        let name = format!("{stem}.{index}");
        let access = |line: String| split(&line, &name).unwrap_or(line);
        lines.push(format!("  {name}.at = getelementptr {ty}, {address}, i32 0, i32 {index}"));
        if stored.is_some() {
            lines.push(format!("  {name} = extractvalue {}, {index}", &line[start..address_of_store(line)?]));
            lines.push(access(format!("  store {member} {name}, {pointer} {name}.at, align 1")));
        } else {
            lines.push(access(format!("  {name} = load {member}, {pointer} {name}.at, align 1")));
            lines.push(format!("  {name}.in = insertvalue {ty} {whole}, {member} {name}, {index}"));
            whole = format!("{name}.in");
        }
    }
    if stored.is_none() {
        lines.push(format!("{} = select i1 true, {ty} {whole}, {ty} poison", line.split_once(" = ")?.0));
    }
    Some(lines.join("\n"))
}

/// The aggregate or vector type that `text` starts with, or else all up to the first comma; and the rest.
fn first_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let is_end = |(_, character): &(usize, char)| {
        depth += i32::from("<{[".contains(*character)) - i32::from(">}]".contains(*character));
        depth == 0 && ",>}]".contains(*character)
    };
    let end = text.char_indices().find(is_end).map(|(index, last)| index + usize::from(last != ','));
    text.split_at(end.unwrap_or(text.len()))
}

/// The members of an array or structure type.
fn members(ty: &str) -> Option<Vec<&str>> {
    if let Some(inside) = ty.strip_prefix('[') {
        let (length, element) = inside.strip_suffix(']')?.split_once(" x ")?;
        return Some(vec![element; length.parse().ok()?]);
    }
    let mut rest = ty.trim_start_matches('<').strip_prefix("{ ")?.trim_end_matches('>').strip_suffix(" }")?;
    let mut members = Vec::new();
    while !rest.is_empty() {
        let (member, after) = first_type(rest);
        members.push(member);
        rest = after.trim_start_matches(", ");
    }
    Some(members)
}
