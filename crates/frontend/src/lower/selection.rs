//! Which functions are kernels, and which definitions are lowered only if something uses them.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_llc_mir::Diagnostic;

use super::keys::Keys;
use super::names::text;
use super::options::LowerOptions;
use super::panics;
use super::program::Progress;
use super::symbols::Symbols;
use crate::llvm::{self, Linkage::*, ValueKind::*};

/// What the options make of the functions and variables of a module.
pub(super) struct Selection<'ir> {
    /// The kernels that the options name, or that go by the name of an alias, each with what has its name.
    named_kernels: FxHashMap<llvm::Value<'ir>, llvm::Value<'ir>>,
    /// The functions whose calls are traps.
    panics: FxHashSet<llvm::Value<'ir>>,
}

impl<'ir> Selection<'ir> {
    pub(super) fn new(
        ir: llvm::Module<'ir>,
        keys: &Keys,
        options: &LowerOptions,
    ) -> Result<Self, Diagnostic> {
        Ok(Self { named_kernels: named_kernels(ir, options)?, panics: panics::find(ir, keys) })
    }

    pub(super) fn is_kernel(&self, function: llvm::Value<'ir>) -> bool {
        function.is_kernel() || self.named_kernels.contains_key(&function)
    }

    /// The name by which the host finds `kernel`.
    pub(super) fn kernel_name(&self, kernel: llvm::Value<'ir>) -> &'ir [u8] {
        self.named_kernels.get(&kernel).unwrap_or(&kernel).symbol_name()
    }

    /// Whether `inst` is a call that becomes a trap.
    pub(super) fn is_panic(&self, inst: llvm::Value<'ir>) -> bool {
        !self.panics.is_empty()
            && inst.is_call()
            && inst.ty().kind() == llvm::TypeKind::LLVMVoidTypeKind
            && self.panics.contains(&inst.callee().resolved())
    }
}

impl<'ir> Symbols<'ir> {
    /// Whether the function or variable `definition` is left out unless something uses it.
    pub(super) fn is_optional(&self, definition: llvm::Value<'ir>) -> bool {
        let LowerOptions { skip_unused, keep_kernels_only, .. } = self.options;
        let is_function = definition.kind() == LLVMFunctionValueKind;
        if !skip_unused && !keep_kernels_only || is_function && self.selection.is_kernel(definition) {
            return false;
        }
        // A decoration can export a symbol, or name it to the host.
        is_function && keep_kernels_only || is_local(definition) && !self.may_be_decorated(definition)
    }

    fn may_be_decorated(&self, definition: llvm::Value<'ir>) -> bool {
        // The attachments of a function come with its body.
        if definition.kind() == LLVMFunctionValueKind && self.keys.decorations.is_in_module() {
            self.need_all_bodies();
        }
        definition.global_metadata(self.keys.decorations).is_some()
    }
}

/// A remark for each function that other modules lose.
pub(super) fn lost_exports(symbols: &Symbols, progress: &Progress) -> Vec<Diagnostic> {
    let mut unused: Vec<_> = progress.unused_functions.keys().copied().collect();
    unused.sort_unstable();
    let lost =
        unused.into_iter().map(|number| symbols.symbol(number)).filter(|&function| !is_local(function));
    lost.map(|function| Diagnostic {
        function: Some(text(function.name()).into_owned()),
        ..Diagnostic::error("no longer exported: no kernel reaches it [keep-kernels-only]").into_remark()
    })
    .collect()
}

fn is_local(symbol: llvm::Value) -> bool {
    matches!(symbol.linkage(), LLVMInternalLinkage | LLVMPrivateLinkage | LLVMAvailableExternallyLinkage)
}

fn named_kernels<'ir>(
    ir: llvm::Module<'ir>,
    options: &LowerOptions,
) -> Result<FxHashMap<llvm::Value<'ir>, llvm::Value<'ir>>, Diagnostic> {
    let mut kernels = FxHashMap::default();
    // Zig defines a function as private, and exports an alias of it.
    for alias in ir.aliases().filter(|&alias| !is_local(alias)) {
        let function = alias.resolved();
        if function.kind() == LLVMFunctionValueKind && function.is_kernel() && is_local(function) {
            kernels.entry(function).or_insert(alias);
        }
    }
    if options.kernels.is_empty() {
        return Ok(kernels);
    }
    let is_defined = |symbol: &llvm::Value| {
        symbol.resolved().kind() == LLVMFunctionValueKind && !symbol.resolved().is_declaration()
    };
    let defined: FxHashMap<_, _> = ir
        .functions()
        .chain(ir.aliases())
        .filter(is_defined)
        .map(|symbol| (text(symbol.symbol_name()), symbol))
        .collect();
    let mut chosen = FxHashMap::default();
    for name in &options.kernels {
        let &symbol = defined.get(name.as_str()).ok_or_else(|| {
            Diagnostic::error(format!("--kernel names '{name}', but no function of that name is defined"))
                .with_help("give the name that the IR has: use extern \"C\" in C++, and no_mangle in Rust")
        })?;
        if let Some(other) = chosen.insert(symbol.resolved(), symbol).filter(|&other| other != symbol) {
            let message =
                format!("--kernel names '{name}' and '{}', which are one function", text(other.name()));
            return Err(Diagnostic::error(message)
                .with_help("keep the producer from merging equal functions, or name only one"));
        }
    }
    kernels.extend(chosen);
    Ok(kernels)
}
