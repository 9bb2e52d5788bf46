//! Function declarations: types, linkage, and what a call to each one means.

use spirv_llc_legalize::{Kind, Legalizer};
use spirv_llc_mir::spirv::FunctionControl;
use spirv_llc_mir::{Builder, ConstId, FunctionId, Linkage, LowerError, Op, Space, TypeId};

use super::error::{Blame, Result};
use super::function::fit_arguments;
use super::linkage::{is_absent, linkage};
use super::names::{intern_name, text};
use super::program::{Number, Wanted};
use super::runtime::Helper;
use super::stack::check_stays_on_stack;
use super::symbols::{Callee, Holder, Scope};
use super::{intrinsic, kernel, variadic};
use crate::llvm::{self, Place};

impl<'ir> Scope<'_, 'ir> {
    /// Declares the functions that the module defines, in source order.
    pub(super) fn declare_definitions(&mut self) {
        for number in self.symbols.definitions() {
            let declared = self.declare_definition(number).blame(self.symbols.symbol(number));
            self.progress.record(declared);
        }
    }

    fn declare_definition(&mut self, number: Number) -> Result<()> {
        let function = self.symbols.symbol(number);
        if self.symbols.selection.is_kernel(function) {
            let id = self.declare_entry_point(function)?;
            self.progress.want(number, Wanted { id, linkage: Linkage::Internal });
            return Ok(());
        }
        let declared = self.declare_function(function, false);
        self.progress.functions.insert(number, declared.clone());
        let wanted = declared.map(|id| Wanted { id, linkage: linkage(function, &self.module.target) });
        if self.symbols.is_optional(function) {
            self.progress.unused_functions.insert(number, wanted.ok());
        } else {
            self.progress.want(number, wanted?);
        }
        Ok(())
    }

    /// What a call of `function` calls, if it is not taken for a builtin.
    pub(super) fn called_function(&mut self, function: llvm::Value<'ir>) -> Result<FunctionId> {
        let number = self.symbols.number(function);
        if let Some(Some(wanted)) = self.progress.unused_functions.remove(&number) {
            self.progress.want(number, wanted);
        }
        if let Some(known) = self.progress.functions.get(&number) {
            return known.clone();
        }
        let declared = self.declare_function(function, false).and_then(|id| {
            if function.is_declaration() {
                self.describe_function(function, id, Linkage::Import)?;
            } else {
                // An entry point cannot be called, so a call to a kernel gets a function with the same body.
                let name = [function.symbol_name(), b".body"].concat();
                self.module.functions[id].name = intern_name(self.module, &name);
                self.progress.want(number, Wanted { id, linkage: Linkage::Internal });
            }
            Ok(id)
        });
        self.progress.functions.insert(number, declared.clone());
        declared
    }

    /// What a call to `function` becomes.
    pub(super) fn callee(&mut self, function: llvm::Value<'ir>) -> Result<Callee> {
        if let Some(known) = self.symbols.callees.get(&function) {
            return known.clone();
        }
        let callee = if function.is_declaration() {
            self.resolve_declaration(function)
        } else {
            self.called_function(function).map(Callee::Function)
        };
        self.symbols.callees.insert(function, callee.clone());
        callee
    }

    fn resolve_declaration(&mut self, function: llvm::Value<'ir>) -> Result<Callee> {
        let name = text(function.symbol_name());
        if let Some(intrinsic) = function.intrinsic_name().and_then(intrinsic::row_of) {
            Ok(Callee::Intrinsic(intrinsic))
        } else if let Some(builtin) = self.symbols.builtin(function) {
            Ok(Callee::Builtin(builtin))
        } else if let Some(helper) = Helper::recognize(function, &self.symbols.keys) {
            Ok(Callee::Runtime(helper))
        } else if is_absent(function) {
            Ok(Callee::Absent)
        } else if name.starts_with("llvm.")
            && !self.symbols.options.imported_intrinsics.iter().any(|prefix| name.starts_with(prefix))
        {
            Err(LowerError::unsupported(format!("the intrinsic {name}")))
        } else if name.is_empty() {
            Err(LowerError::unsupported("an import without a name"))
        } else {
            self.called_function(function).map(Callee::Function)
        }
    }

    /// The address of `function`. That of a kernel is its entry point's, for an instruction that enqueues it.
    pub(super) fn function_address(&mut self, function: llvm::Value<'ir>) -> Result<ConstId> {
        let id = match self.progress.entry_points.get(&self.symbols.number(function)) {
            Some(&entry_point) if function.is_kernel() => entry_point,
            _ => match self.callee(function)? {
                Callee::Function(id) => id,
                Callee::Builtin(builtin) if builtin.may_be_imported() => self.called_function(function)?,
                Callee::Runtime(_) => self.called_function(function)?,
                _ => {
                    return Err(LowerError::unsupported(format!(
                        "the address of the builtin {}",
                        text(function.symbol_name())
                    )));
                }
            },
        };
        let ty = self.value_type(function.ty())?;
        Ok(self.module.constant_instruction(Op::ConstantFunctionPointerINTEL, ty, [id]))
    }

    /// An internal function with the name and type of `function`.
    pub(super) fn declare_function(
        &mut self,
        function: llvm::Value<'ir>,
        is_entry: bool,
    ) -> Result<FunctionId> {
        let result = self.held_type(Holder::Result(function), function.value_type().result())?;
        let result = self.types[result].value;
        let params = (0..).zip(function.params()).map(|(position, param)| {
            let attribute = |kind| function.attribute(Place::Param(position), kind);
            self.param_type(param, attribute, is_entry)
        });
        let mut params = params.collect::<Result<Vec<_>>>()?;
        if function.value_type().is_variadic() && !function.is_declaration() {
            self.symbols.need_all_bodies();
        }
        if !is_entry && variadic::reads_arguments(function) {
            params.push(self.module.pointer_type(Space::Private));
        }
        let name = intern_name(self.module, function.symbol_name());
        let ty = self.module.function_type(result, &params);
        Ok(self.module.add_function(name, ty))
    }

    /// Gives `id` all else that `function` says of itself. A definition says some of it along with its body.
    pub(super) fn describe_function(
        &mut self,
        function: llvm::Value<'ir>,
        id: FunctionId,
        linkage: Linkage,
    ) -> Result<()> {
        let is_entry = self.module.functions[id].entry_point.is_some();
        self.module.functions[id].linkage = linkage;
        self.state_pointees(function, id, is_entry)?;
        self.add_attributes(function, id, is_entry);
        if self.module.functions[id].body.params().len() > function.params().count() {
            // LLVM does not count reading variadic arguments as reading memory.
            self.module.functions[id].control -= FunctionControl::CONST;
        }
        self.decorate_function(function, id)?;
        if is_entry {
            self.check_copied_arguments(function)?;
            self.describe_entry_point(function, id)?;
        }
        Ok(())
    }

    /// What the host passes by value is on the stack, whatever the type of its parameter says.
    fn check_copied_arguments(&mut self, kernel: llvm::Value<'ir>) -> Result<()> {
        let kinds = [self.symbols.keys.byval, self.symbols.keys.byref];
        for (position, param) in (0..).zip(kernel.params()) {
            let ty = self.type_of(param)?;
            if let Kind::Pointer(space) = self.types[ty].kind
                && kinds.iter().any(|&kind| kernel.attribute(Place::Param(position), kind).is_some())
            {
                check_stays_on_stack(param, space, "an argument that the host passes by value")?;
            }
        }
        Ok(())
    }

    /// Records what the parameters of `id` point to, where that is part of how `function` is called.
    fn state_pointees(&mut self, function: llvm::Value<'ir>, id: FunctionId, is_entry: bool) -> Result<()> {
        // Two modules must agree on the type of a `spir_func` from its declaration alone.
        let is_linked = self.module.functions[id].linkage != Linkage::Internal && function.is_spir_func();
        for (position, param) in (0..).zip(self.module.functions[id].body.params().to_vec()) {
            if self.module.space(self.module.functions[id].body[param].ty).is_none() {
                continue;
            }
            let attribute = |kind| function.attribute(Place::Param(position), kind);
            let stated = match attribute(self.symbols.keys.byref).filter(|_| is_entry) {
                Some(by_reference) => Some(self.memory_type(by_reference.ty())?),
                None => self.stated_pointee(attribute)?,
            };
            if let Some(pointee) = stated.or_else(|| is_linked.then(|| self.module.int_type(8))) {
                self.module.functions[id].body.pointees.insert(param, pointee);
            }
        }
        Ok(())
    }

    /// The type of the `byval` or `sret` among the attributes that `attribute` looks up.
    pub(super) fn stated_pointee(
        &mut self,
        attribute: impl Fn(llvm::AttributeKind) -> Option<llvm::Attribute<'ir>>,
    ) -> Result<Option<TypeId>> {
        let stated = attribute(self.symbols.keys.byval).or_else(|| attribute(self.symbols.keys.sret));
        stated.map(|attribute| self.memory_type(attribute.ty())).transpose()
    }

    /// The type of a parameter or an argument, whose attributes `attribute` looks up.
    pub(super) fn param_type(
        &mut self,
        param: llvm::Value<'ir>,
        attribute: impl Fn(llvm::AttributeKind) -> Option<llvm::Attribute<'ir>>,
        is_entry: bool,
    ) -> Result<TypeId> {
        let lowered = self.type_of(param)?;
        let Kind::Pointer(space) = self.types[lowered].kind else {
            // The host hands a kernel its arguments as bytes.
            return Ok(if is_entry { self.types[lowered].memory } else { self.types[lowered].value });
        };
        let is_copy = attribute(self.symbols.keys.byval).is_some();
        let is_from_host = is_entry && (is_copy || attribute(self.symbols.keys.byref).is_some());
        let space = if is_from_host || is_copy && param.ty().address_space() == 0 {
            Space::Private
        } else if is_entry && space.is_ambiguous() {
            // A host can pass nothing but a buffer for a pointer that does not say where it points.
            Space::Global
        } else {
            space
        };
        Ok(self.module.pointer_type(space))
    }

    /// Defines `wrapper` as a call of `callee`. Both are declarations of `function`.
    pub(super) fn forward(
        &mut self,
        function: llvm::Value<'ir>,
        wrapper: FunctionId,
        callee: FunctionId,
    ) -> Result<()> {
        let types = function.params().map(|param| self.type_of(param)).collect::<Result<Vec<_>>>()?;
        let mut legalizer = Legalizer::new(Builder::new(self.module, wrapper), self.types);
        let args =
            types.into_iter().enumerate().map(|(index, ty)| kernel::argument(&mut legalizer, index, ty));
        let (args, ty) = (args.collect::<Result<Vec<_>>>()?, legalizer.b.functions[callee].ty);
        let (mut args, b) = (fit_arguments(&mut legalizer, ty, &args)?, &mut legalizer.b);
        // The address of the variadic arguments, if there is one, goes on as it is.
        args.extend((args.len()..b.body.params().len()).map(|index| b.param(index)));
        let result = b.call(callee, &args);
        b.return_result(result);
        legalizer.b.finish();
        Ok(())
    }
}
