//! The workaround `speculated-load`.
//!
//! lavapipe runs a short arm of a selection without a branch. If all work-items would load from one address there,
//! it loads from that even when none of them is in the arm.

use spirv_llc_mir::spirv::BuiltIn;
use spirv_llc_mir::{Builder, Cfg, Function, InstId, Op, Table, Value};

/// The most instructions in a block that may shrink to a short arm.
const SHORT_BLOCK: usize = 24;

/// Whether each instruction of `function` may end up in a short arm.
pub(super) fn in_short_arms(function: &Function) -> Table<InstId, bool> {
    let (body, cfg) = (&function.body, Cfg::new(&function.body));
    let mut is_exposed = Table::filled(body.inst_count(), false);
    let mut is_short_arm = Table::filled(body.blocks.len(), false);
    for &block in &body.layout {
        let may_be_skipped = match *cfg.predecessors(block) {
            [] => function.entry_point.is_none(),
            // After a plain jump, as inlining leaves them, a block only goes on with the one before it.
            [before] => is_short_arm[before] || cfg.successors(before).len() > 1,
            _ => false,
        };
        is_short_arm[block] = may_be_skipped && body.blocks[block].len() <= SHORT_BLOCK;
        for &inst in &body.blocks[block] {
            is_exposed[inst] = is_short_arm[block];
        }
    }
    is_exposed
}

/// `address`, in a form that a driver cannot prove to be the same in all work-items.
pub(super) fn disguise(b: &mut Builder<'_>, address: Value) -> Value {
    let word = b.int_type(32);
    let lane = b.load_builtin(BuiltIn::SubgroupLocalInvocationId, word);
    // The product of two neighbours is even, which no driver works out.
    let next = b.binary_const(Op::IAdd, lane, 1);
    let even = b.binary(Op::IMul, lane, next);
    let zero = b.binary_const(Op::BitwiseAnd, even, 1);
    let zero = b.resize(zero, 64, false);
    b.binary(Op::IAdd, address, zero)
}
