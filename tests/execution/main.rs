//! The execution tests, one module for each topic. Every test runs once on each runtime.
//!
//! A test is a `fn(&Runtime) -> Result` that its module names in `tests!`. This program has a harness of
//! its own, because Rust's cannot skip a test while it runs, so `#[test]` has no effect here.

/// Lists a module's tests.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub(crate) const TESTS: &[crate::Test] = &[$((concat!(module_path!(), "::", stringify!($test)), $test)),*];
    };
}

mod atomics;
mod builtins;
mod clspv;
mod corners;
mod cuda;
mod exact;
mod friendly;
mod hip;
mod images;
mod kernels;
mod library;
mod linking;
mod math;
mod memory;
mod operands;
mod prepare;
mod printing;
mod producers;
mod recipes;
mod symbols;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};
use spirv_llc_tests::fuzz::Source;
use spirv_llc_tests::{Error, Report, Result, Runtime, Target, Verdict, judge};

/// A test's path, and the test.
type Test = (&'static str, fn(&Runtime) -> Result);

const TOPICS: &[&[Test]] = &[
    atomics::TESTS,
    builtins::expressions::TESTS,
    builtins::kernels::TESTS,
    builtins::producers::TESTS,
    clspv::TESTS,
    corners::TESTS,
    cuda::TESTS,
    exact::TESTS,
    friendly::TESTS,
    hip::TESTS,
    images::TESTS,
    kernels::TESTS,
    library::conversions::TESTS,
    library::functions::TESTS,
    linking::TESTS,
    math::TESTS,
    memory::TESTS,
    operands::floats::TESTS,
    operands::integers::TESTS,
    prepare::floats::TESTS,
    prepare::integers::TESTS,
    prepare::memory::TESTS,
    printing::TESTS,
    producers::TESTS,
    recipes::TESTS,
    symbols::TESTS,
];

/// A few random programs, with their seeds for OpenCL and for Vulkan, where they take longer.
/// Csmith's for OpenCL are one for each level of optimisation, and one in plain C.
const SEEDS: &[(Source, &[u64], &[u64])] = &[
    (Source::Generated, &[0, 1, 2, 3, 4, 5, 6, 7], &[3, 4]),
    (Source::Maze, &[0, 1, 2, 3], &[0, 1, 2, 3, 4, 5, 6, 7]),
    (Source::Csmith, &[0, 5, 2, 3, 14], &[0, 2, 4]),
];

thread_local! {
    /// A panic is shown with its test's verdict, and not as it happens, because it may be expected.
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let mut trials = Vec::new();
    for runtime in Runtime::all()? {
        for &(path, test) in TOPICS.iter().copied().flatten() {
            let name = path.trim_start_matches(concat!(module_path!(), "::"));
            trials.push(trial(name, &runtime, move |runtime| {
                judge(name, runtime, |runtime| catching(|| test(runtime)))
            }));
        }
        for &(source, for_opencl, for_vulkan) in SEEDS {
            for &seed in if runtime.target() == Target::OpenCl { for_opencl } else { for_vulkan } {
                trials.push(trial(&format!("random::{source}_{seed}"), &runtime, move |runtime| {
                    Ok(source.case(seed, runtime.target())?.check(std::slice::from_ref(runtime))?.remove(0))
                }));
            }
        }
    }
    panic::set_hook(Box::new(|panic| LAST_PANIC.set(panic.to_string())));
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

/// Only a right result passes. A skip and an expected failure count as ignored, and show their reason.
fn trial(
    name: &str,
    runtime: &Runtime,
    run: impl FnOnce(&Runtime) -> Result<Report> + Send + 'static,
) -> Trial {
    let runtime = runtime.clone();
    Trial::ignorable_test(format!("{name}::{runtime}"), move || {
        let report = run(&runtime)?;
        match report.verdict {
            Verdict::Right => Ok(Completion::Completed),
            Verdict::Skipped | Verdict::Expected => Ok(Completion::ignored_with(report.reason)),
            _ => Err(report.into()),
        }
    })
}

/// Makes a failed assertion into a wrong result.
fn catching(test: impl FnOnce() -> Result) -> Result {
    panic::catch_unwind(AssertUnwindSafe(test)).unwrap_or_else(|_| Err(Error::Wrong(LAST_PANIC.take())))
}
