//! `whole-program`: keeps only what the kernels reach. `registers`: moves its pointers out of variables and constants.

use rustc_hash::FxHashMap;
use spirv_llc_mir::{
    Body, Builder, ConstId, Cursor, Diagnostic, FunctionId, Linkage, Module, Op, Operand, Origin, References,
    Report, Site, Table, Type, Value, ssa,
};

use crate::work_items::required_subgroup_size;

/// Runs the pass `whole-program`.
pub fn close_program(module: &mut Module, reports: &mut Vec<Report>) {
    if !module.has_kernels() {
        let error = Diagnostic::error("a module for Vulkan needs a kernel");
        return reports
            .push(error.with_help("link this library with the kernels that use it").at(Site::Module));
    }
    drop_debug_info(module, reports);
    warn_of_subgroup_sizes(module, reports);
    drop_unreached(module);
}

/// Runs the pass `registers`. If it `optimizes`, numbers and vectors go to registers too.
pub fn move_to_registers(module: &mut Module, optimizes: bool) {
    // Inlining has left functions that nothing calls.
    if optimizes {
        drop_unreached(module);
    }
    let is_computed = computed_constants(module);
    let is_opaque =
        module.types_holding(|ty| matches!(ty, Type::Pointer(_) | Type::Image(_) | Type::Handle { .. }));
    let is_promoted = Table::from_iter(
        module.type_ids().map(|ty| is_opaque[ty] || optimizes && module.scalar_bits(ty).is_some()),
    );
    for function in module.definitions() {
        let mut b = spell_out_constants(module, function, &is_computed);
        // A pointer in a register keeps its target known, and an image cannot be anywhere else.
        ssa::promote(&mut b, |ty| is_promoted.get(ty) == Some(&true));
        b.finish();
    }
}

/// The variables and types that it describes do not survive, so only the source lines are kept.
fn drop_debug_info(module: &mut Module, reports: &mut Vec<Report>) {
    module.roots.clear();
    let dropped =
        module.functions.values_mut().filter_map(|function| function.body.debug_info.take()).count();
    if dropped > 0 {
        let warning =
            Diagnostic::error("on Vulkan the debug information has only source lines").into_warning();
        reports.push(warning.at(Site::Module));
    }
}

/// A module for Vulkan cannot choose its subgroup size; only the host can.
fn warn_of_subgroup_sizes(module: &Module, reports: &mut Vec<Report>) {
    for kernel in module.kernels() {
        let Some(size) = required_subgroup_size(module, kernel) else { continue };
        let warning = Diagnostic::error(format!("this kernel needs subgroups of {size} work-items"))
            .with_help("have the host set requiredSubgroupSize; the kernel's attributes in the reflection have the size");
        reports.push(warning.into_warning().at(Site::Function(kernel, Origin::NONE)));
    }
}

/// Takes the body from each function that no kernel reaches, and the linkage from everything.
fn drop_unreached(module: &mut Module) {
    let mut is_reached = Table::filled(module.functions.len(), false);
    let kernels = module.kernels().into_iter().map(Operand::from);
    for function in References::new(module).reached_from(kernels).filter_map(Operand::function) {
        is_reached[function] = true;
    }
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        (function.linkage, function.retained) = (Linkage::Internal, false);
        if !is_reached[id] {
            function.body = Body::default();
        }
    }
    for global in module.globals.values_mut() {
        (global.linkage, global.retained) = (Linkage::Internal, false);
    }
}

/// Whether each constant is an operation, or holds one. A shader's constants cannot compute with addresses.
fn computed_constants(module: &Module) -> Table<ConstId, bool> {
    module.constants_holding(|operand| {
        operand.constant().is_some_and(|id| module.constant_declaration(id).op == Op::SpecConstantOp)
    })
}

/// Has instructions at the start of `function` compute the constants that are operations.
fn spell_out_constants<'m>(
    module: &'m mut Module,
    function: FunctionId,
    is_computed: &Table<ConstId, bool>,
) -> Builder<'m> {
    let computed = |operand: Operand| operand.constant().filter(|&id| is_computed.get(id) == Some(&true));
    let body = &module.functions[function].body;
    let users: Vec<_> = body
        .instructions()
        .filter(|&inst| body.operands(inst).iter().any(|&used| computed(used).is_some()))
        .collect();
    if users.is_empty() {
        return Builder::new(module, function);
    }
    let mut pending: Vec<_> =
        users.iter().flat_map(|&user| body.operands(user)).copied().filter_map(computed).collect();
    let mut values = FxHashMap::<ConstId, Option<Value>>::default();
    while let Some(constant) = pending.pop() {
        if values.insert(constant, None).is_none() {
            pending.extend(module.constant_operands(constant).filter_map(computed));
        }
    }
    let substitute = |values: &FxHashMap<ConstId, Option<Value>>, operand: Operand| {
        computed(operand).and_then(|id| values[&id]).map_or(operand, Operand::from)
    };

    let mut cursor = Cursor::at_entry(module, function);
    let (b, mut parts_first) = (&mut cursor.b, Vec::from_iter(values.keys().copied()));
    parts_first.sort_unstable();
    for constant in parts_first {
        let (op, operands) = b.constant_definition(constant).expect("a computed constant is an instruction");
        let op = if op == Op::SpecConstantComposite { Op::CompositeConstruct } else { op };
        let (ty, operands): (_, Vec<_>) =
            (b[constant].ty, operands.iter().map(|&part| substitute(&values, part)).collect());
        values.insert(constant, Some(b.emit(op, ty, operands)));
    }
    for user in users {
        for operand in b.body.operands_mut(user) {
            *operand = substitute(&values, *operand);
        }
    }
    cursor.into_builder()
}
