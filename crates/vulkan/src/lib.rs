//! The Vulkan target: the passes that turn neutral machine IR into a module of compute shaders.
//!
//! Vulkan has no linker, no pointers to speak of, no free control flow and a small library. Each pass
//! takes away one such freedom. The pipeline in the crate `spirv-llc` has their order.
//!
//! # Invariants
//!
//! - After [`close_program`], a kernel reaches every definition, and no function calls itself.
//! - After [`copy_for_kernels`], a function that two kernels share needs nothing of either.
//! - After [`lower_images`], an image or a sampler is a kernel's parameter, or is loaded just before its use.
//! - After [`lower_memory`], the only opaque pointers are variables that are loaded and stored whole.
//! - After [`structure`], no pass may change the control flow.

mod arithmetic;
mod copies;
mod expand;
mod finish;
mod groups;
mod images;
mod inlining;
mod lanes;
mod library;
mod memory;
mod memory_model;
mod narrow;
mod owners;
mod printf;
mod program;
mod reflection;
mod split;
mod structure;
mod synchronization;
mod vectors;
mod work_items;

pub use copies::copy_for_kernels;
pub use finish::make_shaders;
pub use groups::expand_groups;
pub use images::lower_images;
pub use inlining::choose_inlining;
pub use library::expand_library;
pub use memory::{lower_memory, split_accesses};
pub use memory_model::use_vulkan_memory_model;
pub use narrow::widen_narrow_integers;
pub use printf::lower_printf;
pub use program::{close_program, move_to_registers};
pub use structure::structure;
pub use synchronization::adapt_synchronization;
pub use vectors::split_vectors;
pub use work_items::lower_work_items;
