//! Finds the images, samplers, events, queues and pipes of bitcode that has no types for them.
//!
//! Before target extension types they were pointers, and samplers were once integers. What they are
//! shows only in a kernel's metadata and in the builtins that take or give them. Values that flow
//! into each other must be the same, so they are joined into classes, and any member tells the rest.
//! This is the one step that reads all bodies before any is lowered, and only such bitcode needs it.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use spirv_llc_builtins::Opaque;
use spirv_llc_legalize::{Kind, Ty};
use spirv_llc_mir::LowerError;

use super::error::{Failure, Result};
use super::kernel::argument_strings;
use super::keys::Keys;
use super::names::text;
use super::symbols::{Handles, Holder, Scope, Symbols};
use crate::llvm::{self, Opcode::*, TypeKind, ValueKind};

fn may_be_handle(ty: llvm::Type) -> bool {
    ty.is_pointer() || ty.kind() == TypeKind::LLVMIntegerTypeKind && matches!(ty.int_width(), 32 | 64)
}

/// Constants are shared by unrelated uses, so each use converts them for itself.
fn holder(value: llvm::Value<'_>) -> Option<Holder<'_>> {
    let is_local =
        matches!(value.kind(), ValueKind::LLVMArgumentValueKind | ValueKind::LLVMInstructionValueKind);
    (is_local && may_be_handle(value.ty())).then_some(Holder::Value(value))
}

fn memory<'ir>(pointer: llvm::Value<'ir>, ty: llvm::Type<'ir>) -> Holder<'ir> {
    let is_cast = pointer.operation() == Some(LLVMAddrSpaceCast);
    Holder::Memory(if is_cast { pointer.operand(0) } else { pointer }, ty)
}

/// The handles that `kernel`'s metadata declares.
fn declared<'ir>(kernel: llvm::Value<'ir>, keys: &Keys) -> Vec<(Holder<'ir>, Opaque)> {
    let strings = |kind| argument_strings(kernel, kind).chain(std::iter::repeat(&[][..]));
    let names = strings(keys.kernel_arg_base_type).zip(strings(keys.kernel_arg_type));
    let details = strings(keys.kernel_arg_type_qual).zip(strings(keys.kernel_arg_access_qual));
    let declare = |((param, (base_name, name)), (qualifiers, access)): ((_, (&[u8], _)), _)| {
        let name = text(if base_name.is_empty() { name } else { base_name });
        let name = if text(qualifiers).contains("pipe") { "pipe" } else { name.strip_suffix("_t")? };
        Some((holder(param)?, Opaque::from_name(name)?.with_access(&text(access))))
    };
    kernel.params().zip(names).zip(details).filter_map(declare).collect()
}

/// Whether `function` is a kernel whose metadata declares a handle that has no type.
pub(super) fn are_declared_by(function: llvm::Value, keys: &Keys) -> bool {
    function.is_kernel() && !declared(function, keys).is_empty()
}

/// The handles that the calls of `function` show, if it is a builtin.
fn passed<'ir>(function: llvm::Value<'ir>, symbols: &mut Symbols<'ir>) -> Vec<(Holder<'ir>, Opaque)> {
    let Some(builtin) = symbols.builtin(function) else { return Vec::new() };
    let (params, result) = builtin.opaque_types(function.params().count());
    let mut found = Vec::new();
    let (ty, is_untyped) =
        (function.value_type(), |(opaque, ty): (&Option<_>, _)| opaque.is_some() && may_be_handle(ty));
    if params.iter().zip(ty.params()).chain([(&result, ty.result())]).any(is_untyped) {
        symbols.need_all_bodies();
        for call in function.users().filter(|user| user.is_call() && user.callee() == function) {
            let places = call.args().zip(params.iter().copied()).chain([(call, result)]);
            found.extend(places.filter_map(|(value, opaque)| holder(value).zip(opaque)));
        }
    }
    found
}

#[derive(Default)]
struct Classes<'ir> {
    numbers: FxHashMap<Holder<'ir>, usize>,
    sets: UnionFind<usize>,
}

impl<'ir> Classes<'ir> {
    fn class(&mut self, holder: Holder<'ir>) -> usize {
        let number = *self.numbers.entry(holder).or_insert_with(|| self.sets.new_set());
        self.sets.find_mut(number)
    }

    fn join(&mut self, value: llvm::Value<'ir>, other: Option<Holder<'ir>>) {
        if let Some((first, second)) = holder(value).zip(other) {
            let classes = [first, second].map(|holder| self.class(holder));
            self.sets.union(classes[0], classes[1]);
        }
    }

    fn join_flows(&mut self, function: llvm::Value<'ir>, inst: llvm::Value<'ir>, symbols: &mut Symbols<'ir>) {
        match inst.opcode() {
            LLVMPHI | LLVMSelect | LLVMFreeze => {
                inst.operands().for_each(|input| self.join(input, holder(inst)))
            }
            LLVMLoad => self.join(inst, Some(memory(inst.operand(0), inst.ty()))),
            LLVMStore => self.join(inst.operand(0), Some(memory(inst.operand(1), inst.operand(0).ty()))),
            LLVMRet => inst.operands().for_each(|value| self.join(value, Some(Holder::Result(function)))),
            LLVMCall | LLVMInvoke if is_user_function(inst.callee(), symbols) => {
                self.join(inst, Some(Holder::Result(inst.callee())));
                inst.args()
                    .zip(inst.callee().params())
                    .for_each(|(arg, param)| self.join(arg, holder(param)));
            }
            _ => {}
        }
    }
}

