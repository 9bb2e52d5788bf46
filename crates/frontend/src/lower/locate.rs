//! Says where in the input something is.

use spirv_llc_mir::{Diagnostic, Id, Location, Module, Site, SourcePosition};

use super::function::block_order;
use super::symbols::text;
use crate::Input;
use crate::llvm::{self, ValueKind};

/// The most characters of IR that a diagnostic quotes.
const MAX_QUOTE: usize = 300;

/// How many diagnostics quote their instruction. LLVM numbers the whole function to print one.
const QUOTED_DIAGNOSTICS: usize = 200;

impl Input {
    /// `diagnostic` with the function, instruction and source position of `site` in `module`, which
    /// must have been lowered from this input.
    pub fn locate(&self, module: &Module, site: Site, diagnostic: Diagnostic) -> Diagnostic {
        match site {
            Site::Module => diagnostic,
            Site::Global(id) => Diagnostic {
                instruction: module.globals[id].name.map(|name| format!("@{}", &module[name])),
                ..diagnostic
            },
            Site::Function(id, origin)
                if self.quotes.replace(self.quotes.get() + 1) >= QUOTED_DIAGNOSTICS =>
            {
                let location = module.functions[id].body.locations.get(origin.0 as usize).copied().flatten();
                let position = location.map(|Location { file, line, column }| SourcePosition {
                    file: Some(module[file].to_owned()),
                    line,
                    column,
                });
                Diagnostic { function: Some(module.function_name(id)), position, ..diagnostic }
            }
            Site::Function(id, origin) => {
                let function =
                    self.view().functions().filter(|function| !function.is_declaration()).nth(id.index());
                let blocks = function.map(|function| block_order(function).0).unwrap_or_default();
                match blocks.into_iter().flat_map(llvm::Block::instructions).nth(origin.0 as usize) {
                    Some(inst) => describe(inst, diagnostic),
                    None => Diagnostic { function: Some(module.function_name(id)), ..diagnostic },
                }
            }
        }
    }
}

/// `diagnostic` with what is known of `culprit`, an instruction, function or variable.
pub(super) fn describe(culprit: llvm::Value, diagnostic: Diagnostic) -> Diagnostic {
    let name = |symbol: llvm::Value| text(symbol.name()).into_owned();
    match culprit.kind() {
        ValueKind::LLVMFunctionValueKind => Diagnostic { function: Some(name(culprit)), ..diagnostic },
        ValueKind::LLVMInstructionValueKind => Diagnostic {
            function: Some(name(culprit.block().function())),
            instruction: Some(quote(culprit)),
            position: culprit.debug_location().map(|(_, file, line, column)| SourcePosition {
                file: Some(text(file).into_owned()),
                line,
                column,
            }),
            ..diagnostic
        },
        _ => Diagnostic { instruction: Some(quote(culprit)), ..diagnostic },
    }
}

fn quote(value: llvm::Value) -> String {
    let mut quote = value.to_string();
    if let Some((end, _)) = quote.char_indices().nth(MAX_QUOTE) {
        quote.replace_range(end.., " ...");
    }
    quote
}
