//! Says where in the input something is.

use spirv_llc_mir::{Diagnostic, Module, Report, Site, SourcePosition};

use super::function::block_order;
use super::names::text;
use crate::Input;
use crate::llvm::{self, ValueKind};

/// The most characters of IR that a diagnostic quotes.
const MAX_QUOTE: usize = 300;

/// How many diagnostics quote their instruction. LLVM numbers the whole function to print one.
const QUOTED_DIAGNOSTICS: usize = 200;

impl Input {
    /// The diagnostic of `report`, with the function, instruction and source position of its site in
    /// `module`, which must have been lowered from this input.
    pub fn locate(&self, module: &Module, report: Report) -> Diagnostic {
        if let Site::Function(_, origin) = report.site
            && self.quotes.replace(self.quotes.get() + 1) < QUOTED_DIAGNOSTICS
            && let Some((number, before)) = module.sources.instruction(origin)
            && let Some(function) = self.view().functions().nth(number)
            && function.read_body()
            && let Some(inst) =
                block_order(function).0.into_iter().flat_map(llvm::Block::instructions).nth(before)
        {
            return describe(inst, report.diagnostic);
        }
        module.locate(report)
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
