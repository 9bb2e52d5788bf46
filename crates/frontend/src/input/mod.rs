//! From bytes to a verified LLVM module.

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use spirv_llc_mir::Diagnostic;

use crate::llvm;

/// How to read an input.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The name that messages call the input by.
    pub name: String,
}

/// A module of LLVM IR that has passed LLVM's verifier.
#[derive(Debug)]
pub struct Input {
    // Fields drop in order, and the module must go before its context.
    module: Module<'static>,
    _context: Context,
}

impl Input {
    /// Parses and verifies text or bitcode.
    pub fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Self, Diagnostic> {
        let context = Context::create();
        let buffer = MemoryBuffer::create_from_memory_range_copy(&[bytes, &[0]].concat(), &options.name);
        let module =
            context.create_module_from_ir(buffer).map_err(|error| Diagnostic::error(error.to_string()))?;
        module.verify().map_err(|error| Diagnostic::error(error.to_string()))?;
        // SAFETY: the module is stored with its context, is dropped first, and is never handed out.
        #[expect(unsafe_code)]
        let module = unsafe { std::mem::transmute::<Module<'_>, Module<'static>>(module) };
        Ok(Self { module, _context: context })
    }

    /// The module's own target triple; empty if it names none.
    pub fn triple(&self) -> String {
        self.view().triple()
    }

    pub(crate) fn view(&self) -> llvm::Module {
        llvm::Module::new(self.module.as_mut_ptr())
    }
}
