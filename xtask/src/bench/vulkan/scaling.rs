//! How time, memory and output grow with what is hard for Vulkan.

use anyhow::Result;

use super::OPTIMISED;
use super::shapes::DIMENSIONS;
use crate::bench::Bench;
use crate::bench::measure::Contender::Floor;
use crate::bench::measure::Cost;
use crate::bench::page::{cell, ratio, row, table, time};

pub(in crate::bench) fn report(bench: &Bench) -> Result<String> {
    let header = ["N", "Time", "Time at 10 N", "Memory at 10 N", "Output at 10 N", "Floor's time at 10 N"];
    let mut rows = vec![row("Dimension", header)];
    for dimension in DIMENSIONS {
        let [small, large] = &dimension.both_sizes(&bench.scratch)?;
        let entries = [(OPTIMISED, &**small), (OPTIMISED, large), (Floor, small), (Floor, large)];
        let [ours, ours_large, floor, floor_large] = bench.contenders.race_on(entries)?;
        let growth = |small: Option<Cost>, large: Option<Cost>, figure: fn(Cost) -> f64| {
            cell(small.zip(large).map(|(small, large)| figure(large) / figure(small)), ratio)
        };
        let cells = [
            dimension.count.to_string(),
            cell(ours.map(|cost| cost.seconds), time),
            growth(ours, ours_large, |cost| cost.seconds),
            growth(ours, ours_large, |cost| cost.peak_bytes),
            growth(ours, ours_large, |cost| cost.output_bytes),
            growth(floor, floor_large, |cost| cost.seconds),
        ];
        rows.push(row(dimension.name, cells));
    }
    Ok(table(&rows))
}
