//! Owns an LLVM module, and makes the only calls that create or change one.
//!
//! inkwell's parser leaks its buffer, and its module cannot be stored with its context.
#![expect(unsafe_code, reason = "this is the boundary to LLVM")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;
use std::sync::{Once, OnceLock};

use inkwell::context::Context;
use inkwell::llvm_sys::analysis::LLVMVerifierFailureAction::LLVMReturnStatusAction;
use inkwell::llvm_sys::analysis::{LLVMVerifyFunction, LLVMVerifyModule};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use inkwell::llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::prelude::{LLVMDiagnosticInfoRef, LLVMModuleRef};
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;

use crate::llvm::{self, bytes, list, take_message};

/// What LLVM's messages call the input.
pub(super) const BUFFER_NAME: &CStr = c"<input>";

/// A module, and the context that frees it.
#[derive(Debug)]
pub(super) struct OwnedModule {
    raw: LLVMModuleRef,
    _context: Context,
}

impl OwnedModule {
    /// Parses text, and leaves it as it was. The error is LLVM's message.
    pub(super) fn from_text(text: &mut Vec<u8>) -> Result<Self, String> {
        text.push(0);
        // SAFETY: the lexer reads one byte past the end, and finds the NUL that it stops at.
        let module = unsafe { Self::parse(text.as_ptr(), text.len() - 1) };
        text.pop();
        module
    }

    /// Parses bitcode. The error is LLVM's message.
    pub(super) fn from_bitcode(bitcode: &[u8]) -> Result<Self, String> {
        assert!(super::bitcode::is_bitcode(bitcode));
        // SAFETY: LLVM knows bitcode by the same magic, and then keeps within the length.
        unsafe { Self::parse(bitcode.as_ptr(), bitcode.len()) }
    }

    unsafe fn parse(start: *const u8, length: usize) -> Result<Self, String> {
        keep_invalid_debug_info();
        let context = Context::create();
        let (mut raw, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the buffer borrows the bytes, and a fully parsed module refers to neither.
        unsafe {
            LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore_diagnostic), ptr::null_mut());
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(start.cast(), length, BUFFER_NAME.as_ptr(), 0);
            let failed = LLVMParseIRInContext2(context.raw(), buffer, &mut raw, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if failed { Err(take_message(message)) } else { Ok(Self { raw, _context: context }) }
        }
    }

    pub(super) fn view(&self) -> llvm::Module {
        llvm::Module::new(self.raw)
    }

    /// `layout` must be well formed, or LLVM reports a fatal error.
    pub(super) fn set_data_layout(&mut self, layout: String) {
        let layout = CString::new(layout).unwrap_or_default();
        // SAFETY: the module is alive, and LLVM copies the string.
        unsafe { LLVMSetDataLayout(self.raw, layout.as_ptr()) }
    }

    /// The error is all that LLVM's verifier prints.
    pub(super) fn verify(&self) -> Result<(), String> {
        let mut message = ptr::null_mut();
        // SAFETY: the module is alive, and LLVM allocates a message whatever the outcome.
        unsafe {
            let failed = LLVMVerifyModule(self.raw, LLVMReturnStatusAction, &mut message) != 0;
            let complaints = take_message(message);
            if failed { Err(complaints) } else { Ok(()) }
        }
    }

    /// The name of the first definition that the verifier rejects.
    pub(super) fn first_invalid_function(&self) -> Option<String> {
        // SAFETY: the module is alive, and the name is copied while it is.
        unsafe {
            let function = list(LLVMGetFirstFunction(self.raw), LLVMGetNextFunction).find(|&function| {
                LLVMIsDeclaration(function) == 0 && LLVMVerifyFunction(function, LLVMReturnStatusAction) != 0
            })?;
            let mut length = 0;
            let name = LLVMGetValueName2(function, &mut length);
            Some(String::from_utf8_lossy(bytes(name, length)).into_owned())
        }
    }

    /// Whether there was any to strip.
    pub(super) fn strip_debug_info(&mut self) -> bool {
        // SAFETY: the module is alive, and no view of it is in use while it is borrowed mutably.
        unsafe { LLVMStripModuleDebugInfo(self.raw) != 0 }
    }
}

/// Left to itself, the parser verifies any module with debug information, and exits if it is invalid.
fn keep_invalid_debug_info() {
    static ONCE: Once = Once::new();
    let args = [c"spirv-llc".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
    // SAFETY: the strings are static, and no parser of this crate runs before the call has ended.
    ONCE.call_once(|| unsafe { LLVMParseCommandLineOptions(2, args.as_ptr(), c"".as_ptr()) });
}

/// The default handler prints and may exit. The parser also returns each error that matters.
extern "C" fn ignore_diagnostic(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}

/// Has LLVM call `handler` instead of printing a fatal error. If that returns, LLVM ends the process.
///
/// The first handler stays.
pub fn on_fatal_error(handler: fn(&str)) {
    static HANDLER: OnceLock<fn(&str)> = OnceLock::new();
    extern "C" fn forward(reason: *const c_char) {
        if let Some(handler) = HANDLER.get() {
            // SAFETY: LLVM passes a C string.
            handler(&unsafe { CStr::from_ptr(reason) }.to_string_lossy());
        }
    }
    HANDLER.get_or_init(|| {
        // SAFETY: `forward` does not unwind.
        unsafe { LLVMInstallFatalErrorHandler(Some(forward)) };
        handler
    });
}

/// The major, minor and patch number of the LLVM that reads the input.
pub fn llvm_version() -> (u32, u32, u32) {
    inkwell::support::get_llvm_version()
}
