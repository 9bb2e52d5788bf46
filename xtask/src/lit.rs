//! `cargo xtask lit`: the FileCheck tests.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use spirv_llc_toolchain::{llvm_tool, search_path};

use crate::shell::{Run, debug_compiler, root};

/// Passes the arguments to lit, and runs the whole suite if they name no part of it.
pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let mut lit = Command::new(llvm_tool("lit")?);
    lit.env("PATH", search_path()?).args(["--succinct", "--verbose"]);
    lit.arg(format!("-Dcompiler={}", debug_compiler()?.display())).args(arguments);
    if !arguments.iter().any(|argument| Path::new(argument).exists()) {
        lit.arg(root().join("lit"));
    }
    lit.run()
}
