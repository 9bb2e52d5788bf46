//! Passes on the freedom that fast-math flags give, and no more.

use petgraph::visit::{Dfs, Reversed, Walker};
use spirv::{Capability, ExecutionMode as Mode, FPFastMathMode, Op};
use spirv_llc_mir::{Body, ClOp, ExecutionMode, Flags, InstId, Module, Target, Value, Version};

use crate::Entity;
use crate::graph::DependencyGraph;

/// The flags that concern one instruction alone.
const VALUE_FLAGS: [(Flags, FPFastMathMode); 4] = [
    (Flags::NO_NAN, FPFastMathMode::NOT_NAN),
    (Flags::NO_INF, FPFastMathMode::NOT_INF),
    (Flags::NO_SIGNED_ZERO, FPFastMathMode::NSZ),
    (Flags::RECIPROCAL, FPFastMathMode::ALLOW_RECIP),
];

/// All that `Fast` and `AllowTransform` imply.
const FAST: Flags = Flags::NO_NAN
    .union(Flags::NO_INF)
    .union(Flags::NO_SIGNED_ZERO)
    .union(Flags::RECIPROCAL)
    .union(Flags::CONTRACT)
    .union(Flags::REASSOCIATE);

/// Whether every version of SPIR-V allows `FPFastMathMode` on `op`.
pub(crate) fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod)
}

/// Whether SPIR-V 1.6 allows `FPFastMathMode` on `inst` although earlier versions do not.
fn is_allowed_since_1_6(body: &Body, inst: InstId) -> bool {
    let comparisons = Op::FOrdEqual as u32..=Op::FUnordGreaterThanEqual as u32;
    match body[inst].op {
        Op::FNegate | Op::Ordered | Op::Unordered => true,
        // The math, common and geometric instructions come first in OpenCL.std.
        Op::ExtInst => body.extended_op(inst).is_some_and(|op| op as u32 <= ClOp::fast_normalize as u32),
        op => comparisons.contains(&(op as u32)),
    }
}

/// Whether a driver could merge `inst` with a user and so round differently.
fn rounds(body: &Body, inst: InstId) -> bool {
    is_arithmetic(body[inst].op)
        || matches!(body[inst].op, Op::FNegate | Op::FConvert | Op::Dot | Op::ExtInst)
}

/// The forms of `FPFastMathMode` that a target has.
#[derive(Clone, Copy)]
pub(crate) struct FastMath {
    has_controls2: bool,
    beyond_arithmetic: bool,
}

impl FastMath {
    pub(crate) fn new(target: &Target) -> Self {
        let has_controls2 = target.version() >= Version::V1_2 && target.allows(Capability::FloatControls2);
        Self { has_controls2, beyond_arithmetic: has_controls2 || target.version() >= Version::V1_6 }
    }

    /// The decoration for `inst`, if it gets one.
    pub(crate) fn mode(self, body: &Body, inst: InstId) -> Option<FPFastMathMode> {
        let flags = body[inst].flags & FAST;
        if flags.is_empty()
            || !(is_arithmetic(body[inst].op) || self.beyond_arithmetic && is_allowed_since_1_6(body, inst))
        {
            return None;
        }
        let mut mode = FPFastMathMode::NONE;
        VALUE_FLAGS.iter().for_each(|&(flag, bit)| mode.set(bit, flags.contains(flag)));
        if self.has_controls2 {
            // These bits let an instruction merge with those that feed it, whatever their own bits say.
            let shared = body.values(inst).fold(flags, |shared, value| match value {
                Value::Inst(source) if rounds(body, source) => shared & body[source].flags,
                _ => shared,
            });
            mode.set(FPFastMathMode::ALLOW_CONTRACT, shared.contains(Flags::CONTRACT));
            mode.set(FPFastMathMode::ALLOW_REASSOC, shared.contains(Flags::REASSOCIATE));
            mode.set(FPFastMathMode::ALLOW_TRANSFORM, shared == FAST);
        } else {
            mode.set(FPFastMathMode::FAST, flags == FAST);
        }
        (!mode.is_empty()).then_some(mode)
    }
}

/// Gives `ContractionOff` to each kernel that can reach an operation which must round on its own.
pub(crate) fn forbid_contraction(module: &mut Module, graph: &DependencyGraph) {
    // `FPFastMathDefault` settles the matter too, and may not stand beside `ContractionOff`.
    let is_undecided = |modes: &Vec<ExecutionMode>| {
        !modes.iter().any(|mode| matches!(mode.kind, Mode::ContractionOff | Mode::FPFastMathDefault))
    };
    if !module.functions.iter().any(|(_, function)| function.entry_point.as_ref().is_some_and(is_undecided)) {
        return;
    }
    let strict = module.functions.iter().filter_map(|(id, function)| {
        let node = graph.node(Entity::Function(id))?;
        let mut instructions = function.body.instructions().map(|inst| function.body[inst]);
        // The mode also holds for code that is linked in later, about which nothing is known.
        let is_strict = function.body.is_declaration()
            || instructions.any(|inst| match inst.op {
                Op::FAdd | Op::FSub | Op::FMul => !inst.flags.contains(Flags::CONTRACT),
                op => op == Op::FunctionPointerCallINTEL,
            });
        is_strict.then_some(node)
    });
    let mut callers = Dfs::empty(&graph.edges);
    callers.stack.extend(strict);
    for node in callers.iter(Reversed(&graph.edges)) {
        if let Entity::Function(id) = graph.edges[node].entity
            && let Some(modes) = module.functions[id].entry_point.as_mut().filter(|modes| is_undecided(modes))
        {
            modes.push(ExecutionMode::new(Mode::ContractionOff, &[]));
        }
    }
}
