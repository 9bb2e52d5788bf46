//! Chooses what pointers point to, by their first use. A good guess saves casts, and a poor one costs only those.

use spirv_llc_mir::{
    Atomic, Body, Chain, FunctionId, InstId, Mapping, Module, Op, Table, Type, TypeId, Value,
};

use crate::typed::with_pointee;

/// How many instructions are searched for the first use of a parameter.
const HINT_DISTANCE: usize = 80;

/// Types the parameters of `function`. The functions before it have theirs, and its body is still opaque.
pub(super) fn type_params(module: &mut Module, function: FunctionId, types: &Mapping) {
    let mut pointees = std::mem::take(&mut module.functions[function].body.pointees);
    let body = &module.functions[function].body;
    for inst in body.instructions().skip_while(|&inst| body[inst].op == Op::Variable).take(HINT_DISTANCE) {
        visit_uses(module, body, inst, |pointer, pointee| {
            if body[pointer].op == Op::FunctionParameter {
                pointees.entry(pointer).or_insert(pointee);
            }
        });
    }
    for param in body.params().to_vec() {
        let mut ty = types.ty(module.functions[function].body[param].ty);
        if let Some(&pointee) = pointees.get(&param) {
            ty = with_pointee(module, ty, types.ty(pointee));
        }
        module.functions[function].body.set_type(param, ty);
    }
    module.update_signature(function, types.ty(module.result_type(function)));
}

/// What each pointer is first taken to point to, other than bytes. For a variable that holds a pointer, it is what
/// that one points to: unoptimised code keeps every pointer in such a variable, and loads it for each use.
pub(super) fn first_uses(module: &Module, body: &Body) -> Table<InstId, Option<TypeId>> {
    let mut uses = Table::filled(body.inst_count(), None);
    let is_variable = |inst: &InstId| body[*inst].op == Op::Variable;
    for inst in body.instructions() {
        visit_uses(module, body, inst, |pointer, pointee| {
            let source = (body[pointer].op == Op::Load).then(|| body.value(pointer, 0).inst()).flatten();
            if module[pointee] != Type::Int(8) && !is_variable(&pointer) {
                uses[source.filter(is_variable).unwrap_or(pointer)].get_or_insert(pointee);
            }
        });
    }
    uses
}

/// Shows `visit` the results and parameters that `inst` uses as pointers, and what it takes each to point to.
fn visit_uses(module: &Module, body: &Body, inst: InstId, mut visit: impl FnMut(InstId, TypeId)) {
    let (op, ty) = (body[inst].op, body[inst].ty);
    let mut visit =
        |pointer: Value, pointee| pointer.inst().into_iter().for_each(|pointer| visit(pointer, pointee));
    if op == Op::Store {
        visit(body.value(inst, 0), module.value_type(body, body.value(inst, 1)));
    } else if op == Op::Load || Atomic::is_opcode(op) && module.scalar_bits(ty).is_some() {
        visit(body.value(inst, 0), ty);
    } else if let Some(chain) = Chain::of(op, body.operands(inst)) {
        visit(chain.base, chain.stride);
    } else if let Some(callee) = body.callee(inst) {
        let (_, params) =
            module.signature(module.functions[callee].ty).expect("a callee has a function type");
        for (arg, &param) in body.values(inst).zip(params) {
            module.pointer_parts(param).into_iter().for_each(|(_, pointee)| visit(arg, pointee));
        }
    }
}
