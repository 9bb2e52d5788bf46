//! Global variables and linkage.

use rustc_hash::FxHashSet;
use spirv_llc_mir::spirv::Decoration::{Alignment, Constant};
use spirv_llc_mir::{ConstantKind, Decoration, Extension, GlobalId, Linkage, LowerError, StorageClass};

use super::cycles::on_cycles;
use super::function::is_builtin_variable;
use super::startup::LateStore;
use super::symbols::{Scope, intern_name};
use super::{Blame, Failure, Result};
use crate::llvm::{self, Linkage::*};

/// OpenCL's `constant` address space.
const CONSTANT_SPACE: u32 = 2;

/// Whether `global` holds a list or note for the tool chain rather than data of the program.
fn is_annotation(global: llvm::Value) -> bool {
    global.name().starts_with(b"llvm.") || global.section() == b"llvm.metadata"
}

/// Whether all work-items share one copy of `global`: it is neither local nor an input.
fn is_program_wide(global: llvm::Value) -> bool {
    !matches!(global.ty().address_space(), 3 | 7)
}

/// The constants and variables through whose operands or initialisers one of `variables` can be reached.
fn holders_of(variables: impl Iterator<Item = llvm::Value>) -> FxHashSet<llvm::Value> {
    let (mut pending, mut holders) = (variables.collect::<Vec<_>>(), FxHashSet::default());
    while let Some(held) = pending.pop() {
        let constants = held.users().filter(|user| user.kind() != llvm::ValueKind::LLVMInstructionValueKind);
        pending.extend(constants.filter(|&user| holders.insert(user)));
    }
    holders
}

