//! The SPIR-V grammar: what each instruction and enumerant is called, takes and needs.
//!
//! Instructions and enumerants are alike here. Each is an [`Entry`] of some [`Kind`]: [`Kind::Op`] holds
//! the core instructions, [`Kind::OpenCl`] and [`Kind::DebugInfo`] the extended ones, [`Kind::Decoration`]
//! the decorations, and so on.
//!
//! ```
//! use spirv_llc_grammar::{Kind, Version, instruction};
//!
//! let equal = Kind::Op.named("PtrEqual").unwrap();
//! assert_eq!(equal.value(), spirv::Op::PtrEqual as u32);
//! assert_eq!(equal.first_version(), Some(Version::V1_4));
//! assert_eq!(instruction(spirv::Op::Store).operands()[2].kind, Kind::MemoryAccess);
//! ```
//!
//! `cargo xtask grammar` generates the tables from the Khronos JSON files. They hold offsets where one
//! would expect pointers, so a process neither builds nor relocates them.

mod cursor;
mod entry;
mod kind;
#[rustfmt::skip]
mod tables;
mod version;

pub use cursor::Cursor;
pub use entry::{Entry, Operand, Quantifier};
pub use kind::{Category, capability, instruction};
pub use tables::Kind;
pub use version::Version;
