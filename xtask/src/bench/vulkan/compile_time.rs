//! Compile time for Vulkan, against the OpenCL target and against clspv.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::OPTIMISED as VULKAN;
use crate::bench::measure::Contender::{self, Clspv, ClspvStart, Ours};
use crate::bench::page::{ratio, size, time};
use crate::bench::summary::{Sample, Summary, compiled, geometric_mean, greatest, least, total};
use crate::bench::{Bench, clspv};

const OPENCL: Contender = Ours("-O2");
/// On a larger file clspv takes seconds, even to fail.
const LARGEST_FOR_CLSPV: u64 = 1_000_000;

pub(in crate::bench) fn report(bench: &Bench) -> Result<String> {
    let inputs = bench.inputs()?;
    let mut samples = inputs.iter().map(|input| sample(bench, input)).collect::<Result<Vec<_>>>()?;
    let counts = format!(
        "Of {} files, spirv-llc compiles {} for Vulkan. The table covers those.",
        samples.len(),
        compiled(&samples, VULKAN)
    );
    samples.retain(|sample| sample.of(VULKAN).and(sample.of(OPENCL)).is_some());
    let starts: Vec<_> = samples.iter().filter_map(|sample| Some(sample.of(ClspvStart)?.seconds)).collect();
    let about_clspv = match &starts[..] {
        _ if !bench.contenders.has_clspv() => clspv::ABSENT.to_owned(),
        [] => "No file is small enough for clspv.".to_owned(),
        _ => format!("clspv's start, which is not counted, takes {}.", time(geometric_mean(&starts))),
    };
    Ok(format!("{counts} {about_clspv}\n\n{}", summary(&samples)))
}

fn sample(bench: &Bench, input: &Path) -> Result<Sample> {
    eprintln!("timing {}", input.display());
    if !bench.contenders.has_clspv() || fs::metadata(input)?.len() >= LARGEST_FOR_CLSPV {
        return Sample::new(input, [VULKAN, OPENCL], bench.contenders.race([VULKAN, OPENCL], input)?);
    }
    let text = clspv::input(input, &bench.scratch)?;
    let entries = [(VULKAN, input), (OPENCL, input), (Clspv, &text), (ClspvStart, &text)];
    let costs @ [.., start] = bench.contenders.race_on(entries)?;
    start.context("the program that CLSPV names does not start")?;
    Sample::new(input, entries.map(|(contender, _)| contender), costs)
}

fn summary(samples: &[Sample]) -> String {
    let mut summary = Summary::new(samples);
    let slowdown = |sample: &Sample| sample.time_ratio(VULKAN, OPENCL);
    summary.add("**Time against the OpenCL target**", geometric_mean, ratio, slowdown);
    summary.add("The same, worst file", greatest, ratio, slowdown);
    for (name, contender) in [("Vulkan", VULKAN), ("OpenCL", OPENCL)] {
        summary
            .add(format!("Time, {name}"), geometric_mean, time, |sample| Some(sample.of(contender)?.seconds));
        summary.add(format!("Total module size, {name}"), total, size, |sample| {
            Some(sample.of(contender)?.output_bytes)
        });
    }
    summary.count("Files that clspv compiles", |sample| clspv_seconds(sample).is_some());
    let speed_up = |sample: &Sample| Some(clspv_seconds(sample)? / sample.of(VULKAN)?.seconds);
    summary.add("**Speed against clspv**", geometric_mean, ratio, speed_up);
    summary.add("The same, worst file", least, ratio, speed_up);
    summary.add("Time, clspv", geometric_mean, time, clspv_seconds);
    summary.table()
}

/// Under load the start can seem to take longer than the whole, and then there is no figure.
fn clspv_seconds(sample: &Sample) -> Option<f64> {
    Some(sample.of(Clspv)?.seconds - sample.of(ClspvStart)?.seconds).filter(|&seconds| seconds > 0.0)
}