impl Scope<'_> {
    /// How other modules see a function or variable.
    pub(super) fn linkage(&self, symbol: llvm::Value) -> Linkage {
        match symbol.linkage() {
            _ if symbol.is_declaration() => Linkage::Import,
            _ if symbol.name().is_empty() => Linkage::Internal,
            LLVMInternalLinkage | LLVMPrivateLinkage | LLVMAvailableExternallyLinkage => Linkage::Internal,
            LLVMLinkOnceODRLinkage | LLVMWeakODRLinkage
                if self.module.target.has(Extension::KhrLinkonceOdr) =>
            {
                Linkage::LinkOnceOdr
            }
            _ => Linkage::Export,
        }
    }

    /// The variable of `global`, declared on first use.
    pub(super) fn global(&mut self, global: llvm::Value) -> Result<GlobalId> {
        if let Some(known) = self.symbols.globals.get(&global) {
            return known.clone();
        }
        let declared = self.declare_global(global);
        self.symbols.globals.insert(global, declared.clone());
        declared
    }

    /// Declares every variable that the module defines, and then gives each its initialiser.
    pub(super) fn lower_globals(&mut self) -> Vec<Failure> {
        let ir = self.symbols.ir;
        let definitions =
            || ir.globals().filter(|global| !global.is_declaration() && !is_annotation(*global));
        definitions().for_each(|global| _ = self.global(global));
        // A library cannot know that its code runs before its variables are read.
        let has_kernels = !self.symbols.entry_points.is_empty();
        let mut late = FxHashSet::default();
        if has_kernels {
            let cyclic = on_cycles(holders_of(definitions()).into_iter(), llvm::Value::users);
            let is_late = |global: &llvm::Value| {
                cyclic.contains(global)
                    || global.initializer().is_some_and(|value| self.stored_constant(value).is_err())
            };
            late.extend(definitions().filter(|global| is_program_wide(*global)).filter(is_late));
        }
        // PoCL moves the writable variables. It leaves their old addresses in the constant ones, and
        // in any initialiser that is more than one pointer.
        let holders = holders_of(definitions().filter(|v| !v.is_constant_global() || late.contains(v)));
        let (mut failures, mut stores) = (Vec::new(), Vec::new());
        for global in definitions() {
            let (holds_moved, in_constant_space) =
                (holders.contains(&global), global.ty().address_space() == CONSTANT_SPACE);
            let is_misread = holds_moved && (in_constant_space || !global.value_type().is_pointer());
            let is_ours = has_kernels && is_program_wide(global) && self.linkage(global) == Linkage::Internal;
            let is_late = late.contains(&global) || is_misread && is_ours;
            if let Ok(id) = self.global(global)
                && (is_late || holds_moved && !in_constant_space)
            {
                self.module.globals[id].decorations.retain(|decoration| decoration.kind != Constant);
            }
            failures.extend(self.initialize(global, is_late.then_some(&mut stores)).blame(global).err());
        }
        self.symbols.startup =
            self.define_startup(&stores).map_err(|failure| failures.push(failure)).unwrap_or(None);
        failures
    }

    fn declare_global(&mut self, global: llvm::Value) -> Result<GlobalId> {
        if global.is_thread_local() {
            return Err(LowerError::unsupported("a thread-local variable"));
        }
        if is_builtin_variable(global) {
            return Err(LowerError::unsupported("the address of a builtin variable in a constant"));
        }
        if global.is_declaration() && global.name().is_empty() {
            return Err(LowerError::unsupported("an import without a name"));
        }
        let ty = self.ty(global.value_type())?;
        let class = match self.types.class(global.ty().address_space(), &self.module.target)? {
            // These say where a pointer may point, but no variable at module scope can live there.
            StorageClass::Function | StorageClass::Generic => StorageClass::CrossWorkgroup,
            class => class,
        };
        let (name, linkage) = (intern_name(self.module, global.name()), self.linkage(global));
        let id = self.module.add_global(name, class, self.types[ty].memory);
        let align = if global.alignment() == 0 {
            self.types.implied_alignment(ty, !global.is_declaration())
        } else {
            Some(global.alignment())
        };
        let align = if self.is_made_of_words(global) {
            align.max(Some(self.types[ty].align.max(4) as u32))
        } else {
            align
        };
        let variable = &mut self.module.globals[id];
        (variable.linkage, variable.retained) = (linkage, !global.is_declaration());
        variable.decorations.extend(global.is_constant_global().then(|| Decoration::new(Constant, &[])));
        variable.decorations.extend(align.map(|align| Decoration::new(Alignment, &[align])));
        self.decorate_global(global, id, class)?;
        Ok(id)
    }

    /// Whether an atomic operation on a part of a word may reach `global`.
    fn is_made_of_words(&self, global: llvm::Value) -> bool {
        self.types.spaces().whole_words && !global.is_declaration()
    }

    /// Gives `global` its initialiser; without the addresses in it, if there are `stores` to leave them to.
    fn initialize(&mut self, global: llvm::Value, stores: Option<&mut Vec<LateStore>>) -> Result<()> {
        let id = self.global(global)?;
        if let Some(nodes) = &mut self.symbols.debug_nodes
            && let Some(description) = global.global_metadata(self.symbols.keys.dbg)
        {
            nodes.with(self.module).global(description, id);
        }
        let (Some(initializer), Some((class, _))) =
            (global.initializer(), self.module.pointer_parts(self.module.globals[id].ty))
        else {
            return Ok(());
        };
        let is_undefined = matches!(
            initializer.kind(),
            llvm::ValueKind::LLVMUndefValueValueKind | llvm::ValueKind::LLVMPoisonValueKind
        );
        let constant = if is_undefined && matches!(class, StorageClass::Workgroup | StorageClass::Input) {
            None
        } else if class == StorageClass::Input {
            return Err(LowerError::unsupported("an initialiser in the Input storage class"));
        } else {
            let constant = match stores {
                Some(stores) => self.without_addresses(global, 0, initializer, stores),
                None => self.stored_constant(initializer),
            }?;
            let ty = self.module[constant].ty;
            Some(if self.module[constant].kind == ConstantKind::Undef {
                self.module.null(ty)
            } else {
                constant
            })
        };
        let ty = self.ty(global.value_type())?;
        // Other modules declare an exported variable with its own type, and drivers look into format strings.
        let may_grow = self.linkage(global) == Linkage::Internal && !global.is_constant_global();
        let plain = (constant.map_or(self.types[ty].memory, |constant| self.module[constant].ty), constant);
        let (held, constant) = if may_grow && self.is_made_of_words(global) {
            self.types.pad_to_words(self.module, ty, plain)
        } else {
            plain
        };
        self.module.globals[id].ty = self.module.pointer_type(class, held);
        self.module.globals[id].initializer = constant;
        Ok(())
    }
}
