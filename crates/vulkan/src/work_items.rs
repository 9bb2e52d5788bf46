//! `work-items`: computes OpenCL's builtin variables from those of Vulkan, which are fewer and have 32 bits.

use spirv_llc_mir::spirv::{BuiltIn, Decoration as Kind, ExecutionMode};
use spirv_llc_mir::{
    Builder, CallGraph, ConstId, Decoration, FunctionId, GlobalId, LowerError, Module, Op, Report, Value,
};

use crate::expand::{Outcome, expand_each};
use crate::lanes::lanes_of;
use crate::owners::owners;
use crate::reflection::{Fact, SpecIds, state};
use crate::split::Pushed;

/// Runs the pass, for a host that may split a launch into several dispatches if `is_split` is set.
pub fn lower_work_items(module: &mut Module, is_split: bool) -> Result<(), Report> {
    let owners = owners(module, &CallGraph::new(module));
    let mut launch = Launch::new(module, is_split);
    expand_each(module, module.definitions_with(&[Op::Load]), |b, inst| {
        let variable = b.body.operands(inst).first().and_then(|operand| operand.global());
        let Some(builtin) = variable.and_then(|id| builtin_of(b, id)) else { return Ok(Outcome::Keep) };
        // The last dispatch of a split launch may have smaller groups than the kernel states.
        let required = owners[b.function()].filter(|_| !is_split).and_then(|kernel| required_size(b, kernel));
        let (value, ty) = (launch.read(b, builtin, required)?, b.body[inst].ty);
        match b.int_bits(ty).filter(|_| b.lanes(ty) == b.lanes(b.type_of(value))) {
            Some(bits) => Ok(Outcome::Replace(b.resize(value, bits, false))),
            None => {
                Err(LowerError::Malformed(format!("the builtin variable {builtin:?} has the wrong type")))
            }
        }
    })
}

fn builtin_of(module: &Module, variable: GlobalId) -> Option<BuiltIn> {
    let decoration = module.globals[variable].decorations.iter().find(|found| found.kind == Kind::BuiltIn)?;
    BuiltIn::from_u32(decoration.operands[0].literal()?)
}

/// Whether `variable` is a builtin whose value follows from a kernel's required work-group size.
pub(crate) fn depends_on_group_size(module: &Module, variable: GlobalId) -> bool {
    use BuiltIn::*;
    let builtin = builtin_of(module, variable);
    matches!(
        builtin,
        Some(WorkgroupSize | EnqueuedWorkgroupSize | GlobalSize | GlobalLinearId | SubgroupSize)
    )
}

/// The numbers of the execution mode `kind` of `kernel`.
pub(crate) fn stated_mode(module: &Module, kernel: FunctionId, kind: ExecutionMode) -> Option<Vec<u32>> {
    let mode = module.functions[kernel].entry_point.as_ref()?.iter().find(|mode| mode.kind == kind)?;
    Some(mode.operands.iter().filter_map(|operand| operand.literal()).collect())
}

/// The work-group size that `kernel` states.
pub(crate) fn required_size(module: &Module, kernel: FunctionId) -> Option<[u32; 3]> {
    stated_mode(module, kernel, ExecutionMode::LocalSize)?.try_into().ok()
}

/// The subgroup size that `kernel` states.
pub(crate) fn required_subgroup_size(module: &Module, kernel: FunctionId) -> Option<u32> {
    stated_mode(module, kernel, ExecutionMode::SubgroupSize)?.first().copied()
}

/// What the host says about a launch, in specialisation constants. Those that it leaves alone cost nothing.
struct Launch {
    ids: SpecIds,
    /// `None` if every kernel states its size.
    group_size: Option<ConstId>,
    offset: Option<ConstId>,
    dimensions: Option<ConstId>,
    /// `None` if each launch is one dispatch.
    pushed: Option<Pushed>,
}

impl Launch {
    fn new(module: &mut Module, is_split: bool) -> Self {
        let (mut ids, mut group_size) = (SpecIds::new(module), None);
        if is_split || module.kernels().into_iter().any(|kernel| required_size(module, kernel).is_none()) {
            let size = specialized(module, &mut ids, Fact::SpecConstantWorkgroupSize, &[1; 3]);
            module
                .constant_decorations
                .push((size, Decoration::new(Kind::BuiltIn, &[BuiltIn::WorkgroupSize as u32])));
            module.roots.push(size);
            group_size = Some(size);
        }
        Self { ids, group_size, offset: None, dimensions: None, pushed: is_split.then(Pushed::default) }
    }

    fn read(
        &mut self,
        b: &mut Builder<'_>,
        builtin: BuiltIn,
        required: Option<[u32; 3]>,
    ) -> Result<Value, LowerError> {
        use BuiltIn::*;
        if let Some(value) = self.read_across_dispatches(b, builtin) {
            return Ok(value);
        }
        Ok(match builtin {
            LocalInvocationId | WorkgroupId | NumWorkgroups => load_words(b, builtin, 3),
            LocalInvocationIndex | NumSubgroups | SubgroupId | SubgroupLocalInvocationId => {
                load_words(b, builtin, 1)
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                load_words(b, builtin, 4)
            }
            NumEnqueuedSubgroups => load_words(b, NumSubgroups, 1),
            SubgroupMaxSize => load_words(b, SubgroupSize, 1),
            WorkgroupSize | EnqueuedWorkgroupSize => self.group_size(b, required),
            GlobalOffset => self.offset(b),
            GlobalSize => self.global_size(b, required),
            GlobalInvocationId => {
                let (id, offset) = (load_words(b, builtin, 3), self.offset(b));
                b.binary(Op::IAdd, id, offset)
            }
            WorkDim => {
                let make = || specialized(b, &mut self.ids, Fact::SpecConstantWorkDim, &[3]);
                (*self.dimensions.get_or_insert_with(make)).into()
            }
            GlobalLinearId => {
                let (id, size) = (load_words(b, GlobalInvocationId, 3), self.global_size(b, required));
                linear_id(b, id, size)
            }
            SubgroupSize => {
                let size = self.group_size(b, required);
                actual_subgroup_size(b, size)
            }
            _ => return Err(LowerError::not_on_vulkan(format_args!("the builtin variable {builtin:?}"))),
        })
    }

