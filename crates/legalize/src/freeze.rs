//! `freeze`.
//!
//! SPIR-V has no such instruction, and drivers turn undefined results back into poison. So a frozen
//! value is used as it is, and everything that it is computed from is made to have a defined result.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use spirv_llc_mir::spirv::MemoryAccess;
use spirv_llc_mir::{
    Access, Builder, ClOp, ConstId, ConstantKind, Flags, Inst, InstId, Op, Operand, Origin, StorageClass,
    Type, Value,
};

use crate::{Legalizer, Result, Typed};

const POISONING: Flags =
    Flags::NO_SIGNED_WRAP.union(Flags::NO_UNSIGNED_WRAP).union(Flags::NO_NAN).union(Flags::NO_INF);

impl Legalizer<'_> {
    /// `freeze`.
    pub fn freeze(&mut self, source: Typed) -> Result<Typed> {
        let frozen = Typed { value: self.freeze_bits(source.value), ..source };
        if matches!(frozen.value, Value::Const(_)) || !self.types.has_spare_bits(source.ty) {
            return Ok(frozen);
        }
        // What stands in for poison may have any bits, also those that must be clear.
        let value =
            self.map_lanes(source.ty, &[frozen], |this, _, lanes| Ok(this.clear_spare_bits(lanes[0])))?;
        Ok(Typed { value, ..source })
    }

    /// `value` with some fixed bits in place of any undefined ones.
    pub fn freeze_bits(&mut self, value: Value) -> Value {
        match value {
            Value::Const(constant) => return self.zero_undefined(constant).into(),
            Value::Inst(inst) if self.b.body[inst].op == Op::FunctionParameter => {
                return self.freeze_param(inst);
            }
            Value::Inst(inst) => self.frozen.push(inst),
            Value::Global(_) => {}
        }
        value
    }

    /// A driver may inline a function into a caller that passes poison. The host passes none.
    fn freeze_param(&mut self, param: InstId) -> Value {
        let (ty, b) = (self.b.body[param].ty, &mut self.b);
        if b.functions[b.function()].entry_point.is_some()
            || matches!(b[ty], Type::Image(_) | Type::Handle { .. })
        {
            return param.into();
        }
        let copy = || b.body.create(Op::CopyObject, ty, Origin::NONE, [param.into()]);
        let copy = *self.pinned_params.entry(param).or_insert_with(copy);
        self.frozen.push(copy);
        copy.into()
    }

    /// `source`, frozen if it is a vector, so that its lanes can share a word without one spoiling the rest.
    pub(crate) fn freeze_lanes(&mut self, source: Typed) -> Result<Typed> {
        if self.types.lanes(source.ty) == 1 { Ok(source) } else { self.freeze(source) }
    }

    /// `constant` with zero in each undefined lane or member.
    fn zero_undefined(&mut self, constant: ConstId) -> ConstId {
        let ty = self.b[constant].ty;
        match (&self.b[constant].kind, self.frozen_constants.get(&constant)) {
            (_, Some(&known)) => known,
            (ConstantKind::Undef, _) => self.b.null(ty),
            (ConstantKind::Composite(parts), _) => {
                let parts = parts.clone().iter().map(|&part| self.zero_undefined(part)).collect();
                let frozen = self.b.composite_constant(ty, parts);
                *self.frozen_constants.entry(constant).or_insert(frozen)
            }
            _ => constant,
        }
    }

    /// Gives a defined result to the frozen instructions and to all that they are computed from.
    pub(crate) fn define_frozen(&mut self) {
        if self.frozen.is_empty() {
            return;
        }
        let mut remedies = FxHashMap::default();
        while let Some(inst) = self.frozen.pop() {
            if let Entry::Vacant(slot) = remedies.entry(inst) {
                let remedy = *slot.insert(remedy(inst, &self.b));
                self.b.body[inst].flags -= POISONING;
                self.b.body.ranges.remove(&inst);
                if remedy != Remedy::Pin && self.b.body[inst].op != Op::Load {
                    self.freeze_operands(inst);
                }
            }
        }
        let entry = self.b.body.layout[0];
        self.b.body.blocks[entry].splice(..0, self.pinned_params.values().copied());

        let (b, mut moved) = (&mut self.b, FxHashMap::default());
        b.flags = Flags::empty();
        for block in b.body.layout.clone() {
            for inst in b.reopen_block(block) {
                b.origin = b.body[inst].origin;
                match remedies.get(&inst) {
                    Some(Remedy::MaskAmount) => mask_amount(inst, b),
                    Some(Remedy::MakeVolatile) => {
                        b.body.add_memory_operand(inst, MemoryAccess::VOLATILE, None)
                    }
                    Some(Remedy::Pin) => _ = moved.insert(inst, pin(inst, b)),
                    _ => {}
                }
                b.append(inst);
            }
        }
        for (inst, _) in &mut b.body.decorations {
            *inst = moved.get(inst).copied().unwrap_or(*inst);
        }
    }

    fn freeze_operands(&mut self, inst: InstId) {
        for index in 0..self.b.body.operands(inst).len() {
            self.b.body.operands_mut(inst)[index] = match self.b.body.operands(inst)[index] {
                Operand::Value(value) => self.freeze_bits(value).into(),
                Operand::Literal(u32::MAX) if self.b.body[inst].op == Op::VectorShuffle => {
                    Operand::Literal(0)
                }
                other => other,
            };
        }
    }
}

