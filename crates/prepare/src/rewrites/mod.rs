//! The rewrites that `--prepare` selects.

mod break_phis;
mod division;
mod expand_div;
mod fdiv;
mod fold_select;
mod fract;
mod infer_addrspace;
mod mul24;
mod narrow_div;
mod sqrt;
mod widen_16;
mod widen_loads;

use crate::editor::Editor;

pub(crate) struct Rewrite {
    pub(crate) name: &'static str,
    /// Whether it runs from `-O1` without being named.
    pub(crate) by_default: bool,
    pub(crate) run: fn(&mut Editor<'_>),
}

/// Every rewrite, in the order in which they run. Each sees what those before it made: `fdiv` must find
/// square roots before `sqrt` replaces them, and `mul24` hides products from the known bits.
pub(crate) const REWRITES: [Rewrite; 11] = [
    Rewrite { name: "infer-addrspace", by_default: true, run: infer_addrspace::run },
    Rewrite { name: "break-phis", by_default: false, run: break_phis::run },
    Rewrite { name: "fold-select", by_default: true, run: fold_select::run },
    Rewrite { name: "fract", by_default: false, run: fract::run },
    Rewrite { name: "fdiv", by_default: false, run: fdiv::run },
    Rewrite { name: "sqrt", by_default: false, run: sqrt::run },
    Rewrite { name: "narrow-div", by_default: true, run: narrow_div::run },
    Rewrite { name: "expand-div", by_default: false, run: expand_div::run },
    Rewrite { name: "widen-16", by_default: false, run: widen_16::run },
    Rewrite { name: "mul24", by_default: false, run: mul24::run },
    Rewrite { name: "widen-loads", by_default: false, run: widen_loads::run },
];
