//! From bytes to a verified LLVM module.
//!
//! Whatever differs only in how it was saved gives the same module. Whatever is not LLVM IR gives an
//! error that says what it is.

mod bitcode;
mod encoding;
mod format;
mod link;
mod options;
mod read;
mod reader;
mod release;
mod source;
mod stream;
mod symbol;
mod text;
mod verify;

use std::cell::Cell;

use spirv_llc_mir::Diagnostic;

pub use self::encoding::decode_text;
pub use self::options::ReadOptions;
pub use self::read::INPUT_LIMIT;
use self::reader::{Bodies, Context, OwnedModule};
pub use self::reader::{llvm_version, on_fatal_error};
pub use self::source::Source;
pub use self::stream::Stream;
pub(crate) use self::stream::read_function;
use crate::llvm;

/// A module of LLVM IR.
#[derive(Debug)]
pub struct Input {
    module: OwnedModule,
    /// How many diagnostics have asked for an instruction of it.
    pub(crate) quotes: Cell<usize>,
}

impl Input {
    /// Parses text or bitcode, and links it if there are several sources. Lowering relies on the rules
    /// that [`verify`](Self::verify) checks.
    pub fn parse(
        sources: Vec<Source>,
        options: &ReadOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        for source in sources.iter().filter(|source| source.bytes.is_empty()) {
            let report = Diagnostic::error("the input is empty")
                .with_help("see whether the step that wrote it failed");
            warnings.push(source::about_file(&source.name, report.into_warning()));
        }
        let module = match <[Source; 1]>::try_from(sources) {
            Ok([only]) if !only.is_library => {
                read::read(&Context::new(), only.bytes.into(), Bodies::AtOnce, options)?
            }
            Ok(library) => link::link(library.into(), options, warnings)?,
            Err(several) => link::link(several, options, warnings)?,
        };
        Ok(Self { module, quotes: Cell::new(0) })
    }

    /// Runs LLVM's verifier. If only the debug information is invalid, drops that and returns a warning.
    pub fn verify(&mut self) -> Result<Option<Diagnostic>, Diagnostic> {
        verify::verify(&mut self.module).map_err(|report| self.name_file(report))
    }

    /// Adds to each report what only the input knows: the file that defined its function, if several were
    /// linked, and whether it is about something from a newer LLVM.
    pub fn complete(&self, reports: &mut Vec<Diagnostic>) {
        *reports =
            reports.drain(..).map(|report| self.name_file(release::explain_intrinsic(report))).collect();
    }

    fn name_file(&self, report: Diagnostic) -> Diagnostic {
        match report.function.as_ref().and_then(|function| self.module.file_of_function(function)) {
            Some(file) => source::about_file(&file, report),
            None => report,
        }
    }

    /// The module's own target triple; empty if it names none.
    pub fn triple(&self) -> String {
        self.module.triple()
    }

    /// The module as LLVM prints it.
    pub fn to_text(&self) -> String {
        format!("{:?}", self.module)
    }

    pub(crate) fn view(&self) -> llvm::Module<'_> {
        self.module.view()
    }
}

/// The stack that reading and lowering `input_size` bytes may need. LLVM recurses along chains of named
/// types and of metadata, which only the size of the input bounds.
pub fn stack_size(input_size: usize) -> usize {
    (16 << 20) + input_size.saturating_mul(128).min(496 << 20)
}
