//! Compiles LLVM IR to SPIR-V for OpenCL and Vulkan devices: bytes in, words or text out.
//!
//! ```
//! use spirv_llc::{OptLevel, Options};
//!
//! let ir = "define spir_kernel void @clear(ptr addrspace(1) %p) {
//!             store i32 0, ptr addrspace(1) %p
//!             ret void
//!           }";
//! let options = Options::new().triple("spirv64v1.2").opt_level(OptLevel::O2);
//! let binary = spirv_llc::compile(ir.as_bytes(), &options)?;
//! assert_eq!(binary.words()[..2], [0x0723_0203, 0x0001_0200]);
//! # Ok::<(), spirv_llc::Error>(())
//! ```
//!
//! # Invariants
//!
//! - A call gives a valid module or an [`Error`]. It does not print, exit or unwind.
//! - Calls share no state, so any number of threads may compile at once.
//! - The same input and options give the same output, here and on the command line.
//! - No type of LLVM or of a stage's crate is part of this interface.
//!
//! LLVM's reader trusts its input: *corrupt bitcode* and a few forms of malformed metadata can crash the
//! calling process or take its memory. Give input of unknown origin to the `spirv-llc` program, which
//! guards against both.
//!
//! # Features
//!
//! `rspirv` adds `Binary::to_rspirv`.

mod args;
mod cli;
mod diagnostic;
mod options;
mod output;
mod pipeline;
mod read;
mod reflection;
mod source;
mod system;
mod worker;

pub use cli::run_command_line;
pub use diagnostic::{Diagnostic, Error, Severity};
pub use options::{OptLevel, Options, VulkanBuffers};
pub use output::{Assembly, Binary};
pub use source::Source;

/// Compiles LLVM IR, as text or bitcode, to a SPIR-V module.
///
/// # Errors
///
/// If an option is wrong, the input is not valid IR, or the target cannot express it.
///
/// ```
/// let options = spirv_llc::Options::new().triple("spirv64").input_name("k.ll");
/// let error = spirv_llc::compile(b"define void @f() {\n  ret i32 0\n}", &options).unwrap_err();
/// let first = &error.diagnostics()[0];
/// assert_eq!((first.file(), first.line()), (Some("k.ll"), Some(2)));
/// ```
pub fn compile(input: &[u8], options: &Options) -> Result<Binary, Error> {
    link(&[Source::input(options.subject(), input)], options)
}

/// Compiles LLVM IR, as text or bitcode, to SPIR-V assembly in the form that llc prints.
///
/// # Errors
///
/// As for [`compile`].
///
/// ```
/// let options = spirv_llc::Options::new().triple("spirv32");
/// let assembly = spirv_llc::compile_to_text(b"define void @f() { ret void }", &options)?;
/// assert!(assembly.text().contains("OpMemoryModel Physical32 OpenCL"));
/// # Ok::<(), spirv_llc::Error>(())
/// ```
pub fn compile_to_text(input: &[u8], options: &Options) -> Result<Assembly, Error> {
    link_to_text(&[Source::input(options.subject(), input)], options)
}

/// Links inputs and libraries, and compiles the result to a SPIR-V module.
///
/// Diagnostics use the names of the sources, and not [`Options::input_name`].
///
/// # Errors
///
/// As for [`compile`], and if the sources contradict each other or are all libraries.
///
/// ```
/// use spirv_llc::{Options, Source};
///
/// let kernel = b"declare void @f() define spir_kernel void @k() { call void @f() ret void }";
/// let helper = b"define void @f() { ret void }";
/// let options = Options::new().triple("spirv64");
/// spirv_llc::link(&[Source::input("k.ll", kernel), Source::library("f.ll", helper)], &options)?;
///
/// let twice = [Source::input("a.ll", helper), Source::input("b.ll", helper)];
/// let error = spirv_llc::link(&twice, &options).unwrap_err();
/// assert_eq!(error.diagnostics()[0].message(), "'f' is defined both in a.ll and in b.ll");
/// # Ok::<(), spirv_llc::Error>(())
/// ```
pub fn link(sources: &[Source], options: &Options) -> Result<Binary, Error> {
    let ((words, reflection), diagnostics) = worker::compile(sources, options, |module, analysis| {
        (spirv_llc_emit::binary(module, analysis), reflection::to_json(module, analysis))
    })?;
    Ok(Binary { words, reflection, diagnostics })
}

/// Links inputs and libraries, and compiles the result to SPIR-V assembly.
///
/// # Errors
///
/// As for [`link`].
pub fn link_to_text(sources: &[Source], options: &Options) -> Result<Assembly, Error> {
    let ((text, reflection), diagnostics) = worker::compile(sources, options, |module, analysis| {
        (spirv_llc_emit::text(module, analysis), reflection::to_json(module, analysis))
    })?;
    Ok(Assembly { text, reflection, diagnostics })
}
