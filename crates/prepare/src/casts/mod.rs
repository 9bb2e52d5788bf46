//! Removes pointer casts, which cost a driver nothing to run but can make up a sixth of a module.
//!
//! The frontend casts a pointer wherever a use wants another pointee, with no view of the other uses.

mod phis;
mod share;
mod slots;

use spirv_llc_mir::{Op, Operand, TypeId, Value};

use crate::editor::Editor;
use crate::known_bits::sign_extend;
use crate::rewrites::Rewrite;

/// These run from `-O1`, like the removal of dead code. They make no remarks. The first two only move
/// casts to where the last finds them needless.
pub(crate) const CLEANUPS: [Rewrite; 3] = [
    Rewrite { name: "retype-slots", by_default: true, run: slots::run },
    Rewrite { name: "retype-phis", by_default: true, run: phis::run },
    Rewrite { name: "share-casts", by_default: true, run: share::run },
];

/// The pointer that `value` is, if it only gives that another pointee.
fn cast_source(e: &Editor<'_>, value: Value) -> Option<Value> {
    let (Value::Inst(cast), (Op::Bitcast, &[source])) = (value, e.definition(value)?) else { return None };
    let (source, class) = (source.value()?, e.class_of(value)?);
    (e.class_of(source) == Some(class) && !e.is_decorated(cast)).then_some(source)
}

/// An access chain that moves `count` pointees on from `base`.
struct Step {
    op: Op,
    base: Value,
    count: i64,
}

impl Step {
    /// The step that gives `pointer`, counted in the pointees of `ty`, if that is a whole constant.
    fn to(e: &Editor<'_>, pointer: Value, ty: TypeId) -> Option<Self> {
        let (op, &[Operand::Value(base), Operand::Value(index)]) = e.definition(pointer)? else {
            return None;
        };
        if !matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            return None;
        }
        let (old_unit, new_unit) = (pointee_bits(e, e.type_of(base))?, pointee_bits(e, ty)?);
        let bits =
            sign_extend(e.constant_bits(index)?, e.int_bits(e.type_of(index))?).checked_mul(old_unit)?;
        (bits % new_unit == 0).then_some(Self { op, base, count: bits / new_unit })
    }
}

/// The size of the number or vector that a `pointer` points to, unless it has padding.
fn pointee_bits(e: &Editor<'_>, pointer: TypeId) -> Option<i64> {
    let (_, pointee) = e.pointer_parts(pointer)?;
    Some(e.scalar_bits(pointee)? * e.lanes(pointee))
        .filter(|&bits| bits >= 8 && bits.is_power_of_two())
        .map(i64::from)
}
