//! Calls of functions, function pointers and builtins.

use smallvec::SmallVec;
use spirv_llc_builtins::Builtin;
use spirv_llc_legalize::{Kind, Legalizer, Ty, Typed};
use spirv_llc_mir::spirv::Decoration;
use spirv_llc_mir::{Access, Extension, FunctionId, LowerError, Op, Space, Type, TypeId, Value};

use super::state::{Args, FunctionLowering};
use crate::llvm::{self, Place, ValueKind};
use crate::lower::error::Result;
use crate::lower::names::text;
use crate::lower::symbols::Callee;

/// `args` with the types that the function type `ty` wants. Any beyond its parameters are dropped.
pub(in crate::lower) fn fit_arguments(
    legalizer: &mut Legalizer,
    ty: TypeId,
    args: &[Typed],
) -> Result<SmallVec<[Value; 8]>> {
    let params: SmallVec<[TypeId; 8]> =
        legalizer.b.signature(ty).expect("a callee has a function type").1.into();
    params.into_iter().zip(args).map(|(param, arg)| legalizer.coerce(arg.value, param)).collect()
}

/// Whether `call` passes what `function` takes, and expects what it returns.
fn fits(function: llvm::Value, call: llvm::Value) -> bool {
    let (declared, used) = (function.value_type(), call.called_type());
    let args = || call.args().take(function.params().count()).map(llvm::Value::ty);
    declared == used || declared.result() == used.result() && declared.params().eq(args())
}

