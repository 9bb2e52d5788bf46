//! The names of the stages, and a way to watch them.

use spirv_llc_analysis::Analysis;
use spirv_llc_mir::Module;

/// A stage of the pipeline. They compare in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Parse,
    Verify,
    Lower,
    Prepare,
    Select,
    Analyze,
    Emit,
}

impl Stage {
    /// The stages that consist of passes.
    pub(super) const WITH_PASSES: [Self; 4] = [Self::Lower, Self::Prepare, Self::Select, Self::Analyze];

    /// Their names.
    pub(super) const WITH_MIR: [&str; 4] =
        [Self::Lower.name(), Self::Prepare.name(), Self::Select.name(), Self::Analyze.name()];

    pub(crate) const fn name(self) -> &'static str {
        ["parse", "verify", "lower", "prepare", "select", "analyze", "emit"][self as usize]
    }
}

/// Is told how a compilation goes.
pub(crate) trait Observer: Sync {
    /// LLVM is about to parse and verify `_bytes` bytes, which may be anything, on `_threads` threads.
    fn begin_reading(&mut self, _bytes: usize, _threads: usize) {}

    /// The calling thread is new, and is about to help with the reading.
    fn begin_thread(&self) {}

    /// LLVM has ended its reading.
    fn end_reading(&mut self) {}

    /// A step is about to run.
    fn begin(&mut self) {}

    /// The step has ended: `_pass` of `_stage`, or all that the stage does besides passes.
    fn end(&mut self, _stage: Stage, _pass: Option<&'static str>) {}

    /// `_pass` of `_stage` has succeeded and left `_module`. Without a pass, the whole stage has.
    fn machine_ir(&mut self, _stage: Stage, _pass: Option<&'static str>, _module: &Module) {}

    fn analysis(&mut self, _module: &Module, _analysis: &Analysis) {}

    /// Takes a large structure that is no longer needed.
    fn discard<T>(_value: T) {}
}

#[cfg(test)]
impl Observer for () {}
