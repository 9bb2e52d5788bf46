//! A few seeds of each source of random programs. `cargo xtask fuzz` tries many more.

use spirv_llc_tests::fuzz::{Source, Verdict};
use spirv_llc_tests::{Result, Runtime};

/// With no runtimes, the modules are only validated.
fn check(source: Source, seeds: impl IntoIterator<Item = u64>, runtimes: &[Runtime]) -> Result {
    for seed in seeds {
        let report = source.case(seed)?.check(runtimes)?;
        assert!(report.verdict <= Verdict::RightOnOneRuntime, "{source:?} {seed}: {report}");
    }
    Ok(())
}

#[test]
fn generated_kernels_agree_with_the_host() -> Result {
    check(Source::Generated, 0..8, &Runtime::all()?)
}

#[test]
fn generated_kernels_are_valid() -> Result {
    check(Source::Generated, 8..50, &[])
}

#[test]
fn csmith_programs_agree_with_the_host() -> Result {
    // One program for each level of optimisation, and one in plain C. Some others never end.
    check(Source::Csmith, [0, 5, 2, 3, 14], &Runtime::all()?)
}

#[test]
fn stress_modules_are_valid() -> Result {
    check(Source::Stress, 0..40, &[])
}