    /// `builtin`, if the launch may be split and the dispatch alone does not tell it.
    fn read_across_dispatches(&mut self, b: &mut Builder<'_>, builtin: BuiltIn) -> Option<Value> {
        use BuiltIn::*;
        let pushed = self.pushed.as_mut()?;
        Some(match builtin {
            GlobalSize => pushed.read(b, Fact::PushConstantGlobalSize),
            NumWorkgroups => pushed.read(b, Fact::PushConstantNumWorkgroups),
            EnqueuedWorkgroupSize => pushed.read(b, Fact::PushConstantEnqueuedLocalSize),
            GlobalInvocationId | WorkgroupId => {
                let fact = if builtin == WorkgroupId {
                    Fact::PushConstantRegionGroupOffset
                } else {
                    Fact::PushConstantRegionOffset
                };
                let (id, start) = (load_words(b, builtin, 3), pushed.read(b, fact));
                b.binary(Op::IAdd, id, start)
            }
            GlobalLinearId => {
                let size = pushed.read(b, Fact::PushConstantGlobalSize);
                let (id, offset) = (self.read_across_dispatches(b, GlobalInvocationId)?, self.offset(b));
                let id = b.binary(Op::ISub, id, offset);
                linear_id(b, id, size)
            }
            NumEnqueuedSubgroups => {
                let size = pushed.read(b, Fact::PushConstantEnqueuedLocalSize);
                let (total, full) = (product(b, size), load_words(b, SubgroupSize, 1));
                let last = b.binary_const(Op::ISub, total, 1);
                let before_last = b.binary(Op::UDiv, last, full);
                b.binary_const(Op::IAdd, before_last, 1)
            }
            _ => return None,
        })
    }

    fn group_size(&self, b: &mut Builder<'_>, required: Option<[u32; 3]>) -> Value {
        let Some(required) = required else {
            return self.group_size.expect("this kernel states no size").into();
        };
        let (word, lanes) = (b.int_type(32), required.map(|size| b.u32(size)));
        let ty = b.vector_type(word, 3);
        b.construct(ty, &lanes)
    }

    fn global_size(&self, b: &mut Builder<'_>, required: Option<[u32; 3]>) -> Value {
        let (groups, size) = (load_words(b, BuiltIn::NumWorkgroups, 3), self.group_size(b, required));
        b.binary(Op::IMul, groups, size)
    }

    fn offset(&mut self, module: &mut Module) -> Value {
        let make = || specialized(module, &mut self.ids, Fact::SpecConstantGlobalOffset, &[0; 3]);
        (*self.offset.get_or_insert_with(make)).into()
    }
}

/// A number or vector that the host may set, whose ids `fact` tells it.
fn specialized(module: &mut Module, ids: &mut SpecIds, fact: Fact, defaults: &[u32]) -> ConstId {
    let (lanes, numbers): (Vec<_>, Vec<_>) =
        defaults.iter().map(|&default| ids.constant(module, default)).unzip();
    state(module, fact, &[], &numbers, None);
    let ty = module.vector_type(module[lanes[0]].ty, lanes.len() as u32);
    if let [only] = lanes[..] { only } else { module.composite_constant(ty, lanes) }
}

/// Reads `builtin` as `lanes` 32-bit integers.
pub(crate) fn load_words(b: &mut Builder<'_>, builtin: BuiltIn, lanes: u32) -> Value {
    let word = b.int_type(32);
    let ty = b.vector_type(word, lanes);
    b.load_builtin(builtin, ty)
}

fn linear_id(b: &mut Builder<'_>, id: Value, size: Value) -> Value {
    let bits = b.target.pointer_bits;
    let [id, size] = [id, size].map(|vector| {
        let wide = b.resize(vector, bits, false);
        lanes_of(b, wide)
    });
    [1, 0].into_iter().fold(id[2], |outer, dimension| {
        let start = b.binary(Op::IMul, outer, size[dimension]);
        b.binary(Op::IAdd, start, id[dimension])
    })
}

fn product(b: &mut Builder<'_>, vector: Value) -> Value {
    let lanes = lanes_of(b, vector);
    lanes[1..].iter().fold(lanes[0], |product, &lane| b.binary(Op::IMul, product, lane))
}

/// In OpenCL the last sub-group of a work-group may be smaller than the others.
fn actual_subgroup_size(b: &mut Builder<'_>, group_size: Value) -> Value {
    let (full, id) = (load_words(b, BuiltIn::SubgroupSize, 1), load_words(b, BuiltIn::SubgroupId, 1));
    let total = product(b, group_size);
    let before = b.binary(Op::IMul, id, full);
    let left = b.binary(Op::ISub, total, before);
    let is_last = b.compare(Op::ULessThan, left, full);
    b.select(is_last, left, full)
}
