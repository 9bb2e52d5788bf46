//! Calls the builtins with wrong types. Each call must be refused, or give a valid module.

use std::collections::BTreeMap;

use fastrand::Rng;
use spirv_llc_tests::{Error, Result, compile_unvalidated, validate};

const TYPES: &[&str] = &[
    "i1",
    "i8",
    "i16",
    "i24",
    "i32",
    "i64",
    "i128",
    "half",
    "bfloat",
    "float",
    "double",
    "<2 x i1>",
    "<4 x i8>",
    "<2 x i16>",
    "<2 x i32>",
    "<3 x i32>",
    "<4 x i32>",
    "<5 x i32>",
    "<2 x i64>",
    "<4 x half>",
    "<2 x bfloat>",
    "<2 x float>",
    "<3 x float>",
    "<4 x float>",
    "<8 x float>",
    "<2 x double>",
    "[2 x i32]",
    "ptr",
    "ptr addrspace(1)",
    "ptr addrspace(2)",
    "ptr addrspace(3)",
    "ptr addrspace(4)",
    r#"target("spirv.Event")"#,
    r#"target("spirv.Sampler")"#,
    r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)"#,
    r#"target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1)"#,
    r#"target("spirv.Image", void, 5, 0, 0, 0, 0, 0, 2)"#,
    r#"target("spirv.Image", void, 1, 1, 1, 1, 0, 0, 0)"#,
    r#"target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 0)"#,
];

/// The compiler reports only so many errors at once.
const BATCH: usize = 48;

/// A symbol, and the types of its result and then of its parameters.
type Declaration = (String, Vec<String>);

/// The text between the commas that are outside brackets.
fn split_list(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// One overload of each name in `ir`, chosen at random. Conversions and the like count as one name.
fn declarations(ir: &str, rng: &mut Rng) -> Vec<Declaration> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for line in ir.lines().filter_map(|line| line.strip_prefix("declare spir_func ")) {
        let line = ["noundef", "zeroext", "signext"]
            .iter()
            .fold(line.to_owned(), |line, word| line.replace(word, ""));
        let (result, rest) = line.split_once('@').expect("a name");
        let (symbol, params) = rest.split_once('(').expect("parameters");
        let params = split_list(params.rsplit_once(')').expect("parameters").0);
        let types =
            [result.trim()].into_iter().chain(params).map(|ty| if ty.contains("sret") { "ptr" } else { ty });
        let name = symbol[2..].trim_start_matches(|c: char| c.is_ascii_digit());
        let length = symbol[2..symbol.len() - name.len()].parse().expect("a mangled name");
        let family = if name.starts_with("convert_") { &name[..10] } else { &name[..length] };
        by_name
            .entry(family.to_owned())
            .or_default()
            .push((symbol.to_owned(), types.map(str::to_owned).collect()));
    }
    by_name.into_values().filter_map(|overloads| rng.choice(overloads)).collect()
}

fn mutate(types: &[String], rng: &mut Rng) -> Vec<String> {
    let (mut types, new) = (types.to_vec(), TYPES[rng.usize(..TYPES.len())].to_owned());
    let place = rng.usize(..types.len());
    match rng.u8(..8) {
        0 => types.push(new),
        1 if place > 0 => drop(types.remove(place)),
        2 => types[0] = "void".into(),
        3 | 4 => types[place] = new,
        _ => {
            let old = types[place].clone();
            types.iter_mut().filter(|ty| **ty == old).for_each(|ty| ty.clone_from(&new));
        }
    }
    types
}

/// A function `f<number>` that passes its parameters on to the builtin.
fn caller(number: usize, (symbol, types): &Declaration) -> String {
    let params: Vec<_> = types[1..].iter().enumerate().map(|(index, ty)| format!("{ty} %a{index}")).collect();
    let (result, params, symbol) = (&types[0], params.join(", "), format!("{symbol}.{number}"));
    format!(
        "declare {result} @{symbol}({params})\ndefine void @f{number}({params}) {{\n  call {result} @{symbol}({params})\n  ret void\n}}\n"
    )
}

/// Compiles `callers`, leaves out those that are refused, and validates the rest. Returns how many those are.
fn check(mut callers: Vec<(usize, String)>, flags: &[&str]) -> Result<usize> {
    loop {
        let ir: String = callers.iter().map(|(_, text)| &**text).collect();
        match compile_unvalidated(&ir, flags) {
            Ok(module) => {
                return validate(&module, &[]).map(|()| callers.len()).inspect_err(|_| eprintln!("{ir}"));
            }
            Err(Error::Failed { status, stderr, .. }) if status.code() == Some(1) => {
                let before = callers.len();
                callers.retain(|(number, _)| !stderr.contains(&format!("in function 'f{number}'")));
                assert!(callers.len() < before && !stderr.contains("internal"), "{stderr}");
            }
            Err(error) => return Err(error),
        }
    }
}

/// Mutates the declarations in `ir` several times over, with extensions on and off.
pub(super) fn check_mutants(ir: &str) -> Result {
    let (mut accepted, mut total) = (0, 0);
    for seed in 0..std::env::var("ROUNDS").map_or(2, |rounds| rounds.parse().expect("a number")) {
        let mut rng = Rng::with_seed(seed);
        let mutants =
            declarations(ir, &mut rng).into_iter().map(|(symbol, types)| (symbol, mutate(&types, &mut rng)));
        let callers: Vec<_> =
            mutants.enumerate().map(|(number, mutant)| (number, caller(number, &mutant))).collect();
        let extensions = if seed % 2 == 0 { "--spirv-ext=all" } else { "--spirv-ext=+SPV_KHR_bfloat16" };
        for batch in callers.chunks(BATCH) {
            accepted += check(batch.into(), &["-O0", "-mtriple=spirv64", extensions])?;
        }
        total += callers.len();
    }
    assert!((total / 50..total / 2).contains(&accepted), "{accepted} of {total} mutants were accepted");
    Ok(())
}
