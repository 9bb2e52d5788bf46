//! From a verified LLVM module to neutral machine IR.
//!
//! Declarations and variables come first. Then each body is lowered once, in source order, and looks at no
//! other body. What may be left out is lowered when something turns out to use it.

mod alias;
mod attributes;
mod constant;
mod constructors;
mod debug;
mod error;
mod function;
mod global;
mod handles;
mod intrinsic;
mod kernel;
mod keys;
mod linkage;
mod locate;
mod metadata;
mod names;
mod options;
mod panics;
mod program;
mod relay;
mod runtime;
mod selection;
mod signature;
mod stack;
mod symbols;
mod types;
mod variadic;
mod warps;

use spirv_llc_mir::{Diagnostic, LowerError, Module, Target};

use self::error::Blame;
pub use self::options::LowerOptions;
use self::program::{Number, Program, Wanted};
pub use self::relay::Threads;
use self::symbols::{Scope, Symbols};
use crate::Input;

impl Input {
    /// Lowers the module, or reports the first error in each function and variable.
    pub fn lower(
        &self,
        target: &Target,
        options: &LowerOptions,
        remarks: &mut Vec<Diagnostic>,
    ) -> Result<Module, Vec<Diagnostic>> {
        let mut program = Program::new(self.view(), target).map_err(|error| vec![error])?;
        let mut symbols = Symbols::new(self.view(), options).map_err(|error| vec![error])?;
        let mut scope = program.scope(&mut symbols);
        if scope.lower_all_but_bodies() {
            for definition in scope.symbols.definitions() {
                scope.lower_bodies_of(definition, None);
            }
            while let Some(definition) = scope.progress.first_wanted() {
                scope.lower_bodies_of(definition, None);
            }
        }
        program.finish(&symbols, remarks)
    }
}

impl Scope<'_, '_> {
    /// Returns whether the bodies can follow.
    fn lower_all_but_bodies(&mut self) -> bool {
        match handles::find(self.symbols) {
            Ok(handles) => self.symbols.handles = handles,
            Err(failure) => {
                self.progress.record(Err(failure));
                return false;
            }
        }
        if self.symbols.options.full_debug_info {
            self.symbols.debug_nodes = debug::DebugNodes::new(self.symbols.ir, self.module);
        }
        self.declare_definitions();
        self.lower_globals();
        self.export_aliases();
        let constructors = self.lower_constructors();
        self.progress.record(constructors);
        true
    }

    /// Lowers `definition` into each function that wants it so far. To know its `instructions` only saves time.
    fn lower_bodies_of(&mut self, definition: Number, instructions: Option<usize>) {
        let wanted = self.progress.wanted.remove(&definition).unwrap_or_default();
        let function = self.symbols.symbol(definition);
        for Wanted { id, linkage } in wanted {
            let is_full = !self.progress.errors.is_empty() && self.module.check_size().is_err();
            if self.progress.has_enough_errors() || is_full {
                break;
            }
            self.module.functions[id].retained = true;
            let outcome = if function.read_body() {
                self.describe_function(function, id, linkage)
            } else {
                Err(LowerError::Malformed("the bitcode of the function is damaged".to_owned()))
            };
            let outcome = outcome
                .blame(function)
                .and_then(|()| function::lower(self, function, id, instructions.unwrap_or_default()));
            self.progress.record(outcome);
        }
    }
}
