//! The table of rewrites.

pub(crate) struct Rewrite {
    pub(crate) name: &'static str,
    pub(crate) by_default: bool,
}

pub(crate) const REWRITES: [Rewrite; 11] = [
    Rewrite { name: "infer-addrspace", by_default: false },
    Rewrite { name: "break-phis", by_default: false },
    Rewrite { name: "fold-select", by_default: false },
    Rewrite { name: "fract", by_default: false },
    Rewrite { name: "fdiv", by_default: false },
    Rewrite { name: "sqrt", by_default: false },
    Rewrite { name: "narrow-div", by_default: false },
    Rewrite { name: "expand-div", by_default: false },
    Rewrite { name: "mul24", by_default: false },
    Rewrite { name: "widen-16", by_default: false },
    Rewrite { name: "widen-loads", by_default: false },
];
