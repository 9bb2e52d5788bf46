//! From a verified LLVM module to the machine IR.

mod alias;
mod attributes;
mod constant;
mod constructors;
mod cycles;
mod debug;
mod dispatch;
mod function;
mod global;
mod handles;
mod intrinsic;
mod kernel;
mod keys;
mod locate;
mod metadata;
mod pointee;
mod signature;
mod startup;
mod symbols;
mod types;

use spirv_llc_legalize::{AddressSpaces, DataLayout, Types};
use spirv_llc_mir::{Diagnostic, LowerError, Module, Target};

use self::symbols::{Scope, Symbols};
use crate::{Input, llvm};

type Result<T, E = LowerError> = std::result::Result<T, E>;

/// Lowering stops after this many errors.
const MAX_ERRORS: usize = 50;

/// How to lower a module.
#[derive(Clone, Debug, Default)]
pub struct LowerOptions {
    /// Whether to leave out the internal functions that nothing refers to.
    pub skip_unused: bool,
    /// Whether to describe scopes, types and variables, besides lines.
    pub full_debug_info: bool,
    /// The prefixes of the unknown intrinsics that become imports instead of errors.
    pub imported_intrinsics: Vec<String>,
}

/// An error, with the function, variable or instruction that caused it.
struct Failure {
    error: LowerError,
    culprit: llvm::Value,
}

/// Names the culprit of an error.
trait Blame<T> {
    fn blame(self, culprit: llvm::Value) -> Result<T, Failure>;
}

impl<T> Blame<T> for Result<T> {
    fn blame(self, culprit: llvm::Value) -> Result<T, Failure> {
        self.map_err(|error| Failure { error, culprit })
    }
}

impl Input {
    /// Lowers the module, or reports the first error in each function and variable.
    pub fn lower(&self, target: &Target, options: &LowerOptions) -> Result<Module, Vec<Diagnostic>> {
        let ir = self.view();
        let is_retargeted = !matches!(ir.triple().as_bytes(), [] | [b's', b'p', b'i', b'r', ..]);
        let layout = data_layout(ir, target, is_retargeted).map_err(|error| vec![error])?;
        // Code from another target has one address space for its stack and its heap.
        let mut spaces = AddressSpaces { flat: is_retargeted, ..AddressSpaces::default() };
        loop {
            let mut module = Module::new(target.clone());
            kernel::read_source(ir, &mut module);
            metadata::read_module(ir, &mut module).map_err(|error| vec![error.into()])?;
            let mut types = Types::new(layout.clone(), spaces);
            let mut symbols = Symbols::new(ir, options);
            let failures =
                Scope { module: &mut module, types: &mut types, symbols: &mut symbols }.lower_module(options);
            if types.wanted_spaces != spaces {
                spaces = types.wanted_spaces;
            } else if failures.is_empty() {
                return Ok(module);
            } else {
                let report = |Failure { error, culprit }| locate::describe(culprit, error.into());
                return Err(failures.into_iter().take(MAX_ERRORS).map(report).collect());
            }
        }
    }
}

/// The module's own layout, unless `-mtriple` asks for the other pointer width.
fn data_layout(ir: llvm::Module, target: &Target, is_retargeted: bool) -> Result<DataLayout, Diagnostic> {
    let layout = DataLayout::parse(&ir.data_layout())?;
    let (own, wanted) = (layout.pointer_bits, target.pointer_bits);
    if own == wanted {
        Ok(layout)
    } else if is_retargeted {
        let message =
            format!("the module was compiled for {own}-bit pointers, but the target has {wanted}-bit ones");
        Err(Diagnostic::error(message)
            .with_help("compile the source for a target with the same pointer width"))
    } else {
        Ok(DataLayout::spirv(wanted))
    }
}

impl Scope<'_> {
    fn lower_module(&mut self, options: &LowerOptions) -> Vec<Failure> {
        match handles::find(self.symbols) {
            Ok(handles) => self.symbols.handles = handles,
            Err(failure) => return vec![failure],
        }
        self.symbols.debug_nodes =
            options.full_debug_info.then(|| debug::DebugNodes::new(self.symbols.ir, self.module)).flatten();
        let mut failures = self.declare_definitions(options);
        failures.extend(self.lower_globals());
        failures.extend(self.export_aliases());
        failures.extend(self.lower_constructors());
        failures.extend(self.read_execution_modes());
        while let Some((function, id)) = self.symbols.pending_bodies.pop_front() {
            let is_full = !failures.is_empty() && self.module.check_size().is_err();
            if failures.len() >= MAX_ERRORS || is_full || self.types.wanted_spaces != self.types.spaces() {
                break;
            }
            failures.extend(function::lower(self, function, id).err());
        }
        if failures.is_empty() {
            failures = self.define_dispatchers();
        }
        failures
    }
}
