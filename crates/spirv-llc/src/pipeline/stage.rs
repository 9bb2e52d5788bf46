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
    Analyze,
    Emit,
}

impl Stage {
    pub(crate) const ALL: [Self; 6] =
        [Self::Parse, Self::Verify, Self::Lower, Self::Prepare, Self::Analyze, Self::Emit];

    /// The names of the stages that make or change machine IR.
    pub(crate) const WITH_MIR: &[&str] = &[Self::Lower.name(), Self::Prepare.name(), Self::Analyze.name()];

    /// Where a compilation can stop. Stopping after the verifier shows what LLVM alone costs.
    pub(crate) const STOPS: &[&str] =
        &[Self::Verify.name(), Self::Lower.name(), Self::Prepare.name(), Self::Analyze.name()];

    pub(crate) const fn name(self) -> &'static str {
        ["parse", "verify", "lower", "prepare", "analyze", "emit"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.name() == name)
    }
}

/// Is told how a compilation goes. `()` takes no interest.
pub(crate) trait Observer {
    /// LLVM is about to parse and verify `_bytes` bytes, which may be anything.
    fn begin_reading(&mut self, _bytes: usize) {}

    /// LLVM has accepted the input.
    fn end_reading(&mut self) {}

    fn begin(&mut self, _stage: Stage) {}

    fn end(&mut self, _stage: Stage) {}

    /// `_stage` has succeeded and left `_module`.
    fn machine_ir(&mut self, _stage: Stage, _module: &Module) {}

    fn analysis(&mut self, _module: &Module, _analysis: &Analysis) {}

    /// Takes a large structure that is no longer needed.
    fn discard<T>(&mut self, _value: T) {}
}

impl Observer for () {}
