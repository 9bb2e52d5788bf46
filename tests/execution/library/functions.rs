//! Each math function against the host's `long double`, with OpenCL's limits and special values.

use std::f64::consts::FRAC_PI_2;

use fastrand::Rng;
use spirv_llc_tests::{Launch, Result, Runtime};

use super::formats::{DOUBLE, FLOAT, Format, HALF};
use super::{reference, with_library};

tests!(halves, floats, vectors_of_floats, doubles, half_functions, geometry, exact_powers, approximations);

/// An expression in OpenCL C, the same in the host's C, and how many ULP apart they may be.
type Row = (&'static str, &'static str, f64);

const EXACT: f64 = 0.5;

#[rustfmt::skip]
const FUNCTIONS: &[Row] = &[
    ("acos(x)", "acosl(x)", 4.0), ("acospi(x)", "acosl(x) / M_PIl", 5.0), ("acosh(x)", "acoshl(x)", 4.0),
    ("asin(x)", "asinl(x)", 4.0), ("asinpi(x)", "asinl(x) / M_PIl", 5.0), ("asinh(x)", "asinhl(x)", 4.0),
    ("atan(x)", "atanl(x)", 5.0), ("atanpi(x)", "atanl(x) / M_PIl", 5.0), ("atanh(x)", "atanhl(x)", 5.0),
    ("atan2(x, y)", "atan2l(x, y)", 6.0), ("atan2pi(x, y)", "atan2l(x, y) / M_PIl", 6.0),
    ("sin(x)", "sinl(x)", 4.0), ("sinpi(x)", "sin_pi(x)", 4.0), ("sinh(x)", "sinhl(x)", 4.0),
    ("cos(x)", "cosl(x)", 4.0), ("cospi(x)", "cos_pi(x)", 4.0), ("cosh(x)", "coshl(x)", 4.0),
    ("tan(x)", "tanl(x)", 5.0), ("tanpi(x)", "sin_pi(x) / cos_pi(x)", 6.0), ("tanh(x)", "tanhl(x)", 5.0),
    ("sincos(x, &t)", "sinl(x)", 4.0), ("(sincos(x, &t), t)", "cosl(x)", 4.0),
    ("exp(x)", "expl(x)", 3.0), ("exp2(x)", "exp2l(x)", 3.0), ("exp10(x)", "exp10l(x)", 3.0), ("expm1(x)", "expm1l(x)", 3.0),
    ("log(x)", "logl(x)", 3.0), ("log2(x)", "log2l(x)", 3.0), ("log10(x)", "log10l(x)", 3.0), ("log1p(x)", "log1pl(x)", 2.0),
    ("pow(x, y)", "powl(x, y)", 16.0), ("powr(x, y)", "pow_r(x, y)", 16.0), ("pown(x, n)", "powl(x, n)", 16.0),
    ("rootn(x, n)", "root_n(x, n)", 16.0), ("cbrt(x)", "cbrtl(x)", 2.0), ("hypot(x, y)", "hypotl(x, y)", 4.0),
    ("rsqrt(x)", "1 / sqrtl(x)", 2.0), ("erf(x)", "erfl(x)", 16.0), ("erfc(x)", "erfcl(x)", 16.0), ("tgamma(x)", "tgammal(x)", 16.0),
    // OpenCL sets no limit. The zeros below -2 cancel, so only positive arguments are judged.
    ("lgamma(fabs(x))", "lgammal(fabsl(x))", 16.0), ("(lgamma_r(x, &i), TO_T(i))", "gamma_sign(x)", EXACT),
    ("remainder(x, y)", "remainderl(x, y)", EXACT), ("remquo(x, y, &i)", "remainderl(x, y)", EXACT),
    ("(remquo(x, y, &i), TO_T(i))", "quotient_bits(x, y)", EXACT),
    ("rint(x)", "rintl(x)", EXACT), ("round(x)", "roundl(x)", EXACT), ("ceil(x)", "ceill(x)", EXACT),
    ("ldexp(x, n)", "ldexpl(x, n)", EXACT), ("logb(x)", "logbl(x)", EXACT),
    ("TO_T(ilogb(x))", "isnan(x) ? INT_MAX : ilogbl(x)", EXACT),
    ("frexp(x, &i)", "frexpl(x, &(int){0})", EXACT), ("(frexp(x, &i), TO_T(i))", "exponent(x)", EXACT),
    ("modf(x, &t)", "modfl(x, &(R){0})", EXACT), ("(modf(x, &t), t)", "truncl(x)", EXACT),
    ("fract(x, &t)", "fraction(x)", EXACT), ("(fract(x, &t), t)", "floorl(x)", EXACT),
    ("nextafter(x, y)", "next_after(x, y)", EXACT), ("fdim(x, y)", "fdiml(x, y)", EXACT), ("nan(AS_WORD(x))", "NAN", EXACT),
    // Of two zeros, either may be chosen.
    ("(t = maxmag(x, y), t == 0 ? 1 : t)", "fmaxmagl(x, y) ?: 1", EXACT),
    ("(t = minmag(x, y), t == 0 ? 1 : t)", "fminmagl(x, y) ?: 1", EXACT),
    ("degrees(x)", "x * 180 / M_PIl", 2.0), ("radians(x)", "x * M_PIl / 180", 2.0),
    ("sign(x)", "isnan(x) ? 0 : copysignl(x != 0, x)", EXACT), ("step(y, x)", "!(x < y)", EXACT),
    ("clamp(x, (T)-1, (T)2)", "fminl(fmaxl(x, -1), 2)", EXACT),
    ("smoothstep((T)-2, (T)2, clamp(x, (T)0, (T)3))", "(t = fminl(fmaxl(x, 0), 2) / 4 + 0.5, t * t * (3 - 2 * t))", 8.0),
    ("mix((T)1, (T)3, fabs(x))", "1 + 2 * fabsl(x)", EXACT),
];

