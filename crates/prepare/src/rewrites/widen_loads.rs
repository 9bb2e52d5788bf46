//! `widen-loads`: 8- and 16-bit loads from constant memory as loads of the word around them.
//!
//! The word must be aligned, and lie wholly inside a variable or a `dereferenceable` parameter.

use rustc_hash::FxHashMap;
use spirv_llc_mir::spirv::{self, MemoryAccess};
use spirv_llc_mir::{Access, Decoration, InstId, Linkage, Op, Operand, StorageClass, Type, TypeId, Value};

use crate::dead_code::is_volatile;
use crate::editor::Code::Core;
use crate::editor::{Editor, Operation, Replacement};
use crate::known_bits::sign_extend;
use crate::layout::Layouts;

/// The size of a word in bytes.
const WORD: u64 = 4;
/// How many casts and access chains are followed back from one load.
const MAX_STEPS: usize = 16;

/// What a pointer points into, in bytes.
struct Object {
    size: u64,
    align: u64,
    /// Whether nothing lies beyond `size`, so that every valid address is below it.
    is_whole: bool,
}

pub(super) fn run(e: &mut Editor<'_>) {
    let context = e.context;
    let layouts = context.layouts.get_or_init(|| Layouts::new(e));
    let decorations = e.body.decorations.iter();
    let alignments =
        decorations.filter_map(|(inst, decoration)| Some((*inst, alignment(decoration)?))).collect();
    e.replace_each(|code| code == Core(Op::Load), |e, load| rewrite(e, layouts, &alignments, load));
}

fn rewrite(
    e: &mut Editor<'_>,
    layouts: &Layouts,
    alignments: &FxHashMap<InstId, u64>,
    load: &Operation,
) -> Option<Replacement> {
    let pointer = load.args[0];
    let size = u64::from(e.scalar_bits(load.ty)? * e.lanes(load.ty) / 8);
    if !matches!(size, 1 | 2)
        || e.class_of(pointer)? != StorageClass::UniformConstant
        || is_volatile(&e.body, load.id)
    {
        return None;
    }
    let (base, offset) = trace(e, layouts, pointer);
    let object = match base {
        Value::Inst(inst) => Object {
            size: *e.body.dereferenceable.get(&inst)?,
            align: alignments.get(&inst).copied().unwrap_or(1),
            is_whole: false,
        },
        _ => variable_object(e, layouts, base)?,
    };
    let is_aligned = stated_alignment(e.body.operands(load.id)) >= WORD;
    let skipped = match offset {
        Some(offset) if is_aligned => (offset.checked_add(WORD)? <= object.size).then_some(0)?,
        _ if object.align < WORD => return None,
        Some(offset) => {
            Some(offset % WORD).filter(|at| at + size <= WORD && offset / WORD < object.size / WORD)?
        }
        None => (is_aligned && object.is_whole && object.size % WORD == 0).then_some(0)?,
    };

    let (word, address) = (e.int_type(32), e.byte_offset(pointer, skipped.wrapping_neg()));
    let mut value = e.load(word, address, Access::aligned(WORD as u32));
    if skipped != 0 {
        value = e.binary_const(Op::ShiftRightLogical, value, 8 * skipped);
    }
    let value = e.resize(value, 8 * size as u32, false);
    Some(Replacement {
        value: e.convert(Op::Bitcast, load.ty, value),
        why: format!("loaded as 32 bits: the word is aligned and within an object of {} bytes", object.size),
    })
}

fn stated_alignment(load: &[Operand]) -> u64 {
    match load {
        [_, Operand::Literal(mask), Operand::Literal(align), ..]
            if mask & MemoryAccess::ALIGNED.bits() != 0 =>
        {
            (*align).into()
        }
        _ => 1,
    }
}

/// The alignment that `decoration` states, if it states one.
fn alignment(decoration: &Decoration) -> Option<u64> {
    let operand = decoration.operands.first().filter(|_| decoration.kind == spirv::Decoration::Alignment)?;
    operand.literal().map(u64::from)
}

/// A variable that this module defines. Another module's may have any size.
fn variable_object(e: &Editor<'_>, layouts: &Layouts, base: Value) -> Option<Object> {
    let Value::Global(id) = base else { return None };
    let global = Some(&e.globals[id]).filter(|global| global.linkage != Linkage::Import)?;
    let align = global.decorations.iter().find_map(alignment);
    Some(Object { size: layouts.size(e.pointee_of(base)?)?, align: align.unwrap_or(1), is_whole: true })
}

/// What `pointer` is derived from, and how many bytes after that it points, if that is constant.
fn trace(e: &Editor<'_>, layouts: &Layouts, mut pointer: Value) -> (Value, Option<u64>) {
    let mut offset = Some(0u64);
    for _ in 0..MAX_STEPS {
        let Some((op, [Operand::Value(base), indices @ ..])) = e.derivation(pointer) else { break };
        let Some(pointee) = e.pointee_of(*base) else { break };
        let step = match op {
            Op::Bitcast => Some(0),
            Op::AccessChain | Op::InBoundsAccessChain => part_offset(e, layouts, pointee, indices),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                indices.split_first().and_then(|(&first, rest)| {
                    let element = index(e, first)?.wrapping_mul(layouts.size(pointee)?);
                    Some(element.wrapping_add(part_offset(e, layouts, pointee, rest)?))
                })
            }
            _ => break,
        };
        offset = offset.zip(step).map(|(offset, step)| offset.wrapping_add(step));
        pointer = *base;
    }
    (pointer, offset)
}

fn part_offset(e: &Editor<'_>, layouts: &Layouts, mut ty: TypeId, indices: &[Operand]) -> Option<u64> {
    indices.iter().try_fold(0u64, |offset, &operand| {
        let index = index(e, operand)?;
        let part = e.part_type(ty, index as u32)?;
        let step = match e[ty] {
            Type::Struct(_) => layouts.offset(ty, index as usize)?,
            _ => index.wrapping_mul(layouts.size(part)?),
        };
        ty = part;
        Some(offset.wrapping_add(step))
    })
}

/// A constant index, in two's complement.
fn index(e: &Editor<'_>, operand: Operand) -> Option<u64> {
    let value = operand.value()?;
    Some(sign_extend(e.constant_bits(value)?, e.int_bits(e.type_of(value))?) as u64)
}
