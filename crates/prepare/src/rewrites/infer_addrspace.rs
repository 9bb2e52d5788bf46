//! `infer-addrspace`: a generic pointer of known origin, used in its own storage class.
//!
//! The cast to `Generic` moves down through casts, access chains, selects and phis, until it meets a use
//! that can do without it. It stays for the others, such as calls and pointers that are stored.

use rustc_hash::FxHashMap;
use spirv_llc_mir::{ClOp, ConstantKind, InstId, Linkage, Op, Operand, StorageClass, Value};

use crate::editor::Code::{self, Core, Std};
use crate::editor::{Editor, Operation};

/// The storage class that each generic pointer is known to point into; `Generic` if there are several.
type Origins = FxHashMap<InstId, StorageClass>;

pub(super) fn run(e: &mut Editor<'_>) {
    if !e.context.has_generic_pointers {
        return;
    }
    let origins = origins(e);
    let mut phis = Vec::new();
    for inst in e.find(|_| true) {
        match origins.get(&inst) {
            Some(&StorageClass::Generic) => {}
            Some(&class) => phis.extend(e.before(inst, |e| move_cast_below(e, inst, class))),
            None => e.before(inst, |e| simplify_use(e, inst)),
        }
    }
    for (old, new, class) in phis {
        let mut inputs = e.phi_inputs(old);
        for (input, block) in &mut inputs {
            *input = e.at_end_of(*block, |e| in_class(e, *input, class));
        }
        e.set_phi_inputs(new, &inputs);
    }
}

fn is_generic(e: &Editor<'_>, value: Value) -> bool {
    e.class_of(value) == Some(StorageClass::Generic)
}

/// Whether `inst` gives a generic pointer into the same memory as its pointer operands.
fn passes_pointer_on(e: &Editor<'_>, inst: InstId) -> bool {
    use Op::*;
    let op = e.body[inst].op;
    (matches!(op, AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain)
        || matches!(op, Bitcast | CopyObject | Select | Phi))
        && is_generic(e, inst.into())
        && e.body.values(inst).any(|operand| is_generic(e, operand))
        && !e.is_decorated(inst)
}

/// Spreads the classes from the casts to their users. An entry changes at most twice.
fn origins(e: &Editor<'_>) -> Origins {
    let mut users: FxHashMap<InstId, Vec<InstId>> = FxHashMap::default();
    let mut pending = Vec::new();
    for inst in e.body.instructions().filter(|&inst| passes_pointer_on(e, inst)) {
        for operand in e.body.values(inst).filter(|&operand| is_generic(e, operand)) {
            match operand {
                Value::Inst(source) if passes_pointer_on(e, source) => {
                    users.entry(source).or_default().push(inst)
                }
                _ if fits_any_class(e, operand) => {}
                _ => pending.push((inst, e.class_of(uncast(e, operand).unwrap_or(operand)))),
            }
        }
    }
    let mut origins = Origins::default();
    while let Some((inst, Some(class))) = pending.pop() {
        let merged =
            if origins.get(&inst).is_some_and(|&old| old != class) { StorageClass::Generic } else { class };
        if origins.insert(inst, merged) != Some(merged) {
            pending.extend(users.get(&inst).into_iter().flatten().map(|&user| (user, Some(merged))));
        }
    }
    origins
}

fn fits_any_class(e: &Editor<'_>, pointer: Value) -> bool {
    matches!(e.constant_kind(pointer), Some(ConstantKind::Null | ConstantKind::Undef))
}

/// The pointer that `pointer` is a cast to `Generic` of.
fn uncast(e: &Editor<'_>, pointer: Value) -> Option<Value> {
    match e.derivation(e.current(pointer))? {
        (Op::PtrCastToGeneric, &[Operand::Value(source)]) => Some(e.current(source)),
        _ => None,
    }
}

/// A generic `pointer` that is known to point into `class`, as a pointer of that class.
fn in_class(e: &mut Editor<'_>, pointer: Value, class: StorageClass) -> Value {
    uncast(e, pointer).unwrap_or_else(|| e.cast_class(pointer, class))
}

/// Does what `inst` does in `class`, and casts the result. A phi is returned, to get its inputs later.
fn move_cast_below(
    e: &mut Editor<'_>,
    inst: InstId,
    class: StorageClass,
) -> Option<(InstId, InstId, StorageClass)> {
    let Operation { args, ty, .. } = e.operation(inst.into())?;
    let (op, (_, pointee)) = (e.body[inst].op, e.pointer_parts(ty)?);
    let specific = e.pointer_type(class, pointee);
    let phi = (op == Op::Phi).then(|| e.phi(specific));
    let twin = phi.map(Value::from).unwrap_or_else(|| {
        let args: Vec<_> =
            args.iter().map(|&arg| if is_generic(e, arg) { in_class(e, arg, class) } else { arg }).collect();
        e.emit(op, specific, args)
    });
    let generic = e.cast_class(twin, StorageClass::Generic);
    e.replace(inst, generic);
    phi.map(|phi| (inst, phi, class))
}

