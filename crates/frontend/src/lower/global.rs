//! Global variables.

use spirv_llc_mir::spirv::Decoration::{Alignment, Constant};
use spirv_llc_mir::{ConstId, ConstantKind, Decoration, GlobalId, Linkage, LowerError, Op, Space};

use super::error::{Blame, Result};
use super::linkage::{is_import, linkage};
use super::names::{builtin_variable, intern_name, is_annotation};
use super::stack::check_stays_on_stack;
use super::symbols::Scope;
use crate::llvm::{self, ValueKind::*};

impl<'ir> Scope<'_, 'ir> {
    /// The variable of `global`, which gets its initialiser on first use.
    pub(super) fn global(&mut self, global: llvm::Value<'ir>) -> Result<GlobalId> {
        let id = self.declared_global(global)?;
        let number = self.symbols.number(global);
        if self.progress.unused_globals.remove(&number) {
            // Initialisers that name each other queue up, so that a chain of them takes no stack.
            self.progress.uninitialized.push_back(number);
            if self.progress.uninitialized.len() == 1 {
                self.initialize_globals();
            }
        }
        Ok(id)
    }

    /// Declares every variable that the module defines, and then initialises those that are not optional.
    pub(super) fn lower_globals(&mut self) {
        for global in self.symbols.ir.globals().filter(|&global| !is_import(global) && !is_annotation(global))
        {
            let (number, is_optional) = (self.symbols.number(global), self.symbols.is_optional(global));
            // Declaring keeps the source's order, but would put a thread-local variable on every stack.
            if !is_optional || !global.is_thread_local() {
                // A fault is reported if the variable is initialised or used.
                _ = self.declared_global(global);
            }
            if is_optional {
                self.progress.unused_globals.insert(number);
            } else {
                self.progress.uninitialized.push_back(number);
            }
        }
        self.initialize_globals();
    }

    fn declared_global(&mut self, global: llvm::Value<'ir>) -> Result<GlobalId> {
        let number = self.symbols.number(global);
        if let Some(known) = self.progress.globals.get(&number) {
            return known.clone();
        }
        let declared = self.declare_global(global);
        self.progress.globals.insert(number, declared.clone());
        declared
    }

    fn initialize_globals(&mut self) {
        // The constant that names a variable is no part of its initialiser.
        let nesting = std::mem::take(&mut self.symbols.nesting);
        while let Some(&number) = self.progress.uninitialized.front() {
            let global = self.symbols.symbol(number);
            let initialized = self.initialize(global).blame(global);
            self.progress.record(initialized);
            self.progress.uninitialized.pop_front();
        }
        self.symbols.nesting = nesting;
    }

    fn declare_global(&mut self, global: llvm::Value<'ir>) -> Result<GlobalId> {
        if builtin_variable(global).is_some() {
            return Err(LowerError::unsupported("the address of a builtin variable in a constant"));
        }
        if is_import(global) && global.symbol_name().is_empty() {
            return Err(LowerError::unsupported("an import without a name"));
        }
        let ty = self.ty(global.value_type())?;
        let (name, space) = (intern_name(self.module, global.symbol_name()), self.home(global)?);
        let id = self.module.add_global(name, space, self.types[ty].memory);
        let align = if global.alignment() == 0 {
            self.types.implied_alignment(self.module, ty, !global.is_declaration())
        } else {
            Some(global.alignment())
        };
        let linkage =
            if space == Space::Private { Linkage::Internal } else { linkage(global, &self.module.target) };
        let variable = &mut self.module.globals[id];
        variable.linkage = linkage;
        variable.decorations.extend(global.is_constant_global().then(|| Decoration::new(Constant, &[])));
        variable.decorations.extend(align.map(|align| Decoration::new(Alignment, &[align])));
        self.decorate_global(global, id, space)?;
        Ok(id)
    }

    /// The memory that `global` lives in.
    fn home(&self, global: llvm::Value<'ir>) -> Result<Space> {
        let stated = self.types.space(global.ty().address_space(), &self.module.target)?;
        // Nothing can tell the copies of a constant apart but their addresses.
        if global.is_thread_local() && !global.is_constant_global() {
            if is_import(global) {
                return Err(LowerError::unsupported("a thread-local variable of another module"));
            }
            self.symbols.need_all_bodies();
            check_stays_on_stack(global, stated, "a thread-local variable")?;
            return Ok(Space::Private);
        }
        Ok(match stated {
            // These say where a pointer may point, but no variable at module scope can live there.
            Space::Plain | Space::Generic => Space::Global,
            Space::Private => return Err(LowerError::unsupported("a private variable at module scope")),
            // A driver folds loads from constant memory.
            Space::Constant if global.is_externally_initialized() => Space::Global,
            space => space,
        })
    }

    fn initialize(&mut self, global: llvm::Value<'ir>) -> Result<()> {
        let id = self.declared_global(global)?;
        self.module.globals[id].retained =
            self.module.space(self.module.globals[id].ty) != Some(Space::Private);
        if let Some(nodes) = &mut self.symbols.debug_nodes
            && self.module.globals[id].retained
            && let Some(description) = global.global_metadata(self.symbols.keys.dbg)
        {
            nodes.with(self.module).global(description, id);
        }
        let Some(initializer) = global.initializer() else { return Ok(()) };
        let is_undefined = matches!(initializer.kind(), LLVMUndefValueValueKind | LLVMPoisonValueKind);
        match self.module.space(self.module.globals[id].ty) {
            Some(Space::Private | Space::Local | Space::Input) if is_undefined => return Ok(()),
            Some(Space::Input) => {
                return Err(LowerError::unsupported("an initialiser in the Input storage class"));
            }
            _ => {}
        }
        let mut constant = self.initializer_part(initializer)?;
        let held = self.module[constant].ty;
        if self.module[constant].kind == ConstantKind::Undef {
            constant = self.module.null(held);
        }
        (self.module.globals[id].held, self.module.globals[id].initializer) = (held, Some(constant));
        Ok(())
    }

    /// `part` in memory form, with a call in the place of each expression that no constant can spell.
    fn initializer_part(&mut self, part: llvm::Value<'ir>) -> Result<ConstId> {
        if let Some(&known) = self.symbols.late_parts.get(&part) {
            return Ok(known);
        }
        let ty = self.ty(part.ty())?;
        let late = match (self.stored_constant(part), part.kind()) {
            (Ok(constant), _) => return Ok(constant),
            (_, LLVMConstantArrayValueKind | LLVMConstantStructValueKind) => {
                // The limit on the nesting of types bounds this recursion.
                let members =
                    part.operands().map(|member| self.initializer_part(member)).collect::<Result<_>>()?;
                self.types.aggregate_constant(self.module, ty, members)
            }
            (
                _,
                LLVMConstantExprValueKind
                | LLVMConstantVectorValueKind
                | LLVMGlobalAliasValueKind
                | LLVMGlobalVariableValueKind,
            ) => {
                let function = self.computed_constant(part)?;
                self.module.constant_instruction(Op::FunctionCall, self.types[ty].memory, [function])
            }
            (error, _) => return error,
        };
        self.symbols.need_all_bodies();
        Ok(*self.symbols.late_parts.entry(part).or_insert(late))
    }
}
