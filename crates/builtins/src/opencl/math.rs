//! Math, integer, common and geometric functions: those that are one `OpenCL.std` instruction.

use spirv_llc_mir::ClOp::{self, *};
use spirv_llc_mir::{Builder, Op, Value};

use crate::call::Call;
use crate::definition::{Definition, Lowered, define, lookup};
use crate::signature::{Signature, signatures};

/// Instructions with their names.
macro_rules! named {
    ($($op:ident)*) => { &[$((stringify!($op), ClOp::$op)),*] };
}

/// Functions that have the same signatures, and for each its name and how it is lowered.
type Group<T> = (&'static [Signature], &'static [(&'static str, T)]);

/// The functions that have the name of their instruction.
const BY_NAME: &[Group<ClOp>] = &[
    (
        signatures![(T) -> T where FLOATS],
        named![
            acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp
            exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb radians rint round rsqrt sign sin sinh
            sinpi sqrt tan tanh tanpi tgamma trunc
            half_cos half_exp half_exp10 half_exp2 half_log half_log10 half_log2 half_recip half_rsqrt half_sin
            half_sqrt half_tan
            native_cos native_exp native_exp10 native_exp2 native_log native_log10 native_log2 native_recip
            native_rsqrt native_sin native_sqrt native_tan
        ],
    ),
    (
        signatures![(T, T) -> T where FLOATS],
        named![
            atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder
            half_divide half_powr native_divide native_powr
        ],
    ),
    (signatures![(T, Splat) -> T where FLOATS], named![fmax fmin]),
    (signatures![(T, T, T) -> T where FLOATS], named![fma mad]),
    (signatures![(T, T, Splat) -> T where FLOATS], named![mix]),
    (signatures![(Splat, T) -> T where FLOATS], named![step]),
    (signatures![(Splat, Splat, T) -> T where FLOATS], named![smoothstep]),
    (signatures![(T, Ints) -> T where FLOATS], named![ldexp pown rootn]),
    (signatures![(T) -> Ints where FLOATS], named![ilogb]),
    (signatures![(Mask) -> T where FLOATS; (T) -> T where FLOATS], named![nan]),
    (signatures![(T, Writable) -> T where FLOATS], named![fract frexp lgamma_r modf sincos]),
    (signatures![(T, T, Writable) -> T where FLOATS], named![remquo]),
    (signatures![(T) -> Element where POINTS], named![length fast_length]),
    (signatures![(T, T) -> Element where POINTS], named![distance fast_distance]),
    (signatures![(T) -> T where POINTS], named![normalize fast_normalize]),
    (signatures![(T, T) -> T where POINTS_3D], named![cross]),
    (signatures![(T) -> T where INTEGERS], named![clz ctz popcount]),
    (signatures![(T, T) -> T where INTEGERS], named![rotate]),
    (signatures![(T, T, T) -> T where NUMBERS], named![bitselect]),
    (signatures![(T, T, Mask) -> T where NUMBERS], named![select]),
    (signatures![(T, Number) -> Number where SHUFFLED], named![shuffle]),
    (signatures![(T, T, Number) -> Number where SHUFFLED], named![shuffle2]),
];

/// The functions with an instruction for signed integers, one for unsigned ones and one for floats.
const BY_KIND: &[Group<[ClOp; 3]>] = &[
    (signatures![(T) -> T where NUMBERS], &[("abs", [s_abs, u_abs, fabs])]),
    (
        signatures![(T, Splat) -> T where NUMBERS],
        &[("max", [s_max, u_max, fmax]), ("min", [s_min, u_min, fmin])],
    ),
    (signatures![(T, Splat, Splat) -> T where NUMBERS], &[("clamp", [s_clamp, u_clamp, fclamp])]),
];

/// The functions with an instruction for signed integers and one for unsigned ones.
const BY_SIGN: &[Group<[ClOp; 2]>] = &[
    (
        signatures![(T, T) -> T where INTEGERS],
        &[
            ("abs_diff", [s_abs_diff, u_abs_diff]),
            ("add_sat", [s_add_sat, u_add_sat]),
            ("sub_sat", [s_sub_sat, u_sub_sat]),
            ("hadd", [s_hadd, u_hadd]),
            ("rhadd", [s_rhadd, u_rhadd]),
            ("mul_hi", [s_mul_hi, u_mul_hi]),
        ],
    ),
    (
        signatures![(T, T, T) -> T where INTEGERS],
        &[("mad_hi", [s_mad_hi, u_mad_hi]), ("mad_sat", [s_mad_sat, u_mad_sat])],
    ),
    (signatures![(T, T) -> T where INT32S], &[("mul24", [s_mul24, u_mul24])]),
    (signatures![(T, T, T) -> T where INT32S], &[("mad24", [s_mad24, u_mad24])]),
    (signatures![(T, T) -> Wide where INTEGERS], &[("upsample", [s_upsample, u_upsample])]),
];

fn search<T: Copy>(groups: &[Group<T>], name: &str) -> Option<(&'static [Signature], T)> {
    groups.iter().find_map(|&(signatures, rows)| Some((signatures, lookup(rows, name)?)))
}

pub(super) fn find(name: &str) -> Option<Definition> {
    if let Some((signatures, op)) = search(BY_NAME, name) {
        return Some(define(signatures, move |b, call| instruction(b, call, op)));
    }
    if let Some((signatures, ops)) = search(BY_KIND, name) {
        return Some(define(signatures, move |b, call| instruction(b, call, call.choose(b, ops))));
    }
    let (signatures, [signed, unsigned]) = search(BY_SIGN, name)?;
    Some(define(signatures, move |b, call| {
        instruction(b, call, if call.is_signed(0) { signed } else { unsigned })
    }))
}

/// The instruction `op` on the arguments of `call`.
pub(crate) fn instruction(b: &mut Builder<'_>, call: &Call<'_>, op: ClOp) -> Lowered {
    let Some((&last, others)) = call.args.split_last() else { return Err(call.wrong("it takes arguments")) };
    let last = match op {
        fract | modf | sincos => b.cast_pointee(last, call.generic),
        frexp | lgamma_r | remquo => {
            let ints = b.int_like(call.generic, 32);
            b.cast_pointee(last, ints)
        }
        nan => {
            let code = super::bits::bits_type(b, call.generic);
            b.convert(Op::Bitcast, code, last)
        }
        shuffle | shuffle2 => shuffle_mask(b, call, last)?,
        _ => last,
    };
    Ok(b.ext(op, call.result, others.iter().copied().chain([last])))
}

fn shuffle_mask(b: &Builder<'_>, call: &Call<'_>, mask: Value) -> Lowered {
    let (ty, lanes) = (b.type_of(mask), b.lanes(call.result));
    call.check(
        b.scalar(call.result) == b.scalar(call.generic) && matches!(lanes, 2 | 4 | 8 | 16),
        "the result has 2, 4, 8 or 16 of the operand's elements",
    )?;
    call.check(
        b.lanes(ty) == lanes && b.int_bits(ty) == b.scalar_bits(call.generic),
        "the mask has integers shaped like the result",
    )?;
    Ok(mask)
}
