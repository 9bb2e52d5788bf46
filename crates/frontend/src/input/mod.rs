//! From bytes to a verified LLVM module.
//!
//! Whatever differs only in how it was saved gives the same module. Whatever is not LLVM IR gives an
//! error that says what it is.

mod bitcode;
mod encoding;
mod format;
mod reader;
mod text;

use spirv_llc_mir::{Diagnostic, LowerError, Severity, Target};

pub use self::encoding::reencode;
use self::reader::OwnedModule;
pub use self::reader::{llvm_version, on_fatal_error};
use crate::llvm;

/// The size of the largest input, in bytes.
pub const INPUT_LIMIT: u64 = 2 << 30;

/// How many lines of what the verifier prints go with its message.
const VERIFIER_LINES: usize = 4;

/// How to read an input.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The pointer width of a target that overrides the module's own, and with it the data layout.
    pub pointer_bits: Option<u32>,
}

/// A module of LLVM IR, with a data layout that suits its target.
#[derive(Debug)]
pub struct Input {
    module: OwnedModule,
}

impl Input {
    /// Parses text or bitcode. Lowering relies on the rules that [`verify`](Self::verify) checks.
    pub fn parse(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Diagnostic> {
        let bytes = bytes.into();
        LowerError::check_limit("the size of the input in bytes", bytes.len() as u64, INPUT_LIMIT)?;
        let mut module = if bitcode::is_bitcode(&bytes) {
            bitcode::parse(&bytes)?
        } else {
            format::refuse_binary(&bytes)?;
            text::parse(reencode(bytes), options)?
        };
        if let Some(bits) = options.pointer_bits {
            module.set_data_layout(data_layout(bits));
        } else if let Ok(target) = Target::from_triple(&module.view().triple())
            && !suits(&module.view().data_layout(), target.pointer_bits)
        {
            module.set_data_layout(data_layout(target.pointer_bits));
        }
        Ok(Self { module })
    }

    /// Runs LLVM's verifier. If only the debug information is invalid, drops that and returns a warning.
    pub fn verify(&mut self) -> Result<Option<Diagnostic>, Diagnostic> {
        let Err(mut complaints) = self.module.verify() else { return Ok(None) };
        if self.module.strip_debug_info() {
            match self.module.verify() {
                Ok(()) => {
                    let report = first_complaint("ignoring invalid debug information", &complaints);
                    return Ok(Some(Diagnostic { severity: Severity::Warning, ..report }));
                }
                Err(remaining) => complaints = remaining,
            }
        }
        Err(Diagnostic {
            function: self.module.first_invalid_function(),
            ..first_complaint("invalid LLVM IR", &complaints)
                .with_help("fix the program that wrote it; opt -passes=verify lists every fault")
        })
    }

    /// The module's own target triple; empty if it names none.
    pub fn triple(&self) -> String {
        self.view().triple()
    }

    pub(crate) fn view(&self) -> llvm::Module {
        self.module.view()
    }
}

/// The stack that reading and lowering `input_size` bytes may need. LLVM recurses along chains of named
/// types and of metadata, which only the size of the input bounds.
pub fn stack_size(input_size: usize) -> usize {
    (16 << 20) + input_size.saturating_mul(128).min(496 << 20)
}

/// The layout that clang and llc use for SPIR-V.
fn data_layout(pointer_bits: u32) -> String {
    let pointers = if pointer_bits == 32 { "-p:32:32" } else { "" };
    let vectors = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
    format!("e{pointers}-i64:64-{vectors}-n8:16:32:64-G1")
}

/// Whether `layout` is stated, is little-endian, and has pointers of this width only.
fn suits(layout: &str, pointer_bits: u32) -> bool {
    let parts = || layout.split('-');
    let mut widths = parts().filter(|part| part.starts_with('p')).map(|part| part.split(':').nth(1));
    let states_default = parts().any(|part| part.starts_with("p:") || part.starts_with("p0:"));
    !layout.is_empty()
        && !parts().any(|part| part == "E")
        && (states_default || pointer_bits == 64)
        && widths.all(|width| width.and_then(|width| width.parse().ok()) == Some(pointer_bits))
}

/// The verifier prints each complaint as a sentence, followed by the IR that it is about.
fn first_complaint(heading: &str, complaints: &str) -> Diagnostic {
    let mut lines = complaints.lines();
    let sentence = lines.next().unwrap_or_default().trim_end_matches(['!', '.']);
    let ir = lines.take_while(|line| !line.starts_with(char::is_uppercase)).take(VERIFIER_LINES);
    let ir = ir.collect::<Vec<_>>().join("\n");
    Diagnostic {
        instruction: (!ir.is_empty()).then_some(ir),
        ..Diagnostic::error(format!("{heading}: {sentence}"))
    }
}
