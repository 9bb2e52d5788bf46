//! Reads LLVM IR and lowers it to the machine IR. No other crate touches LLVM.

mod input;
mod llvm;
mod lower;

pub use input::{INPUT_LIMIT, Input, ReadOptions, llvm_version, on_fatal_error, reencode, stack_size};
pub use lower::LowerOptions;
