//! Metadata.

use std::ffi::CStr;
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::{Module, Value, ValueKind, bytes};

/// The number that a module's context gives a kind of attachment, unless the module cannot have it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MetadataKind(Option<u32>);

impl MetadataKind {
    pub(crate) fn is_in_module(self) -> bool {
        self.0.is_some()
    }
}

/// A node, string or constant in metadata, or a missing operand. Every method takes all four.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Metadata<'ir>(pub(super) LLVMValueRef, PhantomData<&'ir ()>);

impl<'ir> Metadata<'ir> {
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

    /// The operands of a node; none for anything else.
    pub(crate) fn operands(self) -> Vec<Self> {
        let mut operands = vec![std::ptr::null_mut(); self.operand_count() as usize];
        if operands.is_empty() {
            return Vec::new();
        }
        unsafe { LLVMGetMDNodeOperands(self.0, operands.as_mut_ptr()) };
        operands.into_iter().map(Self::new).collect()
    }

    pub(crate) fn operand_count(self) -> u64 {
        let is_node = !unsafe { LLVMIsAMDNode(self.0) }.is_null();
        if is_node { unsafe { LLVMGetMDNodeNumOperands(self.0) }.into() } else { 0 }
    }

    pub(crate) fn as_bytes(self) -> Option<&'ir [u8]> {
        let mut length = 0;
        let start = unsafe { LLVMGetMDString(Value::present(self.0)?.0, &mut length) };
        (!start.is_null()).then(|| unsafe { bytes(start, length as usize) })
    }

    /// The constant or global that this operand of a node is.
    pub(crate) fn as_value(self) -> Option<Value<'ir>> {
        Value::present(self.0).filter(|value| value.kind() != ValueKind::LLVMMetadataAsValueValueKind)
    }

    pub(crate) fn as_u32(self) -> Option<u32> {
        self.as_value()?.as_u64()?.try_into().ok()
    }
}

impl<'ir> Module<'ir> {
    pub(crate) fn metadata_kind(self, name: &str) -> MetadataKind {
        let number = |name: &str| unsafe {
            LLVMGetMDKindIDInContext(self.context(), name.as_ptr().cast(), name.len() as u32)
        };
        // Kinds are numbered as they are first named, so those of the input come before this marker.
        // Knowing that a kind is absent saves a lookup in a large hash table for each instruction.
        let marker = number("\0end of the input's kinds");
        MetadataKind(Some(number(name)).filter(|&kind| kind < marker))
    }

    /// The nodes of the named metadata `name`.
    pub(crate) fn named_metadata(self, name: &CStr) -> Vec<Metadata<'ir>> {
        let count = unsafe { LLVMGetNamedMetadataNumOperands(self.0, name.as_ptr()) };
        let mut nodes = vec![std::ptr::null_mut(); count as usize];
        unsafe { LLVMGetNamedMetadataOperands(self.0, name.as_ptr(), nodes.as_mut_ptr()) };
        nodes.into_iter().map(Metadata::new).collect()
    }
}

impl<'ir> Value<'ir> {
    /// The metadata that an argument of a call is.
    pub(crate) fn as_metadata(self) -> Metadata<'ir> {
        Metadata::new(self.0)
    }

    /// Whether an instruction has any attachment, its debug location included.
    pub(crate) fn has_metadata(self) -> bool {
        unsafe { LLVMHasMetadata(self.raw_as(LLVMIsAInstruction)) != 0 }
    }

    /// An attachment of an instruction.
    pub(crate) fn metadata(self, kind: MetadataKind) -> Option<Metadata<'ir>> {
        Self::present(unsafe { LLVMGetMetadata(self.raw_as(LLVMIsAInstruction), kind.0?) })
            .map(Self::as_metadata)
    }

    /// The first attachment of kind `kind` of a function or global variable.
    pub(crate) fn global_metadata(self, kind: MetadataKind) -> Option<Metadata<'ir>> {
        let raw = self.raw_as(LLVMIsAGlobalObject);
        let (kind, mut count) = (kind.0?, 0);
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(raw, &mut count);
            let index =
                (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node = index.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            node.map(|node| Metadata::new(LLVMMetadataAsValue(LLVMGetTypeContext(self.ty().0), node)))
        }
    }

    /// The verifier lets a lexical block have any node as its file, and LLVM's getters then crash.
    ///
    /// # Safety
    ///
    /// The value must be an instruction with a debug location.
    unsafe fn has_readable_file(self) -> bool {
        use inkwell::llvm_sys::debuginfo::*;
        unsafe {
            let file = LLVMDIScopeGetFile(LLVMDILocationGetScope(LLVMInstructionGetDebugLoc(self.0)));
            file.is_null() || matches!(LLVMGetMetadataKind(file), LLVMMetadataKind::LLVMDIFileMetadataKind)
        }
    }

    /// The directory, file, line and column of an instruction that has a debug location.
    pub(crate) fn debug_location(self) -> Option<(&'ir [u8], &'ir [u8], u32, u32)> {
        let raw = self.raw_as(LLVMIsAInstruction);
        let (mut directory_length, mut file_length) = (0, 0);
        unsafe {
            let line = LLVMGetDebugLocLine(raw);
            (line != 0 && self.has_readable_file()).then(|| {
                let directory =
                    bytes(LLVMGetDebugLocDirectory(raw, &mut directory_length), directory_length as usize);
                let file = bytes(LLVMGetDebugLocFilename(raw, &mut file_length), file_length as usize);
                (directory, file, line, LLVMGetDebugLocColumn(raw))
            })
        }
    }
}
