//! What the parts of the LLVM module have become so far.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv_llc_builtins::Builtin;
use spirv_llc_legalize::{Ty, Typed, Types};
use spirv_llc_mir::{ConstId, FunctionId, GlobalId, LowerError, Module, Op, StringId};

use super::debug::DebugNodes;
use super::dispatch::Dispatch;
use super::function::is_builtin_variable;
use super::handles::Handles;
use super::intrinsic::Intrinsic;
use super::keys::Keys;
use super::{LowerOptions, Result};
use crate::llvm;

/// How deeply types and constants may nest. Lowering recurses on nothing else.
const MAX_NESTING: u64 = 256;

/// What a call to a function becomes.
#[derive(Clone)]
pub(super) enum Callee {
    Function(FunctionId),
    Intrinsic(Intrinsic),
    Builtin(Rc<Builtin>),
}

pub(super) struct Symbols {
    pub(super) ir: llvm::Module,
    pub(super) options: LowerOptions,
    pub(super) keys: Keys,
    pub(super) has_debug_info: bool,
    /// Present if full debug information is both wanted and there.
    pub(super) debug_nodes: Option<DebugNodes>,
    pub(super) handles: Handles,
    pub(super) types: FxHashMap<llvm::Type, Ty>,
    pub(super) constants: FxHashMap<llvm::Value, Typed>,
    pub(super) globals: FxHashMap<llvm::Value, Result<GlobalId>>,
    pub(super) callees: FxHashMap<llvm::Value, Result<Callee>>,
    /// The entry point of each kernel. It is a function of its own if the kernel is also called.
    pub(super) entry_points: FxHashMap<llvm::Value, FunctionId>,
    /// The definitions whose bodies are still to be lowered.
    pub(super) pending_bodies: VecDeque<(llvm::Value, FunctionId)>,
    /// The definitions that are lowered only once something refers to them.
    pub(super) deferred_bodies: FxHashMap<llvm::Value, FunctionId>,
    /// The function that completes the initialisers, if any needs that.
    pub(super) startup: Option<FunctionId>,
    pub(super) has_builtin_variables: bool,
    pub(super) dispatch: Dispatch,
    /// The declaration of each alias domain and scope.
    pub(super) alias_declarations: FxHashMap<(llvm::Metadata, Op), ConstId>,
    builtins: FxHashMap<llvm::Value, Option<Rc<Builtin>>>,
    nesting: u64,
}

impl Symbols {
    pub(super) fn new(ir: llvm::Module, options: &LowerOptions) -> Self {
        Self {
            ir,
            options: options.clone(),
            keys: Keys::new(ir),
            has_debug_info: !ir.named_metadata(c"llvm.dbg.cu").is_empty(),
            handles: Handles::default(),
            debug_nodes: None,
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            globals: FxHashMap::default(),
            callees: FxHashMap::default(),
            entry_points: FxHashMap::default(),
            pending_bodies: VecDeque::new(),
            deferred_bodies: FxHashMap::default(),
            startup: None,
            has_builtin_variables: ir.globals().any(is_builtin_variable),
            dispatch: Dispatch::default(),
            alias_declarations: FxHashMap::default(),
            builtins: FxHashMap::default(),
            nesting: 0,
        }
    }

    /// The builtin that has the name of `function`.
    pub(super) fn builtin(&mut self, function: llvm::Value) -> Option<Rc<Builtin>> {
        let recognize = || {
            Builtin::recognize(&text(function.name())).filter(|_| !must_stay_import(function)).map(Rc::new)
        };
        self.builtins.entry(function).or_insert_with(recognize).clone()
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

/// Whether `function` has the name of one in `string.h`, but another prototype or a use other than a call.
/// A module may well import those from a library of its own.
fn must_stay_import(function: llvm::Value) -> bool {
    let are_pointers: &[bool] = match function.name() {
        b"memcmp" | b"bcmp" => &[true, true, false],
        b"strlen" => &[true],
        _ => return false,
    };
    let (ty, is_word) = (function.value_type(), |ty: llvm::Type| {
        ty.kind() == llvm::TypeKind::LLVMIntegerTypeKind && matches!(ty.int_width(), 32 | 64)
    });
    let is_plain_call = |user: llvm::Value| {
        user.operation() == Some(llvm::Opcode::LLVMCall)
            && user.called_type() == ty
            && user.args().all(|arg| arg != function)
    };
    !(is_word(ty.result())
        && !ty.is_variadic()
        && ty.params().all(|param| param.is_pointer() || is_word(param))
        && ty.params().map(llvm::Type::is_pointer).eq(are_pointers.iter().copied())
        && function.users().all(is_plain_call))
}

/// All that lowering needs outside a function body.
pub(super) struct Scope<'a> {
    pub(super) module: &'a mut Module,
    pub(super) types: &'a mut Types,
    pub(super) symbols: &'a mut Symbols,
}

/// `bytes` as SPIR-V can spell them: a NUL, or a byte that is not UTF-8, is escaped as LLVM does it.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains('\0')
    {
        return text.into();
    }
    let mut escaped = String::new();
    for chunk in bytes.utf8_chunks() {
        escaped += &chunk.valid().replace('\0', "\\00");
        chunk.invalid().iter().for_each(|byte| _ = write!(escaped, "\\{byte:02X}"));
    }
    escaped.into()
}

/// The string for a name, unless that is empty.
pub(super) fn intern_name(module: &mut Module, name: &[u8]) -> Option<StringId> {
    (!name.is_empty()).then(|| module.intern_string(&text(name)))
}
