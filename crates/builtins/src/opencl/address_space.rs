//! Asking a generic pointer where it points.

use spirv_llc_mir::{Op, StorageClass, operands};

use crate::definition::{Definition, Lowered, define, lookup};
use crate::signature::signatures;

const CASTS: &[(&str, StorageClass)] = &[
    ("to_global", StorageClass::CrossWorkgroup),
    ("to_local", StorageClass::Workgroup),
    ("to_private", StorageClass::Function),
];

pub(super) fn find(name: &str) -> Option<Definition> {
    if name != "get_fence" {
        return find_cast(name);
    }
    Some(define(signatures![(Generic) -> Int], |b, call| {
        let int = b.int_type(32);
        let semantics = b.emit(Op::GenericPtrMemSemantics, int, [call[0]]);
        b.binary_const(Op::ShiftRightLogical, semantics, 8)
    }))
}

/// The names under which clang calls the casts.
pub(super) fn find_plain(name: &str) -> Option<Definition> {
    find_cast(name.strip_prefix("__")?)
}

fn find_cast(name: &str) -> Option<Definition> {
    let class = lookup(CASTS, name)?;
    Some(define(signatures![(Generic) -> Writable], move |b, call| -> Lowered {
        let declared = b.pointer_parts(call.result).map(|(class, _)| class);
        call.check(declared == Some(class), "it returns a pointer into the address space in its name")?;
        let pointee = b.pointee_of(call[0]).unwrap_or(call.result);
        let ty = b.pointer_type(class, pointee);
        Ok(b.emit(Op::GenericCastToPtrExplicit, ty, operands![call[0], class as u32]))
    }))
}