#[rustfmt::skip]
const HALF_FUNCTIONS: &[Row] = &[
    ("half_exp(x)", "expl(x)", 8192.0), ("half_exp2(x)", "exp2l(x)", 8192.0), ("half_exp10(x)", "exp10l(x)", 8192.0),
    ("half_log(x)", "logl(x)", 8192.0), ("half_log2(x)", "log2l(x)", 8192.0), ("half_log10(x)", "log10l(x)", 8192.0),
    ("half_sin(x)", "sinl(x)", 8192.0), ("half_cos(x)", "cosl(x)", 8192.0), ("half_tan(x)", "tanl(x)", 8192.0),
    ("half_sqrt(x)", "sqrtl(x)", 8192.0), ("half_rsqrt(x)", "1 / sqrtl(x)", 8192.0), ("half_recip(x)", "1 / x", 8192.0),
    ("half_divide(x, y)", "x / y", 8192.0), ("half_powr(x, y)", "pow_r(x, y)", 8192.0),
];

const GEOMETRY: &[Row] = &[
    ("length(x)", "fabsl(x)", 3.25),
    ("length((T3)(x, y, z))", "norm(x, y, z)", 4.25),
    ("distance((T3)(x, 0, z), (T3)(0, y, 0))", "norm(x, y, z)", 8.5),
    ("normalize(x)", "unit(x, 0, 0)", 3.0),
    ("normalize((T3)(x, y, z)).x", "unit(x, y, z)", 5.0),
    ("cross((T3)(1, x, 2), (T3)(2, y, 1)).x", "x - (T)(2 * y)", EXACT),
    ("cross((T3)(x, 0, 1), (T3)(2, 1, 4)).y", "2 - (T)(x * 4)", EXACT),
];

/// How many random cases there are. `ROUNDS` multiplies them.
const RANDOM_CASES: usize = 20_000;

/// A number from where some function changes its method, cancels or overflows.
fn random(format: Format, rng: &mut Rng) -> f64 {
    let signed = 2.0 * rng.f64() - 1.0;
    format.round(match rng.u32(..9) {
        0 | 1 => format.any(rng),
        2 => signed,
        3 => signed * 4.0,
        4 => signed * 40.0,
        5 => signed * 1.1 * f64::from(format.bias()),
        6 => signed * 2f64.powi(rng.i32(-60..60)),
        7 => f64::from(rng.i32(-6..=6)) / 2.0 + signed * 0.5f64.powi(rng.i32(0..=format.fraction as i32)),
        _ => (signed * 2f64.powi(rng.i32(1..40))).round() * FRAC_PI_2,
    })
}

