//! Compile time, peak memory and module size on a folder of kernels.

use std::fs;

use anyhow::Result;

use super::Bench;
use super::chart::{self, Series};
use super::measure::Contender::{self, Floor, Llc, Ours, Translator};
use super::page::{ratio, size, time};
use super::summary::{Sample, Summary, compiled, geometric_mean, least, total};

const FIELD: [Contender; 6] = [Ours("-O0"), Llc("-O0"), Ours("-O2"), Llc("-O2"), Floor, Translator];
const NAMES: [&str; 6] = ["spirv-llc -O0", "llc -O0", "spirv-llc -O2", "llc -O2", "floor", "llvm-spirv"];

pub(super) fn report(bench: &Bench) -> Result<String> {
    let mut samples = Vec::new();
    for input in bench.inputs()? {
        eprintln!("timing {}", input.display());
        samples.push(Sample::new(&input, FIELD, bench.contenders.race(FIELD, &input)?)?);
    }
    let counts: Vec<_> = [("spirv-llc", Ours("-O2")), ("llc", Llc("-O0")), ("llvm-spirv", Translator)]
        .map(|(name, contender)| format!("{name} compiles {}", compiled(&samples, contender)))
        .into();
    let counts = format!("Of {} files, {}.", samples.len(), counts.join(", "));

    // Means are comparable only over the same files. An older llvm-spirv reads few of LLVM 22's.
    if 2 * compiled(&samples, Translator) < samples.len() {
        samples.iter_mut().for_each(|sample| sample.costs.retain(|(contender, _)| *contender != Translator));
    }
    samples.retain(|sample| {
        FIELD.iter().all(|&contender| contender == Translator || sample.of(contender).is_some())
    });
    fs::write(&bench.chart, draw(&samples))?;
    eprintln!("drew {}", bench.chart.display());
    Ok(format!(
        "{counts} The table covers those that both spirv-llc and llc compile.\n\n{}",
        summary(&samples)
    ))
}

fn summary(samples: &[Sample]) -> String {
    let mut summary = Summary::new(samples);
    for level in ["-O0", "-O2"] {
        let speed_up = |sample: &Sample| sample.time_ratio(Llc(level), Ours(level));
        summary.add(format!("**Speed against llc, {level}**"), geometric_mean, ratio, speed_up);
        summary.add(format!("The same, worst file, {level}"), least, ratio, speed_up);
    }
    summary.add("Speed against llvm-spirv", geometric_mean, ratio, |sample| {
        sample.time_ratio(Translator, Ours("-O0"))
    });
    summary.add("Time against the floor, -O0", geometric_mean, ratio, |sample| {
        sample.time_ratio(Ours("-O0"), Floor)
    });
    let named = || NAMES.into_iter().zip(FIELD);
    for (name, contender) in named() {
        summary
            .add(format!("Time, {name}"), geometric_mean, time, |sample| Some(sample.of(contender)?.seconds));
    }
    for (name, contender) in named().filter(|(name, _)| !name.ends_with("-O2")) {
        summary.add(format!("Peak memory, {name}"), geometric_mean, size, |sample| {
            Some(sample.of(contender)?.peak_bytes)
        });
    }
    for (name, contender) in named().filter(|(_, contender)| matches!(contender, Ours(_) | Llc(_))) {
        summary.add(format!("Total module size, {name}"), total, size, |sample| {
            Some(sample.of(contender)?.output_bytes)
        });
    }
    summary.table()
}

fn draw(samples: &[Sample]) -> String {
    let series = |name, colour, contender| {
        let point = |sample: &Sample| Some((sample.bytes as f64 / 1e3, sample.of(contender)?.seconds * 1e3));
        Series { name, colour, points: samples.iter().filter_map(point).collect() }
    };
    let series = [
        series("llc", "#d55e00", Llc("-O0")),
        series("llvm-spirv", "#009e73", Translator),
        series("floor", "#999999", Floor),
        series("spirv-llc", "#0072b2", Ours("-O0")),
    ];
    chart::log_log("Input size in KB", "Compile time at -O0 in ms", &series)
}
