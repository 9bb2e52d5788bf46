//! What the parts of the LLVM module have become so far, as one context knows them.

use std::cell::Cell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv_llc_builtins::{Builtin, Opaque};
use spirv_llc_legalize::{Ty, Typed, Types};
use spirv_llc_mir::{ConstId, Diagnostic, FunctionId, LowerError, Module, Op};

use super::debug::DebugNodes;
use super::error::Result;
use super::keys::Keys;
use super::linkage::{Namesakes, find_namesakes};
use super::metadata::{StatedModes, stated_modes};
use super::names::{builtin_variable, text};
use super::options::LowerOptions;
use super::program::{Number, Progress};
use super::runtime::Helper;
use super::selection::Selection;
use super::variadic::Convention;
use crate::llvm;

/// How deeply types and constants may nest. Lowering recurses on nothing else.
const MAX_NESTING: u64 = 256;

/// What a call to a function becomes.
#[derive(Clone)]
pub(super) enum Callee {
    Function(FunctionId),
    /// The row of the table of intrinsics.
    Intrinsic(usize),
    Builtin(Rc<Builtin>),
    /// A function of the compiler's run-time library.
    Runtime(Helper),
    /// A weak function that no input defines.
    Absent,
}

/// Something that may hold a handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder<'ir> {
    /// A parameter or the result of an instruction.
    Value(llvm::Value<'ir>),
    /// What is loaded and stored through a pointer, as a type.
    Memory(llvm::Value<'ir>, llvm::Type<'ir>),
    /// What a function returns.
    Result(llvm::Value<'ir>),
}

/// The pointers and integers that are really handles. Empty for the bitcode of today's compilers.
pub(super) type Handles<'ir> = FxHashMap<Holder<'ir>, Opaque>;

pub(super) struct Symbols<'ir> {
    pub(super) ir: llvm::Module<'ir>,
    pub(super) options: LowerOptions,
    pub(super) keys: Keys,
    pub(super) selection: Selection<'ir>,
    pub(super) has_debug_info: bool,
    /// Present if full debug information is both wanted and there.
    pub(super) debug_nodes: Option<DebugNodes<'ir>>,
    pub(super) handles: Handles<'ir>,
    pub(super) types: FxHashMap<llvm::Type<'ir>, Ty>,
    pub(super) constants: FxHashMap<llvm::Value<'ir>, Typed>,
    pub(super) callees: FxHashMap<llvm::Value<'ir>, Result<Callee>>,
    /// The functions and variables by their numbers, and the reverse.
    numbered: IndexSet<llvm::Value<'ir>, FxBuildHasher>,
    /// The entries of `spirv.ExecutionMode` for each kernel.
    pub(super) stated_modes: StatedModes<'ir>,
    /// The function that returns each constant which only instructions can compute.
    pub(super) computed: FxHashMap<llvm::Value<'ir>, FunctionId>,
    /// What each part of an initialiser has become, if it needs such a function.
    pub(super) late_parts: FxHashMap<llvm::Value<'ir>, ConstId>,
    namesakes: Namesakes<'ir>,
    pub(super) has_builtin_variables: bool,
    /// The declaration of each alias domain and scope.
    pub(super) alias_declarations: FxHashMap<(llvm::Metadata<'ir>, Op), ConstId>,
    /// The declaration of each list of alias scopes, if it is well formed.
    pub(super) alias_lists: FxHashMap<llvm::Metadata<'ir>, Option<ConstId>>,
    builtins: FxHashMap<llvm::Value<'ir>, Option<Rc<Builtin>>>,
    variadic_convention: Option<Convention>,
    needs_all_bodies: Cell<bool>,
    pub(super) nesting: u64,
}

impl<'ir> Symbols<'ir> {
    pub(super) fn new(ir: llvm::Module<'ir>, options: &LowerOptions) -> Result<Self, Diagnostic> {
        let keys = Keys::new(ir);
        let namesakes = find_namesakes(ir)?;
        Ok(Self {
            ir,
            options: options.clone(),
            selection: Selection::new(ir, &keys, options)?,
            keys,
            has_debug_info: !ir.named_metadata(c"llvm.dbg.cu").is_empty(),
            handles: Handles::default(),
            debug_nodes: None,
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            callees: FxHashMap::default(),
            numbered: ir.functions().chain(ir.globals()).collect(),
            stated_modes: stated_modes(ir),
            computed: FxHashMap::default(),
            late_parts: FxHashMap::default(),
            has_builtin_variables: ir.globals().any(|global| builtin_variable(global).is_some()),
            alias_declarations: FxHashMap::default(),
            alias_lists: FxHashMap::default(),
            builtins: FxHashMap::default(),
            namesakes,
            variadic_convention: None,
            needs_all_bodies: Cell::new(false),
            nesting: 0,
        })
    }

    pub(super) fn number(&mut self, symbol: llvm::Value<'ir>) -> Number {
        let (number, is_new) = self.numbered.insert_full(symbol);
        // The reader has declared it while upgrading a body, so other contexts may lack it.
        if is_new {
            self.need_all_bodies();
        }
        number
    }

    pub(super) fn symbol(&self, number: Number) -> llvm::Value<'ir> {
        self.numbered[number]
    }

    /// The functions that have a body, in source order.
    pub(super) fn definitions(&self) -> Vec<Number> {
        let numbered = self.ir.functions().enumerate();
        numbered.filter(|(_, function)| !function.is_declaration()).map(|(number, _)| number).collect()
    }

    /// Says that lowering has looked at other bodies than the one at hand, or has made something that only this
    /// context could find again. The result is right only if the whole module is here.
    pub(super) fn need_all_bodies(&self) {
        self.needs_all_bodies.set(true);
    }

    pub(super) fn needs_all_bodies(&self) -> bool {
        self.needs_all_bodies.get()
    }

    /// The builtin that has the name of `function`.
    pub(super) fn builtin(&mut self, function: llvm::Value<'ir>) -> Option<Rc<Builtin>> {
        let recognize = || {
            let name = text(function.symbol_name());
            let of_nvptx = Builtin::recognize_for_nvptx(&name).filter(|_| self.ir.is_for_nvptx());
            of_nvptx.or_else(|| Builtin::recognize(&name)).map(Rc::new)
        };
        self.builtins.entry(function).or_insert_with(recognize).clone()
    }

    /// The symbol that `value` stands for; usually `value` itself.
    pub(super) fn namesake(&self, value: llvm::Value<'ir>) -> llvm::Value<'ir> {
        self.namesakes.get(&value).copied().unwrap_or(value)
    }

    pub(super) fn variadic_convention(&mut self) -> Convention {
        self.need_all_bodies();
        *self.variadic_convention.get_or_insert_with(|| Convention::of(self.ir))
    }

    /// Goes one level into a type or constant. On success, [`leave`](Self::leave) must follow.
    pub(super) fn enter(&mut self) -> Result<()> {
        LowerError::check_limit("the nesting depth of a type or constant", self.nesting + 1, MAX_NESTING)?;
        self.nesting += 1;
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.nesting -= 1;
    }
}

/// All that lowering needs outside a function body.
pub(super) struct Scope<'a, 'ir> {
    pub(super) module: &'a mut Module,
    pub(super) types: &'a mut Types,
    pub(super) progress: &'a mut Progress,
    pub(super) symbols: &'a mut Symbols<'ir>,
}
