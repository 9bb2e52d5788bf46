//! The program's view of a compilation: it confines LLVM's reader, and prints what was asked for.

use std::mem;
use std::time::{Duration, Instant};

use spirv_llc_analysis::Analysis;
use spirv_llc_mir::Module;

use super::guard;
use super::report::print_line;
use crate::args::Command;
use crate::pipeline::{Observer, Stage};

pub(super) struct Trace<'a> {
    command: &'a Command,
    /// When the current stage began.
    start: Instant,
    times: Vec<(Stage, Duration)>,
    /// Held until the input is verified.
    confinement: Option<guard::Confinement>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(command: &'a Command) -> Self {
        Self { command, start: Instant::now(), times: Vec::new(), confinement: None }
    }

    /// Prints the times of the stages, if they were asked for.
    pub(super) fn finish(&self) {
        if !self.command.time_stages {
            return;
        }
        let total: Duration = self.times.iter().map(|&(_, time)| time).sum();
        print_line(format_args!("{:<10}{:>12}{:>8}", "stage", "ms", "%"));
        for (name, time) in
            self.times.iter().map(|&(stage, time)| (stage.name(), time)).chain([("total", total)])
        {
            let (milliseconds, share) = (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 1e2);
            print_line(format_args!("{name:<10}{milliseconds:>12.3}{share:>8.1}"));
        }
    }
}

impl Observer for &mut Trace<'_> {
    fn begin_reading(&mut self, bytes: usize) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        super::heap::reserve(bytes);
        self.confinement = Some(guard::Confinement::new(bytes));
    }

    fn end_reading(&mut self) {
        self.confinement = None;
    }

    fn begin(&mut self, _: Stage) {
        self.start = Instant::now();
    }

    fn end(&mut self, stage: Stage) {
        self.times.push((stage, self.start.elapsed()));
    }

    fn machine_ir(&mut self, stage: Stage, module: &Module) {
        if self.command.print_after.contains(&stage) {
            print_line(format_args!("; Machine IR after {}\n{module}", stage.name()));
        }
    }

    fn analysis(&mut self, module: &Module, analysis: &Analysis) {
        if self.command.dump_dependencies {
            print_line(analysis.graphviz(module));
        }
    }

    /// The process is about to end, which frees it far faster.
    fn discard<T>(&mut self, value: T) {
        mem::forget(value);
    }
}
