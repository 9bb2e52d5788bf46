//! Data layouts other than the target's.
//!
//! The host keeps its own, so under one of these a kernel observes no offset or size. It shows that
//! whole values, member addresses, initialisers and copies all agree on where each member lies.

use super::Generator;

/// Each entry of a layout, with the alignments that it may have, in bits.
const ENTRIES: &[(&str, &[u32])] = &[
    ("i16", &[8, 16, 32]),
    ("i32", &[8, 16, 32, 64]),
    ("i64", &[8, 32, 64, 128]),
    ("i128", &[32, 64, 128, 256]),
    ("f16", &[8, 32]),
    ("f32", &[16, 32, 64]),
    ("f64", &[32, 64, 128]),
    ("v32", &[8, 32, 64]),
    ("v64", &[16, 64]),
    ("v96", &[32, 128]),
    ("v128", &[32, 64, 256]),
    ("v256", &[64, 128]),
    ("a", &[0, 16, 64, 128]),
    ("p:64", &[32, 64, 128]),
];

impl Generator {
    /// Now and then gives the module a layout of its own.
    pub(super) fn choose_layout(&mut self) {
        self.has_own_layout = self.one_in(5);
        if self.has_own_layout {
            let mut layout = String::from("e");
            for (entry, alignments) in ENTRIES {
                if self.one_in(2) {
                    layout += &format!("-{entry}:{}", self.pick(alignments));
                }
            }
            self.module += &format!("target datalayout = \"{layout}\"\n\n");
        }
    }
}
