//! `!range`, for the known bits of the prepare stage.

use std::ops::RangeInclusive;

use crate::llvm::{self, TypeKind};
use crate::lower::keys::Keys;

/// The signed values that `inst` can have, if it is an integer of a native width with one stated interval.
pub(super) fn of(inst: llvm::Value, keys: &Keys) -> Option<RangeInclusive<i64>> {
    if !inst.has_metadata() || inst.ty().kind() != TypeKind::LLVMIntegerTypeKind {
        return None;
    }
    let width = Some(inst.ty().int_width()).filter(|width| matches!(width, 8 | 16 | 32 | 64))?;
    let [start, end] = inst.metadata(keys.range)?.operands()[..] else { return None };
    let signed = |bits: u64| (bits << (64 - width)) as i64 >> (64 - width);
    let range = signed(start.as_value()?.as_u64()?)..=signed(end.as_value()?.as_u64()?.wrapping_sub(1));
    (!range.is_empty()).then_some(range)
}