fn cases(format: Format) -> Vec<[f64; 4]> {
    let (edges, mut rng) = (format.edges(), Rng::with_seed(1));
    let integers = [0, 1, -1, 2, -2, 3, -3, i32::MAX, i32::MIN];
    let mut cases = Vec::new();
    for &x in &edges {
        for (&y, n) in edges.iter().zip(integers.into_iter().cycle()) {
            cases.push([x, y, edges[rng.usize(..edges.len())], n.into()]);
        }
    }
    // Of their formats, these are the nearest to a multiple of π/2.
    for nearest in
        [16_367_173.0 * 2f64.powi(72), 6_381_956_970_095_103.0 * 2f64.powi(797), 252.898_208_618_164_06]
    {
        cases.push([format.round(nearest), 1.0, 1.0, 1.0]);
    }
    let rounds = std::env::var("ROUNDS").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(1);
    // Whole groups of 64 keep a long run within the number of groups that a device takes.
    while cases.len() < RANDOM_CASES * rounds || !cases.len().is_multiple_of(64) {
        let [x, y, z] = [(); 3].map(|()| random(format, &mut rng));
        // With this exponent a power is finite, and as sensitive to its logarithm as it can be.
        let steep = format.round((2.0 * rng.f64() - 1.0) * f64::from(format.bias()) / x.abs().log2());
        let n = [rng.i32(-9..9), rng.i32(..) >> rng.u32(..32), steep as i32][rng.usize(..3)];
        cases.push([x, if rng.u32(..4) == 0 { steep } else { y }, z, n.into()]);
    }
    cases
}

/// A kernel that finds each number in a word of 64 bits. With vectors, the case is in the second lane.
fn kernel(Format { name, word, .. }: Format, lanes: &str, rows: &[Row]) -> String {
    let (spread, pick) = if lanes.is_empty() { ("(x)", "") } else { ("(1, x, 2)", ".y") };
    let store = |(index, (expression, ..)): (usize, &Row)| {
        format!("out[{index}] = as_{word}(({expression}){pick});\n")
    };
    let (stores, count) = (rows.iter().enumerate().map(store).collect::<String>(), rows.len());
    format!(
        "typedef {name}{lanes} T;
        typedef {name}3 T3;
        #define TO_T convert_{name}{lanes}
        #define AS_WORD as_{word}{lanes}
        #define SPREAD(x) {spread}
        #define ARGUMENT(index) (T)SPREAD(as_{name}(({word})in[index]))
        kernel void test(global ulong *out, global const ulong *in) {{
            out += {count} * get_global_id(0), in += 4 * get_global_id(0);
            T x = ARGUMENT(0), y = ARGUMENT(1), z = ARGUMENT(2), t;
            int{lanes} n = (int{lanes})SPREAD((int)in[3]), i;
            {stores}
        }}"
    )
}

/// How many ULP `found` is off. Zeros must have their signs, and infinity counts as the first number past the format.
fn error(format: Format, found: f64, [exact, rest]: [f64; 2]) -> f64 {
    if found.is_nan() || exact.is_nan() {
        return if found.is_nan() == exact.is_nan() { 0.0 } else { f64::INFINITY };
    }
    if found.is_sign_negative() != exact.is_sign_negative() {
        return f64::INFINITY;
    }
    let (unit, rounded) = (format.unit(exact), format.round(exact));
    if found == rounded && found.is_infinite() {
        return 0.0;
    }
    if exact.is_infinite() {
        return f64::INFINITY;
    }
    let excess = if found.is_infinite() { unit.copysign(found) } else { 0.0 };
    (found.clamp(-format.greatest(), format.greatest()) - exact + excess - rest).abs() / unit
}