/// The positions of the operands of `code` that are addresses, in whichever storage class.
fn address_operands(code: Code) -> &'static [usize] {
    use {ClOp::*, Op::*};
    match code {
        Core(Load | Store | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT) => &[0],
        Core(op) if (AtomicLoad as u32..=AtomicXor as u32).contains(&(op as u32)) => &[0],
        Core(CopyMemory | CopyMemorySized) => &[0, 1],
        Std(vloadn | vload_half | vload_halfn | vloada_halfn | fract | frexp | lgamma_r | modf | sincos) => {
            &[3]
        }
        Std(vstoren | vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r | remquo) => &[4],
        Std(vstorea_halfn | vstorea_halfn_r) => &[4],
        _ => &[],
    }
}

fn simplify_use(e: &mut Editor<'_>, inst: InstId) {
    for &position in address_operands(Code::of(&e.body, inst)) {
        if let Some(Operand::Value(address)) = e.body.operands(inst).get(position)
            && let Some(specific) = uncast(e, *address)
            && let Some(class) = e.class_of(specific)
            // OpenCL has no atomics on private memory, other than through a generic pointer.
            && (class != StorageClass::Function || !is_atomic(e.body[inst].op))
        {
            e.set_operand(inst, position, specific);
            e.remark(inst, format!("accessed in {class:?}: the generic pointer was cast from there"));
        }
    }
    let simpler = match e.body[inst].op {
        Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => cast_back(e, inst),
        Op::PtrEqual | Op::PtrNotEqual | Op::IEqual | Op::INotEqual => compare(e, inst),
        _ => None,
    };
    if let Some(value) = simpler {
        e.replace(inst, value);
        e.remark(inst, "dropped the cast to Generic: the pointer's origin is known".to_owned());
    }
}

fn is_atomic(op: Op) -> bool {
    !matches!(op, Op::Load | Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::ExtInst)
}

fn cast_back(e: &mut Editor<'_>, inst: InstId) -> Option<Value> {
    let cast = e.operation(inst.into())?;
    let specific = uncast(e, cast.args[0])?;
    if e.type_of(specific) == cast.ty {
        return Some(specific);
    }
    (cast.code == Core(Op::GenericCastToPtrExplicit)).then(|| e.null(cast.ty).into())
}

/// Compares a pointer with null, or with another from the same class, in that class.
fn compare(e: &mut Editor<'_>, inst: InstId) -> Option<Value> {
    let op = e.body[inst].op;
    let comparison = e.operation(inst.into())?;
    let by_address = matches!(op, Op::IEqual | Op::INotEqual);
    let pointer = |value| match e.matching(value, Core(Op::ConvertPtrToU)) {
        Some(address) if e.int_bits(address.ty) == Some(e.target.pointer_bits) => Some(address.args[0]),
        _ => (!by_address).then_some(value),
    };
    let sides = [pointer(comparison.args[0])?, pointer(comparison.args[1])?];
    let (specific, other) = [(sides[0], sides[1]), (sides[1], sides[0])]
        .into_iter()
        .find_map(|(one, other)| Some((uncast(e, one)?, other)))?;
    let class = e.class_of(specific)?;
    if e.is_zero(other) && is_defined_variable(e, specific) {
        return Some(e.constant(comparison.ty, matches!(op, Op::PtrNotEqual | Op::INotEqual).into()));
    }
    if !e.is_zero(other) && e.class_of(uncast(e, other)?) != Some(class) {
        return None;
    }
    let size = e.size_type();
    let sides = [specific, in_class(e, other, class)];
    let [left, right] =
        sides.map(|side| if by_address { e.convert(Op::ConvertPtrToU, size, side) } else { side });
    Some(e.compare(op, left, right))
}

/// Whether `pointer` is the address of a variable that is certain to exist.
fn is_defined_variable(e: &Editor<'_>, pointer: Value) -> bool {
    let pointer = e.matching(pointer, Core(Op::Bitcast)).map_or(pointer, |cast| cast.args[0]);
    match pointer {
        Value::Global(global) => e.globals[global].linkage != Linkage::Import,
        _ => matches!(e.definition(pointer), Some((Op::Variable, _))),
    }
}
