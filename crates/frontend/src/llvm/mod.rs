//! A read-only view of LLVM IR, as `Copy` handles over the C API.
//!
//! inkwell's enums panic on target extension types, tokens and metadata, all of which kernels use.
//!
//! # Safety
//!
//! A handle, and any text that it gives, borrows the module for `'ir`, and only this module makes handles.
//! Only `body` adds to a module or takes from it.
//! LLVM's functions assume the class of their arguments, so a method that is for one kind of value or type
//! checks that first. Calling it on another is an internal error.
#![expect(unsafe_code, reason = "this is the boundary to LLVM")]

mod body;
mod constant;
mod debug;
mod global;
mod instruction;
mod metadata;
mod module;
mod types;
mod value;

use std::ffi::{CStr, c_char};

pub(crate) use inkwell::llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as RmwOp, LLVMIntPredicate as IntPredicate,
    LLVMLinkage as Linkage, LLVMOpcode as Opcode, LLVMRealPredicate as RealPredicate,
    LLVMTypeKind as TypeKind, LLVMValueKind as ValueKind,
};

pub(crate) use self::debug::{DebugNode, Record};
pub(crate) use self::global::{Attribute, AttributeKind, Place};
pub(crate) use self::instruction::Block;
pub(crate) use self::metadata::{Metadata, MetadataKind};
pub(crate) use self::module::Module;
pub(crate) use self::types::Type;
pub(crate) use self::value::Value;

/// The `length` bytes at `start`, which LLVM owns for as long as the module lives.
pub(crate) unsafe fn bytes<'ir>(start: *const c_char, length: usize) -> &'ir [u8] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length) } }
}

/// The bytes of a C string that LLVM owns for as long as the module lives.
unsafe fn c_bytes<'ir>(start: *const c_char) -> &'ir [u8] {
    if start.is_null() { &[] } else { unsafe { CStr::from_ptr(start) }.to_bytes() }
}

/// Copies and frees a message that LLVM has allocated.
pub(crate) unsafe fn take_message(message: *mut c_char) -> String {
    let text = String::from_utf8_lossy(unsafe { c_bytes(message) }).into_owned();
    unsafe { inkwell::llvm_sys::core::LLVMDisposeMessage(message) };
    text
}

/// Walks one of LLVM's linked lists, which must outlive the walk.
pub(crate) unsafe fn list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |node: *mut T| (!node.is_null()).then_some(node);
    std::iter::successors(present(first), move |&node| present(unsafe { next(node) }))
}
