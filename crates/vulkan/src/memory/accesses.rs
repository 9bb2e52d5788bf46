//! `accesses`: leaves only loads and stores of numbers, short vectors and pointers.
//!
//! A variable that is only loaded and stored whole keeps its type, and its accesses stay as they are.

use spirv_llc_mir::spirv::{Decoration as Kind, FunctionParameterAttribute};
use spirv_llc_mir::{
    Access, Body, Builder, ConstantKind, Cursor, Decoration, FunctionId, InstId, LowerError, Module, Op,
    Report, Space, Type, TypeId, Value, ssa,
};

use super::constants::{constant_and_offset, known_number, load_number, look_up};
use super::copy::copy;
use crate::expand::{Outcome, expand_each};

/// The size in bytes above which a constant is stored by a loop.
const LARGEST_STORE: u64 = 256;
/// The most parts that one instruction can put together.
const MAX_PARTS: u64 = 65_532;

/// Runs the pass. If it `optimizes`, small tables become vectors.
pub fn split_accesses(module: &mut Module, optimizes: bool) -> Result<(), Report> {
    for function in module.definitions() {
        if module.functions[function].entry_point.is_none() {
            copy_value_arguments(module, function);
        }
        let is_whole = ssa::whole_variables(module, &module.functions[function].body);
        let mut has_looked_up = false;
        expand_each(module, [function], |b, inst| {
            if !matches!(b.body[inst].op, Op::Load | Op::Store | Op::CopyMemorySized) {
                return Ok(Outcome::Keep);
            }
            let pointer = b.body.value(inst, 0);
            let keeps_type = pointer.inst().is_some_and(|variable| is_whole.get(variable) == Some(&true));
            if keeps_type || matches!(b.space_of(pointer), None | Some(Space::Input)) {
                return Ok(Outcome::Keep);
            }
            let ty = b.body[inst].ty;
            if b.body[inst].op == Op::Load
                && let Some((contents, offset)) = constant_and_offset(b, ty, pointer, b.body.access(inst))
            {
                if let Some(number) = known_number(b, ty, contents, &offset) {
                    return Ok(Outcome::Replace(number));
                }
                if optimizes && let Some(entry) = look_up(b, ty, contents, offset) {
                    has_looked_up = true;
                    return Ok(Outcome::Replace(entry));
                }
            }
            split(b, inst, pointer)
        })?;
        // The addresses that are left would keep a table in its buffer.
        if has_looked_up {
            module.functions[function].body.remove_dead_code();
        }
    }
    Ok(())
}

/// Whether the parameter `param` has `attribute`.
pub(crate) fn has_attribute(body: &Body, param: InstId, attribute: FunctionParameterAttribute) -> bool {
    body.decorations.contains(&(param, Decoration::new(Kind::FuncParamAttr, &[attribute as u32])))
}

/// The alignment that the parameter `param` states for what it points to.
pub(super) fn stated_alignment(body: &Body, param: InstId) -> u32 {
    body.decorations
        .iter()
        .find_map(|(inst, found)| found.alignment().filter(|_| *inst == param))
        .unwrap_or(1)
}

/// A new variable for the object that `param` passes by value, and its address in the space of `param`.
pub(super) fn value_copy(b: &mut Builder<'_>, param: InstId, held: TypeId) -> (Value, Value) {
    let (variable, space) =
        (b.variable(held), b.space(b.body[param].ty).expect("a copy is passed by its address"));
    let align = stated_alignment(&b.body, param).max(b.layout(b.body.pointees[&param]).align as u32);
    b.decorate(variable, Kind::Alignment, &[align.max(4)]);
    (variable, b.cast_space(variable, space))
}

/// Makes the copy that `byval` asks for.
fn copy_value_arguments(module: &mut Module, function: FunctionId) {
    let body = &module.functions[function].body;
    let is_by_value = |&param: &InstId| has_attribute(body, param, FunctionParameterAttribute::ByVal);
    let by_value: Vec<_> = body.params().iter().map(is_by_value).collect();
    if !by_value.contains(&true) {
        return;
    }
    let mut cursor = Cursor::at_entry(module, function);
    for (old, is_by_value) in cursor.b.body.take_params().into_iter().zip(by_value) {
        let b = &mut cursor.b;
        let mut value = b.body.add_param(b.body[old].ty).into();
        if is_by_value {
            let (held, align) = (b.body.pointees[&old], stated_alignment(&b.body, old));
            let ((variable, address), size) = (value_copy(b, old, held), b.layout(held).size);
            let size = b.size(size);
            copy(b, variable, Some(value), size, Access::aligned(align));
            value = address;
        }
        cursor.replace_uses(old, value);
    }
    cursor.finish();
}