fn is_user_function<'ir>(callee: llvm::Value<'ir>, symbols: &mut Symbols<'ir>) -> bool {
    callee.kind() == ValueKind::LLVMFunctionValueKind
        && (!callee.is_declaration()
            || callee.intrinsic_name().is_none() && symbols.builtin(callee).is_none())
}

/// Whether there is room at `pointer` for a handle that the IR gives as `ty`. A handle is as large as
/// a pointer, so one that is given as an integer needs a variable of its own.
fn can_hold(pointer: llvm::Value, ty: llvm::Type) -> bool {
    ty.is_pointer() || pointer.operation() == Some(LLVMAlloca) && pointer.allocated_type() == ty
}

/// The constant that `load` reads from a variable that never changes.
fn loaded_constant(load: llvm::Value<'_>) -> Option<llvm::Value<'_>> {
    let is_constant = |global: &llvm::Value| {
        global.kind() == ValueKind::LLVMGlobalVariableValueKind && global.is_constant_global()
    };
    Some(load.operand(0)).filter(is_constant)?.initializer().filter(|constant| constant.ty() == load.ty())
}

/// Whether `inst` computes a handle, or computes with one, as if it were an address or a number.
fn misuses_handle(inst: llvm::Value, handles: &Handles) -> bool {
    let is_handle = |value| handles.contains_key(&Holder::Value(value));
    match inst.opcode() {
        LLVMPHI | LLVMSelect | LLVMFreeze | LLVMRet => false,
        LLVMLoad => {
            is_handle(inst.operand(0))
                || is_handle(inst) && !can_hold(inst.operand(0), inst.ty()) && loaded_constant(inst).is_none()
        }
        LLVMStore => {
            is_handle(inst.operand(1))
                || is_handle(inst.operand(0)) && !can_hold(inst.operand(1), inst.operand(0).ty())
        }
        LLVMCall | LLVMInvoke
            if inst.callee().kind() == ValueKind::LLVMFunctionValueKind
                && inst.callee().intrinsic_name().is_none() =>
        {
            false
        }
        _ => is_handle(inst) || inst.operands().any(is_handle),
    }
}

/// Finds the handles of the module.
pub(super) fn find<'ir>(symbols: &mut Symbols<'ir>) -> Result<Handles<'ir>, Failure<'ir>> {
    let (ir, keys) = (symbols.ir, &symbols.keys);
    // Metadata comes first, because only it tells the access of an image in SPIR 1.2.
    let kernels = ir.functions().filter(|function| function.is_kernel());
    let mut known: Vec<_> = kernels.flat_map(|kernel| declared(kernel, keys)).collect();
    known.extend(
        ir.functions()
            .filter(|function| function.is_declaration())
            .flat_map(|function| passed(function, symbols)),
    );
    if known.is_empty() {
        return Ok(Handles::default());
    }
    symbols.need_all_bodies();
    let mut classes = Classes::default();
    for function in ir.functions() {
        function.instructions().for_each(|inst| classes.join_flows(function, inst, symbols));
    }
    let mut types = FxHashMap::default();
    for (holder, opaque) in known {
        types.entry(classes.class(holder)).or_insert(opaque);
    }
    let Classes { numbers, mut sets } = classes;
    let typed = |(holder, number)| Some((holder, *types.get(&sets.find_mut(number))?));
    let handles = numbers.into_iter().filter_map(typed).collect();
    match ir.functions().flat_map(llvm::Value::instructions).find(|&inst| misuses_handle(inst, &handles)) {
        Some(culprit) => {
            let error = LowerError::unsupported(
                "using an image, sampler, event, queue or pipe as an address or number",
            );
            Err(Failure { error, culprit })
        }
        None => Ok(handles),
    }
}

impl<'ir> Scope<'_, 'ir> {
    /// The type of what `holder` holds, which the IR gives as `ty`.
    pub(super) fn held_type(&mut self, holder: Holder<'ir>, ty: llvm::Type<'ir>) -> Result<Ty> {
        match self.symbols.handles.get(&holder) {
            Some(opaque) => {
                let handle = opaque.intern(self.module);
                self.types.get(self.module, Kind::Opaque(handle))
            }
            None => self.ty(ty),
        }
    }

    /// The type of what is stored through `pointer`, which the IR gives as `ty`.
    pub(super) fn stored_type(&mut self, pointer: llvm::Value<'ir>, ty: llvm::Type<'ir>) -> Result<Ty> {
        if self.symbols.handles.is_empty() { self.ty(ty) } else { self.held_type(memory(pointer, ty), ty) }
    }

    /// The constant that `load` reads, if that stands for a handle, as a sampler at program scope does.
    pub(super) fn constant_handle(&self, load: llvm::Value<'ir>) -> Option<llvm::Value<'ir>> {
        self.symbols.handles.get(&Holder::Value(load)).and_then(|_| loaded_constant(load))
    }

    /// The type of a parameter or of an instruction's result.
    pub(super) fn type_of(&mut self, value: llvm::Value<'ir>) -> Result<Ty> {
        self.held_type(Holder::Value(value), value.ty())
    }
}
