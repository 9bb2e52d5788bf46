//! Logarithms, and the inverse hyperbolic functions.
//!
//! With x = 2^n (1 + f) and s = f / (2 + f), ln x is n ln 2 + 2 (s + s³/3 + s⁵/5 + …).

use std::f64::consts;

use crate::pair::{LN_2, Pair, Real};
use crate::series::Series;
use crate::term::{Term, two_to};

const LOG2_E: Real = Real(consts::LOG2_E, 2.0355273740931033e-17);
const LOG10_E: Real = Real(consts::LOG10_E, 1.098319650216765e-17);
const LOG10_2: Real = Real(consts::LOG10_2, -2.8037281277851704e-18);
const TWO_THIRDS: Real = Real(2.0 / 3.0, 3.700743415417188e-17);

/// The series from s³ on and from s⁵ on, by powers of s².
const FROM_CUBE: Series =
    Series { coefficient: |n| 2.0 / (2 * n + 3) as f64, range: 0.0..=0.0295, tolerance: 8.0 };
const FROM_FIFTH: Series =
    Series { coefficient: |n| 2.0 / (2 * n + 5) as f64, range: 0.0..=0.0295, tolerance: 0.5 };

/// n and f, such that 1 + f lies between the square roots of 1/2 and 2.
fn reduce(x: Term<'_>) -> (Term<'_>, Term<'_>) {
    let (significand, exponent) = x.decompose();
    let is_high = significand.greater(consts::SQRT_2);
    (exponent + exponent.one_if(is_high), significand.unless(is_high, significand * 0.5) - 1.0)
}

/// `result`, or the logarithm of `x` if that is not finite.
fn with_special_values<'b>(result: Term<'b>, x: Term<'b>) -> Term<'b> {
    result
        .unless(x.equals(f64::INFINITY), x)
        .unless(x.equals(0.0), f64::NEG_INFINITY)
        .unless(!x.at_least(0.0), f64::NAN)
}

/// n, f and the small ln(1 + f) - f. The quotient s has so little weight in it that an estimate will do.
fn parts(x: Term<'_>) -> [Term<'_>; 3] {
    let (octaves, f) = reduce(x);
    let s = f * (f + 2.0).reciprocal();
    let (square, half_square) = (s * s, f * f * 0.5);
    [x.number(octaves), f, s.mad(square.mad(FROM_CUBE.at(square), half_square), -half_square)]
}

