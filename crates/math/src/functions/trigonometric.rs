//! Sines, cosines and tangents, of radians and of half turns.

use std::f64::consts::PI;

use super::reduction::Angle;
use crate::pair::Pair;
use crate::series::{Series, alternating, factorial};
use crate::term::{Term, two_to};

/// (sin r - r) / r³ and (cos r - 1 + r²/2) / r⁴, by powers of r².
const SIN: Series =
    Series { coefficient: |n| -alternating(n) / factorial(2 * n + 3), range: 0.0..=0.62, tolerance: 0.6 };
const COS: Series =
    Series { coefficient: |n| alternating(n) / factorial(2 * n + 4), range: 0.0..=0.62, tolerance: 0.6 };

/// The sine and the cosine of the rest of an angle, each as a first term and a correction.
fn of_rest<'b>(angle: &Angle<'b>) -> [Pair<'b>; 2] {
    let Pair { high, low } = angle.rest;
    let square = high * high;
    let sine = (high * square).mad(SIN.at(square), low);
    let cosine = square.mad(square.mad(COS.at(square), -0.5), -high * low);
    [Pair { high, low: sine }, Pair { high: high.constant(1.0), low: cosine }]
}

/// The sine of `angle` plus `more` quarter turns.
fn sine<'b>(angle: &Angle<'b>, more: i32) -> Term<'b> {
    let ([sine, cosine], quarters) = (of_rest(angle), angle.quarters + more);
    let chosen = sine.unless(quarters.has(1), cosine);
    (chosen.high + chosen.low).negated_if(quarters.has(2))
}

fn tangent<'b>(angle: &Angle<'b>) -> Term<'b> {
    let [sine, cosine] = of_rest(angle).map(|sum| Pair::ordered_sum(sum.high, sum.low));
    let is_odd = angle.quarters.has(1);
    sine.unless(is_odd, cosine).over(cosine.unless(is_odd, sine)).high.negated_if(is_odd)
}

/// The odd function of `x` whose value at |x| is `result`.
fn odd<'b>(result: Term<'b>, x: Term<'b>) -> Term<'b> {
    result.negated_if(x.has_sign()).unless(!x.is_finite(), f64::NAN)
}

pub(crate) fn sin(x: Term<'_>) -> Term<'_> {
    odd(sine(&Angle::of_radians(x.abs()), 0), x)
}

pub(crate) fn cos(x: Term<'_>) -> Term<'_> {
    sine(&Angle::of_radians(x.abs()), 1).unless(!x.is_finite(), f64::NAN)
}

pub(crate) fn tan(x: Term<'_>) -> Term<'_> {
    odd(tangent(&Angle::of_radians(x.abs())), x).unless(x.is_tiny(), x)
}

/// `result`, or the first term of the sine and the tangent if `x` half turns are too few for the second to show.
fn unless_linear<'b>(result: Term<'b>, x: Term<'b>) -> Term<'b> {
    result.unless(x.abs().less(two_to(-x.precision())), x * PI)
}

/// It tests the bits, because a driver that may ignore the sign of zero drops a choice between equal floats.
fn with_positive_zero(result: Term<'_>) -> Term<'_> {
    result.unless(result.magnitude_bits().equals(0), 0.0)
}

pub(crate) fn sinpi(x: Term<'_>) -> Term<'_> {
    let result = sine(&Angle::of_half_turns(x.abs()), 0);
    unless_linear(odd(with_positive_zero(result), x), x)
}

pub(crate) fn cospi(x: Term<'_>) -> Term<'_> {
    let result = sine(&Angle::of_half_turns(x.abs()), 1);
    with_positive_zero(result).unless(!x.is_finite(), f64::NAN)
}

pub(crate) fn tanpi(x: Term<'_>) -> Term<'_> {
    let angle = Angle::of_half_turns(x.abs());
    let on_axis =
        x.constant(0.0).unless(angle.quarters.has(1), f64::INFINITY).negated_if(angle.quarters.has(2));
    unless_linear(odd(tangent(&angle).unless(angle.rest.high.equals(0.0), on_axis), x), x)
}
