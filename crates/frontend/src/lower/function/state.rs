//! The state while one body is lowered.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv_llc_legalize::{Legalizer, Ty, Typed};
use spirv_llc_mir::{BlockId, Builder, Flags, FunctionId, StringId, Value};

use super::flow::ControlFlow;
use crate::llvm;
use crate::lower::error::Result;
use crate::lower::program::Progress;
use crate::lower::symbols::{Scope, Symbols};

/// Room for the values of most functions, whose table then never has to grow.
const USUAL_VALUES: usize = 448;

pub(in crate::lower) type Args = SmallVec<[Typed; 4]>;

/// The state while one body is lowered.
pub(in crate::lower) struct FunctionLowering<'a, 'ir> {
    pub(in crate::lower) legalizer: Legalizer<'a>,
    progress: &'a mut Progress,
    pub(in crate::lower) symbols: &'a mut Symbols<'ir>,
    /// What each parameter and instruction has become.
    pub(super) values: FxHashMap<llvm::Value<'ir>, Typed>,
    /// Constant expressions are computed by instructions, once in each block that uses them.
    pub(super) expressions: FxHashMap<llvm::Value<'ir>, (BlockId, Typed)>,
    pub(super) control: ControlFlow<'ir>,
    /// The parameter that points to the variadic arguments, if the function reads them.
    pub(super) variadic_arguments: Option<Value>,
    /// The fast-math flags that the function's attributes grant to all its instructions.
    pub(super) granted_flags: Flags,
    /// The directory and name of the latest source file, by address, and its path.
    pub(super) file: Option<([*const u8; 2], StringId)>,
}

impl<'a, 'ir> FunctionLowering<'a, 'ir> {
    /// Starts on the entry block of the declaration `id`.
    pub(super) fn new(scope: &'a mut Scope<'_, 'ir>, id: FunctionId) -> Self {
        Self {
            legalizer: Legalizer::new(Builder::new(scope.module, id), scope.types),
            progress: scope.progress,
            symbols: scope.symbols,
            values: FxHashMap::with_capacity_and_hasher(USUAL_VALUES, FxBuildHasher),
            expressions: FxHashMap::default(),
            control: ControlFlow::default(),
            variadic_arguments: None,
            granted_flags: Flags::empty(),
            file: None,
        }
    }

    pub(super) fn scope(&mut self) -> Scope<'_, 'ir> {
        Scope {
            module: &mut self.legalizer.b,
            types: self.legalizer.types,
            progress: self.progress,
            symbols: self.symbols,
        }
    }

    pub(in crate::lower) fn ty(&mut self, ty: llvm::Type<'ir>) -> Result<Ty> {
        self.scope().ty(ty)
    }
}
