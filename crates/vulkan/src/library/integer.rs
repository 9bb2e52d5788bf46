//! The operations on integers.

use spirv_llc_mir::{Builder, Math, Op, TypeId, Value};

use super::glsl::{Glsl, glsl};
use crate::arithmetic::mask;
use crate::lanes::from_lanes;

/// The operation `math` with a result of type `ty`, if it is one on integers.
pub(super) fn library(b: &mut Builder<'_>, math: Math, ty: TypeId, args: &[Value]) -> Option<Value> {
    use Math::*;
    let signed = math.name().starts_with("s_");
    Some(match (math, args) {
        (UAbs, &[x]) => x,
        (SAbs, &[x]) => {
            let (is_negative, negated) = (is_negative(b, x), b.unary(Op::SNegate, x));
            b.select(is_negative, negated, x)
        }
        (SAbsDiff | UAbsDiff, &[x, y]) => {
            let (high, low) = (maximum(b, signed, x, y), minimum(b, signed, x, y));
            b.binary(Op::ISub, high, low)
        }
        (SMin | UMin, &[x, y]) => minimum(b, signed, x, y),
        (SMax | UMax, &[x, y]) => maximum(b, signed, x, y),
        (SClamp | UClamp, &[x, low, high]) => {
            let raised = maximum(b, signed, x, low);
            minimum(b, signed, raised, high)
        }
        (UAddSat, &[x, y]) => add_unsigned(b, x, y),
        (USubSat, &[x, y]) => {
            let high = maximum(b, false, x, y);
            b.binary(Op::ISub, high, y)
        }
        (SAddSat, &[x, y]) => saturate_signed(b, Op::IAdd, x, y),
        (SSubSat, &[x, y]) => saturate_signed(b, Op::ISub, x, y),
        (SHadd | UHadd, &[x, y]) => average(b, signed, [Op::BitwiseAnd, Op::IAdd], x, y),
        (SRhadd | URhadd, &[x, y]) => average(b, signed, [Op::BitwiseOr, Op::ISub], x, y),
        (Clz | Ctz | Popcount, &[x]) => {
            let count = if math == Popcount { count_ones(b, x) } else { count_zeros(b, x, math == Clz) };
            b.resize(count, width(b, x), false)
        }
        (Rotate, &[x, amount]) => rotate(b, x, amount),
        (SUpsample | UUpsample, &[high, low]) => {
            let bits = width(b, low);
            let [high, low] = [high, low].map(|half| b.resize(half, 2 * bits, false));
            let high = b.binary_const(Op::ShiftLeftLogical, high, bits.into());
            b.binary(Op::BitwiseOr, high, low)
        }
        (SMul24 | UMul24, &[x, y]) => b.binary(Op::IMul, x, y),
        (SMulHi | UMulHi, &[x, y]) => high_product(b, signed, ty, x, y),
        (SMad24 | UMad24, &[x, y, z]) => {
            let product = b.binary(Op::IMul, x, y);
            b.binary(Op::IAdd, product, z)
        }
        (SMadHi | UMadHi, &[x, y, z]) => {
            let product = high_product(b, signed, ty, x, y);
            b.binary(Op::IAdd, product, z)
        }
        (SMadSat | UMadSat, &[x, y, z]) => multiply_add_saturated(b, signed, ty, [x, y, z]),
        _ => return None,
    })
}

fn width(b: &Builder<'_>, x: Value) -> u32 {
    b.int_bits(b.type_of(x)).expect("the operand is an integer")
}

fn is_negative(b: &mut Builder<'_>, x: Value) -> Value {
    b.compare_const(Op::SLessThan, x, 0)
}

/// All ones for a negative number, and zero for any other.
fn sign_mask(b: &mut Builder<'_>, x: Value) -> Value {
    b.binary_const(Op::ShiftRightArithmetic, x, u64::from(width(b, x) - 1))
}

fn minimum(b: &mut Builder<'_>, signed: bool, x: Value, y: Value) -> Value {
    let (op, test) = if signed { (Glsl::SMin, Op::SLessThan) } else { (Glsl::UMin, Op::ULessThan) };
    choose(b, op, test, x, y)
}

