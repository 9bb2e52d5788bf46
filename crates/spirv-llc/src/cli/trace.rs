//! The program's view of a compilation: it confines LLVM's reader, and prints what was asked for.

use std::mem;
use std::time::{Duration, Instant};

use spirv_llc_analysis::Analysis;
use spirv_llc_mir::Module;

use super::report::print_line;
use crate::args::Command;
use crate::pipeline::{Observer, Stage};
use crate::system::{self, Confinement};

pub(super) struct Trace<'a> {
    command: &'a Command,
    /// When the current step began.
    start: Instant,
    times: Vec<(Stage, Option<&'static str>, Duration)>,
    /// Held until all of the input is read and verified.
    confinement: Option<Confinement>,
    bytes_per_thread: usize,
}

impl<'a> Trace<'a> {
    pub(super) fn new(command: &'a Command) -> Self {
        Self { command, start: Instant::now(), times: Vec::new(), confinement: None, bytes_per_thread: 0 }
    }

    /// Prints the times of the stages and passes, if they were asked for.
    pub(super) fn finish(&self) {
        if !self.command.time_stages {
            return;
        }
        let sum = |steps: &[(Stage, _, Duration)]| steps.iter().map(|&(.., time)| time).sum::<Duration>();
        let total = sum(&self.times);
        let print_row = |name: &str, time: Duration| {
            let (milliseconds, share) = (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 1e2);
            print_line(format_args!("{name:<24}{milliseconds:>12.3}{share:>8.1}"));
        };
        print_line(format_args!("{:<24}{:>12}{:>8}", "stage", "ms", "%"));
        for steps in self.times.chunk_by(|step, next| step.0 == next.0) {
            print_row(steps[0].0.name(), sum(steps));
            for (pass, time) in steps.iter().filter_map(|&(_, pass, time)| Some((pass?, time))) {
                print_row(&format!("  {pass}"), time);
            }
        }
        print_row("total", total);
    }
}

impl Observer for &mut Trace<'_> {
    fn begin_reading(&mut self, bytes: usize, threads: usize) {
        self.bytes_per_thread = bytes / threads;
        system::reserve_heap(bytes);
        self.confinement = Some(Confinement::new(bytes, threads));
    }

    fn begin_thread(&self) {
        system::guard_thread();
        system::reserve_thread_heap(self.bytes_per_thread);
    }

    fn end_reading(&mut self) {
        self.confinement = None;
    }

    fn begin(&mut self) {
        self.start = Instant::now();
    }

    fn end(&mut self, stage: Stage, pass: Option<&'static str>) {
        self.times.push((stage, pass, self.start.elapsed()));
    }

    fn machine_ir(&mut self, stage: Stage, pass: Option<&'static str>, module: &Module) {
        let name = pass.unwrap_or(stage.name());
        if self.command.print_after.iter().any(|wanted| wanted == name) {
            print_line(format_args!("; Machine IR after {name}\n{module}"));
        } else if self.command.print_after_all && pass.is_some() {
            print_line(format_args!("; Machine IR after {}: {name}\n{module}", stage.name()));
        }
    }

    fn analysis(&mut self, module: &Module, analysis: &Analysis) {
        if self.command.dump_dependencies {
            print_line(analysis.graphviz(module));
        }
    }

    /// The process is about to end, which frees it far faster.
    fn discard<T>(value: T) {
        mem::forget(value);
    }
}
