//! The machine IR: SPIR-V without result ids, independent of LLVM.
//!
//! Every stage reads or writes a [`Module`]. Its instructions carry real SPIR-V opcodes, with
//! operands in the order of the specification, so there is nothing left to select afterwards.
//!
//! # Invariants
//!
//! - Types, constants and strings are interned for the whole module: equal ids mean equal things.
//! - Every pointer has a storage class and a pointee, and every use finds the pointee that it needs.
//!   [`Builder`] keeps this true by casting at the use.
//! - Integers have no sign, as the `Kernel` capability demands.
//! - A function's layout holds only reachable blocks, each after its dominators.
//! - Nothing here knows about capabilities or numbering. What nothing refers to is not emitted.
//!
//! [`verify`] lists and checks the rules for function bodies.

mod body;
mod builder;
mod constant;
mod debug;
mod declaration;
mod diagnostic;
mod entity;
mod module;
mod operand;
mod print;
mod types;
mod verify;

pub use body::{Body, Flags, Inst, Location, MAX_CASES, Origin};
pub use builder::{Access, Builder, Loop};
pub use constant::{Constant, ConstantKind};
pub use debug::{DebugInfo, DebugRecord, DebugScope};
pub use declaration::Declaration;
pub use diagnostic::{Diagnostic, LowerError, Severity, Site, SourcePosition};
pub use entity::{BlockId, ConstId, FunctionId, GlobalId, Id, InstId, StringId, Table, TypeId};
pub use module::{Decoration, ExecutionMode, Function, Global, Linkage, Module};
pub use operand::{InstructionSet, Operand, Value};
pub use spirv;
pub use spirv::{Op, OpenclStd100Op as ClOp, StorageClass};
pub use spirv_llc_target::{Extension, Target, Version};
pub use types::{FloatKind, ImageType, StructType, Type};
pub use verify::{VerifyError, verify};
