//! `inline`: which functions are worth inlining for Vulkan.
//!
//! Drivers inline every call themselves, but by then `memory` has had to serve all calls of a function with one
//! body: what they pass shares an array, and a pointer or an image with several targets is tested at each use.

use spirv_llc_mir::spirv::{FunctionControl, FunctionParameterAttribute};
use spirv_llc_mir::{Body, Function, FunctionId, InstId, Module, Table, ssa};

use crate::memory::{has_attribute, is_device_address};

/// The greatest [size] of a function that is inlined, with those that it has inlined itself.
const LARGEST: usize = 1_000;
/// How much inlining may copy in any module. It may also copy as much as the module has.
const FREE_COPIES: usize = 20_000;
/// The most bytes that the variables of a function may take in all its copies. Calls would have shared them.
const MOST_STACK_BYTES: u64 = 256;

/// Says of each function of `module`, callees first, whether to inline all its calls. It keeps to a budget.
pub fn choose_inlining(module: &Module) -> impl FnMut(&Module, FunctionId) -> bool + use<> {
    let (mut calls, mut budget) = (Table::filled(module.functions.len(), 0), FREE_COPIES);
    for (_, Function { body, .. }) in module.functions.iter() {
        body.instructions().filter_map(|inst| body.callee(inst)).for_each(|callee| calls[callee] += 1);
        budget += size(body);
    }
    move |module, id| {
        let function = &module.functions[id];
        if !gains(module, function) {
            return false;
        }
        let size = size(&function.body);
        let is_chosen = size <= LARGEST
            && size * calls[id] <= budget
            && stack_bytes(module, &function.body).saturating_mul(calls[id] as u64) <= MOST_STACK_BYTES;
        if is_chosen {
            budget -= size * calls[id];
        }
        is_chosen
    }
}

fn gains(module: &Module, function: &Function) -> bool {
    let has_targets = |&param: &InstId| {
        let ty = function.body[param].ty;
        module[ty].is_image_or_sampler()
            || module.space(ty).is_some_and(|space| !is_device_address(module, space))
    };
    function.control.contains(FunctionControl::INLINE) || function.body.params().iter().any(has_targets)
}

/// The number of instructions, where one with a long list of operands counts as several.
fn size(body: &Body) -> usize {
    body.instructions().map(|inst| 1 + body.operands(inst).len() / 8).sum()
}

/// The size of the variables that cannot go to registers, and of the copies that `byval` asks for.
fn stack_bytes(module: &Module, body: &Body) -> u64 {
    let is_whole = ssa::whole_variables(module, body);
    let in_memory = |variable: InstId| {
        let held = body.held_type(variable)?;
        let is_aggregate = module.part_count(held).is_some() && module.scalar_bits(held).is_none();
        (is_aggregate || !is_whole[variable]).then_some(held)
    };
    let is_copied = |&&param: &&InstId| has_attribute(body, param, FunctionParameterAttribute::ByVal);
    let copies = body.params().iter().filter(is_copied).map(|param| body.pointees[param]);
    body.variables()
        .filter_map(in_memory)
        .chain(copies)
        .map(|ty| module.layout(ty).size)
        .fold(0, u64::saturating_add)
}