impl<'ir> FunctionLowering<'_, 'ir> {
    pub(super) fn call(&mut self, call: llvm::Value<'ir>) -> Result<Option<Typed>> {
        let function = self.symbols.namesake(call.callee().resolved()).resolved();
        if self.symbols.selection.is_panic(call) {
            self.legalizer.b.trap();
            return Ok(None);
        }
        let callee = (function.kind() == ValueKind::LLVMFunctionValueKind)
            .then(|| self.scope().callee(function))
            .transpose()?;
        if let Some(Callee::Intrinsic(intrinsic)) = callee {
            return self.intrinsic(intrinsic, call);
        }
        let (ty, args) = (self.scope().type_of(call)?, self.values(call.args())?);
        let value = match callee {
            Some(Callee::Builtin(builtin)) => self.call_builtin(&builtin, function, call, ty, &args)?,
            Some(Callee::Function(id)) if fits(function, call) => {
                Some(self.call_function(id, function, call, args)?)
            }
            Some(Callee::Runtime(helper)) if fits(function, call) => {
                helper.lower(&mut self.legalizer, ty, &args)?
            }
            Some(Callee::Absent) => {
                self.legalizer.b.trap();
                let (types, b) = (&self.legalizer.types, &mut self.legalizer.b);
                (!b.is_void(types[ty].value)).then(|| types.undef(b, ty).into())
            }
            _ if function.kind() == ValueKind::LLVMInlineAsmValueKind => {
                self.call_assembly(call, ty, &args)?
            }
            _ => Some(self.call_pointer(call, ty, args)?),
        };
        if self.must_not_return(call, function) {
            self.legalizer.b.trap();
        }
        Ok(value
            .filter(|_| !self.legalizer.b.is_void(self.legalizer.types[ty].value))
            .map(|value| Typed { value, ty }))
    }

    fn must_not_return(&self, call: llvm::Value<'ir>, function: llvm::Value<'ir>) -> bool {
        let noreturn = self.symbols.keys.noreturn;
        call.call_attribute(Place::Function, noreturn).is_some()
            || function.kind() == ValueKind::LLVMFunctionValueKind
                && function.attribute(Place::Function, noreturn).is_some()
    }

    fn call_function(
        &mut self,
        id: FunctionId,
        function: llvm::Value<'ir>,
        call: llvm::Value<'ir>,
        mut args: Args,
    ) -> Result<Value> {
        let fixed = function.params().count();
        let is_forwarding = call.is_must_tail_call() && call.called_type().is_variadic();
        if (args.len() > fixed || is_forwarding) && function.is_declaration() {
            return Err(LowerError::unsupported("passing variadic arguments to another module"));
        }
        if function.is_declaration() {
            self.control.calls_import = true;
            // The callee may freeze an argument, and another module cannot know that it is undefined.
            for arg in args.iter_mut().filter(|arg| matches!(arg.value, Value::Const(_))) {
                arg.value = self.legalizer.b.freeze(arg.value);
            }
        }
        let ty = self.legalizer.b.functions[id].ty;
        let mut passed = self.pass(ty, call, args[..fixed].into())?;
        if self.legalizer.b.signature(ty).is_some_and(|(_, params)| params.len() > fixed) {
            passed.push(self.pack_arguments(call, &args, fixed)?);
        }
        Ok(self.legalizer.b.call(id, &passed))
    }

    fn call_pointer(&mut self, call: llvm::Value<'ir>, result: Ty, args: Args) -> Result<Value> {
        let (fixed, mut variadic) = (call.called_type().params().count(), None);
        if call.called_type().is_variadic() {
            if self.legalizer.b.target.has(Extension::IntelFunctionPointers)
                || self.symbols.variadic_convention().may_reach_import
            {
                return Err(LowerError::unsupported(
                    "a variadic call through a pointer that may lead to another module",
                ));
            }
            variadic = Some(self.pack_arguments(call, &args, fixed)?);
        }
        let params = (0..).zip(call.args().take(fixed)).map(|(position, arg)| {
            self.scope().param_type(arg, |kind| call.call_attribute(Place::Param(position), kind), false)
        });
        let (params, result) = (params.collect::<Result<Vec<_>>>()?, self.legalizer.types[result].value);
        let ty = self.legalizer.b.function_type(result, &params);
        let (pointer, mut args) = (self.value(call.callee())?, self.pass(ty, call, args[..fixed].into())?);
        for (position, arg) in (0..).zip(&mut args) {
            let stated =
                self.scope().stated_pointee(|kind| call.call_attribute(Place::Param(position), kind))?;
            *arg = stated.map_or(*arg, |pointee| self.legalizer.b.pointer_to(pointee, *arg));
        }
        args.extend(variadic);
        self.control.calls_import = true;
        Ok(self.legalizer.b.emit(
            Op::FunctionPointerCallINTEL,
            result,
            [pointer.value].into_iter().chain(args),
        ))
    }

    /// The operands of `call` for a callee of type `ty`.
    fn pass(&mut self, ty: TypeId, call: llvm::Value<'ir>, mut args: Args) -> Result<SmallVec<[Value; 8]>> {
        for ((position, arg), source) in (0..).zip(&mut args).zip(call.args()) {
            if self.legalizer.b.space_of(arg.value).is_none_or(|space| space == Space::Private) {
                continue;
            }
            let attribute = |kind| call.call_attribute(Place::Param(position), kind);
            if let Some(by_value) =
                attribute(self.symbols.keys.byval).filter(|_| source.ty().address_space() == 0)
            {
                let align = attribute(self.symbols.keys.align).map(llvm::Attribute::number);
                arg.value = self.copy_to_stack(arg.value, by_value.ty(), align)?;
            }
        }
        fit_arguments(&mut self.legalizer, ty, &args)
    }

    /// A `byval` parameter points to the stack, so an argument from elsewhere is copied there first.
    pub(super) fn copy_to_stack(
        &mut self,
        pointer: Value,
        ty: llvm::Type<'ir>,
        align: Option<u64>,
    ) -> Result<Value> {
        let ty = self.ty(ty)?;
        let (info, b) = (&self.legalizer.types[ty], &mut self.legalizer.b);
        let (copy, align) = (b.variable(info.memory), align.unwrap_or(info.align) as u32);
        b.decorate(copy, Decoration::Alignment, &[align]);
        // The type's padding is copied too, because it may be another member of a union.
        let size = b.size(info.size);
        b.copy_bytes((copy, Access::aligned(align)), (pointer, Access::aligned(1)), size);
        Ok(copy)
    }

    fn call_builtin(
        &mut self,
        builtin: &Builtin,
        function: llvm::Value<'ir>,
        call: llvm::Value<'ir>,
        ty: Ty,
        args: &[Typed],
    ) -> Result<Option<Value>> {
        let values =
            args.iter().map(|&arg| self.exact_value(arg)).collect::<Result<SmallVec<[Value; 8]>>>()?;
        let declared = self.scope().exact_type(ty)?;
        if builtin.may_be_imported() && !builtin.fits(&self.legalizer.b, &values, declared) {
            let import = self.scope().called_function(function)?;
            return if fits(function, call) {
                self.call_function(import, function, call, args.into())
            } else {
                self.call_pointer(call, ty, args.into())
            }
            .map(Some);
        }
        let first = self.legalizer.b.body.inst_count();
        let result =
            self.with_fast_math(call, |legalizer| builtin.lower(&mut legalizer.b, &values, declared))?;
        self.allow_builtin_error(function, first);
        let b = &self.legalizer.b;
        let fits = match result.map(|value| b.type_of(value)) {
            _ if b.is_void(declared) => true,
            // Older producers declare images and samplers as pointers.
            Some(actual) if matches!(b[actual], Type::Image(_) | Type::Handle { .. } | Type::Pointer(_)) => {
                actual == declared || matches!(self.legalizer.types[ty].kind, Kind::Pointer(_))
            }
            actual => actual == Some(declared),
        };
        if !fits {
            let name = text(function.name());
            return Err(LowerError::Malformed(format!("the builtin {name} does not return {}", call.ty())));
        }
        result
            .map(|value| self.require_accuracy(call, value).map(|()| self.held_value(value, declared, ty)))
            .transpose()
    }
}
