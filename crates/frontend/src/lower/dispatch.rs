//! Function pointers without `SPV_INTEL_function_pointers`.
//!
//! The address of a function becomes a small number. A call through a pointer goes to a *dispatcher*,
//! which switches over the numbers of the functions that have the call's type. This is right as long
//! as every such pointer comes from this module, so a library still needs the extension.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv_llc_legalize::{Legalizer, Typed};
use spirv_llc_mir::{
    Builder, ConstId, Extension, FunctionId, LowerError, MAX_CASES, Op, Operand, TypeId, operands,
};

use super::symbols::Scope;
use super::{Blame, Failure, Result};
use crate::llvm;

/// The distance between two numbers. C++ keeps a flag in the lowest bit of a pointer to a method.
const SPACING: usize = 16;

#[derive(Default)]
pub(super) struct Dispatch {
    /// The functions whose address is taken, with their types.
    targets: IndexSet<(FunctionId, llvm::Type), FxBuildHasher>,
    /// For each type of call, its dispatcher and the first call that needs it.
    dispatchers: IndexMap<(llvm::Type, TypeId), (FunctionId, llvm::Value), FxBuildHasher>,
}

fn number(index: usize) -> u32 {
    ((index + 1) * SPACING) as u32
}

impl Scope<'_> {
    /// What stands for the address of `function`, which has become `id`.
    pub(super) fn function_number(&mut self, function: llvm::Value, id: FunctionId) -> Result<ConstId> {
        let (index, _) = self.symbols.dispatch.targets.insert_full((id, function.value_type()));
        let (ty, number) = (self.value_type(function.ty())?, self.module.size(number(index).into()));
        Ok(self.module.constant_operation(Op::ConvertUToPtr, ty, &[number]))
    }

    /// The dispatcher for `call`. It takes the callee's number, and then `params`.
    pub(super) fn dispatcher(&mut self, call: llvm::Value, result: TypeId, params: &[TypeId]) -> FunctionId {
        let params = [&[self.module.int_type(32)], params].concat();
        let ty = self.module.function_type(result, &params);
        let dispatchers = &mut self.symbols.dispatch.dispatchers;
        let count = dispatchers.len();
        let declare = || {
            let name = self.module.intern_string(&format!("__spirv_llc_dispatch.{count}"));
            (self.module.add_function(Some(name), ty), call)
        };
        dispatchers.entry((call.called_type(), ty)).or_insert_with(declare).0
    }

    /// Defines the dispatchers, once every address has been taken.
    pub(super) fn define_dispatchers(&mut self) -> Vec<Failure> {
        let Dispatch { targets, dispatchers } = std::mem::take(&mut self.symbols.dispatch);
        let mut by_type: FxHashMap<_, Vec<_>> = FxHashMap::default();
        // Code in a library may be handed the address of a function from anywhere.
        if !self.symbols.entry_points.is_empty() {
            for (index, (id, ty)) in targets.into_iter().enumerate() {
                by_type.entry(ty).or_default().push((number(index), id));
            }
        }
        let define = |((ty, _), (id, call))| {
            let cases = by_type.get(&ty).map_or(&[][..], Vec::as_slice);
            self.define_dispatcher(id, ty, cases).blame(call).err()
        };
        dispatchers.into_iter().filter_map(define).collect()
    }

    fn define_dispatcher(
        &mut self,
        id: FunctionId,
        ty: llvm::Type,
        cases: &[(u32, FunctionId)],
    ) -> Result<()> {
        if !(1..=MAX_CASES).contains(&cases.len()) {
            return Err(LowerError::needs(
                "a call through this function pointer",
                Extension::IntelFunctionPointers,
            ));
        }
        let types = ty.params().map(|param| self.ty(param)).collect::<Result<Vec<_>>>()?;
        let mut legalizer = Legalizer::new(Builder::new(self.module, id), self.types);
        let b = &mut legalizer.b;
        let args: Vec<_> = (1..).zip(types).map(|(index, ty)| Typed { value: b.param(index), ty }).collect();
        let blocks: Vec<_> = cases.iter().map(|_| b.new_block()).collect();
        // Calling anything else is undefined, so the first case serves as the default.
        let mut switch = operands![b.param(0), blocks[0]].to_vec();
        switch.extend(
            cases
                .iter()
                .zip(&blocks)
                .skip(1)
                .flat_map(|(&(number, _), &block)| [Operand::Literal(number), block.into()]),
        );
        b.emit_void(Op::Switch, switch);
        for (&(_, callee), block) in cases.iter().zip(blocks) {
            legalizer.b.start_block(block);
            let callee_type = legalizer.b.functions[callee].ty;
            let args = super::function::fit_arguments(&mut legalizer, callee_type, &args)?;
            let b = &mut legalizer.b;
            let result = b.call(callee, &args);
            b.ret((!b.is_void(b.type_of(result))).then_some(result));
        }
        legalizer.finish();
        Ok(())
    }
}
