//! Function declarations: types, linkage, and what a call to each one means.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_llc_legalize::{Kind, Legalizer};
use spirv_llc_mir::{Builder, ConstId, Extension, FunctionId, Linkage, LowerError, Op, StorageClass, TypeId};

use super::function::fit_arguments;
use super::handles::Holder;
use super::intrinsic::Intrinsic;
use super::symbols::{Callee, Scope, intern_name, text};
use super::{Blame, Failure, LowerOptions, Result, alias, constructors, kernel};
use crate::llvm::{self, Place};

impl Scope<'_> {
    /// Declares the functions that the module defines. They get the first ids, in source order.
    pub(super) fn declare_definitions(&mut self, options: &LowerOptions) -> Vec<Failure> {
        let (mut failures, mut wrapped) = (Vec::new(), Vec::new());
        let constructors: FxHashSet<_> = constructors::called_functions(self.symbols.ir).collect();
        for function in self.symbols.ir.functions().filter(|function| !function.is_declaration()) {
            // An entry point cannot be called, so a kernel that is called becomes two functions.
            let is_wrapped =
                function.is_kernel() && (alias::is_called(function) || constructors.contains(&function));
            let linkage = if function.is_kernel() { Linkage::Internal } else { self.linkage(function) };
            let declared = self.declare_function(function, linkage, function.is_kernel() && !is_wrapped);
            self.symbols.callees.insert(function, declared.clone().map(Callee::Function));
            let Ok(id) = declared.blame(function).map_err(|failure| failures.push(failure)) else { continue };
            if options.skip_unused
                && !function.is_kernel()
                && self.module.functions[id].linkage == Linkage::Internal
            {
                self.symbols.deferred_bodies.insert(function, id);
            } else {
                self.module.functions[id].retained = true;
                self.symbols.pending_bodies.push_back((function, id));
            }
            wrapped.extend(is_wrapped.then_some((function, id)));
        }
        failures.extend(
            wrapped
                .into_iter()
                .filter_map(|(kernel, body)| self.wrap_kernel(kernel, body).blame(kernel).err()),
        );
        failures
    }

    /// What a call to `function` becomes.
    pub(super) fn callee(&mut self, function: llvm::Value) -> Result<Callee> {
        if let Some(id) = self.symbols.deferred_bodies.remove(&function) {
            self.symbols.pending_bodies.push_back((function, id));
        }
        if let Some(known) = self.symbols.callees.get(&function) {
            return known.clone();
        }
        let callee = self.resolve_declaration(function);
        self.symbols.callees.insert(function, callee.clone());
        callee
    }

    fn resolve_declaration(&mut self, function: llvm::Value) -> Result<Callee> {
        let name = text(function.name());
        if let Some(intrinsic) = function.intrinsic_name().and_then(Intrinsic::named) {
            Ok(Callee::Intrinsic(intrinsic))
        } else if let Some(builtin) = self.symbols.builtin(function) {
            Ok(Callee::Builtin(builtin))
        } else if name.starts_with("llvm.")
            && !self.symbols.options.imported_intrinsics.iter().any(|prefix| name.starts_with(prefix))
        {
            Err(LowerError::unsupported(format!("the intrinsic {name}")))
        } else if name.is_empty() {
            Err(LowerError::unsupported("an import without a name"))
        } else {
            self.declare_function(function, Linkage::Import, false).map(Callee::Function)
        }
    }

    /// The address of `function`.
    pub(super) fn function_address(&mut self, function: llvm::Value) -> Result<ConstId> {
        let Callee::Function(id) = self.callee(function)? else {
            return Err(LowerError::unsupported(format!(
                "the address of the builtin {}",
                text(function.name())
            )));
        };
        // Only an instruction that enqueues a kernel can use its address.
        if !function.is_kernel() && !self.module.target.has(Extension::IntelFunctionPointers) {
            return self.function_number(function, id);
        }
        let id = self.symbols.entry_points.get(&function).copied().unwrap_or(id);
        let ty = self.module.pointer_type(StorageClass::CodeSectionINTEL, self.module.functions[id].ty);
        Ok(self.module.constant_instruction(Op::ConstantFunctionPointerINTEL, ty, [id]))
    }

    pub(super) fn declare_function(
        &mut self,
        function: llvm::Value,
        linkage: Linkage,
        is_entry: bool,
    ) -> Result<FunctionId> {
        // Two modules must agree on the type of a `spir_func` from its declaration alone.
        let is_linked = linkage != Linkage::Internal && function.is_spir_func();
        let mut hints = if is_linked { FxHashMap::default() } else { self.pointee_hints(function) };
        hints.extend(kernel::declared_pointees(function, &self.symbols.keys, self.module));

        let result = self.held_type(Holder::Result(function), function.value_type().result())?;
        let result = self.types[result].value;
        let params = (0..).zip(function.params()).map(|(position, param)| {
            let attribute = |kind| function.attribute(Place::Param(position), kind);
            self.param_type(param, attribute, hints.get(&param).copied(), is_entry)
        });
        let params = params.collect::<Result<Vec<_>>>()?;
        // Drivers go by the name alone, and would take the module's own function for theirs.
        let is_shadowing =
            linkage == Linkage::Internal && !function.is_kernel() && self.is_reserved(function);
        let name = if is_shadowing {
            intern_name(self.module, &[b"local.", function.name()].concat())
        } else {
            intern_name(self.module, function.name())
        };
        let ty = self.module.function_type(result, &params);
        let id = self.module.add_function(name, ty);
        self.module.functions[id].linkage = linkage;
        self.add_attributes(function, id);
        self.decorate_function(function, id)?;
        if is_entry {
            self.make_entry_point(function, id)?;
        }
        Ok(id)
    }

    /// Whether a driver has a function with the name of `function`, or emits calls to one.
    fn is_reserved(&mut self, function: llvm::Value) -> bool {
        matches!(function.name(), b"memcpy" | b"memmove" | b"memset")
            || self.symbols.builtin(function).is_some()
    }

    /// The type of a parameter or an argument, whose attributes `attribute` looks up.
    pub(super) fn param_type(
        &mut self,
        param: llvm::Value,
        attribute: impl Fn(llvm::AttributeKind) -> Option<llvm::Attribute>,
        hint: Option<TypeId>,
        is_entry: bool,
    ) -> Result<TypeId> {
        let lowered = self.type_of(param)?;
        let Kind::Pointer(class) = self.types[lowered].kind else {
            if is_entry {
                self.types.expect_from_host(lowered, &self.module.target);
            }
            // The host hands a kernel its arguments as bytes.
            return Ok(if is_entry { self.types[lowered].memory } else { self.types[lowered].value });
        };
        let by_value = attribute(self.symbols.keys.byval);
        let class = match param.ty().address_space() {
            0 if by_value.is_some() => StorageClass::Function,
            0 if is_entry => StorageClass::CrossWorkgroup,
            _ => class,
        };
        if let Some(by_value) = by_value.filter(|_| is_entry) {
            let copied = self.ty(by_value.ty())?;
            self.types.expect_from_host(copied, &self.module.target);
        }
        let stated = by_value.or_else(|| attribute(self.symbols.keys.sret));
        let pointee = stated.map(|attribute| self.memory_type(attribute.ty())).transpose()?.or(hint);
        Ok(match pointee {
            Some(pointee) => self.module.pointer_type(class, pointee),
            None => self.module.byte_pointer_type(class),
        })
    }

    /// Defines `wrapper` as a call of `callee`. Both are declarations of `function`.
    pub(super) fn forward(
        &mut self,
        function: llvm::Value,
        wrapper: FunctionId,
        callee: FunctionId,
    ) -> Result<()> {
        let types = function.params().map(|param| self.type_of(param)).collect::<Result<Vec<_>>>()?;
        let mut legalizer = Legalizer::new(Builder::new(self.module, wrapper), self.types);
        let args =
            types.into_iter().enumerate().map(|(index, ty)| kernel::argument(&mut legalizer, index, ty));
        let (args, ty) = (args.collect::<Result<Vec<_>>>()?, legalizer.b.functions[callee].ty);
        let (args, b) = (fit_arguments(&mut legalizer, ty, &args)?, &mut legalizer.b);
        if let Some(startup) = self.symbols.startup {
            b.call(startup, &[]);
        }
        let result = b.call(callee, &args);
        b.ret((!b.is_void(b.type_of(result))).then_some(result));
        legalizer.finish();
        Ok(())
    }
}
