//! Owns an LLVM module, and makes the calls that create, link and verify one.
//!
//! inkwell's parser leaks its buffer, and its module cannot be stored with its context.
#![expect(unsafe_code, reason = "this is the boundary to LLVM")]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::rc::Rc;
use std::sync::{Arc, Once, OnceLock};
use std::{fmt, ptr};

use inkwell::llvm_sys::LLVMDiagnosticSeverity::LLVMDSError;
use inkwell::llvm_sys::analysis::LLVMVerifierFailureAction::LLVMReturnStatusAction;
use inkwell::llvm_sys::analysis::LLVMVerifyModule;
use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use inkwell::llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::llvm_sys::prelude::{LLVMDiagnosticInfoRef, LLVMModuleRef};
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;

use super::format::is_bitcode;
use crate::llvm::{self, take_message};

/// What LLVM's messages call the input.
pub(super) const BUFFER_NAME: &CStr = c"<input>";

/// When the bodies of functions are read from bitcode.
#[derive(Clone, Copy)]
pub(super) enum Bodies {
    AtOnce,
    /// Only when the linker copies them, or [`llvm::Value::read_body`] asks for one.
    OnDemand,
}

/// What the modules that are linked together share. The last handle frees it, and all its modules.
#[derive(Clone)]
pub(super) struct Context(Rc<SharedContext>);

struct SharedContext {
    llvm: inkwell::context::Context,
    /// The latest error of a call that has no other way to return one.
    error: Cell<String>,
    /// Whether the next release of LLVM has written one of the modules.
    has_next_release: Cell<bool>,
    /// Bitcode that outlives the modules, so that one which reads it on demand needs no copy.
    kept: Arc<Vec<u8>>,
}

impl Context {
    pub(super) fn new() -> Self {
        Self::keeping(Arc::default())
    }

    pub(super) fn keeping(bitcode: Arc<Vec<u8>>) -> Self {
        keep_invalid_debug_info();
        let shared = Rc::new(SharedContext {
            llvm: inkwell::context::Context::create(),
            error: Cell::default(),
            has_next_release: Cell::new(false),
            kept: bitcode,
        });
        let error = ptr::from_ref(&shared.error).cast_mut().cast();
        // SAFETY: the cell stays in place for longer than LLVM's context lives.
        unsafe { LLVMContextSetDiagnosticHandler(shared.llvm.raw(), Some(keep_error), error) };
        Self(shared)
    }

    pub(super) fn note_next_release(&self) {
        self.0.has_next_release.set(true);
    }
}

/// The default handler prints and may exit. `error` is the cell of a [`SharedContext`].
extern "C" fn keep_error(diagnostic: LLVMDiagnosticInfoRef, error: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and the pointer that it was given with this handler.
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError {
            (*error.cast::<Cell<String>>()).set(take_message(LLVMGetDiagInfoDescription(diagnostic)));
        }
    }
}

/// A module, and the context that frees it.
pub(super) struct OwnedModule {
    raw: LLVMModuleRef,
    context: Context,
}

impl fmt::Debug for OwnedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the module is alive, and LLVM allocates the text.
        f.write_str(&unsafe { take_message(LLVMPrintModuleToString(self.raw)) })
    }
}

impl OwnedModule {
    pub(super) fn empty(context: &Context, name: &str) -> Self {
        // SAFETY: the context is alive.
        let raw = unsafe { LLVMModuleCreateWithNameInContext(c"".as_ptr(), context.0.llvm.raw()) };
        let mut module = Self { raw, context: context.clone() };
        module.set_name(name);
        module
    }

    /// Parses text, and leaves it as it was. The error is LLVM's message.
    pub(super) fn from_text(context: &Context, text: &mut Vec<u8>) -> Result<Self, String> {
        text.push(0);
        // SAFETY: the lexer reads one byte past the end, and finds the NUL that it stops at.
        let module = unsafe { Self::parse(context, text.as_ptr(), text.len() - 1) };
        text.pop();
        module
    }

    /// Parses bitcode. The error is LLVM's message.
    pub(super) fn from_bitcode(context: &Context, bitcode: &[u8], bodies: Bodies) -> Result<Self, String> {
        assert!(is_bitcode(bitcode));
        match bodies {
            // SAFETY: LLVM knows bitcode by the same magic, and then keeps within the length.
            Bodies::AtOnce => unsafe { Self::parse(context, bitcode.as_ptr(), bitcode.len()) },
            Bodies::OnDemand => Self::open(context, bitcode),
        }
    }

    unsafe fn parse(context: &Context, start: *const u8, length: usize) -> Result<Self, String> {
        let (mut raw, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the buffer borrows the bytes, and a fully parsed module refers to neither.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(start.cast(), length, BUFFER_NAME.as_ptr(), 0);
            let failed = LLVMParseIRInContext2(context.0.llvm.raw(), buffer, &mut raw, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if failed { Err(take_message(message)) } else { Ok(Self { raw, context: context.clone() }) }
        }
    }

    /// Parses all of the bitcode but the bodies of its functions.
    fn open(context: &Context, bitcode: &[u8]) -> Result<Self, String> {
        let (start, length, mut raw) = (bitcode.as_ptr().cast(), bitcode.len(), ptr::null_mut());
        // SAFETY: the context or the buffer keeps the bytes, and the module owns the buffer if there is a module.
        unsafe {
            let buffer = if ptr::eq(bitcode, context.0.kept.as_slice()) {
                LLVMCreateMemoryBufferWithMemoryRange(start, length, BUFFER_NAME.as_ptr(), 0)
            } else {
                LLVMCreateMemoryBufferWithMemoryRangeCopy(start, length, BUFFER_NAME.as_ptr())
            };
            if LLVMGetBitcodeModuleInContext2(context.0.llvm.raw(), buffer, &mut raw) != 0 {
                LLVMDisposeMemoryBuffer(buffer);
                return Err(context.0.error.take());
            }
        }
        Ok(Self { raw, context: context.clone() })
    }

    /// Moves the contents of `other` into this module. The error is LLVM's message.
    pub(super) fn link(&mut self, other: Self) -> Result<(), String> {
        assert!(Rc::ptr_eq(&self.context.0, &other.context.0));
        // SAFETY: both modules are alive in one context, and LLVM frees `other` whatever the outcome.
        match unsafe { LLVMLinkModules2(self.raw, other.raw) } {
            0 => Ok(()),
            _ => Err(self.context.0.error.take()),
        }
    }

    /// Whether it, or a module that it is linked with, may have what the next release of LLVM allows.
    pub(super) fn may_be_newer(&self) -> bool {
        self.context.0.has_next_release.get()
    }

    pub(super) fn raw(&self) -> LLVMModuleRef {
        self.raw
    }

    pub(super) fn view(&self) -> llvm::Module<'_> {
        // SAFETY: neither linking nor stripping holds a view meanwhile, and to forget a body is unsafe itself.
        unsafe { llvm::Module::new(self.raw) }
    }

    pub(super) fn triple(&self) -> String {
        self.view().triple()
    }

    pub(super) fn data_layout(&self) -> String {
        self.view().data_layout()
    }

    /// Sets what the linker's messages call the module.
    pub(super) fn set_name(&mut self, name: &str) {
        // SAFETY: the module is alive, and LLVM copies the name.
        unsafe { LLVMSetModuleIdentifier(self.raw, name.as_ptr().cast(), name.len()) }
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
