//! `narrow-div`: 64-bit division and remainder in 32 bits, when the operands fit.

use spirv_llc_mir::{Editor, Op, Operation, Replacement};

use super::division::Division;

const NARROW: u32 = 32;

pub(super) fn run(e: &mut Editor<'_>) {
    e.replace_each(Division::matches, rewrite);
}

fn rewrite(e: &mut Editor<'_>, operation: &Operation) -> Option<Replacement> {
    let width = e.int_bits(operation.ty).filter(|&width| width > NARROW)?;
    let division = Division::new(e, operation)?;
    let Division { dividend, divisor, signed, .. } = division;
    // -2^31 / -1 is defined in 64 bits only.
    let may_overflow = signed
        && division.known_dividend.signed_bits() == NARROW
        && division.known_divisor.may_be_minus_one();
    if division.operand_bits() > NARROW || may_overflow {
        return by_any_divisor(e, &division, width);
    }
    let op = match (signed, division.wants_remainder) {
        (false, false) => Op::UDiv,
        (false, true) => Op::UMod,
        (true, false) => Op::SDiv,
        (true, true) => Op::SRem,
    };
    let [dividend, divisor] = [dividend, divisor].map(|arg| e.resize_source(arg, NARROW, signed));
    let result = e.binary(op, dividend, divisor);
    Some(Replacement {
        value: e.resize(result, width, signed),
        why: format!("divided in {NARROW} bits: both operands fit {} bits", division.operand_bits()),
    })
}

/// An unsigned dividend that fits is less than any divisor that does not. OpenCL's compilers test for that themselves.
fn by_any_divisor(e: &mut Editor<'_>, division: &Division, width: u32) -> Option<Replacement> {
    let &Division { dividend, divisor, wants_remainder, signed, known_dividend, .. } = division;
    if e.target.vulkan().is_none() || signed || known_dividend.unsigned_bits() > NARROW {
        return None;
    }
    let is_wide = e.compare_const(Op::UGreaterThan, divisor, u32::MAX.into());
    let [dividend, low] = [dividend, divisor].map(|arg| e.resize_source(arg, NARROW, false));
    // The low half of a wide divisor may be zero.
    let [zero, one] = [0, 1].map(|number| e.constant_like(low, number));
    let safe = e.select(is_wide, one, low);
    let (op, if_wide) = if wants_remainder { (Op::UMod, dividend) } else { (Op::UDiv, zero) };
    let result = e.binary(op, dividend, safe);
    let result = e.select(is_wide, if_wide, result);
    Some(Replacement {
        value: e.resize(result, width, false),
        why: format!("divided in {NARROW} bits: the dividend fits"),
    })
}
