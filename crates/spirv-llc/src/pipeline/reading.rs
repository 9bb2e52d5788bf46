//! From the sources to the first machine IR.

use std::num::NonZero;
use std::thread;

use spirv_llc_frontend::{Input, Source, Stream, Threads};
use spirv_llc_mir::{self as mir, Diagnostic as Report, Module};

use super::route::TRANSLATE;
use super::{Failure, Observer, Pipeline, Stage, settings};
use crate::system;

/// Each thread needs this much bitcode to repay its start. Less than two threads' worth is read whole.
const BYTES_PER_THREAD: usize = 24 << 10;

/// Lowering takes turns, and is a quarter of the work at least, so more threads would only wait.
const USEFUL_THREADS: usize = 4;

fn size(sources: &[Source]) -> usize {
    sources.iter().map(|source| source.bytes.len()).sum()
}

impl<O: Observer> Pipeline<'_, O> {
    pub(super) fn read(&mut self, sources: Vec<Source>) -> Result<Input, Failure> {
        self.observer.begin_reading(size(&sources), 1);
        let mut warnings = Vec::new();
        let parsed =
            self.step(Stage::Parse, None, |settings| Input::parse(sources, &settings.read, &mut warnings));
        self.reports.append(&mut warnings);
        let mut input = parsed?;
        if !self.options.skip_ir_verifier {
            let warning = self.step(Stage::Verify, None, |_| input.verify())?;
            self.reports.extend(warning);
        }
        self.observer.end_reading();
        Ok(input)
    }

    pub(super) fn read_machine_ir(&mut self, sources: &[Source]) -> Result<Module, Failure> {
        let [source] = sources else { return Err(Report::error("machine IR is read from one file").into()) };
        let target = settings::target(self.options, "spirv64", &mut self.reports)?;
        let invalid = |error: &dyn std::error::Error| Report::error(format!("invalid machine IR: {error}"));
        let module =
            mir::parse(&String::from_utf8_lossy(&source.bytes), target).map_err(|error| invalid(&error))?;
        mir::verify(&module).map_err(|error| invalid(&error))?;
        Ok(module)
    }

    pub(super) fn translate(&mut self, sources: Vec<Source>) -> Result<Module, Failure> {
        let module = self.translate_stream(sources).or_else(|sources| self.translate_whole(sources))?;
        self.inspect(Stage::Lower, TRANSLATE, &module)?;
        Ok(module)
    }

    fn translate_whole(&mut self, sources: Vec<Source>) -> Result<Module, Failure> {
        let input = self.read(sources)?;
        let target = settings::target(self.options, &input.triple(), &mut self.reports)?;
        let mut remarks = Vec::new();
        let lowered = self.step(Stage::Lower, Some(TRANSLATE), |settings| {
            input.lower(&target, &settings.lower, &mut remarks)
        });
        self.keep(input, remarks);
        lowered.map_err(Failure)
    }

    /// Reads, verifies and lowers one function at a time, or gives the sources back to be read whole.
    fn translate_stream(&mut self, sources: Vec<Source>) -> Result<Module, Vec<Source>> {
        if self.options.skip_ir_verifier {
            return Err(sources);
        }
        let bytes = size(&sources);
        let least_bytes = if self.options.threads.is_some() { 0 } else { 2 * BYTES_PER_THREAD };
        let stream = Stream::new(sources, &self.settings.read, least_bytes)?;
        let threads = self.options.threads.map_or_else(|| usual_threads(bytes), NonZero::get);
        let threads = threads.min(stream.definitions()).max(1);
        self.observer.begin_reading(bytes, threads);
        let module = self.lower_stream(&stream, threads);
        self.observer.end_reading();
        module.ok_or_else(|| stream.into_sources())
    }

    fn lower_stream(&mut self, stream: &Stream, count: usize) -> Option<Module> {
        let input = self.step(Stage::Parse, None, |_| stream.open())?;
        let (mut warnings, mut remarks) = (Vec::new(), Vec::new());
        let target = settings::target(self.options, &input.triple(), &mut warnings).ok()?;
        self.observer.begin();
        let threads = Threads { count, begin: &|| self.observer.begin_thread(), discard: O::discard };
        let module = stream.lower(&input, (&target, &self.settings.lower), threads, &mut remarks);
        self.observer.end(Stage::Lower, Some(TRANSLATE));
        let module = module?;
        self.reports.append(&mut warnings);
        self.keep(input, remarks);
        Some(module)
    }

    /// Keeps the input for later diagnostics to quote, and the remarks about it if they are wanted.
    fn keep(&mut self, input: Input, mut remarks: Vec<Report>) {
        if self.options.remarks {
            self.reports.append(&mut remarks);
        }
        self.input = Some(input);
    }
}

fn usual_threads(bytes: usize) -> usize {
    // A further thread reserves far more than it uses, and such a limit counts all of that.
    if system::has_memory_limit() {
        return 1;
    }
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    cores.min(USEFUL_THREADS).min(bytes / BYTES_PER_THREAD)
}
