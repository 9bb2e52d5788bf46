//! Random programs, each compiled, validated, run on OpenCL and compared with the host.

mod sources;

use std::fmt;

pub use sources::Source;

use crate::generate::Kernel;
use crate::{Error, Launch, Program, Result, Runtime, compile_unvalidated, opt, run_on_host, validate};

/// A module and the way to try it.
#[derive(Default)]
pub struct Case {
    /// The module, as text.
    pub ir: String,
    /// The module before `opt -O3`, if it went through that.
    unoptimised: Option<String>,
    /// The flags for the compiler.
    pub flags: Vec<String>,
    /// How to run it. The first buffer is the output. Without a launch, being valid is enough.
    launch: Option<Launch>,
    /// What the module was made from, if that can name the source of a wrong byte.
    kernel: Option<Kernel>,
}

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The module is valid, and was not meant to run or has no runtime to run on.
    Valid,
    /// The module gave the host's result.
    Right,
    /// One runtime gave the host's result, after another had failed.
    RightOnOneRuntime,
    /// Only a [cautious](Runtime::cautious) runtime gave the host's result.
    RightWithCaution,
    /// The module is valid, but the host could not compile it or did not finish.
    NoReference,
    /// The compiler reported an error.
    Refused,
    /// The compiler crashed or hung.
    Crashed,
    /// The validator rejected the module.
    Invalid,
    /// No runtime could build and run the module.
    NotRun,
    /// No runtime gave the host's result, and at least one gave another.
    Wrong,
}

impl Verdict {
    /// Whether the compiler is to blame, as far as the installed runtimes can tell.
    pub fn is_failure(self) -> bool {
        self > Self::NoReference
    }
}

/// A verdict with its reasons.
pub struct Report {
    /// How the case ended.
    pub verdict: Verdict,
    /// One line for each thing that went wrong.
    pub reasons: Vec<String>,
}

impl Report {
    fn new(verdict: Verdict, error: Error) -> Result<Self> {
        Ok(Self { verdict, reasons: vec![summary(error)?] })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.verdict)?;
        self.reasons.iter().try_for_each(|reason| write!(f, "\n    {reason}"))
    }
}

/// The start of a program's complaint. A missing tool is no verdict on a case, and stays an error.
fn summary(error: Error) -> Result<String> {
    match error {
        Error::Setup(_) => Err(error),
        _ => Ok(error.to_string().split_whitespace().take(48).collect::<Vec<_>>().join(" ")),
    }
}

impl Case {
    /// This case's flags and input, with another module.
    #[must_use]
    pub fn with_ir(self, ir: String) -> Self {
        Self { ir, unoptimised: None, ..self }
    }

    /// Compiles and validates the module, then tries `runtimes` in turn until one agrees with the host.
    pub fn check(&self, runtimes: &[Runtime]) -> Result<Report> {
        let flags: Vec<&str> = self.flags.iter().map(String::as_str).collect();
        let module = match compile_unvalidated(&self.ir, &flags) {
            Ok(module) => module,
            Err(error) => {
                let refused = matches!(&error, Error::Failed { status, stderr, .. }
                    if status.code() == Some(1) && !stderr.contains("internal error"));
                return Report::new(if refused { Verdict::Refused } else { Verdict::Crashed }, error);
            }
        };
        if let Err(error) = validate(&module, &[]) {
            return Report::new(Verdict::Invalid, error);
        }
        let uses_half = self.kernel.as_ref().is_some_and(|kernel| kernel.uses_half);
        let runtimes: Vec<_> = runtimes.iter().filter(|runtime| !uses_half || runtime.is_intel()).collect();
        match &self.launch {
            Some(launch) if !runtimes.is_empty() => self.execute(&Program::Spirv(module), launch, &runtimes),
            _ => Ok(Report { verdict: Verdict::Valid, reasons: Vec::new() }),
        }
    }

    fn execute(&self, program: &Program, launch: &Launch, runtimes: &[&Runtime]) -> Result<Report> {
        // `opt` bakes in offsets that are not the host's, so the module before it is the better reference.
        let expected = match run_on_host(self.unoptimised.as_ref().unwrap_or(&self.ir), launch) {
            Ok(outcome) => outcome.read::<u8>(0),
            Err(error) => return Report::new(Verdict::NoReference, error),
        };
        let (mut verdict, mut reasons) = (Verdict::NotRun, Vec::new());
        let usual = runtimes.iter().map(|&runtime| (runtime.clone(), Verdict::RightOnOneRuntime));
        let cautious = runtimes.iter().map(|runtime| (runtime.cautious(), Verdict::RightWithCaution));
        for (runtime, after_a_failure) in usual.chain(cautious) {
            let reason = match runtime.run(program, launch) {
                Ok(outcome) => match self.difference(&outcome.memory[0], &expected) {
                    Some(difference) => {
                        verdict = Verdict::Wrong;
                        difference
                    }
                    None => {
                        verdict = if reasons.is_empty() { Verdict::Right } else { after_a_failure };
                        break;
                    }
                },
                Err(error) => summary(error)?,
            };
            reasons.push(format!("{runtime}: {reason}"));
        }
        // LLVM has faults too, and shrinking can make a kernel undefined.
        if verdict == Verdict::Wrong
            && let Some(difference) = self.host_disagrees(launch, &expected)
        {
            verdict = Verdict::NoReference;
            reasons.push(format!("the host, after opt -O3: {difference}"));
        }
        Ok(Report { verdict, reasons })
    }

    /// How the host's result changes when the module goes through `opt -O3`.
    fn host_disagrees(&self, launch: &Launch, expected: &[u8]) -> Option<String> {
        let optimised =
            if self.unoptimised.is_some() { self.ir.clone() } else { opt(&self.ir, &["-O3"]).ok()? };
        self.difference(&run_on_host(&optimised, launch).ok()?.memory[0], expected)
    }

    fn difference(&self, found: &[u8], expected: &[u8]) -> Option<String> {
        let offset = found.iter().zip(expected).position(|(found, expected)| found != expected)?;
        let shown = offset..expected.len().min(offset + 8);
        let source = self.kernel.as_ref().and_then(|kernel| kernel.source_of(offset)).unwrap_or("the kernel");
        let (found, expected) = (&found[shown.clone()], &expected[shown]);
        Some(format!("byte {offset} starts {found:02x?}, the host has {expected:02x?}, from {source:.200}"))
    }
}
