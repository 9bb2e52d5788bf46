//! Makes the machine IR cheaper to run, as far as the stated accuracy and the known bits allow.
//!
//! [`run`] takes one function after another: it removes dead code, applies the chosen rewrites, and
//! removes needless pointer casts. Each rewrite is one file under `rewrites`, and changes the function
//! through an `Editor`.
//!
//! # Invariants
//!
//! - A rewrite keeps every integer result, and keeps float results within what `accuracy` permits.
//! - No rewrite changes the control flow.
//! - An analysis runs when it is first asked, and looks at each instruction once.

mod accuracy;
mod casts;
mod dead_code;
mod editor;
mod edits;
mod evaluate;
mod ieee;
mod known_bits;
mod layout;
mod options;
mod reachability;
mod rewrites;

use spirv_llc_mir::{Module, Site, Table};

use crate::editor::Editor;
use crate::rewrites::Rewrite;

pub use options::{FpAccuracy, OptionError, Options, Selection};

/// An account of one change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// What was changed.
    pub site: Site,
    /// The name of the rewrite.
    pub rewrite: &'static str,
    /// What it became, and why that is allowed.
    pub message: String,
}

/// Runs the stage on `module`, and says what it changed.
pub fn run(module: &mut Module, options: &Options) -> Vec<Remark> {
    let optimize = options.level > 0;
    let mut remarks = Vec::new();
    if options.keep_kernels_only {
        reachability::keep_kernels_only(module, &mut remarks);
    }
    if optimize {
        reachability::release_unreferenced(module);
    }

    let ieee = (options.fp_accuracy == FpAccuracy::Ieee).then_some(&ieee::CORRECT_ROUNDING);
    let cleanups = casts::CLEANUPS.iter().filter(|_| optimize);
    let rewrites: Vec<&Rewrite> = ieee.into_iter().chain(options.rewrites()).chain(cleanups).collect();
    if rewrites.is_empty() {
        return remarks;
    }
    let context = editor::Context::new(module, options);
    for function in module.functions.ids() {
        if module.functions[function].body.is_declaration() {
            continue;
        }
        let mut editor = Editor::new(module, function, &context, &mut remarks);
        // Without optimisation, what the source leaves unused stays; what a rewrite leaves unused does not.
        let source_uses = if optimize { Table::default() } else { dead_code::count_uses(&editor.body) };
        let pinned = |inst| source_uses.get(inst) == Some(&0);
        if optimize {
            dead_code::remove(&mut editor.body, pinned);
        }
        rewrites.iter().for_each(|rewrite| editor.apply(rewrite));
        if editor.has_changed() {
            dead_code::remove(&mut editor.body, pinned);
        }
        editor.finish();
    }
    remarks
}
