//! `inline`: puts the bodies of chosen functions in the place of their calls.

use spirv_llc_mir::spirv::{Decoration as Kind, FunctionParameterAttribute};
use spirv_llc_mir::{
    Access, Body, CallGraph, Clones, Cursor, Decoration, FunctionId, InstId, Module, Op, Report, Table,
    operands,
};

/// Inlines every call of a definition that is `wanted` and not recursive, callees before their callers.
pub fn inline_calls(
    module: &mut Module,
    mut wanted: impl FnMut(&Module, FunctionId) -> bool,
    reports: &mut Vec<Report>,
) {
    let calls = CallGraph::new(module);
    let mut is_inlined = Table::filled(module.functions.len(), false);
    for component in calls.components() {
        for &caller in &component {
            if calls.callees(caller).iter().any(|&callee| is_inlined[callee])
                && let Err(report) = inline_into(module, caller, &is_inlined)
            {
                return reports.push(report);
            }
        }
        let function = component[0];
        is_inlined[function] = !calls.is_recursive(&component)
            && !module.functions[function].body.is_declaration()
            && wanted(module, function);
    }
}

fn inline_into(
    module: &mut Module,
    caller: FunctionId,
    is_inlined: &Table<FunctionId, bool>,
) -> Result<(), Report> {
    let mut cursor = Cursor::new(module, caller);
    while let Some(call) = cursor.advance() {
        let Some(callee) = cursor.b.body.callee(call).filter(|&callee| is_inlined[callee]) else { continue };
        let source = std::mem::take(&mut cursor.b.functions[callee].body);
        replace_call(&mut cursor, call, &source);
        cursor.b.functions[callee].body = source;
        cursor.b.check_size().map_err(|error| error.at(cursor.b.site()))?;
    }
    let mut b = cursor.into_builder();
    // What follows a call that never returns is no longer reached.
    b.body.sort_blocks();
    b.finish();
    Ok(())
}

fn replace_call(cursor: &mut Cursor<'_>, call: InstId, source: &Body) {
    let (b, mut clones) = (&mut cursor.b, Clones::new(source));
    let by_value = Decoration::new(Kind::FuncParamAttr, &[FunctionParameterAttribute::ByVal as u32]);
    for (&param, arg) in source.params().iter().zip(b.body.values(call).collect::<Vec<_>>()) {
        clones.bind(param, arg);
    }
    for &(param, _) in source.decorations.iter().filter(|(_, decoration)| *decoration == by_value) {
        let ty = source.pointees[&param];
        let (copy, size) = (b.variable(ty), b.layout(ty).size);
        let stated =
            source.decorations.iter().find_map(|(inst, found)| found.alignment().filter(|_| *inst == param));
        let align = stated.unwrap_or(1).max(b.layout(ty).align as u32);
        b.decorate(copy, Kind::Alignment, &[align]);
        let size = b.size(size);
        b.copy_bytes(
            (copy, Access::aligned(align)),
            (clones.value(param.into()), Access::aligned(stated.unwrap_or(1))),
            size,
        );
        clones.bind(
            param,
            b.cast_space(copy, b.space(source[param].ty).expect("a copy is passed by its address")),
        );
    }

    let (before, after) = (b.block(), b.new_block());
    b.clone_blocks(source, &source.layout, &mut clones);
    b.resume_block(before);
    b.branch(clones.block(source.layout[0]));
    let mut results = Vec::new();
    for block in source.layout.iter().map(|&block| clones.block(block)) {
        let terminator = b.body.terminator(block);
        if matches!(b.body[terminator].op, Op::Return | Op::ReturnValue) {
            results.extend(b.body.values(terminator).map(|value| (value, block)));
            b.body.redefine(terminator, Op::Branch, operands![after]);
        }
    }
    b.start_block(after);
    let ty = b.body[call].ty;
    match results[..] {
        _ if b.is_void(ty) => cursor.remove(),
        [(only, _)] => cursor.replace(only),
        _ => {
            let phi = b.phi(ty);
            b.body.set_phi_inputs(phi, &results);
            cursor.replace(phi.into());
        }
    }
}
