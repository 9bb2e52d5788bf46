//! `freeze`.
//!
//! SPIR-V has no such instruction, and drivers turn undefined results back into poison. So a frozen
//! value is used as it is, and everything that it is computed from is made to have a defined result.

use spirv_llc_mir::{
    Access, Builder, ConstId, ConstantKind, Flags, InstId, Module, Op, Operand, StorageClass, Table, Value,
};

use crate::Legalizer;

const POISONING: Flags =
    Flags::NO_SIGNED_WRAP.union(Flags::NO_UNSIGNED_WRAP).union(Flags::NO_NAN).union(Flags::NO_INF);

impl Legalizer<'_> {
    /// `freeze`.
    pub fn freeze(&mut self, value: Value) -> Value {
        match value {
            Value::Const(constant) => return zero_undefined(constant, &mut self.b).into(),
            Value::Inst(inst) => self.frozen.push(inst),
            Value::Global(_) => {}
        }
        value
    }
}

/// `constant` with zero in each undefined lane or member.
fn zero_undefined(constant: ConstId, module: &mut Module) -> ConstId {
    let ty = module[constant].ty;
    match module[constant].kind.clone() {
        ConstantKind::Undef => module.null(ty),
        ConstantKind::Composite(parts) => {
            let parts = parts.iter().map(|&part| zero_undefined(part, module)).collect();
            module.composite_constant(ty, parts)
        }
        _ => constant,
    }
}

/// What an instruction needs to have a defined result for all operands.
#[derive(Clone, Copy, PartialEq)]
enum Remedy {
    None,
    /// Keep the amount of a shift below the width.
    MaskAmount,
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
        | Op::FunctionCall => Remedy::Pin,
        Op::Load if operand(0).and_then(|pointer| b.class_of(pointer)) == Some(StorageClass::Function) => {
            Remedy::Pin
        }
        _ => Remedy::None,
    }
}

/// Gives a defined result to the instructions in `pending` and to all that they are computed from.
pub(crate) fn make_defined(b: &mut Builder, mut pending: Vec<InstId>) {
    if pending.is_empty() {
        return;
    }
    let mut remedies = Table::filled(b.body.inst_count(), None);
    while let Some(inst) = pending.pop() {
        if remedies[inst].is_some() {
            continue;
        }
        remedies[inst] = Some(remedy(inst, b));
        b.body[inst].flags -= POISONING;
        b.body.ranges.remove(&inst);
        if remedies[inst] == Some(Remedy::Pin) || b.body[inst].op == Op::Load {
            continue;
        }
        for index in 0..b.body.operands(inst).len() {
            b.body.operands_mut(inst)[index] = match b.body.operands(inst)[index] {
                Operand::Value(Value::Const(constant)) => zero_undefined(constant, b).into(),
                Operand::Literal(u32::MAX) if b.body[inst].op == Op::VectorShuffle => Operand::Literal(0),
                Operand::Value(Value::Inst(source)) => {
                    pending.push(source);
                    continue;
                }
                _ => continue,
            };
        }
    }
    b.flags = Flags::empty();
    for block in b.body.layout.clone() {
        for inst in b.reopen_block(block) {
            b.origin = b.body[inst].origin;
            apply(remedies[inst].unwrap_or(Remedy::None), inst, b);
            b.append(inst);
        }
    }
}

/// Appends what must come before `inst`, and changes `inst` to use it.
fn apply(remedy: Remedy, inst: InstId, b: &mut Builder) {
    let (op, ty) = (b.body[inst].op, b.body[inst].ty);
    match (remedy, b.body.operands(inst)) {
        (Remedy::MaskAmount, &[_, Operand::Value(amount)]) => {
            let width = b.int_bits(ty).unwrap_or(1);
            b.body.operands_mut(inst)[1] = b.binary_const(Op::BitwiseAnd, amount, (width - 1).into()).into();
        }
        (Remedy::Pin, operands) => {
            let (operands, access) = (operands.to_vec(), Access { volatile: true, ..Access::default() });
            let (result, slot) = (b.emit(op, ty, operands), b.variable(ty));
            b.store(slot, result, access);
            b.body[inst].op = Op::Load;
            b.body.set_operands(inst, [slot.into()].into_iter().chain(access.operands()));
        }
        _ => {}
    }
}
