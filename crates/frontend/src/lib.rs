//! Reads LLVM IR and lowers it to the machine IR. No other crate touches LLVM.

mod input;
#[allow(dead_code, unused_imports, reason = "lowering is its user")]
mod llvm;

pub use input::{INPUT_LIMIT, Input, ReadOptions, llvm_version, on_fatal_error, reencode, stack_size};
