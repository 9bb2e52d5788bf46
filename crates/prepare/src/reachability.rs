//! Lets go of functions and variables, so that module analysis leaves out those that nothing uses.

use rustc_hash::FxHashSet;
use spirv_llc_mir::{ConstantKind, Linkage, Module, Operand, Origin, Site, Value};

use crate::Remark;

/// Keeps only what is visible from outside, and what that refers to.
pub(crate) fn release_unreferenced(module: &mut Module) {
    module.functions.values_mut().for_each(|function| function.retained = false);
    module.globals.values_mut().for_each(|global| global.retained = false);
}

/// Lets go of every function that no kernel reaches. Those that one does reach keep their linkage.
pub(crate) fn keep_kernels_only(module: &mut Module, remarks: &mut Vec<Remark>) {
    let reached = reached_from_kernels(module);
    for id in module.functions.ids().filter(|&id| !reached.contains(&id.into())) {
        let function = &mut module.functions[id];
        function.retained = false;
        if matches!(function.linkage, Linkage::Export | Linkage::LinkOnceOdr) {
            function.linkage = Linkage::Internal;
            remarks.push(Remark {
                site: Site::Function(id, Origin::NONE),
                rewrite: "keep-kernels-only",
                message: "no longer exported: no kernel reaches it".to_owned(),
            });
        }
    }
}

/// The functions, variables and constants that kernels refer to, directly or not.
fn reached_from_kernels(module: &Module) -> FxHashSet<Operand> {
    let kernels = module.functions.iter().filter(|(_, function)| function.entry_point.is_some());
    let mut pending: Vec<Operand> = kernels.map(|(id, _)| id.into()).collect();
    let mut reached: FxHashSet<Operand> = pending.iter().copied().collect();
    while let Some(next) = pending.pop() {
        let mut reach = |operand: Operand| {
            let leads_on = match operand {
                Operand::Value(Value::Const(id)) => !matches!(module[id].kind, ConstantKind::Scalar(_)),
                _ => matches!(operand, Operand::Function(_) | Operand::Value(Value::Global(_))),
            };
            if leads_on && reached.insert(operand) {
                pending.push(operand);
            }
        };
        match next {
            Operand::Function(id) => {
                let body = &module.functions[id].body;
                let executed = body.instructions();
                executed.flat_map(|inst| body.operands(inst)).copied().for_each(reach);
            }
            Operand::Value(Value::Const(id)) => {
                module.constant_declaration(id).operands.into_iter().for_each(reach);
            }
            Operand::Value(Value::Global(id)) => {
                module.globals[id].initializer.into_iter().for_each(|constant| reach(constant.into()));
            }
            _ => {}
        }
    }
    reached
}
