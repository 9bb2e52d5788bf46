//! `invoke`, which is a call and a branch where nothing can throw.
//!
//! No SPIR-V function unwinds, so only the module's own use of an unwinder could reach a landing pad.

use spirv_llc_mir::LowerError;

use super::state::FunctionLowering;
use crate::llvm::{self, Opcode, Place, ValueKind};
use crate::lower::error::Result;

/// The functions with which the run-time libraries of C++ and Rust start to unwind.
const THROWERS: [&str; 8] = [
    "__cxa_throw",
    "__cxa_rethrow",
    "__rust_start_panic",
    "_CxxThrowException",
    "_Unwind_ForcedUnwind",
    "_Unwind_RaiseException",
    "_Unwind_Resume",
    "_Unwind_Resume_or_Rethrow",
];

impl<'ir> FunctionLowering<'_, 'ir> {
    /// Ends the block of `invoke`, whose call is lowered.
    pub(super) fn continue_normally(&mut self, invoke: llvm::Value<'ir>) -> Result<()> {
        let (callee, nounwind) = (invoke.callee().resolved(), self.symbols.keys.nounwind);
        let is_safe = invoke.call_attribute(Place::Function, nounwind).is_some()
            || callee.kind() == ValueKind::LLVMFunctionValueKind
                && callee.attribute(Place::Function, nounwind).is_some();
        if !is_safe && let Some(thrower) = THROWERS.into_iter().find(|name| self.imports(name)) {
            return Err(LowerError::unsupported(format!("handling an exception from {thrower}")));
        }
        let next = invoke.successors().next().expect("an invoke has a normal destination");
        if self.control.calls_import
            && next.instructions().all(|inst| inst.opcode() == Opcode::LLVMUnreachable)
        {
            self.legalizer.b.trap();
        }
        self.jump(next)
    }

    fn imports(&self, name: &str) -> bool {
        let function = self.symbols.ir.function_named(name.as_bytes());
        let Some(import) = function.filter(|function| function.is_declaration()) else { return false };
        self.symbols.need_all_bodies();
        import.users().next().is_some()
    }
}
