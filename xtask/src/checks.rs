//! `cargo xtask test` and `cargo xtask lint`: the two halves of CI.

use std::process::Command;

use anyhow::Result;
use spirv_llc_toolchain::{llvm_config, llvm_tool};

use crate::setup::needs::{BUILD, LINTERS, OTHER_SYSTEMS, linter};
use crate::shell::{Run, cargo, root, target_dir};
use crate::{example, lit, other_systems, setup};

const PYTHON_FILES: &[&str] =
    &["lit/lit.cfg.py", "crates/python", "examples/python", "xtask/src/setup/conda.py"];
const SHELL_FILES: &[&str] = &[".ci/run"];
const CPP_FILES: &[&str] = &["crates/frontend/src/llvm/body.cpp"];
const CPP_CHECKS: &str = "--checks=bugprone-*,performance-*,readability-*";

pub(crate) fn test(arguments: &[String]) -> Result<()> {
    setup::run(arguments)?;
    // Each suite runs whatever the others find, so that one run shows every failure.
    let cargo_tests = cargo("test --locked --workspace --no-fail-fast").run();
    cargo_tests.and(lit::run(&[])).and(example::on_opencl()).and(example::on_vulkan())
}

pub(crate) fn lint(_: &[String]) -> Result<()> {
    setup::provide(&[BUILD, LINTERS, OTHER_SYSTEMS])?;
    cargo("fmt --all --check").run()?;
    cargo("clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    cargo("doc --locked --workspace --no-deps --lib").env("RUSTDOCFLAGS", "--deny warnings").run()?;
    other_systems::check()?;

    let check = |program: &str, options: &str, files: &[&str]| {
        let mut command = Command::new(linter(program)?);
        command.current_dir(root()).env("MYPY_CACHE_DIR", target_dir().join("mypy"));
        command.args(options.split_whitespace()).args(files).run()
    };
    check("ruff", "check --no-cache", PYTHON_FILES)?;
    check("ruff", "format --no-cache --check", PYTHON_FILES)?;
    check("mypy", "--strict --ignore-missing-imports", PYTHON_FILES)?;
    check("shellcheck", "", SHELL_FILES)?;

    let mut tidy = Command::new(llvm_tool("clang-tidy")?);
    tidy.current_dir(root()).args(["--quiet", "--warnings-as-errors=*", CPP_CHECKS]).args(CPP_FILES);
    tidy.args(["--", "-std=c++17", "-Wall", "-Wextra", "-isystem", &llvm_config(&["--includedir"])?]).run()
}
