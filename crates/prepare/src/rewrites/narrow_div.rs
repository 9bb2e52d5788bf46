//! `narrow-div`: 64-bit division and remainder in 32 bits, when the operands fit.
//!
//! The compilers of OpenCL test at run time whether they do, where that is not known. Those of Vulkan need not.

use spirv_llc_mir::{Builder, Code, Editor, Op, Operation, Replacement, Value};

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
        return with_test(e, operation, &division);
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

/// Calls a function that divides in 32 bits if both operands turn out to fit.
fn with_test(e: &mut Editor<'_>, operation: &Operation, division: &Division) -> Option<Replacement> {
    let &Division { dividend, divisor, wants_remainder, .. } = division;
    let Code::Core(op) = operation.code else { return None };
    // A driver multiplies where the divisor is a constant.
    if e.target.vulkan().is_none() || e.lanes(operation.ty) > 1 || matches!(divisor, Value::Const(_)) {
        return None;
    }
    let define = |b: &mut Builder<'_>, args: &[Value]| {
        let both = b.binary(Op::BitwiseOr, args[0], args[1]);
        let is_wide = b.compare_const(Op::UGreaterThan, both, u32::MAX.into());
        let [wide, narrow] = [(); 2].map(|()| b.new_block());
        b.branch_if(is_wide, wide, narrow);
        b.start_block(wide);
        let result = b.binary(op, args[0], args[1]);
        b.ret(Some(result));
        b.start_block(narrow);
        let [dividend, divisor] = [args[0], args[1]].map(|arg| b.resize(arg, NARROW, false));
        let result = b.binary(if wants_remainder { Op::UMod } else { Op::UDiv }, dividend, divisor);
        Some(b.resize(result, 2 * NARROW, false))
    };
    Some(Replacement {
        value: e.call_helper(&format!("{op:?}"), operation.ty, &[dividend, divisor], define),
        why: format!("divided in {NARROW} bits whenever both operands fit"),
    })
}
