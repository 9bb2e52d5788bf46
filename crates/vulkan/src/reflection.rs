//! `NonSemantic.ClspvReflection`, in which the module tells its host what to supply.

pub(crate) use spirv_llc_mir::spirv::NonsemanticClspvreflectionOp as Fact;
use spirv_llc_mir::spirv::{Decoration as Kind, ExecutionMode};
use spirv_llc_mir::{ConstId, Decoration, FunctionId, InstructionSet, Module, Op, Operand, operands};

use crate::work_items::stated_mode;

/// Adds `fact` to the module. Its operands are `first`, then `numbers`, then `last`.
pub(crate) fn state(
    module: &mut Module,
    fact: Fact,
    first: &[Operand],
    numbers: &[u32],
    last: Option<Operand>,
) -> ConstId {
    let mut all = operands![InstructionSet::Reflection, fact as u32].to_vec();
    all.extend(first);
    all.extend(numbers.iter().map(|&number| Operand::from(module.u32(number))));
    all.extend(last);
    let void = module.void_type();
    let id = module.constant_instruction(Op::ExtInst, void, all);
    module.roots.push(id);
    id
}

/// Whether the module has such a `fact`.
pub(crate) fn is_stated(module: &Module, fact: Fact) -> bool {
    let head = operands![InstructionSet::Reflection, fact as u32];
    module.roots.iter().any(|&root| module.constant_operands(root).take(2).eq(head))
}

/// The attributes of `kernel` as OpenCL C spells them, for `CL_KERNEL_ATTRIBUTES`.
pub(crate) fn attributes(module: &Module, kernel: FunctionId) -> String {
    let sizes = [
        (ExecutionMode::LocalSize, "reqd_work_group_size"),
        (ExecutionMode::LocalSizeHint, "work_group_size_hint"),
        (ExecutionMode::SubgroupSize, "intel_reqd_sub_group_size"),
    ];
    let sizes = sizes.into_iter().filter_map(|(mode, name)| {
        let numbers: Vec<_> = stated_mode(module, kernel, mode)?.iter().map(u32::to_string).collect();
        Some(format!("{name}({})", numbers.join(",")))
    });
    let hint = stated_mode(module, kernel, ExecutionMode::VecTypeHint).and_then(|hint| vector_hint(&hint));
    sizes.chain(hint).collect::<Vec<_>>().join(" ")
}

/// The mode's number has the lanes and the scalar. A second number, if there is one, tells whether that is signed.
fn vector_hint(numbers: &[u32]) -> Option<String> {
    const INTEGERS: usize = 4;
    let (lanes, scalar) = (numbers.first()? >> 16, usize::from(numbers[0] as u16));
    let name = ["char", "short", "int", "long", "half", "float", "double"].get(scalar).copied()?;
    let sign = if scalar < INTEGERS && numbers.get(1) == Some(&0) { "u" } else { "" };
    let lanes = if lanes > 1 { lanes.to_string() } else { String::new() };
    Some(format!("vec_type_hint({sign}{name}{lanes})"))
}

/// Hands out the specialisation ids that the module does not use yet.
pub(crate) struct SpecIds {
    next: u32,
}

impl SpecIds {
    pub(crate) fn new(module: &Module) -> Self {
        let decorations = module.constant_decorations.iter().map(|(_, decoration)| decoration);
        let used =
            decorations.filter(|found| found.kind == Kind::SpecId).filter_map(|id| id.operands[0].literal());
        Self { next: used.max().map_or(0, |last| last.wrapping_add(1)) }
    }

    /// A new 32-bit specialisation constant, and its id.
    pub(crate) fn constant(&mut self, module: &mut Module, default: u32) -> (ConstId, u32) {
        let (word, id) = (module.int_type(32), self.next);
        let constant = module.distinct_instruction(Op::SpecConstant, word, &[default.into()]);
        module.constant_decorations.push((constant, Decoration::new(Kind::SpecId, &[id])));
        self.next = id.wrapping_add(1);
        (constant, id)
    }
}
