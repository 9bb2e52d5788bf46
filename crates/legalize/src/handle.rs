//! Samplers, events and queues that older bitcode spells as integers or null pointers.

use spirv_llc_mir::spirv::{SamplerAddressingMode, SamplerFilterMode};
use spirv_llc_mir::{ConstantKind, Module, Op, Type, TypeId, Value};

const NORMALIZED_COORDINATES: u32 = 0x01;
const ADDRESSING: u32 = 0x0e;
const FILTER_LINEAR: u32 = 0x20;

/// The sampler that OpenCL C's `CLK_` `flags` describe, unless they name no addressing mode.
pub fn constant_sampler(module: &mut Module, flags: u32) -> Option<Value> {
    let addressing = SamplerAddressingMode::from_u32((flags & ADDRESSING) >> 1)?;
    let filter =
        if flags & FILTER_LINEAR == 0 { SamplerFilterMode::Nearest } else { SamplerFilterMode::Linear };
    let ty = module.handle_type(Op::TypeSampler);
    let operands = [addressing as u32, flags & NORMALIZED_COORDINATES, filter as u32];
    Some(module.constant_instruction(Op::ConstantSampler, ty, operands).into())
}

/// The handle of type `ty` that `value` stands for, if it is a constant that can stand for one.
pub(crate) fn from_constant(module: &mut Module, value: Value, ty: TypeId) -> Option<Value> {
    let op = match module[ty] {
        Type::Handle { op, .. } => op,
        Type::Image(_) => Op::TypeImage,
        _ => return None,
    };
    match (op, module.constant_kind(value)?) {
        (Op::TypeSampler, &ConstantKind::Scalar(flags)) => constant_sampler(module, flags as u32),
        (Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeQueue | Op::TypeReserveId, ConstantKind::Null) => {
            Some(module.null(ty).into())
        }
        (_, ConstantKind::Null | ConstantKind::Undef) => Some(module.undef(ty).into()),
        _ => None,
    }
}
