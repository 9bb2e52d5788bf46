//! What all values have in common.

use std::fmt;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::{Type, ValueKind, bytes, list, take_message};

/// An instruction, argument, constant, global or function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value(pub(super) LLVMValueRef);

impl Value {
    pub(super) fn present(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw))
    }

    /// `dso_local_equivalent` and `no_cfi` count as aliases: they too are another name for their operand.
    pub(crate) fn kind(self) -> ValueKind {
        match unsafe { LLVMGetValueKind(self.0) } {
            // The C API calls whatever it does not know an instruction.
            ValueKind::LLVMInstructionValueKind if unsafe { LLVMIsAInstruction(self.0) }.is_null() => {
                ValueKind::LLVMGlobalAliasValueKind
            }
            kind => kind,
        }
    }

    pub(crate) fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    /// The name, which need not be UTF-8; empty if there is none.
    pub(crate) fn name(self) -> &'static [u8] {
        let mut length = 0;
        unsafe { bytes(LLVMGetValueName2(self.0, &mut length), length) }
    }

    /// Operand `index` of an instruction or constant.
    pub(crate) fn operand(self, index: u32) -> Self {
        Self(unsafe { LLVMGetOperand(self.0, index) })
    }

    /// The number of operands of an instruction or constant.
    pub(crate) fn operand_count(self) -> u32 {
        unsafe { LLVMGetNumOperands(self.0) as u32 }
    }

    /// The operands of an instruction or constant.
    pub(crate) fn operands(self) -> impl Iterator<Item = Self> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    /// The users of an instruction, argument or global, once for each use.
    pub(crate) fn users(self) -> impl Iterator<Item = Self> {
        list(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse)
            .map(|used| Self(unsafe { LLVMGetUser(used) }))
    }

    /// The alignment of a global, alloca or memory access; 0 if it states none.
    pub(crate) fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.0) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(unsafe { take_message(LLVMPrintValueToString(self.0)) }.trim())
    }
}
