//! Looks through one cast, or one step along an array.

use spirv_llc_mir::{Editor, Op, Operand, TypeId, Value, sign_extend};

use crate::typed::{class_of, unit_size};

/// The pointer that `value` is, if it only gives that another pointee.
pub(super) fn cast_source(e: &Editor<'_>, value: Value) -> Option<Value> {
    let (Value::Inst(cast), (Op::Bitcast, &[source])) = (value, e.definition(value)?) else { return None };
    let (source, class) = (source.value()?, class_of(e, value)?);
    (class_of(e, source) == Some(class) && !e.is_decorated(cast)).then_some(source)
}

/// An access chain that moves `count` pointees on from `base`.
pub(super) struct Step {
    pub(super) op: Op,
    pub(super) base: Value,
    pub(super) count: i64,
}

impl Step {
    /// The step that gives `pointer`, counted in the pointees of `ty`, if that is a whole constant.
    pub(super) fn to(e: &Editor<'_>, pointer: Value, ty: TypeId) -> Option<Self> {
        let (op, &[Operand::Value(base), Operand::Value(index)]) = e.definition(pointer)? else {
            return None;
        };
        if !matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            return None;
        }
        let unit = |pointer| unit_size(e, e.pointer_parts(pointer)?.1);
        let (old_unit, new_unit) = (unit(e.type_of(base))?, unit(ty)?);
        let bytes =
            sign_extend(e.constant_bits(index)?, e.int_bits(e.type_of(index))?).checked_mul(old_unit)?;
        (bytes % new_unit == 0).then_some(Self { op, base, count: bytes / new_unit })
    }
}
