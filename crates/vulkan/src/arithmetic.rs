//! Integer arithmetic for addresses. It folds constants, because most offsets are known.

use spirv_llc_mir::{Builder, Op, Operand, Value};

pub(crate) fn add(b: &mut Builder<'_>, left: Value, right: Value) -> Value {
    match (b.constant_bits(left), b.constant_bits(right)) {
        (_, Some(right)) => add_const(b, left, right),
        (Some(left), _) => add_const(b, right, left),
        _ => b.binary(Op::IAdd, left, right),
    }
}

pub(crate) fn add_const(b: &mut Builder<'_>, value: Value, amount: u64) -> Value {
    let constant = b.constant_like(value, amount);
    match b.constant_bits(value) {
        Some(known) => b.constant_like(value, known.wrapping_add(amount)),
        None if b.is_zero(constant) => value,
        None => b.binary(Op::IAdd, value, constant),
    }
}

pub(crate) fn multiply(b: &mut Builder<'_>, value: Value, factor: u64) -> Value {
    match b.constant_bits(value) {
        Some(known) => b.constant_like(value, known.wrapping_mul(factor)),
        None if factor == 1 => value,
        None => b.binary_const(Op::IMul, value, factor),
    }
}

/// `value` divided by a power of two, rounded down.
pub(crate) fn divide(b: &mut Builder<'_>, value: Value, divisor: u64) -> Value {
    match b.constant_bits(value) {
        Some(known) => b.constant_like(value, known / divisor),
        None if divisor == 1 => value,
        None => b.binary_const(Op::ShiftRightLogical, value, divisor.ilog2().into()),
    }
}

pub(crate) fn mask(b: &mut Builder<'_>, value: Value, bits: u64) -> Value {
    match b.constant_bits(value) {
        Some(known) => b.constant_like(value, known & bits),
        None => b.binary_const(Op::BitwiseAnd, value, bits),
    }
}

/// What `value` leaves when it is divided by the power of two `divisor`, if its last few sums and products tell.
pub(crate) fn known_remainder(b: &Builder<'_>, value: Value, divisor: u64) -> Option<u64> {
    const MAX_DEPTH: u32 = 4;
    fn search(b: &Builder<'_>, value: Value, divisor: u64, depth: u32) -> Option<u64> {
        let part = |value| search(b, value, divisor, depth.checked_sub(1)?);
        let number = match b.definition(value) {
            Some((Op::IAdd, &[Operand::Value(left), Operand::Value(right)])) => part(left)? + part(right)?,
            Some((Op::IMul, &[_, Operand::Value(factor)])) => part(factor).filter(|&rest| rest == 0)?,
            _ => b.constant_bits(value)?,
        };
        Some(number % divisor)
    }
    search(b, value, divisor, MAX_DEPTH)
}

/// The signed `value` in 32 bits. One that was widened from 32 bits is taken from before that.
pub(crate) fn low_word(b: &mut Builder<'_>, value: Value) -> Value {
    match b.definition(value) {
        Some((Op::UConvert | Op::SConvert, &[Operand::Value(source)]))
            if b.int_bits(b.type_of(source)) == Some(32) && b.int_bits(b.type_of(value)) == Some(64) =>
        {
            source
        }
        _ => b.resize(value, 32, true),
    }
}
