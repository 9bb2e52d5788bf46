//! LLVM's two lists of functions that run when a module is loaded and when it is unloaded.

use spirv_llc_mir::{FunctionId, LowerError};

use super::error::{Blame, Failure, Result};
use super::symbols::{Callee, Scope};
use crate::llvm::{self, ValueKind};

/// The functions of the list `variable`, lowest priority first.
fn entries<'ir>(variable: llvm::Value<'ir>) -> Vec<llvm::Value<'ir>> {
    let entry = |entry: llvm::Value<'ir>| Some((entry.element(0)?.as_u64()?, entry.element(1)?.resolved()));
    let mut entries: Vec<_> =
        variable.initializer().into_iter().flat_map(llvm::Value::operands).filter_map(entry).collect();
    entries.retain(|(_, function)| function.kind() != ValueKind::LLVMConstantPointerNullValueKind);
    entries.sort_by_key(|&(priority, _)| priority);
    entries.into_iter().map(|(_, function)| function).collect()
}

impl<'ir> Scope<'_, 'ir> {
    /// Lists the constructors and the destructors in the order in which they run.
    pub(super) fn lower_constructors(&mut self) -> Result<(), Failure<'ir>> {
        for variable in self.symbols.ir.globals() {
            match variable.name() {
                b"llvm.global_ctors" => {
                    self.module.constructors = self.procedures(variable).blame(variable)?
                }
                b"llvm.global_dtors" => {
                    self.module.destructors = self.procedures(variable).blame(variable)?
                }
                _ => {}
            }
        }
        self.module.destructors.reverse();
        Ok(())
    }

    /// The functions of the list `variable`. A kernel that stands alone in it stays an entry point.
    fn procedures(&mut self, variable: llvm::Value<'ir>) -> Result<Vec<FunctionId>> {
        let functions = entries(variable);
        if let [only] = functions[..]
            && only.kind() == ValueKind::LLVMFunctionValueKind
            && let Some(&kernel) = self.progress.entry_points.get(&self.symbols.number(only))
        {
            return Ok(vec![kernel]);
        }
        let procedure = |function: llvm::Value<'ir>| {
            let is_procedure =
                function.kind() == ValueKind::LLVMFunctionValueKind && function.params().next().is_none();
            match is_procedure.then(|| self.callee(function)).transpose()? {
                Some(Callee::Function(id)) => Ok(id),
                _ => Err(LowerError::unsupported(
                    "a constructor or destructor that is not a function without parameters",
                )),
            }
        };
        functions.into_iter().map(procedure).collect()
    }
}
