//! `kernel-copies`: gives each kernel its own copy of the functions that depend on their kernel.
//!
//! A kernel has its own bindings, local memory and work-group size, and may not even mention those of
//! another. A function that only computes, reads the module's own tables or has only device addresses stays shared.

use rustc_hash::FxHashMap;
use spirv_llc_mir::{
    CallGraph, Chain, FunctionId, LowerError, Module, Op, Operand, Report, Site, Space, Table, Target,
};

use crate::memory::is_device_address;
use crate::work_items::depends_on_group_size;

/// As many instructions as a module can have ids.
const MAX_COPIED: u64 = Target::UNIVERSAL_ID_BOUND as u64;

/// Runs the pass.
pub fn copy_for_kernels(module: &mut Module) -> Result<(), Report> {
    let kernels = module.kernels();
    if kernels.len() < 2 {
        return Ok(());
    }
    let calls = CallGraph::new(module);
    let is_bound =
        calls.leading_to(module.definitions().into_iter().filter(|&id| depends_on_kernel(module, id)));
    // The first kernel to reach a function keeps it. Its calls are changed last, so that all copy the original.
    let (mut is_taken, mut copied) = (Table::filled(module.functions.len(), false), 0);
    let mut all_copies = Vec::new();
    for kernel in kernels {
        let (mut copies, mut pending) = (FxHashMap::default(), vec![kernel]);
        while let Some(function) = pending.pop() {
            if copies.contains_key(&function) {
                continue;
            }
            let mut copy = function;
            if std::mem::replace(&mut is_taken[function], true) {
                copied += module.functions[function].body.inst_count() as u64;
                copy = module.functions.push(module.functions[function].clone());
            }
            copies.insert(function, copy);
            pending.extend(calls.callees(function).iter().filter(|&&callee| is_bound[callee]));
        }
        LowerError::check_limit(
            "the number of instructions that kernels need their own copy of",
            copied,
            MAX_COPIED,
        )
        .map_err(|error| error.at(Site::Module))?;
        all_copies.push(copies);
    }
    for copies in all_copies {
        for &function in copies.values() {
            let body = &mut module.functions[function].body;
            for inst in body.instructions().collect::<Vec<_>>() {
                if let Some(&copy) = body.callee(inst).and_then(|callee| copies.get(&callee)) {
                    body.operands_mut(inst)[0] = copy.into();
                }
            }
        }
    }
    Ok(())
}

/// Whether `function` gets a pointer with targets from elsewhere, has an image, or names what differs between kernels.
fn depends_on_kernel(module: &Module, function: FunctionId) -> bool {
    let body = &module.functions[function].body;
    let is_kernels_own = |operand: &Operand| {
        operand.global().is_some_and(|id| {
            module.space(module.globals[id].ty) == Some(Space::Local) || depends_on_group_size(module, id)
        })
    };
    body.params().iter().copied().chain(body.instructions()).any(|inst| {
        let (op, operands) = (body[inst].op, body.operands(inst));
        let is_derived = matches!(op, Op::Variable | Op::Bitcast | Op::Phi | Op::Select | Op::FunctionCall)
            || Chain::of(op, operands).is_some();
        module.space(body[inst].ty).is_some_and(|space| !is_device_address(module, space)) && !is_derived
            || module[body[inst].ty].is_image_or_sampler()
            || operands.iter().any(is_kernels_own)
    })
}
