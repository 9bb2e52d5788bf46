//! The machine IR so far, and what is still to be added to it.
//!
//! Nothing here is a handle to LLVM, so threads with a context each can take turns at one program.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv_llc_legalize::{DataLayout, Types};
use spirv_llc_mir::{Diagnostic, FunctionId, GlobalId, Linkage, Module, Space, Target};

use super::error::{Failure, Result};
use super::symbols::{Scope, Symbols};
use super::{kernel, locate, metadata, warps};
use crate::llvm;

/// Lowering stops after this many errors.
const MAX_ERRORS: usize = 50;

/// The place of a function or variable in the input. Functions come first.
pub(super) type Number = usize;

/// A function of the machine IR that is to get the body of a definition.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) id: FunctionId,
    pub(super) linkage: Linkage,
}

/// What the symbols of the input have become, and which of them are waiting.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) globals: FxHashMap<Number, Result<GlobalId>>,
    /// What a call of each function calls, unless it is a builtin.
    pub(super) functions: FxHashMap<Number, Result<FunctionId>>,
    /// The entry point of each kernel.
    pub(super) entry_points: FxHashMap<Number, FunctionId>,
    /// The definitions that get a body only if something uses them, which nothing has so far.
    pub(super) unused_functions: FxHashMap<Number, Option<Wanted>>,
    /// The same for variables and their initialisers.
    pub(super) unused_globals: FxHashSet<Number>,
    /// The bodies that are still to be lowered. A kernel that is also called has two.
    pub(super) wanted: BTreeMap<Number, SmallVec<[Wanted; 1]>>,
    /// The variables that are waiting for their initialiser, after the one that is getting it.
    pub(super) uninitialized: VecDeque<Number>,
    pub(super) errors: Vec<Diagnostic>,
}

impl Progress {
    pub(super) fn want(&mut self, definition: Number, wanted: Wanted) {
        self.wanted.entry(definition).or_default().push(wanted);
    }

    /// After one round in source order, what is still wanted had its first use behind it.
    pub(super) fn first_wanted(&self) -> Option<Number> {
        self.wanted.keys().next().copied()
    }

    /// Keeps the error of `outcome`, if it has one.
    pub(super) fn record(&mut self, outcome: Result<(), Failure>) {
        if let Err(Failure { error, culprit }) = outcome
            && !self.has_enough_errors()
        {
            self.errors.push(locate::describe(culprit, error.into()));
        }
    }

    pub(super) fn has_enough_errors(&self) -> bool {
        self.errors.len() >= MAX_ERRORS
    }
}

pub(super) struct Program {
    pub(super) module: Module,
    types: Types,
    pub(super) progress: Progress,
}

impl Program {
    /// A program with only what `ir` says of itself as a whole.
    pub(super) fn new(ir: llvm::Module, target: &Target) -> Result<Self, Diagnostic> {
        let is_retargeted = !matches!(ir.triple().as_bytes(), [] | [b's', b'p', b'i', b'r', ..]);
        let layout = data_layout(ir, target, is_retargeted)?;
        // Code from another target has one address space for its stack and its heap.
        let mut types = Types::new(layout, if is_retargeted { Space::Generic } else { Space::Plain });
        types.has_ptx_spaces = ir.is_for_nvptx();
        let mut module = Module::new(target.clone());
        kernel::read_source(ir, &mut module);
        metadata::read_module(ir, &mut module)?;
        Ok(Self { module, types, progress: Progress::default() })
    }

    pub(super) fn scope<'a, 'ir>(&'a mut self, symbols: &'a mut Symbols<'ir>) -> Scope<'a, 'ir> {
        Scope { module: &mut self.module, types: &mut self.types, progress: &mut self.progress, symbols }
    }

    /// The module, or the first error in each function and variable.
    pub(super) fn finish(
        mut self,
        symbols: &Symbols,
        remarks: &mut Vec<Diagnostic>,
    ) -> Result<Module, Vec<Diagnostic>> {
        if !self.progress.errors.is_empty() {
            return Err(self.progress.errors);
        }
        remarks.extend(super::selection::lost_exports(symbols, &self.progress));
        if self.types.has_ptx_spaces {
            warps::require_warp_size(&mut self.module);
        }
        Ok(self.module)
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