pub(crate) fn log(x: Term<'_>) -> Term<'_> {
    let ([octaves, f, rest], (head, tail)) = (parts(x), LN_2.split(x.precision() / 2));
    with_special_values(octaves.mad(head, octaves.mad(tail, rest) + f), x)
}

/// The logarithm to a base, given what it is of 2 and of e.
fn log_in_base(x: Term<'_>, of_two: Real, of_e: Real) -> Term<'_> {
    let ([octaves, f, rest], half) = (parts(x), x.precision() / 2);
    let ((two_head, two_tail), (e_head, e_tail)) = (of_two.split(half), of_e.split(half));
    let f_head = f.leading(half);
    let small = (f - f_head + rest).mad(of_e.0, f_head.mad(e_tail, octaves * two_tail));
    let large = Pair::ordered_sum(octaves * two_head, f_head * e_head);
    with_special_values(large.high + (large.low + small), x)
}

pub(crate) fn log2(x: Term<'_>) -> Term<'_> {
    log_in_base(x, Real(1.0, 0.0), LOG2_E)
}

pub(crate) fn log10(x: Term<'_>) -> Term<'_> {
    log_in_base(x, LOG10_2, LOG10_E)
}

/// ln x with ten more bits than the format has, as a power needs. `x` is finite and positive.
pub(super) fn log_of_pair(x: Pair<'_>) -> Pair<'_> {
    Pair::of_parts(Term::call_for_many("log_of_pair", &x.parts(), |x| {
        let (octaves, f) = reduce(x[0]);
        let f = Pair::ordered_sum(f, x[1].scaled(-octaves));
        let s = f.over(f + 2.0);
        let square = s * s;
        let factor = TWO_THIRDS.like(x[0]) + square.high * FROM_FIFTH.at(square.high);
        (LN_2.like(x[0]) * x[0].number(octaves) + (s.times_exactly(2.0) + s * square * factor)).parts()
    }))
}

/// `y` ln x, as exact as by [`log_of_pair`] in half the steps. Each number is split into a head so short that
/// products of heads are exact, and a tail so small that its rounding errors do not show.
pub(super) fn times_log<'b>(y: Term<'b>, x: Term<'b>) -> Pair<'b> {
    let ((octaves, f), half) = (reduce(x), x.precision() / 2);
    let (inverse, divisor_head) = ((f + 2.0).reciprocal(), (f + 2.0).leading(half));
    let head = (f * inverse).leading(half);
    let tail = (-head).mad(2.0 - divisor_head + f, (-head).mad(divisor_head, f)) * inverse;
    let s = head + tail;

    // One and a half times the series starts with 3 s + s³, which needs no inexact coefficient.
    let (root, square) = (head.leading(x.precision() / 3), s * s);
    let beyond_root = head - root + tail;
    let cube_tail = beyond_root * (root * 3.0).mad(s, beyond_root * beyond_root);
    let start = Pair::ordered_sum(head * 3.0, root * root * root);
    let rest = (square * square * (s * 1.5)).mad(FROM_FIFTH.at(square), tail.mad(3.0, cube_tail) + start.low);
    let series_head = (start.high + rest).leading(half);
    let series_tail = start.high - series_head + rest;

    let ((thirds_head, thirds_tail), (two_head, two_tail)) = (TWO_THIRDS.split(half), LN_2.split(half));
    let octaves = x.number(octaves);
    let (whole, fraction) = (octaves * two_head, series_head * thirds_head);
    let small = series_tail.mad(TWO_THIRDS.0, series_head.mad(thirds_tail, octaves * two_tail));
    let log_head = (whole + fraction + small).leading(half);
    let (log_tail, y_head) = (whole - log_head + fraction + small, y.leading(half));
    Pair::ordered_sum(y_head * log_head, (y - y_head).mad(log_head, y * log_tail))
}

pub(crate) fn log1p(x: Term<'_>) -> Term<'_> {
    let sum = Pair::sum(x, 1.0);
    with_special_values(log_of_pair(sum).high, sum.high).unless(x.abs().less(two_to(-x.precision())), x)
}

/// ln(x + √(x² + `addend`)) for a positive `x`.
fn area(x: Term<'_>, addend: f64) -> Term<'_> {
    // The square of a large number would overflow, and the addend does not show beside it.
    let is_large = x.greater(two_to(28));
    let sum = ((Pair::product(x, x) + addend).root() + x).unless(is_large, x.into());
    let logarithm = log_of_pair(sum);
    logarithm.high.unless(is_large, (logarithm + LN_2.like(x)).high).unless(!x.is_finite(), x)
}

pub(crate) fn asinh(x: Term<'_>) -> Term<'_> {
    area(x.abs(), 1.0).copysign(x).unless(x.is_tiny(), x)
}

pub(crate) fn acosh(x: Term<'_>) -> Term<'_> {
    area(x, -1.0).unless(x.less(1.0), f64::NAN)
}

pub(crate) fn atanh(x: Term<'_>) -> Term<'_> {
    let a = x.abs();
    let result = log_of_pair(Pair::sum(a, 1.0).over(Pair::sum(-a, 1.0))).high * 0.5;
    result
        .unless(a.equals(1.0), f64::INFINITY)
        .copysign(x)
        .unless(x.is_tiny(), x)
        .unless(!a.at_most(1.0), f64::NAN)
}
