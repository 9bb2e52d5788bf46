//! How fast the compiled kernels run, and how large their module is.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use spirv_llc_tests::{Launch, Outcome, Program, Runtime, Target};

use super::Bench;
use super::measure::Contender::{self, Llc, Ours};
use super::page::{row, size, table, time};
use crate::example::clang;
use crate::shell::{Run, root};

/// The first is the reference for the results of the others.
const FIELD: [Contender; 4] = [Llc("-O0"), Ours("-O0"), Ours("-O2"), Ours("-O2 --prepare=all")];
const NAMES: [&str; 4] = ["llc", "-O0", "-O2", "--prepare=all"];
const KERNELS: [&str; 14] = [
    "stencil",
    "reduction",
    "gravity",
    "hash",
    "division",
    "narrow_integers",
    "calls_and_pointers",
    "matrix_product",
    "scan",
    "histogram",
    "private_array",
    "structures",
    "vector_loads",
    "math_functions",
];
const WORK_ITEMS: usize = 1 << 17;
/// The contenders take this many turns each, and run each kernel [`REPEATS`] times in a turn.
pub(super) const TURNS: usize = 2;
pub(super) const REPEATS: u32 = 15;
/// Tight enough to tell apart the whole numbers that the integer kernels store.
const TOLERANCE: f32 = 1e-4;

pub(super) fn source() -> PathBuf {
    root().join("xtask/src/bench/kernels.cl")
}

/// A launch of each kernel.
pub(super) fn launches() -> [Launch; KERNELS.len()] {
    let input: Vec<u32> =
        (1..=WORK_ITEMS as u32).map(|i| i.wrapping_mul(i).wrapping_mul(0x9e37_79b9)).collect();
    KERNELS.map(|kernel| {
        let launch = Launch::new(kernel, &[WORK_ITEMS]).group(&[64]).repeats(REPEATS);
        launch.zeroed::<f32>(WORK_ITEMS).buffer(&input).value(WORK_ITEMS as u32).value(0u32)
    })
}

/// The kernels as clang compiles them at `level`.
pub(super) fn bitcode(bench: &Bench, level: &str) -> Result<PathBuf> {
    let path = bench.scratch.join(format!("kernels{level}.bc"));
    clang(&source(), level, &path)?.read()?;
    Ok(path)
}

pub(super) fn report(bench: &Bench) -> Result<String> {
    let input = bitcode(bench, "-O2")?;
    let modules: Vec<_> =
        FIELD.iter().map(|&contender| bench.contenders.compile(contender, &input)).collect::<Result<_>>()?;
    let mut rows = vec![row("Kernel", NAMES)];
    for runtime in Runtime::of(Target::OpenCl)? {
        eprintln!("running on {runtime}");
        let best = shortest_times(&runtime, &modules)?;
        for (index, kernel) in KERNELS.iter().enumerate() {
            rows.push(row(format!("{kernel} on {runtime}"), best.iter().map(|times| time(times[index]))));
        }
    }
    rows.push(row("Module size", modules.iter().map(|module| size(module.len() as f64))));
    Ok(table(&rows))
}

/// For each module, the shortest time of each kernel. A time counts only if the results are right.
fn shortest_times(runtime: &Runtime, modules: &[Vec<u8>]) -> Result<Vec<[f64; KERNELS.len()]>> {
    let launches = launches();
    let mut best = vec![[f64::INFINITY; KERNELS.len()]; modules.len()];
    for _ in 0..TURNS {
        let run = |module: &Vec<u8>| runtime.run_all(&Program::Spirv(module.clone()), &launches);
        let runs = modules.iter().map(run).collect::<Result<Vec<_>, _>>()?;
        for ((outcomes, best), name) in runs.iter().zip(&mut best).zip(NAMES) {
            for (index, outcome) in outcomes.iter().enumerate() {
                ensure!(
                    agree(outcome, &runs[0][index]),
                    "{} at {name} differs from llc's on {runtime}",
                    KERNELS[index]
                );
                best[index] = best[index].min(outcome.time().as_secs_f64());
            }
        }
    }
    Ok(best)
}

pub(super) fn agree(outcome: &Outcome, reference: &Outcome) -> bool {
    let mut pairs = outcome.read::<f32>(0).into_iter().zip(reference.read::<f32>(0));
    pairs.all(|(got, expected)| (got - expected).abs() <= TOLERANCE * expected.abs())
}
