//! `printf`. OpenCL wants its strings in constant memory; HIP and C put them elsewhere.

use spirv_llc_mir::{Builder, ClOp, Extension, LowerError, Op, Operand, StorageClass, Type, Value};

use super::origin;
use crate::call::Call;
use crate::definition::{Definition, Lowered, define};
use crate::signature::signatures;

/// How many offsets and choices may lie between a string and its use.
const MAX_STEPS: u32 = 32;

pub(super) fn find(name: &str) -> Option<Definition> {
    (name == "printf").then(|| define(signatures![(Any; Any) -> Int], printf))
}

fn printf(b: &mut Builder<'_>, call: &Call<'_>) -> Lowered {
    call.check(b.class_of(call[0]).is_some(), "it takes a format string")?;
    let mut operands = Vec::with_capacity(call.args.len());
    for &arg in call.args {
        operands.push(argument(b, call, arg)?);
    }
    let is_relaxed = b.target.has(Extension::ExtRelaxedPrintfStringAddressSpace);
    if !is_relaxed && b.class_of(operands[0]) != Some(StorageClass::UniformConstant) {
        let what = "a format for `printf` that is not a string literal";
        return Err(LowerError::needs(what, Extension::ExtRelaxedPrintfStringAddressSpace));
    }
    let (byte, int) = (b.int_type(8), b.int_type(32));
    operands[0] = b.cast_pointee(operands[0], byte);
    Ok(b.ext(ClOp::printf, int, operands))
}

fn argument(b: &mut Builder<'_>, call: &Call<'_>, arg: Value) -> Lowered {
    let ty = b.type_of(arg);
    match b[b.scalar(ty)] {
        Type::Int(_) | Type::Float(_) => Ok(arg),
        Type::Bool => {
            let ints = b.int_like(ty, 32);
            Ok(b.bool_to_number(arg, ints, 1))
        }
        Type::Pointer { class, .. } => {
            let stays = class == StorageClass::UniformConstant
                || b.target.has(Extension::ExtRelaxedPrintfStringAddressSpace);
            let copy = if stays { None } else { in_constant_memory(b, arg, &mut { MAX_STEPS }) };
            let byte = b.int_type(8);
            Ok(b.cast_pointee(copy.unwrap_or(arg), byte))
        }
        _ => Err(call.invalid("only scalars, vectors and pointers can be printed")),
    }
}

/// A pointer to the same characters in constant memory, if `pointer` points into a string literal.
fn in_constant_memory(b: &mut Builder<'_>, pointer: Value, steps: &mut u32) -> Option<Value> {
    *steps = steps.checked_sub(1)?;
    let pointer = origin::without_casts(b, pointer);
    if let Value::Global(_) = pointer {
        return copy_literal(b, pointer);
    }
    let (op, mut operands) = origin::operation(b, pointer)?;
    match (op, &operands[..]) {
        (Op::Select, &[Operand::Value(condition), Operand::Value(if_true), Operand::Value(if_false)]) => {
            let byte = b.int_type(8);
            let [if_true, if_false] = [if_true, if_false]
                .map(|string| in_constant_memory(b, string, steps).map(|copy| b.cast_pointee(copy, byte)));
            Some(b.select(condition, if_true?, if_false?))
        }
        (
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain | Op::InBoundsAccessChain,
            &[Operand::Value(base), ..],
        ) => {
            let copy = in_constant_memory(b, base, steps)?;
            let (from, to) = (b.pointee_of(base)?, b.pointee_of(pointer)?);
            operands[0] = b.cast_pointee(copy, from).into();
            let ty = b.pointer_type(StorageClass::UniformConstant, to);
            Some(b.emit(op, ty, operands))
        }
        _ => None,
    }
}

fn copy_literal(b: &mut Builder<'_>, literal: Value) -> Option<Value> {
    let contents = origin::constant_contents(b, literal)?;
    let (ty, byte) = (b[contents].ty, b.int_type(8));
    if !matches!(b[ty], Type::Array { element, .. } if element == byte) {
        return None;
    }
    Some(b.constant_variable(contents).into())
}
