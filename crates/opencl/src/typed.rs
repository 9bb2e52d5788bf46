//! Typed pointers, and the casts between them.

use smallvec::SmallVec;
use spirv_llc_mir::StorageClass::{self, *};
use spirv_llc_mir::{Builder, Module, Op, TypeId, Value};

/// The storage class of `value`, if it is a pointer.
pub(crate) fn class_of(b: &Builder<'_>, value: Value) -> Option<StorageClass> {
    b.pointer_parts(b.type_of(value)).map(|(class, _)| class)
}

/// What `value` points to, if it is a pointer.
pub(crate) fn pointee_of(b: &Builder<'_>, value: Value) -> Option<TypeId> {
    b.pointer_parts(b.type_of(value)).map(|(_, pointee)| pointee)
}

/// The size of `ty`, if it is a number or a vector without padding, so that an offset can be counted in it.
pub(crate) fn unit_size(module: &Module, ty: TypeId) -> Option<i64> {
    let bits = module.scalar_bits(ty)? * module.lanes(ty);
    (bits >= 8 && bits.is_power_of_two()).then_some(i64::from(bits / 8))
}

/// The pointer type `ty` with another pointee.
pub(crate) fn with_pointee(module: &mut Module, ty: TypeId, pointee: TypeId) -> TypeId {
    match module.pointer_parts(ty).expect("only a pointer has a pointee") {
        (_, current) if current == pointee => ty,
        (class, _) => module.typed_pointer(class, pointee),
    }
}

/// `pointer` as a pointer to `pointee`, in the same storage class.
pub(crate) fn cast_pointee(b: &mut Builder<'_>, pointer: Value, pointee: TypeId) -> Value {
    let from = b.type_of(pointer);
    let ty = with_pointee(b, from, pointee);
    if ty == from { pointer } else { b.cast_pointer(Op::Bitcast, ty, pointer) }
}

/// `value` with exactly the type `ty`. Only a pointer can differ from it.
pub(crate) fn coerce(b: &mut Builder<'_>, value: Value, ty: TypeId) -> Value {
    let from = b.type_of(value);
    if from == ty {
        return value;
    }
    casts(b, from, ty).into_iter().fold(value, |value, (op, ty)| b.cast_pointer(op, ty, value))
}

fn is_usm(class: StorageClass) -> bool {
    matches!(class, DeviceOnlyALTERA | HostOnlyALTERA)
}

/// The casts that turn a pointer of type `from` into one of type `to`, each with its result type.
pub(crate) fn casts(module: &mut Module, from: TypeId, to: TypeId) -> SmallVec<[(Op, TypeId); 4]> {
    let parts = module.pointer_parts(from).zip(module.pointer_parts(to));
    let ((mut class, pointee), (goal, _)) = parts.expect("only pointers are cast");
    let mut casts = SmallVec::new();
    if class != goal && [class, goal].contains(&CodeSectionINTEL) {
        casts.extend([(Op::ConvertPtrToU, module.size_type()), (Op::ConvertUToPtr, to)]);
        return casts;
    }
    while class != goal {
        let (op, next) = match class {
            _ if is_usm(class) => (Op::PtrCastToCrossWorkgroupALTERA, CrossWorkgroup),
            CrossWorkgroup if is_usm(goal) => (Op::CrossWorkgroupCastToPtrALTERA, goal),
            Generic => (Op::GenericCastToPtr, if is_usm(goal) { CrossWorkgroup } else { goal }),
            _ => (Op::PtrCastToGeneric, Generic),
        };
        casts.push((op, module.typed_pointer(next, pointee)));
        class = next;
    }
    if casts.last().map_or(from, |&(_, ty)| ty) != to {
        casts.push((Op::Bitcast, to));
    }
    casts
}
