//! LLVM's verifier, with its complaints as a diagnostic.

use spirv_llc_mir::{Diagnostic, LowerError};

use super::reader::OwnedModule;
use super::release::{NEXT_RELEASE, use_own_release};
use crate::llvm;

/// How many lines of what the verifier prints go with its message.
const VERIFIER_LINES: usize = 4;

/// How many alias scopes and inlined calls the instructions may name in all, and how many more each one adds.
const FREE_STEPS: u64 = 1 << 25;
const STEPS_FOR_EACH: u64 = 256;

/// If only the debug information is invalid, drops that and returns a warning.
pub(super) fn verify(module: &mut OwnedModule) -> Result<Option<Diagnostic>, Diagnostic> {
    // The verifier looks flags up by name before it has checked them, and crashes on one without.
    let has_name =
        |flag: &llvm::Metadata| flag.operands().get(1).is_some_and(|name| name.as_bytes().is_some());
    if !module.view().named_metadata(c"llvm.module.flags").iter().all(has_name) {
        return Err(Diagnostic::error("invalid LLVM IR: a module flag has no name"));
    }
    check_steps(module.view(), module.view().functions().flat_map(llvm::Value::instructions), FREE_STEPS)?;
    let Err(mut complaints) = module.verify() else { return Ok(None) };
    if module.strip_debug_info() {
        match module.verify() {
            Ok(()) => {
                let report = first_complaint("ignoring invalid debug information", &complaints);
                return Ok(Some(report.into_warning()));
            }
            Err(remaining) => complaints = remaining,
        }
    }
    let help = if module.may_be_newer() {
        format!("if LLVM {NEXT_RELEASE} allows this, {}", use_own_release())
    } else {
        "fix the program that wrote it; opt -passes=verify lists every fault".to_owned()
    };
    let culprit =
        module.view().functions().find(|function| !function.is_declaration() && !function.is_valid());
    Err(Diagnostic {
        function: culprit.map(|function| String::from_utf8_lossy(function.name()).into_owned()),
        ..first_complaint("invalid LLVM IR", &complaints).with_help(help)
    })
}

/// The number of instructions of `function`, if it passes all that [`verify`] would check of it.
pub(super) fn verify_alone(module: llvm::Module, function: llvm::Value) -> Option<u64> {
    check_steps(module, function.instructions(), 0).ok().filter(|_| function.is_valid())
}

/// The verifier walks an instruction's lists of alias scopes and its chain of inlined calls, however many
/// others share them. That takes quadratic time. Returns the number of `instructions`.
fn check_steps<'ir>(
    module: llvm::Module,
    instructions: impl Iterator<Item = llvm::Value<'ir>>,
    free_steps: u64,
) -> Result<u64, LowerError> {
    let lists = ["alias.scope", "noalias"].map(|name| module.metadata_kind(name));
    let (mut steps, mut count) = (0, 0);
    for inst in instructions {
        count += 1;
        let limit = free_steps + count * STEPS_FOR_EACH;
        if inst.has_metadata() {
            steps += lists
                .iter()
                .filter_map(|&kind| inst.metadata(kind))
                .map(llvm::Metadata::operand_count)
                .sum::<u64>();
            steps += inst.inlining_depth(limit);
            LowerError::check_limit(
                "the number of alias scopes and inlined calls of all instructions",
                steps,
                limit,
            )?;
        }
    }
    Ok(count)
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
