//! Sums up what many inputs cost, with a column for each class of sizes.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use super::measure::{Contender, Cost};
use super::page::{cell, row, table};

const CLASSES: [(&str, Range<u64>); 4] = [
    ("Under 20 KB", 0..20_000),
    ("20 KB to 1 MB", 20_000..1_000_000),
    ("Over 1 MB", 1_000_000..u64::MAX),
    ("All", 0..u64::MAX),
];

/// One input, and what it costs each contender that compiles it.
pub(super) struct Sample {
    pub(super) bytes: u64,
    pub(super) costs: Vec<(Contender, Cost)>,
}

impl Sample {
    pub(super) fn new<const N: usize>(
        input: &Path,
        field: [Contender; N],
        costs: [Option<Cost>; N],
    ) -> Result<Self> {
        let costs = field.into_iter().zip(costs).filter_map(|(contender, cost)| Some((contender, cost?)));
        Ok(Self { bytes: fs::metadata(input)?.len(), costs: costs.collect() })
    }

    pub(super) fn of(&self, contender: Contender) -> Option<Cost> {
        Some(self.costs.iter().find(|(entrant, _)| *entrant == contender)?.1)
    }

    pub(super) fn time_ratio(&self, slower: Contender, faster: Contender) -> Option<f64> {
        Some(self.of(slower)?.seconds / self.of(faster)?.seconds)
    }
}

/// How many of the samples `contender` compiles.
pub(super) fn compiled(samples: &[Sample], contender: Contender) -> usize {
    samples.iter().filter(|sample| sample.of(contender).is_some()).count()
}

pub(super) struct Summary<'a> {
    samples: &'a [Sample],
    rows: Vec<Vec<String>>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(samples: &'a [Sample]) -> Self {
        let mut summary = Self { samples, rows: vec![row("Input size", CLASSES.map(|(name, _)| name))] };
        summary.count("Files", |_| true);
        summary
    }

    /// Adds a row from the samples that have `figure`, unless none has.
    pub(super) fn add(
        &mut self,
        label: impl Into<String>,
        reduce: fn(&[f64]) -> f64,
        format: fn(f64) -> String,
        figure: impl Fn(&Sample) -> Option<f64>,
    ) {
        let cells = CLASSES.map(|(_, sizes)| {
            let class = self.samples.iter().filter(|sample| sizes.contains(&sample.bytes));
            let figures: Vec<_> = class.filter_map(&figure).collect();
            cell((!figures.is_empty()).then(|| reduce(&figures)), format)
        });
        if cells.iter().any(|cell| cell != "-") {
            self.rows.push(row(label, cells));
        }
    }

    pub(super) fn count(&mut self, label: &str, counts: impl Fn(&Sample) -> bool) {
        self.add(label, total, |count| count.to_string(), |sample| counts(sample).then_some(1.0));
    }

    pub(super) fn table(&self) -> String {
        table(&self.rows)
    }
}

pub(super) fn geometric_mean(figures: &[f64]) -> f64 {
    (figures.iter().map(|figure| figure.ln()).sum::<f64>() / figures.len() as f64).exp()
}

pub(super) fn least(figures: &[f64]) -> f64 {
    figures.iter().copied().fold(f64::INFINITY, f64::min)
}

pub(super) fn greatest(figures: &[f64]) -> f64 {
    figures.iter().copied().fold(0.0, f64::max)
}

pub(super) fn total(figures: &[f64]) -> f64 {
    figures.iter().sum()
}
