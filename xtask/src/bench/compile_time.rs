//! Compile time, peak memory and module size on a folder of kernels.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;

use super::chart::{self, Series};
use super::measure::Contender::{self, Floor, Llc, Ours, Translator};
use super::measure::Cost;
use super::page::{cell, ratio, row, size, table, time};
use super::{Bench, run_time};
use crate::shell::modules_in;

const FIELD: [Contender; 6] = [Ours("-O0"), Llc("-O0"), Ours("-O2"), Llc("-O2"), Floor, Translator];
const NAMES: [&str; 6] = ["spirv-llc -O0", "llc -O0", "spirv-llc -O2", "llc -O2", "floor", "llvm-spirv"];
const CLASSES: [(&str, Range<u64>); 4] = [
    ("Under 20 KB", 0..20_000),
    ("20 KB to 1 MB", 20_000..1_000_000),
    ("Over 1 MB", 1_000_000..u64::MAX),
    ("All", 0..u64::MAX),
];

struct Sample {
    bytes: u64,
    costs: [Option<Cost>; FIELD.len()],
}

impl Sample {
    fn of(&self, contender: Contender) -> Option<Cost> {
        self.costs[Self::index(contender)]
    }

    fn index(contender: Contender) -> usize {
        FIELD.iter().position(|&entrant| entrant == contender).expect("the contender is in the field")
    }

    fn time_ratio(&self, slower: Contender, faster: Contender) -> Option<f64> {
        Some(self.of(slower)?.seconds / self.of(faster)?.seconds)
    }
}

pub(super) fn report(bench: &Bench) -> Result<String> {
    let mut samples = Vec::new();
    for input in inputs(bench)? {
        eprintln!("timing {}", input.display());
        samples.push(Sample {
            bytes: fs::metadata(&input)?.len(),
            costs: bench.contenders.race(FIELD, &input)?,
        });
    }
    let compiled = |contender| samples.iter().filter(|sample| sample.of(contender).is_some()).count();
    let counts: Vec<_> = [("spirv-llc", Ours("-O2")), ("llc", Llc("-O0")), ("llvm-spirv", Translator)]
        .map(|(name, contender)| format!("{name} compiles {}", compiled(contender)))
        .into();
    let counts = format!("Of {} files, {}.", samples.len(), counts.join(", "));

    // Means are comparable only over the same files. An older llvm-spirv reads few of LLVM 22's.
    if 2 * compiled(Translator) < samples.len() {
        samples.iter_mut().for_each(|sample| sample.costs[Sample::index(Translator)] = None);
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

fn inputs(bench: &Bench) -> Result<Vec<PathBuf>> {
    let Some(folder) = &bench.kernels else {
        return ["-O0", "-O2"].into_iter().map(|level| run_time::bitcode(bench, level)).collect();
    };
    modules_in(folder)
}

fn summary(samples: &[Sample]) -> String {
    let mut rows = vec![row("Input size", CLASSES.map(|(name, _)| name))];
    let mut add = |label: String, reduce: Reduce, format, figure: &dyn Fn(&Sample) -> Option<f64>| {
        let cells = CLASSES.map(|(_, sizes)| {
            let figures: Vec<_> =
                samples.iter().filter(|sample| sizes.contains(&sample.bytes)).filter_map(figure).collect();
            cell((!figures.is_empty()).then(|| reduce(&figures)), format)
        });
        if cells.iter().any(|cell| cell != "-") {
            rows.push(row(label, cells));
        }
    };
    add("Files".into(), total, |count| count.to_string(), &|_| Some(1.0));
    for level in ["-O0", "-O2"] {
        let speed_up = |sample: &Sample| sample.time_ratio(Llc(level), Ours(level));
        add(format!("**Speed against llc, {level}**"), geometric_mean, ratio, &speed_up);
        add(format!("The same, worst file, {level}"), least, ratio, &speed_up);
    }
    add("Speed against llvm-spirv".into(), geometric_mean, ratio, &|sample| {
        sample.time_ratio(Translator, Ours("-O0"))
    });
    add("Time against the floor, -O0".into(), geometric_mean, ratio, &|sample| {
        sample.time_ratio(Ours("-O0"), Floor)
    });
    let named = || NAMES.into_iter().zip(FIELD);
    for (name, contender) in named() {
        add(format!("Time, {name}"), geometric_mean, time, &|sample| Some(sample.of(contender)?.seconds));
    }
    for (name, contender) in named().filter(|(name, _)| !name.ends_with("-O2")) {
        add(format!("Peak memory, {name}"), geometric_mean, size, &|sample| {
            Some(sample.of(contender)?.peak_bytes)
        });
    }
    for (name, contender) in named().filter(|(_, contender)| matches!(contender, Ours(_) | Llc(_))) {
        add(format!("Total module size, {name}"), total, size, &|sample| {
            Some(sample.of(contender)?.output_bytes)
        });
    }
    table(&rows)
}

type Reduce = fn(&[f64]) -> f64;

fn geometric_mean(figures: &[f64]) -> f64 {
    (figures.iter().map(|figure| figure.ln()).sum::<f64>() / figures.len() as f64).exp()
}

fn least(figures: &[f64]) -> f64 {
    figures.iter().copied().fold(f64::INFINITY, f64::min)
}

fn total(figures: &[f64]) -> f64 {
    figures.iter().sum()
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
