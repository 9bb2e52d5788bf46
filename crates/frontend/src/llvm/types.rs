//! Types.

use std::fmt;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMTypeRef;

use super::{TypeKind, c_bytes, take_message};

/// A type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub(super) LLVMTypeRef);

impl Type {
    pub(crate) fn kind(self) -> TypeKind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub(crate) fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    pub(crate) fn int_width(self) -> u32 {
        unsafe { LLVMGetIntTypeWidth(self.0) }
    }

    pub(crate) fn address_space(self) -> u32 {
        unsafe { LLVMGetPointerAddressSpace(self.0) }
    }

    /// The element of an array or vector.
    pub(crate) fn element(self) -> Self {
        Self(unsafe { LLVMGetElementType(self.0) })
    }

    pub(crate) fn vector_length(self) -> u32 {
        unsafe { LLVMGetVectorSize(self.0) }
    }

    pub(crate) fn array_length(self) -> u64 {
        unsafe { LLVMGetArrayLength2(self.0) }
    }

    /// The members of a structure; none for an opaque one.
    pub(crate) fn members(self) -> impl Iterator<Item = Self> {
        let count = unsafe { LLVMCountStructElementTypes(self.0) };
        (0..count).map(move |index| Self(unsafe { LLVMStructGetTypeAtIndex(self.0, index) }))
    }

    pub(crate) fn is_packed_struct(self) -> bool {
        unsafe { LLVMIsPackedStruct(self.0) != 0 }
    }

    /// The name of a structure; empty for a literal one.
    pub(crate) fn struct_name(self) -> &'static [u8] {
        unsafe { c_bytes(LLVMGetStructName(self.0)) }
    }

    /// The result of a function type.
    pub(crate) fn result(self) -> Self {
        Self(unsafe { LLVMGetReturnType(self.0) })
    }

    /// The fixed parameters of a function type.
    pub(crate) fn params(self) -> impl Iterator<Item = Self> {
        let mut params = vec![std::ptr::null_mut(); unsafe { LLVMCountParamTypes(self.0) } as usize];
        unsafe { LLVMGetParamTypes(self.0, params.as_mut_ptr()) };
        params.into_iter().map(Self)
    }

    pub(crate) fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(self.0) != 0 }
    }

    /// The name, type parameters and integer parameters of a target extension type.
    pub(crate) fn target_extension(self) -> (&'static [u8], Vec<Self>, Vec<u32>) {
        unsafe {
            let types = (0..LLVMGetTargetExtTypeNumTypeParams(self.0))
                .map(|i| Self(LLVMGetTargetExtTypeTypeParam(self.0, i)));
            let ints = (0..LLVMGetTargetExtTypeNumIntParams(self.0))
                .map(|i| LLVMGetTargetExtTypeIntParam(self.0, i));
            (c_bytes(LLVMGetTargetExtTypeName(self.0)), types.collect(), ints.collect())
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0)) })
    }
}
