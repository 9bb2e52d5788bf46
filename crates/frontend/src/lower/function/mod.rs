//! Function bodies, translated in one pass over the blocks in reverse post-order.
//!
//! In that order every value is lowered before its uses. A phi is no exception, because each
//! predecessor hands over its input, already cast, just before it branches.

mod annotate;
mod assembly;
mod builtin_variable;
mod call;
mod control;
mod debug;
mod exact;
mod flow;
mod instruction;
mod invoke;
mod memory;
mod order;
mod range;
mod state;
mod variadic;

use spirv_llc_legalize::{Kind, Legalizer, Ty, Typed};
use spirv_llc_mir::{Code, Flags, FunctionId, Id, Math, Op, Value};

pub(super) use self::call::fit_arguments;
use self::flow::ControlFlow;
pub(super) use self::instruction::REAL_PREDICATES;
pub(super) use self::order::block_order;
pub(super) use self::state::{Args, FunctionLowering};
use super::error::{Blame, Failure, Result};
use super::kernel;
use super::names::intern_name;
use super::symbols::Scope;
use crate::llvm::{self, ValueKind};

/// Lowers the body of `function` into the declaration `id`, with room for that many `instructions`.
pub(super) fn lower<'ir>(
    scope: &mut Scope<'_, 'ir>,
    function: llvm::Value<'ir>,
    id: FunctionId,
    instructions: usize,
) -> Result<(), Failure<'ir>> {
    scope.module.sources.begin_function(scope.symbols.number(function));
    let mut lowering = FunctionLowering::new(scope, id);
    lowering.legalizer.b.body.reserve(instructions);
    lowering.values.reserve(instructions);
    let blocks;
    (blocks, lowering.control) = ControlFlow::new(function, &mut lowering.legalizer.b);
    if function.string_attribute("unsafe-fp-math") == Some(b"true") {
        lowering.granted_flags = Flags::RECIPROCAL | Flags::APPROXIMATE;
    }
    lowering.legalizer.denormals = super::attributes::denormals(function);
    lowering.bind_params(function).blame(function)?;
    lowering.describe_function(function);
    for (index, block) in blocks.into_iter().enumerate() {
        lowering.enter_block(index);
        for inst in block.instructions() {
            lowering.legalizer.b.origin = lowering.legalizer.b.sources.next_origin();
            lowering.lower_instruction(inst).blame(inst)?;
        }
    }
    lowering.complete_phis();
    lowering.legalizer.b.finish();
    Ok(())
}

impl<'ir> Scope<'_, 'ir> {
    /// The function that computes `constant`, and returns it in memory form.
    pub(super) fn computed_constant(&mut self, constant: llvm::Value<'ir>) -> Result<FunctionId> {
        if let Some(&known) = self.symbols.computed.get(&constant) {
            return Ok(known);
        }
        self.symbols.need_all_bodies();
        let (name, ty) =
            (format!("constant.{}", self.module.functions.len()), self.memory_type(constant.ty())?);
        let id = self.module.add_generated_function(&name, ty, &[]);
        let mut lowering = FunctionLowering::new(self, id);
        let value = if constant.kind() == ValueKind::LLVMGlobalVariableValueKind {
            lowering.value(constant)
        } else {
            lowering.expression(constant)
        }?;
        let value = lowering.legalizer.memory_form(value)?;
        lowering.legalizer.b.ret(Some(value));
        lowering.legalizer.b.finish();
        Ok(*self.symbols.computed.entry(constant).or_insert(id))
    }
}

