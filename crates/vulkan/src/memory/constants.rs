//! Loads from constants that need no buffer: those whose result is known, and those from a small table.

use smallvec::SmallVec;
use spirv_llc_mir::{Access, Builder, Chain, ConstId, ConstantKind, Module, Offset, Op, Type, TypeId, Value};

use crate::arithmetic::{add, divide, low_word, mask, multiply};

/// How many casts and chains are looked through.
const MAX_STEPS: usize = 16;

/// The words of a table that fits in a vector. A longer one is faster in its buffer than in a private array.
const TABLE_WORDS: u64 = 4;

/// Loads the `ty`, or takes it from the initialiser of a constant.
pub(super) fn load_number(b: &mut Builder<'_>, ty: TypeId, pointer: Value, access: Access) -> Value {
    constant_and_offset(b, ty, pointer, access)
        .and_then(|(contents, offset)| known_number(b, ty, contents, &offset))
        .unwrap_or_else(|| b.load(ty, pointer, access))
}

/// The number `ty` at `offset` in `contents`, if it is always the same.
pub(super) fn known_number(
    b: &mut Builder<'_>,
    ty: TypeId,
    contents: ConstId,
    offset: &Offset,
) -> Option<Value> {
    let bits = bits_at(b, contents, offset.known()?, b.layout(ty).size)?;
    Some(b.constant(ty, bits))
}

/// Takes the `ty` at `offset` from a constant vector, if it is a whole entry of `contents` and they fit in one.
pub(super) fn look_up(b: &mut Builder<'_>, ty: TypeId, contents: ConstId, offset: Offset) -> Option<Value> {
    let size = b.layout(ty).size;
    let length = b.layout(b[contents].ty).size;
    if offset.terms.is_empty()
        || size > 4
        || !offset.step_bits().is_multiple_of(size)
        || length > 4 * TABLE_WORDS
    {
        return None;
    }
    let (word, mut words) = (b.int_type(32), Vec::new());
    for start in (0..4 * TABLE_WORDS).step_by(4) {
        let bits = bits_at(b, contents, start, length.saturating_sub(start).min(4))?;
        words.push(b.scalar_constant(word, bits));
    }
    let vector = b.vector_type(word, TABLE_WORDS as u32);
    let (table, mut byte) = (b.composite_constant(vector, words), b.u32(offset.constant as u32));
    for (index, step) in offset.terms {
        let index = low_word(b, index);
        let term = multiply(b, index, step);
        byte = add(b, byte, term);
    }
    let lane = divide(b, byte, 4);
    let lane = mask(b, lane, TABLE_WORDS - 1);
    let chosen = b.emit(Op::VectorExtractDynamic, word, [table.into(), lane]);
    let within = if size < 4 { mask(b, byte, 3) } else { b.u32(0) };
    let shift = multiply(b, within, 8);
    Some(b.field(chosen, shift, ty))
}

/// The constant that an ordinary load of the number `ty` from `pointer` reads, and where in that.
pub(super) fn constant_and_offset(
    b: &Builder<'_>,
    ty: TypeId,
    mut pointer: Value,
    access: Access,
) -> Option<(ConstId, Offset)> {
    if access.volatile || !matches!(b[ty], Type::Int(_) | Type::Float(_)) {
        return None;
    }
    let mut chains = SmallVec::<[Chain; 4]>::new();
    for _ in 0..MAX_STEPS {
        let Some((op, operands)) = b.definition(pointer) else {
            let (contents, mut sum) = (b.constant_at(pointer)?, Offset::default());
            for offset in chains.iter().map(|chain| chain.offset(b, &b.body)) {
                sum.constant = sum.constant.wrapping_add(offset.constant);
                sum.terms.extend(offset.terms);
            }
            return Some((contents, sum));
        };
        pointer = match Chain::of(op, operands) {
            Some(chain) => {
                chains.push(chain);
                chain.base
            }
            None if op == Op::Bitcast => operands[0].value()?,
            None => return None,
        };
    }
    None
}

/// The `size` bytes at `offset` in `constant`, as a number.
fn bits_at(module: &Module, constant: ConstId, offset: u64, size: u64) -> Option<u64> {
    let mut bytes = (0..size).rev().map(|byte| byte_at(module, constant, offset.checked_add(byte)?));
    bytes.try_fold(0, |high: u64, byte| Some(high << 8 | u64::from(byte?)))
}

/// The byte at `offset` in `constant`, unless it is part of an address or lies outside.
pub(crate) fn byte_at(module: &Module, constant: ConstId, offset: u64) -> Option<u8> {
    let ty = module[constant].ty;
    let layout = Some(module.layout(ty)).filter(|layout| offset < layout.size)?;
    match &module[constant].kind {
        ConstantKind::Null | ConstantKind::Undef => Some(0),
        ConstantKind::Scalar(bits) => Some(bits.to_le_bytes()[offset as usize]),
        ConstantKind::Composite(parts) => {
            let index = match module[ty] {
                Type::Struct(_) => layout.offsets.partition_point(|&start| start <= offset) as u64 - 1,
                _ => offset / module.layout(module[parts[0]].ty).size,
            };
            let (part, start) = module.part_at(ty, index)?;
            match parts.get(index as usize).filter(|_| offset - start < module.layout(part).size) {
                Some(&part) => byte_at(module, part, offset - start),
                None => Some(0),
            }
        }
        ConstantKind::Instruction { .. } => None,
    }
}
