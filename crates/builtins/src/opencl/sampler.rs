//! Samplers that the source spells as constants.

use spirv::{SamplerAddressingMode, SamplerFilterMode};
use spirv_llc_mir::{Builder, Op, Type, Value};

use super::origin;
use crate::call::Call;
use crate::definition::{Definition, Lowered, define};
use crate::signature::signatures;

const NORMALIZED_COORDINATES: u32 = 0x01;
const ADDRESSING: u32 = 0x0e;
const FILTER_LINEAR: u32 = 0x20;

pub(super) fn find(name: &str) -> Option<Definition> {
    (name == "__translate_sampler_initializer")
        .then(|| define(signatures![(Int) -> Sampler], |b, call| sampler(b, call, call[0])))
}

/// `value` as a sampler. It is one already, or the integer that OpenCL C's `CLK_` flags add up to.
pub(crate) fn sampler(b: &mut Builder<'_>, call: &Call<'_>, value: Value) -> Lowered {
    if matches!(b[b.type_of(value)], Type::Handle { op: Op::TypeSampler, .. }) {
        return Ok(value);
    }
    let flags =
        origin::known_bits(b, value).ok_or_else(|| call.invalid("a sampler's flags must be constant"))?;
    let flags = flags as u32;
    let addressing = SamplerAddressingMode::from_u32((flags & ADDRESSING) >> 1);
    let addressing =
        addressing.ok_or_else(|| call.invalid("the sampler's addressing mode does not exist"))?;
    let filter =
        if flags & FILTER_LINEAR == 0 { SamplerFilterMode::Nearest } else { SamplerFilterMode::Linear };
    let ty = b.handle_type(Op::TypeSampler);
    let operands = [addressing as u32, flags & NORMALIZED_COORDINATES, filter as u32];
    Ok(b.constant_instruction(Op::ConstantSampler, ty, operands).into())
}