/// What an instruction needs to have a defined result for all operands.
#[derive(Clone, Copy, PartialEq)]
enum Remedy {
    None,
    /// Keep the amount of a shift below the width.
    MaskAmount,
    /// Keep a driver from replacing a load by the value that was last stored.
    MakeVolatile,
    /// Pass the result through volatile memory, which a driver cannot see through.
    Pin,
}

fn remedy(inst: InstId, b: &Builder) -> Remedy {
    let operand = |index: usize| b.body.values(inst).nth(index);
    match b.body[inst].op {
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
            let (amount, width) =
                (operand(1).and_then(|amount| b.splat_bits(amount)), b.int_bits(b.body[inst].ty));
            if amount.is_some_and(|amount| Some(amount) < width.map(u64::from)) {
                Remedy::None
            } else {
                Remedy::MaskAmount
            }
        }
        Op::ConvertFToS
        | Op::ConvertFToU
        | Op::VectorExtractDynamic
        | Op::VectorInsertDynamic
        | Op::FunctionCall
        | Op::CopyObject => Remedy::Pin,
        Op::ExtInst if matches!(b.body.extended_op(inst), Some(ClOp::s_abs | ClOp::vloadn)) => Remedy::Pin,
        Op::Load => match operand(0).and_then(|pointer| b.class_of(pointer)) {
            Some(StorageClass::Input) => Remedy::None,
            // A volatile access would keep the whole variable out of registers.
            Some(StorageClass::Function) => Remedy::Pin,
            _ => Remedy::MakeVolatile,
        },
        _ => Remedy::None,
    }
}

fn mask_amount(shift: InstId, b: &mut Builder) {
    if let (&[_, Operand::Value(amount)], Some(width)) =
        (b.body.operands(shift), b.int_bits(b.body[shift].ty))
    {
        b.body.operands_mut(shift)[1] = b.binary_const(Op::BitwiseAnd, amount, (width - 1).into()).into();
    }
}

/// Appends and returns a copy of `inst` whose result is stored, and turns `inst` into the load.
fn pin(inst: InstId, b: &mut Builder) -> InstId {
    let (Inst { op, ty, origin, .. }, operands) = (b.body[inst], b.body.operands(inst).to_vec());
    let (copy, slot) = (b.body.create(op, ty, origin, operands), b.variable(ty));
    let access = Access { volatile: true, ..Access::default() };
    // PoCL crashes on a variable to which nothing but an undefined value is ever stored.
    let zero = b.null(ty);
    b.store(slot, zero.into(), access);
    b.append(copy);
    b.store(slot, copy.into(), access);
    b.body[inst].op = Op::Load;
    b.body.set_operands(inst, [slot.into()].into_iter().chain(access.operands()));
    copy
}
