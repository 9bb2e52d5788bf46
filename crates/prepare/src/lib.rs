//! Makes the machine IR cheaper to run, as far as the stated accuracy and the known bits allow.

mod options;
mod rewrites;

use spirv_llc_mir::{Module, Site};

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
pub fn run(_module: &mut Module, options: &Options) -> Vec<Remark> {
    let _ = options.rewrites();
    Vec::new()
}
