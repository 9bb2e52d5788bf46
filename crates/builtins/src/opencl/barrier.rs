//! Barriers and fences.

use spirv::Scope;
use spirv_llc_mir::{Builder, Extension, Op};

use super::ordering::{self, ACQUIRE, ACQUIRE_RELEASE, RELEASE, SEQUENTIAL};
use crate::call::Call;
use crate::definition::{Definition, define};
use crate::signature::signatures;

/// An instruction and its memory order.
type Form = (Op, u32);

const BARRIER: Form = (Op::ControlBarrier, SEQUENTIAL);
const RELEASE_FENCE: Form = (Op::MemoryBarrier, RELEASE);

pub(super) fn find(name: &str) -> Option<Definition> {
    Some(match name {
        "barrier" | "work_group_barrier" => simple(Scope::Workgroup, BARRIER),
        "sub_group_barrier" => simple(Scope::Subgroup, BARRIER),
        "mem_fence" => simple(Scope::Workgroup, (Op::MemoryBarrier, ACQUIRE_RELEASE)),
        "read_mem_fence" => simple(Scope::Workgroup, (Op::MemoryBarrier, ACQUIRE)),
        "write_mem_fence" => simple(Scope::Workgroup, RELEASE_FENCE),
        "atomic_work_item_fence" => define(signatures![(Int, Int, Int) -> Void], atomic_fence),
        // Waiting until all have reached the second half implies that all have passed the first.
        "intel_work_group_barrier_arrive" => split((Op::ControlBarrierArriveINTEL, RELEASE), RELEASE_FENCE),
        "intel_work_group_barrier_wait" => split((Op::ControlBarrierWaitINTEL, ACQUIRE), BARRIER),
        _ => return None,
    })
}

fn simple(group: Scope, form: Form) -> Definition {
    define(signatures![(Int) -> Void; (Int, Int) -> Void], move |b, call| synchronize(b, call, group, form))
}

fn split(extended: Form, core: Form) -> Definition {
    define(signatures![(Int) -> Void; (Int, Int) -> Void], move |b, call| {
        let form = if b.target.has(Extension::IntelSplitBarrier) { extended } else { core };
        synchronize(b, call, Scope::Workgroup, form);
    })
}

fn synchronize(b: &mut Builder<'_>, call: &Call<'_>, group: Scope, (op, order): Form) {
    let execution = (op != Op::MemoryBarrier).then(|| b.u32(group as u32));
    let memory = ordering::scope(b, call.get(1), group);
    let order = b.u32(order);
    let semantics = ordering::fence_semantics(b, call[0], order);
    b.emit_void(op, execution.into_iter().chain([memory, semantics]));
}

fn atomic_fence(b: &mut Builder<'_>, call: &Call<'_>) {
    let scope = ordering::scope(b, call.get(2), Scope::Device);
    let order = ordering::order(b, call[1], ordering::UPDATE);
    let semantics = ordering::fence_semantics(b, call[0], order);
    b.emit_void(Op::MemoryBarrier, [scope, semantics]);
}