fn check(runtime: &Runtime, format: Format, lanes: &str, rows: &[Row], may_flush: bool) -> Result {
    let program = with_library(runtime, &kernel(format, lanes, rows), &[])?;
    let cases = cases(format);
    let encode =
        |&[x, y, z, n]: &[f64; 4]| [format.encode(x), format.encode(y), format.encode(z), n as i64 as u64];
    let input: Vec<_> = cases.iter().map(encode).collect();
    let launch = Launch::new("test", &[cases.len()]).zeroed::<u64>(rows.len() * cases.len()).buffer(&input);
    let found = runtime.run(&program, &launch)?.read::<u64>(0);
    let exact = reference::evaluate(format, &rows.iter().map(|row| row.1).collect::<Vec<_>>(), &cases)?;

    let mut failures = Vec::new();
    for (index, &(expression, _, limit)) in rows.iter().enumerate() {
        // The limits for halves are tighter, since they are computed in more bits.
        let limit = if format == HALF && rows == FUNCTIONS { limit.min(2.0) } else { limit };
        let (mut worst, mut example) = (0.0, String::new());
        for (case, at) in cases.iter().zip((index..).step_by(rows.len())) {
            let found = format.decode(found[at]);
            let is_flushed = case[..3].iter().any(|&argument| format.is_subnormal(argument))
                || exact[at][0].abs() < format.least_normal() * 1.001 && exact[at][0] != 0.0 && found == 0.0;
            let error = error(format, found, exact[at]);
            if error > worst && !(may_flush && is_flushed) {
                (worst, example) = (error, format!("{case:?} gives {found:?}, not {:?}", exact[at][0]));
            }
        }
        println!("{} {expression}: {worst:.2} ULP", format.name);
        // The reference has an error of its own.
        if worst > limit + 0.01 {
            failures.push(format!("{expression} is {worst:.2} ULP off: {example}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn halves(runtime: &Runtime) -> Result {
    check(runtime, HALF, "", FUNCTIONS, HALF.may_flush(runtime))
}

fn floats(runtime: &Runtime) -> Result {
    check(runtime, FLOAT, "", FUNCTIONS, FLOAT.may_flush(runtime))
}

/// One function of each way in which lanes are treated.
fn vectors_of_floats(runtime: &Runtime) -> Result {
    let is_chosen = |row: &&Row| {
        ["exp", "pown", "fract", "nextafter", "nan", "step"].iter().any(|name| row.0.contains(name))
    };
    let rows: Vec<_> = FUNCTIONS.iter().filter(is_chosen).copied().collect();
    check(runtime, FLOAT, "3", &rows, FLOAT.may_flush(runtime))
}

fn doubles(runtime: &Runtime) -> Result {
    check(runtime, DOUBLE, "", FUNCTIONS, DOUBLE.may_flush(runtime))
}

fn half_functions(runtime: &Runtime) -> Result {
    check(runtime, FLOAT, "", HALF_FUNCTIONS, true)
}

fn geometry(runtime: &Runtime) -> Result {
    [FLOAT, DOUBLE]
        .into_iter()
        .try_for_each(|format| check(runtime, format, "", GEOMETRY, format.may_flush(runtime)))
}

/// OpenCL does not promise these, but programs truncate them to integers.
fn exact_powers(runtime: &Runtime) -> Result {
    let source = "kernel void test(global float4 *out) {
        float x = get_global_id(0);
        out[get_global_id(0)] = (float4)(pow(x, 3), cbrt(x * x * x), log2(exp2(x - 100)), log10(exp10(fmin(x, 10))));
    }";
    let launch = Launch::new("test", &[200]).zeroed::<[f32; 4]>(200);
    let found = runtime.run(&with_library(runtime, source, &[])?, &launch)?.read::<[f32; 4]>(0);
    let expected: Vec<_> =
        (0..200u8).map(f32::from).map(|x| [x * x * x, x, x - 100.0, x.min(10.0)]).collect();
    assert_eq!(found, expected);
    Ok(())
}

/// What `afn` and the `fast_` functions buy, near enough and with the special values of `pow`.
fn approximations(runtime: &Runtime) -> Result {
    let rows = [
        ("pow(-two, two + 1)", -8.0),
        ("pow(two, -two)", 0.25),
        ("pow(1 - two, INFINITY * two)", 1.0),
        ("pow(two - 2, two - 2)", 1.0),
        ("pow(two - 2, two)", 0.0),
        ("isnan(pow(-two, two + 0.5f))", 1.0),
        ("sincos(two, &t)", 2f32.sin()),
        ("t", 2f32.cos()),
        ("exp10(two) + log10(two)", 100.0 + 2f32.log10()),
        ("fast_length((float3)(1, two, 2))", 3.0),
        ("fast_distance((float2)(two, 5), (float2)(5, 1))", 5.0),
        ("fast_normalize((float4)two).w", 0.5),
        ("fast_normalize((float2)(two - 2)).x", 0.0),
    ];
    let stores: String = rows.iter().map(|(expression, _)| format!("*out++ = {expression};\n")).collect();
    let source = format!("kernel void test(global float *out, float two) {{ float t; {stores} }}");
    let launch = Launch::new("test", &[1]).zeroed::<f32>(rows.len()).value(2f32);
    let found = runtime.run(&with_library(runtime, &source, &["-fapprox-func"])?, &launch)?.read::<f32>(0);
    for ((expression, expected), found) in rows.into_iter().zip(found) {
        assert!(
            (found - expected).abs() <= 0.002 * expected.abs(),
            "{expression} is {found}, not {expected}"
        );
    }
    Ok(())
}