fn maximum(b: &mut Builder<'_>, signed: bool, x: Value, y: Value) -> Value {
    let (op, test) = if signed { (Glsl::SMax, Op::SGreaterThan) } else { (Glsl::UMax, Op::UGreaterThan) };
    choose(b, op, test, x, y)
}

/// A narrow integer may be widened later, which only core instructions are.
fn choose(b: &mut Builder<'_>, op: Glsl, test: Op, x: Value, y: Value) -> Value {
    if width(b, x) >= 32 {
        return glsl(b, op, &[x, y]);
    }
    let takes_first = b.compare(test, x, y);
    b.select(takes_first, x, y)
}

fn add_unsigned(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let room = b.unary(Op::Not, x);
    let step = minimum(b, false, y, room);
    b.binary(Op::IAdd, x, step)
}

/// The greatest signed integer, or the least where `x` is negative.
fn limit_towards(b: &mut Builder<'_>, x: Value) -> Value {
    let sign = sign_mask(b, x);
    b.binary_const(Op::BitwiseXor, sign, u64::MAX >> (65 - width(b, x)))
}

fn saturate_signed(b: &mut Builder<'_>, op: Op, x: Value, y: Value) -> Value {
    let result = b.binary(op, x, y);
    let changed = b.binary(Op::BitwiseXor, result, x);
    let opposed = b.binary(Op::BitwiseXor, if op == Op::IAdd { result } else { x }, y);
    let both = b.binary(Op::BitwiseAnd, changed, opposed);
    let (overflows, limit) = (is_negative(b, both), limit_towards(b, x));
    b.select(overflows, limit, result)
}

fn average(b: &mut Builder<'_>, signed: bool, [common, correct]: [Op; 2], x: Value, y: Value) -> Value {
    let (base, differing) = (b.binary(common, x, y), b.binary(Op::BitwiseXor, x, y));
    let half =
        b.binary_const(if signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical }, differing, 1);
    b.binary(correct, base, half)
}

fn rotate(b: &mut Builder<'_>, x: Value, amount: Value) -> Value {
    let last = u64::from(width(b, x) - 1);
    let back = match b.splat_bits(amount) {
        Some(known) => b.constant_like(amount, known.wrapping_neg()),
        None => b.unary(Op::SNegate, amount),
    };
    let [left, right] =
        [(Op::ShiftLeftLogical, amount), (Op::ShiftRightLogical, back)].map(|(op, amount)| {
            let amount = mask(b, amount, last);
            b.binary(op, x, amount)
        });
    b.binary(Op::BitwiseOr, left, right)
}

/// The low and the high word of a 64-bit integer. Vulkan counts bits only in words.
fn words(b: &mut Builder<'_>, x: Value) -> [Value; 2] {
    let high = b.binary_const(Op::ShiftRightLogical, x, 32);
    [x, high].map(|word| b.resize(word, 32, false))
}

/// The number of ones in `x`, as a word.
pub(super) fn count_ones(b: &mut Builder<'_>, x: Value) -> Value {
    if width(b, x) == 64 {
        let [low, high] = words(b, x).map(|word| count_ones(b, word));
        return b.binary(Op::IAdd, low, high);
    }
    let word = b.resize(x, 32, false);
    b.unary(Op::BitCount, word)
}

/// The number of leading or trailing zeros in `x`, as a word.
fn count_zeros(b: &mut Builder<'_>, x: Value, is_leading: bool) -> Value {
    let bits = u64::from(width(b, x));
    if bits == 64 {
        let [low, high] = words(b, x).map(|word| count_zeros(b, word, is_leading));
        let (first, second) = if is_leading { (high, low) } else { (low, high) };
        let (is_empty, both) = (b.compare_const(Op::IEqual, first, 32), b.binary(Op::IAdd, first, second));
        return b.select(is_empty, both, first);
    }
    // Both searches give -1 for zero.
    let word = b.resize(x, 32, false);
    if is_leading {
        let (top, position) = (b.constant_like(word, bits - 1), glsl(b, Glsl::FindUMsb, &[word]));
        b.binary(Op::ISub, top, position)
    } else {
        let (all, position) = (b.constant_like(word, bits), glsl(b, Glsl::FindILsb, &[word]));
        glsl(b, Glsl::UMin, &[position, all])
    }
}

