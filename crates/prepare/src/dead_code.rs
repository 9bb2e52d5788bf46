//! Removes instructions that have no effect and whose results nothing needs.

use spirv_llc_mir::spirv::MemoryAccess;
use spirv_llc_mir::{Body, ClOp, InstId, Op, Operand, Table, Value};

/// Removes every dead instruction that is not `pinned`, including cycles of phis.
pub(crate) fn remove(body: &mut Body, pinned: impl Fn(InstId) -> bool) {
    body.remove_unused(|body, inst| has_no_effect(body, inst) && !pinned(inst));
}

/// How often each result is used.
pub(crate) fn count_uses(body: &Body) -> Table<InstId, u32> {
    let mut counts = Table::filled(body.inst_count(), 0);
    for user in body.instructions() {
        for value in body.values(user) {
            if let Value::Inst(used) = value {
                counts[used] += 1;
            }
        }
    }
    counts
}

/// Runs of opcodes, in the numbering of the specification, that only compute a result.
const PURE: [(Op, Op); 11] = [
    (Op::Variable, Op::Variable),
    (Op::AccessChain, Op::InBoundsPtrAccessChain),
    (Op::VectorExtractDynamic, Op::SampledImage),
    (Op::Image, Op::ImageQuerySamples),
    (Op::ConvertFToU, Op::Bitcast),
    (Op::SNegate, Op::SMulExtended),
    (Op::Any, Op::FUnordGreaterThanEqual),
    (Op::ShiftRightLogical, Op::BitCount),
    (Op::Phi, Op::Phi),
    (Op::ImageSampleExplicitLod, Op::ImageRead),
    (Op::CopyLogical, Op::PtrDiff),
];

fn has_no_effect(body: &Body, inst: InstId) -> bool {
    match body[inst].op {
        Op::Load => !is_volatile(body, inst),
        Op::ExtInst => body.extended_op(inst).is_some_and(|op| !touches_outside(op)),
        op => PURE.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&(op as u32))),
    }
}

/// Whether the `OpLoad` must happen exactly as written.
pub(crate) fn is_volatile(body: &Body, load: InstId) -> bool {
    matches!(body.operands(load), [_, Operand::Literal(mask), ..] if mask & MemoryAccess::VOLATILE.bits() != 0)
}

/// Whether `op` does more than return a result.
fn touches_outside(op: ClOp) -> bool {
    use ClOp::*;
    matches!(op, fract | frexp | lgamma_r | modf | remquo | sincos | printf | prefetch)
        || matches!(op, vstoren | vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r)
        || matches!(op, vstorea_halfn | vstorea_halfn_r)
}
