//! `cargo xtask fuzz`: the long run of the random tests, whose program lives with the test harness.

use std::env;

use anyhow::Result;

use crate::shell::{Run, cargo, debug_compiler};

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let mut fuzz = cargo("run --quiet --package spirv-llc-tests --bin fuzz --");
    // A debug build, because it verifies the machine IR after every stage.
    if env::var_os("SPIRV_LLC").is_none() {
        fuzz.env("SPIRV_LLC", debug_compiler()?);
    }
    fuzz.args(arguments).run()
}
