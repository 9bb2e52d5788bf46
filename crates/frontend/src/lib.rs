//! Reads LLVM IR and lowers it to the machine IR. No other crate touches LLVM.
//!
//! `input` turns bytes into a verified module, `llvm` is a read-only view of that module, and `lower`
//! walks the view once, handing each operation to the legaliser or to the builtins. A [`Stream`] does both
//! for one function at a time, on several threads, and gives the same machine IR.
//!
//! # Invariants
//!
//! - LLVM only parses, links and verifies. No pass runs, no target is linked, and lowering changes no IR.
//! - No handle to LLVM leaves this crate, and `unsafe` stays in `input` and `llvm`, but for the call that frees a body.
//! - Lowering recurses only on the nesting of types, constants and debug information, each to a limit.
//! - The result is neutral: nothing here knows the target, beyond what SPIR-V it has.
//! - An instruction's origin is how [`Input::locate`] finds what a later pass complains about.

mod input;
mod llvm;
mod lower;

pub use input::{
    INPUT_LIMIT, Input, ReadOptions, Source, Stream, decode_text, llvm_version, on_fatal_error, stack_size,
};
pub use lower::{LowerOptions, Threads};
