//! Calls of functions, function pointers and builtins.

use smallvec::SmallVec;
use spirv_llc_builtins::Builtin;
use spirv_llc_legalize::{Cast, Kind, Legalizer, Ty, Typed};
use spirv_llc_mir::spirv::Decoration;
use spirv_llc_mir::{Access, Extension, FunctionId, LowerError, Op, StorageClass, Type, TypeId, Value};

use super::{Args, FunctionLowering, Result};
use crate::llvm::{self, Place, ValueKind};
use crate::lower::symbols::{Callee, text};

/// `args` with the types that the function type `ty` wants. Any beyond its parameters are dropped.
pub(in crate::lower) fn fit_arguments(
    legalizer: &mut Legalizer,
    ty: TypeId,
    args: &[Typed],
) -> Result<SmallVec<[Value; 8]>> {
    let params: SmallVec<[TypeId; 8]> =
        legalizer.b.signature(ty).map(|(_, params)| params.into()).unwrap_or_default();
    params.into_iter().zip(args).map(|(param, arg)| legalizer.coerce(arg.value, param)).collect()
}

/// Whether `call` passes what `function` takes, and expects what it returns.
fn fits(function: llvm::Value, call: llvm::Value) -> bool {
    let (declared, used) = (function.value_type(), call.called_type());
    let args = || call.args().take(function.params().count()).map(llvm::Value::ty);
    declared == used || declared.result() == used.result() && declared.params().eq(args())
}

impl FunctionLowering<'_> {
    pub(super) fn call(&mut self, call: llvm::Value) -> Result<Option<Typed>> {
        let function = call.callee().resolved();
        let callee = (function.kind() == ValueKind::LLVMFunctionValueKind)
            .then(|| self.scope().callee(function))
            .transpose()?;
        if let Some(Callee::Intrinsic(intrinsic)) = callee {
            return self.intrinsic(intrinsic, call);
        }
        let (ty, args) = (self.scope().type_of(call)?, self.values(call.args())?);
        let value = match callee {
            Some(Callee::Builtin(builtin)) => self.call_builtin(&builtin, function, call, ty, &args)?,
            // The callee has another type, which is undefined only if the call runs.
            Some(Callee::Function(_))
                if !fits(function, call) && self.legalizer.b.target.has(Extension::IntelFunctionPointers) =>
            {
                Some(self.call_pointer(call, ty, args)?)
            }
            Some(Callee::Function(id)) => Some(self.call_function(id, function, call, args)?),
            _ if function.kind() == ValueKind::LLVMInlineAsmValueKind => {
                self.call_assembly(call, ty, &args)?
            }
            _ => Some(self.call_pointer(call, ty, args)?),
        };
        Ok(value
            .filter(|_| !self.legalizer.b.is_void(self.legalizer.types[ty].value))
            .map(|value| Typed { value, ty }))
    }

    fn call_function(
        &mut self,
        id: FunctionId,
        function: llvm::Value,
        call: llvm::Value,
        args: Args,
    ) -> Result<Value> {
        let (declared, used) = (function.value_type(), call.called_type());
        let count = function.params().count();
        if !fits(function, call) {
            return Err(LowerError::unsupported(format!(
                "a call of type {used} to a function of type {declared}"
            )));
        }
        // A definition cannot read its variadic arguments without an error of its own.
        if args.len() > count && function.is_declaration() {
            return Err(LowerError::unsupported("passing variadic arguments to another module"));
        }
        let args = self.pass(self.legalizer.b.functions[id].ty, call, args)?;
        Ok(self.legalizer.b.call(id, &args))
    }

    fn call_pointer(&mut self, call: llvm::Value, result: Ty, args: Args) -> Result<Value> {
        if call.called_type().is_variadic() {
            return Err(LowerError::unsupported("a variadic call through a pointer"));
        }
        let params = (0..).zip(call.args()).map(|(position, arg)| {
            self.scope().param_type(
                arg,
                |kind| call.call_attribute(Place::Param(position), kind),
                None,
                false,
            )
        });
        let (params, result) = (params.collect::<Result<Vec<_>>>()?, self.legalizer.types[result].value);
        let ty = self.legalizer.b.function_type(result, &params);
        if !self.legalizer.b.target.has(Extension::IntelFunctionPointers) {
            let (pointer, word) =
                (self.value(call.callee())?, self.legalizer.types.get(&mut self.legalizer.b, Kind::Int(32))?);
            let mut args = self.pass(ty, call, args)?;
            args.insert(0, self.legalizer.cast(Cast::PointerToInt, pointer, word)?);
            let dispatcher = self.scope().dispatcher(call, result, &params);
            return Ok(self.legalizer.b.call(dispatcher, &args));
        }
        let (pointer, pointer_type) =
            (self.value(call.callee())?, self.legalizer.b.pointer_type(StorageClass::CodeSectionINTEL, ty));
        let (pointer, args) =
            (self.legalizer.coerce(pointer.value, pointer_type)?, self.pass(ty, call, args)?);
        Ok(self.legalizer.b.emit(Op::FunctionPointerCallINTEL, result, [pointer].into_iter().chain(args)))
    }

    /// The operands of `call` for a callee of type `ty`.
    fn pass(&mut self, ty: TypeId, call: llvm::Value, mut args: Args) -> Result<SmallVec<[Value; 8]>> {
        for ((position, arg), source) in (0..).zip(&mut args).zip(call.args()) {
            match arg.value {
                // The callee may freeze it.
                Value::Const(_) => arg.value = self.legalizer.freeze_bits(arg.value),
                _ if self
                    .legalizer
                    .b
                    .class_of(arg.value)
                    .is_none_or(|class| class == StorageClass::Function) => {}
                _ => {
                    let by_value = call.call_attribute(Place::Param(position), self.symbols.keys.byval);
                    if let Some(by_value) = by_value.filter(|_| source.ty().address_space() == 0) {
                        let align = call.call_attribute(Place::Param(position), self.symbols.keys.align);
                        arg.value =
                            self.copy_to_stack(arg.value, by_value.ty(), align.map(llvm::Attribute::number))?;
                    }
                }
            }
        }
        fit_arguments(&mut self.legalizer, ty, &args)
    }

    /// A `byval` parameter points to the stack, so an argument from elsewhere is copied there first.
    fn copy_to_stack(&mut self, pointer: Value, ty: llvm::Type, align: Option<u64>) -> Result<Value> {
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
        function: llvm::Value,
        call: llvm::Value,
        ty: Ty,
        args: &[Typed],
    ) -> Result<Option<Value>> {
        let values =
            args.iter().map(|&arg| self.exact_value(arg)).collect::<Result<SmallVec<[Value; 8]>>>()?;
        let declared = self.scope().exact_type(ty)?;
        let result =
            self.with_fast_math(call, |legalizer| builtin.lower(&mut legalizer.b, &values, declared))?;
        let b = &self.legalizer.b;
        let fits = match result.map(|value| b.type_of(value)) {
            _ if b.is_void(declared) => true,
            // Older producers declare images and samplers as pointers.
            Some(actual)
                if matches!(b[actual], Type::Image(_) | Type::Handle { .. } | Type::Pointer { .. }) =>
            {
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
