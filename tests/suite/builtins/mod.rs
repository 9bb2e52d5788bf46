//! The builtin functions: all of them compile, and each family computes what a runtime's own compiler does.

mod evaluate;
mod expressions;
mod header;
mod kernels;
mod mutants;
mod operands;
mod producers;

use spirv_llc_tests::{Result, opencl_to_ir};

/// The flags that make clang read `opencl-c.h`. Its built-in declarations lack most vendors' functions.
const WITH_HEADER: [&str; 3] = ["-cl-no-stdinc", "-include", "opencl-c.h"];

fn to_ir(source: &str, options: &[&str]) -> Result<String> {
    opencl_to_ir(source, &[options, &WITH_HEADER].concat())
}
