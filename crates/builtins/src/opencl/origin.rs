//! Looks back from an argument to the constant, variable or function that it comes from.

use smallvec::SmallVec;
use spirv::Decoration;
use spirv_llc_mir::{Builder, ConstId, Op, Operand, Value};

/// How many casts are looked through. Compilers leave two or three.
const MAX_CASTS: usize = 16;

/// The operation that computes `value` and its operands, whether in the function or as a constant.
pub(super) fn operation(b: &Builder<'_>, value: Value) -> Option<(Op, SmallVec<[Operand; 4]>)> {
    b.derivation(value).map(|(op, operands)| (op, operands.into()))
}

/// The pointer that `pointer` is a cast of, or `pointer` itself.
pub(crate) fn without_casts(b: &Builder<'_>, pointer: Value) -> Value {
    let source = |&value: &Value| match operation(b, value)? {
        (Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr, operands) => operands.first()?.value(),
        _ => None,
    };
    std::iter::successors(Some(pointer), source).take(MAX_CASTS).last().unwrap_or(pointer)
}

/// What `pointer` always points to, if it is the address of a variable that never changes.
pub(super) fn constant_contents(b: &Builder<'_>, pointer: Value) -> Option<ConstId> {
    let Value::Global(global) = without_casts(b, pointer) else { return None };
    let global = &b.globals[global];
    global.initializer.filter(|_| global.decorations.iter().any(|d| d.kind == Decoration::Constant))
}

/// The bits of a scalar that is constant, or loaded from a variable that never changes.
pub(super) fn known_bits(b: &Builder<'_>, value: Value) -> Option<u64> {
    match b.definition(value) {
        Some((Op::Load, &[Operand::Value(pointer), ..])) => {
            let contents = constant_contents(b, pointer).filter(|&c| b[c].ty == b.type_of(value))?;
            b.constant_bits(contents.into())
        }
        _ => b.constant_bits(value),
    }
}
