//! Bitcode that is read one function at a time.
//!
//! Nothing here reports a fault. Whatever fails has the input read whole, and that explains it.

use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::CStr;
use std::sync::Arc;

use super::options::ReadOptions;
use super::reader::{Bodies, Context};
use super::source::Source;
use super::{Input, bitcode, read, verify};
use crate::llvm;

/// The verifier forgets between functions which metadata and constants it has seen. At worst it then goes
/// over this many times the size of the input.
const MOST_REPEATS: usize = 64;

/// Debug information is verified as a whole, and NVPTX's old annotations are upgraded only at the end.
const NEEDS_ALL_BODIES: [&CStr; 2] = [c"llvm.dbg.cu", c"nvvm.annotations"];

/// One file of bitcode, which several threads can open.
#[derive(Debug)]
pub struct Stream {
    name: String,
    bitcode: Arc<Vec<u8>>,
    options: ReadOptions,
    definitions: usize,
}

impl Stream {
    /// Takes `sources` if they are one file of bitcode with at least `body_bytes` in the bodies of its functions.
    pub fn new(
        mut sources: Vec<Source>,
        options: &ReadOptions,
        body_bytes: usize,
    ) -> Result<Self, Vec<Source>> {
        let outline = match &sources[..] {
            [only] if !only.is_library && only.bytes.len() >= body_bytes => bitcode::outline(&only.bytes),
            _ => None,
        };
        let Some(outline) = outline.filter(|outline| {
            let repeated = outline.shared_bytes.saturating_mul(outline.definitions);
            outline.body_bytes >= body_bytes && repeated / MOST_REPEATS <= sources[0].bytes.len()
        }) else {
            return Err(sources);
        };
        let Source { name, bytes, .. } = sources.remove(0);
        Ok(Self { name, bitcode: bytes.into(), options: options.clone(), definitions: outline.definitions })
    }

    /// Gives back what [`new`](Self::new) took.
    pub fn into_sources(self) -> Vec<Source> {
        vec![Source { name: self.name, bytes: Arc::unwrap_or_clone(self.bitcode), is_library: false }]
    }

    /// Reads and verifies all but the bodies of functions.
    pub fn open(&self) -> Option<Input> {
        let mut input = self.reopen()?;
        let needs_bodies = NEEDS_ALL_BODIES.iter().any(|name| !input.view().named_metadata(name).is_empty());
        // Only with all bodies does the verifier object to an intrinsic in an initialiser.
        let is_misused =
            |function: llvm::Value| function.users().next().is_some() && function.intrinsic_name().is_some();
        if needs_bodies || input.view().functions().any(is_misused) {
            return None;
        }
        matches!(input.verify(), Ok(None)).then_some(input)
    }

    /// The same once more, in a context of its own, for another thread.
    pub(crate) fn reopen(&self) -> Option<Input> {
        let context = Context::keeping(Arc::clone(&self.bitcode));
        let module =
            read::read(&context, Cow::Borrowed(&self.bitcode), Bodies::OnDemand, &self.options).ok()?;
        Some(Input { module, quotes: Cell::new(0) })
    }

    pub(crate) fn size(&self) -> usize {
        self.bitcode.len()
    }

    /// How many functions have a body.
    pub fn definitions(&self) -> usize {
        self.definitions
    }
}

/// Reads and verifies the body of `function`, and returns how many instructions it has.
pub(crate) fn read_function(ir: llvm::Module, function: llvm::Value) -> Option<u64> {
    // Without a compile unit, debug information is invalid in a way that shows only in the whole module.
    let is_plain = function.read_body() && function.global_metadata(ir.metadata_kind("dbg")).is_none();
    is_plain.then(|| verify::verify_alone(ir, function))?
}
