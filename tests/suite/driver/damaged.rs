//! Seeded fuzzing of the program: flipped bits in bitcode, and mutations of textual IR.
//!
//! The ignored tests are the long runs: `cargo test -p spirv-llc-tests driver -- --ignored`.

use std::ops::Range;

use fastrand::Rng;
use spirv_llc_tests::{Result, llvm_tool, opencl_to_ir, run, validate};

use super::{compile_capped_with, refusal};

const SOURCE: &str = r"
typedef struct { short tag; float2 value; } Item;
constant int weights[] = {3, 5, 7};
float blend(float a, float b) { return a < b ? sqrt(a) : fma(a, b, 1.0f); }
kernel void mix(global Item *items, global int *count, local float *shared, int n) {
    size_t id = get_local_id(0);
    float sum = 0;
    for (int i = 0; i < n; i++) {
        switch (items[i].tag) {
        case 1: sum += blend(items[i].value.x, sum); break;
        case 9: atomic_add(count, weights[i % 3]); break;
        default: items[i].value = items[i].value.yx * convert_float2((int2)(i, n << 2));
        }
    }
    shared[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    items[id] = (Item){(short)n, shared[id ^ 1]};
}";

/// Words that may stand for one another.
const ALTERNATIVES: &[&[&str]] = &[
    &["i1", "i7", "i8", "i16", "i24", "i32", "i64", "i65", "i128"],
    &["half", "bfloat", "float", "double", "fp128"],
    &["add", "sub", "mul", "udiv", "sdiv", "srem", "shl", "lshr", "ashr", "and", "or", "xor"],
    &["fadd", "fsub", "fmul", "fdiv", "frem"],
    &["eq", "ne", "slt", "ult", "sgt", "ugt"],
    &["olt", "oeq", "une", "ord", "uno", "true"],
    &["0", "1", "2", "3", "4", "5", "16", "255", "undef", "poison"],
    &["sext", "zext", "trunc", "bitcast"],
    &["spir_func", "spir_kernel", "ccc"],
    &["dso_local", "internal", "weak", "linkonce_odr", "available_externally"],
    &["noundef", "zeroext", "signext", "noalias", "inreg"],
];

fn bitcode(flags: &[&str]) -> Result<Vec<u8>> {
    Ok(run(&mut llvm_tool("llvm-as")?, opencl_to_ir(SOURCE, flags)?.as_bytes())?.stdout)
}

/// Tries what `damage` makes of the samples for each seed. Each input must give a valid module or an
/// error, and both must occur.
fn fuzz<T>(seeds: Range<u64>, samples: [T; 2], damage: fn(&T, &mut Rng) -> Vec<u8>) -> Result {
    let (mut accepted, mut refused, mut failures) = (0, 0, Vec::new());
    for seed in seeds {
        let input = damage(&samples[seed as usize % 2], &mut Rng::with_seed(seed));
        // Half of the inputs are read one function at a time, if they are bitcode.
        let flags: &[&str] = if seed % 4 < 2 { &[] } else { &["--threads=2"] };
        match compile_capped_with(&input, flags)
            .and_then(|verdict| verdict.ok().map(|module| validate(&module, &[])).transpose())
        {
            Ok(Some(())) => accepted += 1,
            Ok(None) => refused += 1,
            Err(error) => {
                let path = format!("{}/seed-{seed}-{}", env!("CARGO_TARGET_TMPDIR"), input.len());
                std::fs::write(&path, input)?;
                failures.push(format!("{path}: {error}"));
            }
        }
    }
    println!("{accepted} modules, {refused} errors");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(accepted * 20 > refused && refused > 0);
    Ok(())
}

fn flip_bits(seeds: Range<u64>) -> Result {
    fuzz(seeds, [bitcode(&["-O2"])?, bitcode(&["-O0", "-g"])?], |clean, random| {
        let mut bytes = clean.clone();
        bytes[random.usize(..clean.len())] ^= 1 << random.u8(..8);
        bytes
    })
}

fn mutate_text(seeds: Range<u64>) -> Result {
    fuzz(seeds, [opencl_to_ir(SOURCE, &["-O2"])?, opencl_to_ir(SOURCE, &["-O0"])?], |clean, random| {
        (0..random.u8(1..3)).fold(clean.clone(), |ir, _| mutate(&ir, random)).into()
    })
}

/// Swaps a word for an alternative, once or everywhere, which often leaves the IR valid.
fn mutate(ir: &str, random: &mut Rng) -> String {
    let is_word = |c: char| c.is_alphanumeric() || "_%!#@.".contains(c);
    let mut pieces: Vec<&str> = ir
        .split_inclusive(|c| !is_word(c))
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len())))
        .collect();
    let group = ALTERNATIVES[random.usize(..ALTERNATIVES.len())];
    let places: Vec<_> = (0..pieces.len()).filter(|&at| group.contains(&pieces[at])).collect();
    if let Some(&chosen) = random.choice(&places) {
        let (old, new, everywhere) = (pieces[chosen], group[random.usize(..group.len())], random.bool());
        for at in places {
            if at == chosen || everywhere && pieces[at] == old {
                pieces[at] = new;
            }
        }
    }
    pieces.concat()
}

#[test]
fn flipped_bits_give_a_module_or_an_error() -> Result {
    flip_bits(0..150)
}

#[test]
#[ignore = "takes minutes"]
fn many_flipped_bits_give_a_module_or_an_error() -> Result {
    flip_bits(150..2150)
}

#[test]
fn mutated_text_gives_a_module_or_an_error() -> Result {
    mutate_text(0..150)
}

#[test]
#[ignore = "takes minutes"]
fn much_mutated_text_gives_a_module_or_an_error() -> Result {
    mutate_text(150..3150)
}

#[test]
fn bitcode_from_a_newer_llvm_names_both_versions() -> Result {
    let mut bytes = bitcode(&["-O2"])?;
    // The lowest bit of the first digit in the writer's name, which makes LLVM 22 into 32.
    bytes[19] ^= 1 << 6;
    let message = refusal(bytes)?;
    assert!(message.contains("from LLVM 32.") && message.contains("can be read is 23"), "{message}");
    Ok(())
}