impl<'ir> FunctionLowering<'_, 'ir> {
    fn bind_params(&mut self, function: llvm::Value<'ir>) -> Result<()> {
        kernel::record_pointees(function, &self.symbols.keys, &mut self.legalizer.b);
        for (index, param) in function.params().enumerate() {
            let ty = self.scope().type_of(param)?;
            self.values.insert(param, kernel::argument(&mut self.legalizer, index, ty)?);
        }
        self.variadic_arguments =
            self.legalizer.b.body.params().get(self.values.len()).map(|&param| param.into());
        Ok(())
    }

    fn lower_instruction(&mut self, inst: llvm::Value<'ir>) -> Result<()> {
        if self.symbols.has_debug_info {
            self.describe_instruction(inst);
        }
        let first_new = self.legalizer.b.body.inst_count();
        if self.points_into_builtin(inst) {
            return Ok(());
        }
        let result = self.instruction(inst)?;
        if inst.has_metadata() {
            self.annotate(inst, first_new, result.map(|result| result.value))?;
        }
        if let Some(result) = result {
            self.values.insert(inst, result);
            if let Value::Inst(id) = result.value
                && id.index() >= first_new
            {
                let (range, b) = (range::of(inst, &self.symbols.keys), &mut self.legalizer.b);
                let name = intern_name(b, inst.name());
                b.body.names.extend(name.map(|name| (id, name)));
                b.body.ranges.extend(range.map(|range| (id, range)));
            }
        }
        if inst.opcode() == llvm::Opcode::LLVMInvoke {
            self.continue_normally(inst)?;
        }
        self.legalizer.b.check_size()
    }

    /// What the operand `value` has become.
    pub(super) fn value(&mut self, value: llvm::Value<'ir>) -> Result<Typed> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        match value.kind() {
            _ if self.points_into_builtin(value) => self.builtin_address(value),
            ValueKind::LLVMConstantExprValueKind | ValueKind::LLVMGlobalAliasValueKind => {
                self.expression(value)
            }
            ValueKind::LLVMConstantVectorValueKind
            | ValueKind::LLVMConstantArrayValueKind
            | ValueKind::LLVMConstantStructValueKind
            | ValueKind::LLVMConstantDataArrayValueKind => match self.scope().constant(value) {
                Ok(constant)
                    if self.legalizer.b.type_of(constant.value)
                        == self.legalizer.types[constant.ty].value =>
                {
                    Ok(constant)
                }
                // It is too long for one constant, or holds an expression that only instructions compute.
                _ if value.kind() == ValueKind::LLVMConstantVectorValueKind => self.expression(value),
                _ => {
                    let (function, ty) = (self.scope().computed_constant(value)?, self.ty(value.ty())?);
                    Ok(Typed { value: self.legalizer.b.call(function, &[]), ty })
                }
            },
            _ => self.scope().constant(value),
        }
    }

    pub(super) fn values(&mut self, values: impl Iterator<Item = llvm::Value<'ir>>) -> Result<Args> {
        let mut args = Args::new();
        for value in values {
            args.push(self.value(value)?);
        }
        Ok(args)
    }

    /// `constant` as the handle of type `ty` that it stands for; a handle as it is.
    fn retype(&mut self, constant: Typed, ty: Ty) -> Result<Typed> {
        Ok(Typed { value: self.legalizer.coerce(constant.value, self.legalizer.types[ty].value)?, ty })
    }

    fn expression(&mut self, expression: llvm::Value<'ir>) -> Result<Typed> {
        let block = self.legalizer.b.block();
        if let Some(&(_, known)) = self.expressions.get(&expression).filter(|(home, _)| *home == block) {
            return Ok(known);
        }
        self.symbols.enter()?;
        let outer = std::mem::replace(&mut self.legalizer.b.flags, Flags::GLUE);
        let result = match expression.operation() {
            Some(opcode) => self.compute(expression, opcode),
            None if expression.kind() == ValueKind::LLVMGlobalAliasValueKind => {
                self.value(expression.aliasee())
            }
            None => self.composite(expression),
        };
        self.legalizer.b.flags = outer;
        self.symbols.leave();
        result.inspect(|&result| _ = self.expressions.insert(expression, (block, result)))
    }

    /// A constant vector, array or structure, put together by instructions.
    fn composite(&mut self, constant: llvm::Value<'ir>) -> Result<Typed> {
        let ty = self.ty(constant.ty())?;
        let parts = self.values((0..).map_while(|index| constant.element(index)))?;
        let parts: Vec<_> = parts.iter().map(|part| part.value).collect();
        let value = match self.legalizer.types[ty].kind {
            Kind::Vector { .. } => self.legalizer.join_lanes(ty, parts),
            _ => self.legalizer.structure(ty, &parts),
        }?;
        Ok(Typed { value, ty })
    }

    /// Runs `build` with the fast-math flags of `inst`, and records the accuracy that it asks for.
    pub(super) fn with_fast_math<T>(
        &mut self,
        inst: llvm::Value,
        build: impl FnOnce(&mut Legalizer) -> T,
    ) -> T {
        let Some(flags) = inst.fast_math_flags() else { return build(&mut self.legalizer) };
        let first_new = self.legalizer.b.body.inst_count();
        let result = self.legalizer.with_flags(flags | self.granted_flags, build);
        let accuracy = inst
            .metadata(self.symbols.keys.fpmath)
            .and_then(|node| node.operands().first()?.as_value()?.as_f64());
        let body = &mut self.legalizer.b.body;
        let Some(ulps) = accuracy else { return result };
        for new in (first_new..body.inst_count()).map(Id::new) {
            // In an expansion, the bound holds for the instructions that do the operation itself.
            let is_operation = matches!(body.code(new), Code::Core(Op::FDiv) | Code::Library(Math::Sqrt));
            if is_operation || body.inst_count() == first_new + 1 {
                body.max_error.insert(new, ulps as f32);
            }
        }
        result
    }
}
