//! How fast the kernels run on Vulkan, against clspv's modules and an OpenCL runtime's own compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spirv_llc_tests::{Launch, Outcome, Program, Runtime, Target};
use spirv_llc_toolchain::llvm_tool;

use super::{OPTIMISED, UNOPTIMISED};
use crate::bench::measure::Contender::Clspv;
use crate::bench::page::{cell, ratio, row, table, time};
use crate::bench::run_time::{REPEATS, TURNS, agree, bitcode, launches, source};
use crate::bench::summary::{geometric_mean, least};
use crate::bench::{Bench, clspv};
use crate::shell::Run;

/// The shortest times of one kernel, in seconds.
struct Times {
    opencl: f64,
    unoptimised: f64,
    optimised: f64,
    /// Nothing, unless clspv gives a valid module with the right results.
    clspv: Option<f64>,
}

impl Times {
    /// The speed at `-O2` as a multiple of clspv's and of OpenCL's.
    fn speeds(&self) -> [Option<f64>; 2] {
        [self.clspv, Some(self.opencl)].map(|seconds| Some(seconds? / self.optimised))
    }
}

pub(in crate::bench) fn report(bench: &Bench) -> Result<String> {
    let vulkan = Runtime::of(Target::Vulkan13)?.swap_remove(0);
    let opencl = vulkan.with_own_compiler()?;
    let (launches, all_kernels) = (launches(), bitcode(bench, "-O2")?);
    eprintln!("running on {opencl}");
    let program = Program::source(&fs::read_to_string(source())?, "-cl-std=CL3.0");
    // Its build is slow, so it takes all its turns at once.
    let all_turns = launches.clone().map(|launch| launch.repeats(TURNS as u32 * REPEATS));
    let references = opencl.run_all(&program, &all_turns)?;

    let mut rows =
        vec![row("Kernel", ["OpenCL", "clspv", "-O0", "-O2", "Speed against clspv", "Speed against OpenCL"])];
    let mut speeds = Vec::new();
    for (launch, reference) in launches.iter().zip(&references) {
        eprintln!("running {} on {vulkan}", launch.kernel);
        let input = alone(&launch.kernel, &all_kernels)?;
        let times = measure(bench, &vulkan, &input, launch, reference)?;
        let seconds = [Some(times.opencl), times.clspv, Some(times.unoptimised), Some(times.optimised)];
        let cells = seconds.map(|seconds| cell(seconds, time));
        rows.push(row(
            &launch.kernel,
            cells.into_iter().chain(times.speeds().map(|speed| cell(speed, ratio))),
        ));
        speeds.push(times.speeds());
    }
    let mut sum_up = |label, reduce: fn(&[f64]) -> f64| {
        let cells = [0, 1].map(|peer| {
            let figures: Vec<_> = speeds.iter().filter_map(|speeds| speeds[peer]).collect();
            cell((!figures.is_empty()).then(|| reduce(&figures)), ratio)
        });
        rows.push(row(label, [""; 4].map(String::from).into_iter().chain(cells)));
    };
    sum_up("**Geometric mean**", geometric_mean);
    sum_up("**Worst kernel**", least);

    let mut about = format!("Vulkan is {}, and OpenCL is {}.", vulkan.device()?, opencl.device()?);
    if !bench.contenders.has_clspv() {
        about = format!("{about} {}", clspv::ABSENT);
    }
    Ok(format!("{about}\n\n{}", table(&rows)))
}

/// A module with one kernel, so that a kernel which clspv cannot compile does not cost it the others.
fn alone(kernel: &str, all_kernels: &Path) -> Result<PathBuf> {
    let path = all_kernels.with_file_name(format!("{kernel}.bc"));
    let mut opt = Command::new(llvm_tool("opt")?);
    opt.arg("-passes=internalize,globaldce").arg(format!("-internalize-public-api-list={kernel}"));
    opt.arg(all_kernels).arg("-o").arg(&path).read()?;
    Ok(path)
}

fn measure(
    bench: &Bench,
    vulkan: &Runtime,
    input: &Path,
    launch: &Launch,
    reference: &Outcome,
) -> Result<Times> {
    // The validation layers refuse an invalid module.
    let seconds = |module: &Vec<u8>| -> Result<f64> {
        let outcome = vulkan.run(&Program::Spirv(module.clone()), launch)?;
        ensure!(agree(&outcome, reference), "its results differ from OpenCL's");
        Ok(outcome.time().as_secs_f64())
    };
    let excused = |error| eprintln!("clspv has no time for {}: {error:#}", launch.kernel);
    let ours = [bench.contenders.compile(UNOPTIMISED, input)?, bench.contenders.compile(OPTIMISED, input)?];
    let mut theirs = None;
    if bench.contenders.has_clspv() {
        theirs = bench.contenders.compile(Clspv, &clspv::input(input, &bench.scratch)?).map_err(excused).ok();
    }
    let mut best = [f64::INFINITY; 2];
    let mut clspv = theirs.map(|module| (module, f64::INFINITY));
    for _ in 0..TURNS {
        for (module, best) in ours.iter().zip(&mut best) {
            *best =
                best.min(seconds(module).with_context(|| format!("{} fails on {vulkan}", launch.kernel))?);
        }
        clspv = clspv.and_then(|(module, best)| {
            let best = best.min(seconds(&module).map_err(excused).ok()?);
            Some((module, best))
        });
    }
    let [unoptimised, optimised] = best;
    let (opencl, clspv) = (reference.time().as_secs_f64(), clspv.map(|(_, best)| best));
    Ok(Times { opencl, unoptimised, optimised, clspv })
}
