//! Global constructors and destructors, as one kernel that runs the former and one that runs the latter.

use spirv_llc_mir::spirv::ExecutionMode as Mode;
use spirv_llc_mir::{Builder, ExecutionMode, LowerError};

use super::symbols::{Callee, Scope};
use super::{Blame, Failure, Result};
use crate::llvm::{self, ValueKind};

/// One of LLVM's two lists of functions that run when a module is loaded or unloaded.
struct List {
    variable: &'static [u8],
    /// The name of the kernel that calls them.
    kernel: &'static str,
    mode: Mode,
}

const LISTS: [List; 2] = [
    List { variable: b"llvm.global_ctors", kernel: "__spirv_llc_initialize", mode: Mode::Initializer },
    List { variable: b"llvm.global_dtors", kernel: "__spirv_llc_finalize", mode: Mode::Finalizer },
];

impl List {
    /// The variable, if the module has it, and its functions in the order in which they run.
    fn read(&self, ir: llvm::Module) -> Option<(llvm::Value, Vec<llvm::Value>)> {
        let variable = ir.globals().find(|global| global.name() == self.variable)?;
        let entry = |entry: llvm::Value| Some((entry.element(0)?.as_u64()?, entry.element(1)?.resolved()));
        let mut entries: Vec<_> = variable.initializer()?.operands().filter_map(entry).collect();
        entries.retain(|(_, function)| function.kind() != ValueKind::LLVMConstantPointerNullValueKind);
        entries.sort_by_key(|&(priority, _)| priority);
        if self.mode == Mode::Finalizer {
            entries.reverse();
        }
        Some((variable, entries.into_iter().map(|(_, function)| function).collect()))
    }
}

/// The functions that a generated kernel calls. A list of one kernel needs none.
pub(super) fn called_functions(ir: llvm::Module) -> impl Iterator<Item = llvm::Value> {
    let lists = LISTS.iter().filter_map(move |list| list.read(ir));
    lists.map(|(_, functions)| functions).filter(|functions| functions.len() > 1).flatten()
}

impl Scope<'_> {
    /// Makes sure that a kernel runs the constructors, and another the destructors.
    pub(super) fn lower_constructors(&mut self) -> Vec<Failure> {
        let ir = self.symbols.ir;
        let lists = LISTS.iter().filter_map(|list| Some((list, list.read(ir)?)));
        lists
            .filter_map(|(list, (variable, functions))| self.run_once(list, &functions).blame(variable).err())
            .collect()
    }

    fn run_once(&mut self, list: &List, functions: &[llvm::Value]) -> Result<()> {
        let mut callees = Vec::from_iter(self.symbols.startup);
        for &function in functions {
            let is_procedure =
                function.kind() == ValueKind::LLVMFunctionValueKind && function.params().next().is_none();
            match is_procedure.then(|| self.callee(function)).transpose()? {
                Some(Callee::Function(id)) => callees.push(id),
                _ => {
                    return Err(LowerError::unsupported(
                        "a constructor or destructor that is not a function without parameters",
                    ));
                }
            }
        }
        let existing = match functions {
            [] => return Ok(()),
            [only] => self.symbols.entry_points.get(only).copied(),
            _ => None,
        };
        let kernel = existing.unwrap_or_else(|| {
            let (name, void) = (self.module.intern_string(list.kernel), self.module.void_type());
            let ty = self.module.function_type(void, &[]);
            let kernel = self.module.add_function(Some(name), ty);
            let mut b = Builder::new(self.module, kernel);
            callees.iter().for_each(|&callee| _ = b.call(callee, &[]));
            b.ret(None);
            b.finish();
            kernel
        });
        // A host enqueues the kernel of C++ for OpenCL by its name, and PoCL runs no module that has the mode.
        let has_mode = existing.is_none();
        let kernel = &mut self.module.functions[kernel];
        kernel.retained = true;
        let modes =
            kernel.entry_point.get_or_insert_with(|| vec![ExecutionMode::new(Mode::LocalSize, &[1; 3])]);
        modes.extend(has_mode.then(|| ExecutionMode::new(list.mode, &[])));
        Ok(())
    }
}
