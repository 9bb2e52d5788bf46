//! The machine IR: SPIR-V without result ids, independent of LLVM and of the target.
//!
//! Every pass reads and writes a [`Module`]. Its instructions carry SPIR-V's opcodes, with operands in
//! the order of the specification. Three things are neutral until a target's passes select their form:
//!
//! - A pointer has a [`Space`] and no pointee. Addresses are [chains](Chain) of offsets, and `OpBitcast`
//!   between two pointers changes the space.
//! - What has no core instruction is a [`Math`] operation or a [`Pseudo`] instruction.
//! - An atomic instruction may have any width and any scope.
//!
//! | To | Use |
//! |---|---|
//! | append instructions and blocks | [`Builder`] |
//! | walk a function and expand instructions, also into control flow | [`Cursor`] |
//! | look around an instruction and rewrite it | [`Editor`] |
//! | change types or constants everywhere | [`Mapping`] |
//! | ask about control flow | [`Cfg`], [`Dominators`], [`Loops`] |
//! | ask about values and calls | [`Uses`], [`Known`], [`CallGraph`], [`References`] |
//! | move values between registers and variables | [`ssa`] |
//! | print and read a module | `Display` and [`parse`] |
//!
//! # Invariants
//!
//! - Types, constants and strings are interned for the whole module: equal ids mean equal things.
//! - Every type has one [`Layout`].
//! - Integers have no sign.
//! - A function's layout holds only reachable blocks, each after its dominators.
//! - Nothing here knows about capabilities or numbering. What nothing refers to is not emitted.
//!
//! [`verify`] lists and checks the rules for function bodies.

mod address;
mod body;
mod builder;
mod cfg;
mod code;
mod constant;
mod debug;
mod declaration;
mod diagnostic;
mod edit;
mod entity;
pub mod evaluate;
mod facts;
mod layout;
mod math;
mod module;
mod operand;
mod source;
pub mod ssa;
mod text;
mod types;
mod verify;

pub use address::{Chain, Offset, Space};
pub use body::{Body, Flags, Inst, MAX_CASES};
pub use builder::{Access, Atomic, Builder, Loop};
pub use cfg::{Cfg, Dominators, Loops};
pub use code::Code;
pub use constant::{Constant, ConstantKind, sign_extend};
pub use debug::{DebugInfo, DebugRecord, DebugScope};
pub use declaration::Declaration;
pub use diagnostic::{Diagnostic, LowerError, Report, Severity, Site, SourcePosition};
pub use edit::{Clones, Cursor, Editor, Mapping, Operation, Replacement, Replacements};
pub use entity::{BlockId, ConstId, FunctionId, GlobalId, Id, InstId, Lists, StringId, Table, TypeId};
pub use facts::{CallGraph, Known, References, Uses, reached_marks};
pub use layout::Layout;
pub use math::{Math, Pseudo};
pub use module::{DeclaredArgument, Decoration, ExecutionMode, Function, Global, Linkage, Module, Platform};
pub use operand::{InstructionSet, Operand, Value};
pub use source::{Location, Origin, SourceMap};
pub use spirv;
pub use spirv::{Op, StorageClass};
pub use spirv_llc_target::{Buffers, Extension, Feature, Quirk, Target, Version};
pub use text::{ParseError, parse};
pub use types::{FloatKind, ImageType, Sharing, StructType, Type};
pub use verify::{VerifyError, verify};
