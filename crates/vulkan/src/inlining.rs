//! `inline`: which functions are worth inlining for Vulkan.
//!
//! Drivers inline every call themselves, but by then `memory` has had to serve all calls of a function with one
//! body: what they pass shares an array, and a pointer or an image with several targets is tested at each use.

use spirv_llc_mir::spirv::FunctionControl;
use spirv_llc_mir::{FunctionId, Module, Table, TypeId};

use crate::memory::is_device_address;

/// The most instructions of a function that is inlined, with those that it has inlined itself.
const LARGEST: usize = 1_000;
/// How many instructions inlining may copy in any module. It may also copy as many as the module has.
const FREE_COPIES: usize = 20_000;

/// Chooses functions until the budget for their copies is spent.
#[derive(Debug)]
pub struct Inlining {
    calls: Table<FunctionId, usize>,
    budget: usize,
}

impl Inlining {
    /// Nothing of `module` is inlined yet.
    pub fn new(module: &Module) -> Self {
        let (mut calls, mut budget) = (Table::filled(module.functions.len(), 0), FREE_COPIES);
        for (_, function) in module.functions.iter() {
            let body = &function.body;
            body.instructions().filter_map(|inst| body.callee(inst)).for_each(|callee| calls[callee] += 1);
            budget += body.inst_count();
        }
        Self { calls, budget }
    }

    /// Whether all calls of `function` are to be inlined.
    pub fn chooses(&mut self, module: &Module, id: FunctionId) -> bool {
        let function = &module.functions[id];
        let has_targets = |ty: TypeId| {
            module[ty].is_image_or_sampler()
                || module.space(ty).is_some_and(|space| !is_device_address(module, space))
        };
        let is_wanted = function.control.contains(FunctionControl::INLINE)
            || function.body.params().iter().any(|&param| has_targets(function.body[param].ty));
        let size = function.body.instructions().count();
        let rest = self.budget.checked_sub(size * self.calls[id]).filter(|_| is_wanted && size <= LARGEST);
        rest.inspect(|&rest| self.budget = rest).is_some()
    }
}
