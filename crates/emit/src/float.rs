//! Spells floating-point numbers so that spirv-as reads back the same bits.

use std::fmt::Write;

use spirv_llc_mir::FloatKind;

/// Enough to tell any two doubles apart.
const DIGITS: i32 = 17;

/// Appends a finite number as C's `%.17g` does, and any other as a hexadecimal float.
pub(crate) fn push_float(out: &mut String, kind: FloatKind, bits: u64) {
    let fraction_bits = kind.fraction_bits();
    let fraction = bits & ((1 << fraction_bits) - 1);
    let exponent = ((bits & kind.infinity()) >> fraction_bits) as i32;
    if bits >> (kind.bits() - 1) & 1 != 0 {
        out.push('-');
    }
    if bits & kind.infinity() == kind.infinity() {
        let digits = format!("{:016x}", fraction << (64 - fraction_bits));
        let digits = digits.trim_end_matches('0');
        _ = write!(out, "0x1{}{digits}p+{}", if digits.is_empty() { "" } else { "." }, kind.bias() + 1);
    } else if kind == FloatKind::Double {
        push_decimal(out, f64::from_bits(bits).abs());
    } else {
        let significand = fraction | u64::from(exponent != 0) << fraction_bits;
        let scale = exponent.max(1) - (kind.bias() + fraction_bits) as i32;
        push_decimal(out, significand as f64 * 2f64.powi(scale));
    }
}

fn push_decimal(out: &mut String, magnitude: f64) {
    let scientific = format!("{magnitude:.*e}", DIGITS as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    if (-4..DIGITS).contains(&exponent) {
        out.push_str(without_trailing_zeros(&format!("{magnitude:.*}", (DIGITS - 1 - exponent) as usize)));
    } else {
        _ = write!(out, "{}e{exponent:+03}", without_trailing_zeros(mantissa));
    }
}

fn without_trailing_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

#[cfg(test)]
mod tests {
    use super::FloatKind::*;
    use super::*;

    #[test]
    fn numbers_look_as_in_c() {
        for (kind, bits, expected) in [
            (Float, 1.5f32.to_bits().into(), "1.5"),
            (Float, 0.1f32.to_bits().into(), "0.10000000149011612"),
            (Float, 1e10f32.to_bits().into(), "10000000000"),
            (Float, 0x8000_0000, "-0"),
            (Float, 1, "1.4012984643248171e-45"),
            (Float, 0xff80_0000, "-0x1p+128"),
            (Float, 0x7fc0_0001, "0x1.800002p+128"),
            (Double, 1e16f64.to_bits(), "10000000000000000"),
            (Double, 1e100f64.to_bits(), "1e+100"),
            (Double, 1e-5f64.to_bits(), "1.0000000000000001e-05"),
            (Double, f64::NAN.to_bits(), "0x1.8p+1024"),
            (Half, 0x3e00, "1.5"),
            (Half, 0x7c00, "0x1p+16"),
            (BFloat, 0xc040, "-3"),
        ] {
            let mut text = String::new();
            push_float(&mut text, kind, bits);
            assert_eq!(text, expected);
        }
    }
}
