//! The harness of the execution tests: compile a kernel, run it, and get a result to compare with.
//!
//! ```ignore
//! let ir = opencl_to_ir("kernel void twice(global int *p) { p[get_global_id(0)] *= 2; }", &["-O2"])?;
//! let program = Program::Spirv(compile(&ir, &[])?);
//! let launch = Launch::new("twice", &[3]).buffer(&[1, 2, 3]);
//! for runtime in Runtime::all()? {
//!     assert_eq!(runtime.run(&program, &launch)?.read::<i32>(0), [2, 4, 6]);
//! }
//! ```
//!
//! # Invariants
//!
//! - Every compiler and every kernel runs in a child process with a time limit, because runtimes
//!   crash and hang, on right modules as well as on wrong ones.
//! - Every module that [`compile`] returns has passed `spirv-val`.
//! - A missing tool is an error. Only Intel's runtime is optional.

mod compile;
mod error;
pub mod fuzz;
mod generate;
mod host;
mod launch;
mod process;
mod runtime;
mod tools;

pub use compile::{c_to_ir, clang, compile, compile_unvalidated, opencl_to_ir, opt, validate};
pub use error::{Error, Result};
pub use host::run_on_host;
pub use launch::{Argument, Image, Job, Launch, Outcome, Program, Sampler};
/// The constants that describe an [`Image`] and a [`Sampler`].
pub use opencl3::memory as cl;
pub use process::{Output, run};
pub use runtime::Runtime;
pub use tools::{compiler, llvm_tool, spirv_tool};
