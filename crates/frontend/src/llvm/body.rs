//! The bodies of functions that are read from bitcode on demand.

use inkwell::llvm_sys::analysis::LLVMVerifierFailureAction::LLVMReturnStatusAction;
use inkwell::llvm_sys::analysis::LLVMVerifyFunction;
use inkwell::llvm_sys::core::LLVMIsAFunction;
use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::Value;

// These are in `body.cpp`.
unsafe extern "C" {
    fn spirv_llc_read_body(function: LLVMValueRef) -> bool;
    fn spirv_llc_forget_body(function: LLVMValueRef);
}

impl Value<'_> {
    /// Reads the blocks, attachments and parameter names of a definition, unless they are there. Returns
    /// false if the bitcode is damaged.
    pub(crate) fn read_body(self) -> bool {
        unsafe { spirv_llc_read_body(self.raw_as(LLVMIsAFunction)) }
    }

    /// Frees what [`read_body`](Self::read_body) has read, which can then read it again.
    ///
    /// # Safety
    ///
    /// The function must come from bitcode that is read on demand. No handle to one of its blocks or
    /// instructions, and no name of a parameter, may be used afterwards.
    pub(crate) unsafe fn forget_body(self) {
        unsafe { spirv_llc_forget_body(self.raw_as(LLVMIsAFunction)) }
    }

    /// Whether LLVM's verifier accepts a definition.
    pub(crate) fn is_valid(self) -> bool {
        unsafe { LLVMVerifyFunction(self.raw_as(LLVMIsAFunction), LLVMReturnStatusAction) == 0 }
    }
}
