//! `cargo xtask bench` in a build that lacks the benchmarks: runs the build that has them.

use std::env;

use anyhow::Result;

use crate::shell::{Run, cargo};

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let mut xtask = cargo("run --quiet --package xtask --features bench -- bench");
    xtask.args(arguments).current_dir(env::current_dir()?).run()
}
