//! Reads LLVM IR and lowers it to the machine IR. No other crate touches LLVM.

mod input;
#[allow(dead_code, unused_imports, reason = "lowering is its user")]
mod llvm;

pub use input::{Input, ReadOptions};