fn split(b: &mut Builder<'_>, inst: InstId, pointer: Value) -> Result<Outcome, LowerError> {
    let (access, result) = (b.body.access(inst), b.body[inst].ty);
    let with_alignment = |b: &Builder<'_>, ty| match access.align {
        0 => Access { align: b.layout(ty).align as u32, ..access },
        _ => access,
    };
    match b.body[inst].op {
        Op::Load if is_simple(b, result) => Ok(Outcome::Keep),
        Op::Load => load_parts(b, result, pointer, with_alignment(b, result)).map(Outcome::Replace),
        Op::Store if is_simple(b, b.type_of(b.body.value(inst, 1))) => Ok(Outcome::Keep),
        Op::Store => {
            let value = b.body.value(inst, 1);
            store_parts(b, pointer, value, with_alignment(b, b.type_of(value))).map(|()| Outcome::Remove)
        }
        _ => {
            let (source, size) = (b.body.value(inst, 1), b.body.value(inst, 2));
            let is_zero = b.constant_at(source).is_some_and(|contents| b.is_zero(contents.into()));
            copy(b, pointer, Some(source).filter(|_| !is_zero), size, access);
            Ok(Outcome::Remove)
        }
    }
}

fn is_simple(module: &Module, ty: TypeId) -> bool {
    module.space(ty).is_some() || module.scalar_bits(ty).is_some() && module.lanes(ty) <= 4
}

/// The type and the offset of each part of `ty`.
fn parts(module: &Module, ty: TypeId) -> Result<Vec<(TypeId, u64)>, LowerError> {
    let count =
        module.part_count(ty).ok_or_else(|| LowerError::not_on_vulkan("a handle of this type in memory"))?;
    LowerError::check_limit("the number of elements that one instruction loads or stores", count, MAX_PARTS)?;
    module.check_size()?;
    Ok((0..count).filter_map(|index| module.part_at(ty, index)).collect())
}

/// Loads a value of any type.
pub(super) fn load_parts(
    b: &mut Builder<'_>,
    ty: TypeId,
    pointer: Value,
    access: Access,
) -> Result<Value, LowerError> {
    if is_simple(b, ty) {
        return Ok(load_number(b, ty, pointer, access));
    }
    if b[ty] == Type::Bool {
        let byte = b.int_type(8);
        let stored = b.load(byte, pointer, access);
        return Ok(b.compare_const(Op::INotEqual, stored, 0));
    }
    if b.layout(ty).size == 0 {
        return Ok(b.undef(ty).into());
    }
    let mut values = Vec::new();
    for (part, offset) in parts(b, ty)? {
        let address = b.byte_offset(pointer, offset);
        values.push(load_parts(b, part, address, access.at_offset(offset))?);
    }
    Ok(b.construct(ty, &values))
}

fn store_parts(b: &mut Builder<'_>, pointer: Value, value: Value, access: Access) -> Result<(), LowerError> {
    let (ty, size) = (b.type_of(value), b.layout(b.type_of(value)).size);
    match (value, b.constant_kind(value)) {
        (_, Some(ConstantKind::Undef)) => {}
        _ if size == 0 => {}
        _ if is_simple(b, ty) => b.store(pointer, value, access),
        _ if b[ty] == Type::Bool => {
            let byte = b.int_type(8);
            let stored = b.bool_to_number(value, byte, 1);
            b.store(pointer, stored, access);
        }
        (Value::Const(constant), Some(ConstantKind::Null | ConstantKind::Composite(_)))
            if size > LARGEST_STORE =>
        {
            let source = (!b.is_zero(value)).then(|| b.constant_variable(constant).into());
            let size = b.size(size);
            copy(b, pointer, source, size, access);
        }
        _ => {
            for (index, (_, offset)) in (0..).zip(parts(b, ty)?) {
                let (address, part) = (b.byte_offset(pointer, offset), b.extract(value, index));
                store_parts(b, address, part, access.at_offset(offset))?;
            }
        }
    }
    Ok(())
}
