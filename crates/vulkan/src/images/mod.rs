//! `images`: makes images and samplers numbers, and has each use load the variable that its number names.
//!
//! A shader can neither choose between two images nor store one, but it can do anything with a number. `flow`
//! finds the handles that may reach each use. Mostly that is one, and where there are more, the use tests the number.
//!
//! A kernel keeps its parameters for the pass `memory`, which describes them to the host.

mod flow;
mod handle;
mod sampling;
mod texels;
mod variables;

use spirv_llc_mir::spirv::{Dim, ImageChannelOrder, ImageOperands};
use spirv_llc_mir::{
    Builder, Cursor, FunctionId, InstId, LowerError, Mapping, Module, Op, Report, TypeId, Value, operands,
};

use self::flow::{Flow, Use};
use self::handle::{IMAGE_BITS, Image, SAMPLER_BITS, Sampler};
use self::texels::Texel;
use self::variables::Variables;
use crate::expand::{Outcome, expand_each};
use crate::lanes::from_lanes;
use crate::memory::Detail;

/// Runs the pass.
pub fn lower_images(module: &mut Module) -> Result<(), Report> {
    if !module.type_ids().any(|ty| module[ty].is_image_or_sampler()) {
        return Ok(());
    }
    let flow = Flow::new(module)?;
    let mut variables = Variables::new(flow.uses.values());
    let parameters = number_handles(module, &flow);
    expand_each(module, flow.functions.iter().copied(), |b, inst| {
        if let Some(found) = flow.uses.get(&(b.function(), inst)) {
            return lower_use(b, inst, found, &mut variables);
        }
        Ok(match b.body[inst].op {
            Op::SampledImage => {
                Outcome::Replace(b.binary(Op::BitwiseOr, b.body.value(inst, 0), b.body.value(inst, 1)))
            }
            Op::Image => Outcome::Replace(b.binary_const(Op::BitwiseAnd, b.body.value(inst, 0), IMAGE_BITS)),
            _ => Outcome::Keep,
        })
    })?;
    for (kernel, param, ty) in parameters {
        module.functions[kernel].body.set_type(param, ty);
    }
    for kernel in module.kernels() {
        module.update_signature(kernel, module.result_type(kernel));
    }
    variables.finish(module);
    Ok(())
}

/// Makes every handle its number. Returns the parameters of kernels, which have no use now, with the types they need.
fn number_handles(module: &mut Module, flow: &Flow) -> Vec<(FunctionId, InstId, TypeId)> {
    let mut parameters = Vec::new();
    for kernel in module.kernels() {
        let mut cursor = Cursor::new(module, kernel);
        for (param, handle) in flow.arguments.get(&kernel).into_iter().flatten() {
            let number = cursor.b.size(handle.number());
            cursor.replace_uses(*param, number);
            parameters.push((kernel, *param, handle.parameter_type(&mut cursor.b)));
        }
        cursor.finish();
    }
    let size_type = module.size_type();
    let as_number =
        |module: &mut Module, ty: TypeId| if module[ty].is_image_or_sampler() { size_type } else { ty };
    let literal_number = |module: &mut Module, old, new| match Sampler::literal(module, old) {
        Some(sampler) => module.scalar_constant(size_type, sampler.number()),
        None => new,
    };
    Mapping::of_types(module, as_number).with_constants(module, literal_number).apply(module);
    parameters
}

fn lower_use(
    b: &mut Builder<'_>,
    inst: InstId,
    found: &Use,
    variables: &mut Variables,
) -> Result<Outcome, LowerError> {
    let (ty, number) = (b.body[inst].ty, b.body.value(inst, 0));
    let images: Vec<_> = found.images.iter().map(|&image| (image.number(), image)).collect();
    let samplers: Vec<_> = found.samplers.iter().map(|&sampler| (sampler.number(), sampler)).collect();
    let result =
        choose(b, ty, number, IMAGE_BITS, &images, |b, image| match (b.body[inst].op, found.texel) {
            (Op::ImageSampleExplicitLod, Some(texel)) => {
                choose(b, ty, number, SAMPLER_BITS, &samplers, |b, sampler| {
                    sampling::sample(b, inst, variables, (image, texel), sampler).map(Some)
                })
            }
            (Op::ImageWrite, Some(texel)) => write(b, inst, variables, image, texel).map(|()| None),
            (_, Some(texel)) => Ok(Some(read(b, inst, variables, image, texel))),
            (_, None) => query(b, inst, variables, image).map(Some),
        })?;
    Ok(result.map_or(Outcome::Remove, Outcome::Replace))
}

