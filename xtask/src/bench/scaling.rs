//! How time and memory grow with each dimension of a module.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::Bench;
use super::measure::Contender::{Floor, Llc, Ours, Translator};
use super::measure::Cost;
use super::page::{cell, ratio, row, size, table, time};
use super::synthetic::{DIMENSIONS, LARGE_MODULE};

pub(super) fn report(bench: &Bench) -> Result<String> {
    let header =
        ["N", "llc", "llvm-spirv", "spirv-llc", "Time at 10 N", "Memory at 10 N", "Floor's time at 10 N"];
    let mut rows = vec![row("Dimension", header)];
    for dimension in DIMENSIONS {
        let [small, large] = dimension.both_sizes(&bench.scratch)?;
        // At the larger size these two can take minutes.
        let peers = bench.contenders.race([Llc("-O0"), Translator], &small)?;
        let [llc, translator] = peers.map(|cost| cell(cost.map(|cost| cost.seconds), time));
        let (ours, floor) = ours_and_floor(bench, &small)?;
        let (ours_large, floor_large) = ours_and_floor(bench, &large)?;
        let cells = [
            dimension.count.to_string(),
            llc,
            translator,
            time(ours.seconds),
            ratio(ours_large.seconds / ours.seconds),
            ratio(ours_large.peak_bytes / ours.peak_bytes),
            ratio(floor_large.seconds / floor.seconds),
        ];
        rows.push(row(dimension.name, cells));
    }
    Ok(table(&rows))
}

pub(super) fn report_large_module(bench: &Bench) -> Result<String> {
    let input = LARGE_MODULE.bitcode(LARGE_MODULE.count, &bench.scratch)?;
    let (ours, floor) = ours_and_floor(bench, &input)?;
    let title = format!("{} kernels in {}", LARGE_MODULE.count, size(fs::metadata(input)?.len() as f64));
    Ok(table(&[
        row(title, ["Time", "Peak memory"]),
        row("spirv-llc -O2", [time(ours.seconds), size(ours.peak_bytes)]),
        row("floor", [time(floor.seconds), size(floor.peak_bytes)]),
        row(
            "spirv-llc against the floor",
            [ours.seconds / floor.seconds, ours.peak_bytes / floor.peak_bytes].map(ratio),
        ),
    ]))
}

fn ours_and_floor(bench: &Bench, input: &Path) -> Result<(Cost, Cost)> {
    // The large module has more ids than SPIR-V obliges a consumer to take.
    let [ours, floor] = bench.contenders.race([Ours("-O2 --max-id-bound=100000000"), Floor], input)?;
    ours.zip(floor).with_context(|| format!("spirv-llc fails on {}", input.display()))
}
