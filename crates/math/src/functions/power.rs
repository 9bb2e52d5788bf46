//! Powers and roots.

use spirv_llc_mir::{FloatKind, Math, Op};

use super::exponential::exp_of_pair;
use super::logarithm::{log_of_pair, times_log};
use crate::pair::Pair;
use crate::term::{Term, two_to};

/// |x|^y for a finite `x` other than zero.
fn magnitude<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    // With such an exponent even the neighbours of one overflow or vanish.
    let limit = two_to(x.precision() + 12);
    exp_of_pair(times_log(y.clamp(-limit, limit), x.abs()))
}

/// Completes the `magnitude` of a power of `x`: for zero, infinity and NaN, and with the sign.
fn completed<'b>(magnitude: Term<'b>, x: Term<'b>, is_inverse: Term<'b>, is_odd: Term<'b>) -> Term<'b> {
    let is_zero = x.equals(0.0);
    let extreme = x.constant(f64::INFINITY).unless(is_zero ^ is_inverse, 0.0);
    magnitude
        .unless(is_zero | x.is_infinite(), extreme)
        .negated_if(is_odd & x.has_sign())
        .unless(x.is_nan(), x)
}

fn completed_pow<'b>(magnitude: Term<'b>, x: Term<'b>, y: Term<'b>) -> Term<'b> {
    let is_whole = y.is_whole();
    // The half of a subnormal number, which may count as whole, is flushed to a whole zero as well.
    let power = completed(magnitude, x, y.less(0.0), is_whole & !(y * 0.5).is_whole());
    let is_complex = x.less(0.0) & x.is_finite() & !is_whole;
    power.unless(is_complex | y.is_nan(), f64::NAN).unless(y.equals(0.0) | x.equals(1.0), 1.0)
}

pub(crate) fn pow<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    completed_pow(magnitude(x, y), x, y)
}

/// [`pow`] by the device's own instructions.
pub(crate) fn approximate_pow<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    let magnitude = (x.abs().estimate(Math::NativeLog2) * y).estimate(Math::NativeExp2);
    completed_pow(magnitude.unless(x.equals(-1.0), 1.0), x, y)
}

pub(crate) fn powr<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    let is_extreme = x.equals(0.0) | x.is_infinite();
    let is_indefinite = is_extreme & y.equals(0.0) | x.equals(1.0) & y.is_infinite();
    let extreme = x.constant(f64::INFINITY).unless(x.equals(0.0) ^ y.less(0.0), 0.0);
    magnitude(x, y)
        .unless(is_extreme, extreme)
        .unless(is_indefinite | !x.at_least(0.0) | y.is_nan(), f64::NAN)
}

/// The integer `n` in the format of `x`, which alone may be too short for it.
fn exactly<'b>(x: Term<'b>, n: Term<'b>) -> Pair<'b> {
    Pair::ordered_sum(x.number(n & !0xff), x.number(n & 0xff))
}

pub(crate) fn pown<'b>(x: Term<'b>, n: Term<'b>) -> Term<'b> {
    let magnitude = exp_of_pair(log_of_pair(x.abs().into()) * exactly(x, n));
    completed(magnitude, x, n.less(0), n.has(1)).unless(n.equals(0), 1.0)
}

pub(crate) fn rootn<'b>(x: Term<'b>, n: Term<'b>) -> Term<'b> {
    let (magnitude, is_odd) = (exp_of_pair(log_of_pair(x.abs().into()).over(exactly(x, n))), n.has(1));
    completed(magnitude, x, n.less(0), is_odd).unless(n.equals(0) | x.less(0.0) & !is_odd, f64::NAN)
}

pub(crate) fn cbrt(x: Term<'_>) -> Term<'_> {
    let (significand, exponent) = x.decompose();
    // The offset makes the exponent positive, so that the division rounds down.
    let octaves = (exponent + 3 * x.bias()).binary(Op::UDiv, 3) - x.bias();
    let cube = significand * x.power_of_two(exponent - octaves * 3);
    let mut root = (cube.estimate(Math::NativeLog2) * (1.0 / 3.0)).estimate(Math::NativeExp2);
    let slope = (root * root * 3.0).estimate(Math::NativeRecip);
    // Each of Newton's steps gains about twenty bits.
    for _ in 0..x.precision() / 20 {
        let taken = Pair::product(root, root) * root;
        root = (cube - taken.high - taken.low).mad(slope, root);
    }
    (root * x.power_of_two(octaves)).copysign(x).unless(x.equals(0.0) | !x.is_finite(), x)
}

/// The device's own is just within OpenCL's limit for a float, and so far within that for a half.
pub(crate) fn rsqrt(x: Term<'_>) -> Term<'_> {
    if x.kind() == FloatKind::Float {
        return x.unary(Math::Rsqrt);
    }
    let (significand, exponent) = x.decompose();
    let root = Pair::from(significand * x.power_of_two(exponent & 1)).root();
    let inverse = Pair::from(x.constant(1.0)).over(root).high;
    (inverse * x.power_of_two(-exponent.binary(Op::ShiftRightArithmetic, 1)))
        .unless(x.equals(0.0), x.constant(f64::INFINITY).copysign(x))
        .unless(x.is_infinite(), 0.0)
        .unless(!x.at_least(0.0), f64::NAN)
}