/// Does `operation` on the one of `candidates` that the `bits` of `number` name. The last needs no test.
fn choose<T: Copy>(
    b: &mut Builder<'_>,
    ty: TypeId,
    number: Value,
    bits: u64,
    candidates: &[(u64, T)],
    mut operation: impl FnMut(&mut Builder<'_>, T) -> Result<Option<Value>, LowerError>,
) -> Result<Option<Value>, LowerError> {
    let (&(_, last), others) = match candidates.split_last() {
        Some((&(_, only), [])) => return operation(b, only),
        Some(split) => split,
        // Only an undefined handle gets here.
        None if b.is_void(ty) => return Ok(None),
        None => return Ok(Some(b.null(ty).into())),
    };
    let (named, merge, mut results) =
        (b.binary_const(Op::BitwiseAnd, number, bits), b.new_block(), Vec::new());
    for &(own, candidate) in others {
        let (is_named, taken, next) = (b.compare_const(Op::IEqual, named, own), b.new_block(), b.new_block());
        b.branch_if(is_named, taken, next);
        b.start_block(taken);
        results.extend(operation(b, candidate)?.map(|value| (value, b.block())));
        b.branch(merge);
        b.start_block(next);
        b.check_size()?;
    }
    results.extend(operation(b, last)?.map(|value| (value, b.block())));
    b.branch(merge);
    b.start_block(merge);
    if results.is_empty() {
        return Ok(None);
    }
    let phi = b.phi(ty);
    b.body.set_phi_inputs(phi, &results);
    Ok(Some(phi.into()))
}

/// The coordinate of `inst`, without the lane that OpenCL pads it with.
fn coordinate(b: &mut Builder<'_>, inst: InstId, image: Image) -> Value {
    let (given, word) = (b.body.value(inst, 1), b.int_type(32));
    let ty = b.vector_type(word, image.coordinates());
    if b.type_of(given) == ty { given } else { from_lanes(b, ty, |b, lane| b.extract(given, lane)) }
}

fn read(b: &mut Builder<'_>, inst: InstId, variables: &mut Variables, image: Image, texel: Texel) -> Value {
    let (at, view) = (coordinate(b, inst, image), variables.image(b, image, texel));
    let mut all = operands![view, at].to_vec();
    if image.ty.multisampled {
        all.extend(operands![ImageOperands::SAMPLE.bits(), b.body.value(inst, 3)]);
    } else if image.has_levels() {
        all.extend(operands![ImageOperands::LOD.bits(), b.u32(0)]);
    }
    let channels = texel.channels_type(b);
    let channels = b.emit(if image.is_storage() { Op::ImageRead } else { Op::ImageFetch }, channels, all);
    let channels = reorder(b, variables, image, channels);
    texel.unpack(b, channels, b.body[inst].ty)
}

/// Swaps red and blue if the host binds `image` in the other order.
fn reorder(b: &mut Builder<'_>, variables: &mut Variables, image: Image, channels: Value) -> Value {
    if image.ty.dim != Dim::DimBuffer || !b.target.driver.lacks_bgra_buffers {
        return channels;
    }
    let order = variables.detail(b, image.parameter, Detail::ChannelOrder);
    let is_bgra = b.compare_const(Op::IEqual, order, ImageChannelOrder::BGRA as u64);
    let (ty, swaps) = (b.type_of(channels), b.splat(is_bgra, 4));
    let swapped = b.emit(Op::VectorShuffle, ty, operands![channels, channels, 2, 1, 0, 3]);
    b.emit(Op::Select, ty, [swaps, swapped, channels])
}

fn write(
    b: &mut Builder<'_>,
    inst: InstId,
    variables: &mut Variables,
    image: Image,
    texel: Texel,
) -> Result<(), LowerError> {
    if !image.is_storage() {
        return Err(LowerError::not_on_vulkan("writing to an image that is read-only"));
    }
    let channel_type = |b: &mut Builder<'_>| variables.detail(b, image.parameter, Detail::ChannelType);
    let channels = texel.pack(b, b.body.value(inst, 2), channel_type);
    let channels = reorder(b, variables, image, channels);
    let (at, view) = (coordinate(b, inst, image), variables.image(b, image, texel));
    b.emit_void(Op::ImageWrite, [view, at, channels]);
    Ok(())
}

fn query(
    b: &mut Builder<'_>,
    inst: InstId,
    variables: &mut Variables,
    image: Image,
) -> Result<Value, LowerError> {
    let (op, ty, word) = (b.body[inst].op, b.body[inst].ty, b.int_type(32));
    let level = b.body.values(inst).nth(1);
    let level = level.map(|level| b.resize(level, 32, false));
    if !image.has_levels() && (op == Op::ImageQueryLevels || level.is_some_and(|level| !b.is_zero(level))) {
        return Err(LowerError::not_on_vulkan("asking for the mip levels of an image that can be written"));
    }
    let answer = match op {
        Op::ImageQueryOrder => variables.detail(b, image.parameter, Detail::ChannelOrder),
        Op::ImageQueryFormat => variables.detail(b, image.parameter, Detail::ChannelType),
        Op::ImageQuerySize | Op::ImageQuerySizeLod => variables.size(b, image, level),
        _ => {
            let view = variables.any_view(b, image);
            b.emit(op, word, [view])
        }
    };
    Ok(b.resize(answer, b.int_bits(ty).expect("the answer is an integer"), false))
}