fn high_product(b: &mut Builder<'_>, signed: bool, ty: TypeId, x: Value, y: Value) -> Value {
    let bits = width(b, x);
    if bits < 32 {
        let [x, y] = [x, y].map(|factor| b.resize(factor, 32, signed));
        let product = b.binary(Op::IMul, x, y);
        let high = b.binary_const(Op::ShiftRightLogical, product, bits.into());
        return b.resize(high, bits, false);
    }
    if b.target.driver.lacks_extended_products {
        return high_product_of_halves(b, signed, x, y);
    }
    let element = b.scalar(ty);
    let (op, pair) = (if signed { Op::SMulExtended } else { Op::UMulExtended }, b.struct_type(&[element; 2]));
    from_lanes(b, ty, |b, lane| {
        let factors = [x, y].map(|factor| b.extract(factor, lane));
        let product = b.emit(op, pair, factors);
        b.extract(product, 1)
    })
}

/// Long multiplication with digits of half the width. The upper digits carry the sign.
fn high_product_of_halves(b: &mut Builder<'_>, signed: bool, x: Value, y: Value) -> Value {
    let half = u64::from(width(b, x) / 2);
    let shift = if signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
    let digits = |b: &mut Builder<'_>, number| {
        [b.binary_const(Op::BitwiseAnd, number, (1 << half) - 1), b.binary_const(shift, number, half)]
    };
    let multiply_add = |b: &mut Builder<'_>, left, right, addend| {
        let product = b.binary(Op::IMul, left, right);
        b.binary(Op::IAdd, product, addend)
    };
    let ([x_low, x_high], [y_low, y_high]) = (digits(b, x), digits(b, y));
    let lowest = b.binary(Op::IMul, x_low, y_low);
    let carry = b.binary_const(Op::ShiftRightLogical, lowest, half);
    let first = multiply_add(b, x_high, y_low, carry);
    let [middle, first_carry] = digits(b, first);
    let second = multiply_add(b, x_low, y_high, middle);
    let second_carry = b.binary_const(shift, second, half);
    let carries = b.binary(Op::IAdd, first_carry, second_carry);
    multiply_add(b, x_high, y_high, carries)
}

/// Adds in twice the width, and saturates unless the high half only extends the low one.
fn multiply_add_saturated(b: &mut Builder<'_>, signed: bool, ty: TypeId, [x, y, z]: [Value; 3]) -> Value {
    let (product, high) = (b.binary(Op::IMul, x, y), high_product(b, signed, ty, x, y));
    if !signed {
        let (fits, sum) = (b.compare_const(Op::IEqual, high, 0), add_unsigned(b, product, z));
        let limit = b.constant(ty, u64::MAX);
        return b.select(fits, sum, limit);
    }
    let low = b.binary(Op::IAdd, product, z);
    let carries = b.compare(Op::ULessThan, low, z);
    let (carry, extension) = (b.bool_to_number(carries, ty, 1), sign_mask(b, z));
    let high = [carry, extension].into_iter().fold(high, |sum, term| b.binary(Op::IAdd, sum, term));
    let expected = sign_mask(b, low);
    let (fits, limit) = (b.compare(Op::IEqual, high, expected), limit_towards(b, high));
    b.select(fits, low, limit)
}

/// `OpSRem` or `OpSMod`, which Vulkan leaves undefined for negative operands.
pub(super) fn remainder(b: &mut Builder<'_>, op: Op, x: Value, y: Value) -> Value {
    let quotient = b.binary(Op::SDiv, x, y);
    let whole = b.binary(Op::IMul, quotient, y);
    let rest = b.binary(Op::ISub, x, whole);
    if op == Op::SRem {
        return rest;
    }
    let signs = b.binary(Op::BitwiseXor, rest, y);
    let (differ, is_left) = (is_negative(b, signs), b.compare_const(Op::INotEqual, rest, 0));
    let (wraps, wrapped) = (b.binary(Op::LogicalAnd, differ, is_left), b.binary(Op::IAdd, rest, y));
    b.select(wraps, wrapped, rest)
}
