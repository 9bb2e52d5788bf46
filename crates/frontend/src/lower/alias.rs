//! Aliases. A use of one stands for what it names, so only a function's exported names are left to do.

use spirv_llc_mir::Linkage;

use super::error::{Blame, Result};
use super::linkage::linkage;
use super::names::intern_name;
use super::symbols::{Callee, Scope};
use crate::llvm::{self, ValueKind};

impl<'ir> Scope<'_, 'ir> {
    /// SPIR-V exports a function under one name, so each other name gets a function that calls it.
    pub(super) fn export_aliases(&mut self) {
        for alias in self.symbols.ir.aliases() {
            let exported = self.export_alias(alias).blame(alias);
            self.progress.record(exported);
        }
    }

    fn export_alias(&mut self, alias: llvm::Value<'ir>) -> Result<()> {
        let (function, linkage) = (alias.resolved(), linkage(alias, &self.module.target));
        if linkage == Linkage::Internal
            || function.kind() != ValueKind::LLVMFunctionValueKind
            || self.symbols.selection.is_kernel(function)
            || self.symbols.options.keep_kernels_only
        {
            return Ok(());
        }
        let Callee::Function(callee) = self.callee(function)? else { return Ok(()) };
        self.symbols.need_all_bodies();
        let name = intern_name(self.module, alias.symbol_name());
        let id = self.declare_function(function, false)?;
        self.describe_function(function, id, linkage)?;
        self.module.functions[id].name = name;
        self.forward(function, id, callee)
    }
}
