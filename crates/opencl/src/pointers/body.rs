//! Types the pointers of one function, in one walk. It finds them all pointing to bytes.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv_llc_mir::spirv::Decoration::{CacheControlLoadINTEL, CacheControlStoreINTEL};
use spirv_llc_mir::{
    Atomic, Builder, Chain, Cursor, FunctionId, InstId, Module, Op, Operand, Quirk, StorageClass, Table,
    Type, TypeId, Value, operands, sign_extend,
};

use super::guesses::first_uses;
use crate::typed::{cast_pointee, class_of, coerce, pointee_of, unit_size, with_pointee};

pub(super) fn type_body(module: &mut Module, function: FunctionId) {
    let first_uses = first_uses(module, &module.functions[function].body);
    let mut cursor = Cursor::new(module, function);
    let decorations = cursor.b.body.decorations.iter();
    let cache_controls =
        decorations.filter(|(_, found)| matches!(found.kind, CacheControlLoadINTEL | CacheControlStoreINTEL));
    let cache_controlled: FxHashSet<_> = cache_controls.map(|&(inst, _)| inst).collect();
    let mut is_passed = Table::filled(cursor.b.body.blocks.len(), false);
    let (mut phis, mut stated) = (Vec::new(), FxHashSet::default());
    while let Some(inst) = cursor.advance() {
        let b = &mut cursor.b;
        let (op, ty) = (b.body[inst].op, b.body[inst].ty);
        match op {
            Op::Branch | Op::BranchConditional | Op::Switch => is_passed[b.block()] = true,
            Op::Phi if b.pointer_parts(ty).is_some() => {
                let is_typed =
                    |&(value, block): &(Value, _)| is_passed[block] && !matches!(value, Value::Const(_));
                let first = b.body.phi_inputs(inst).find(is_typed);
                b.body.set_type(inst, first.map_or(ty, |(value, _)| b.type_of(value)));
                phis.push(inst);
            }
            Op::UntypedAccessChainKHR if b.body.operands(inst).len() == 2 => {
                let Chain { stride, base, .. } = chain(b, inst);
                let cast = cast_pointee(b, base, stride);
                stated.insert(cast);
                cursor.replace(cast);
            }
            Op::Bitcast if b.pointer_parts(ty).is_some() => {
                let source = b.body.value(inst, 0);
                let ty = keeping_pointee(b, ty, source);
                let cast = coerce(b, source, ty);
                cursor.replace(cast);
            }
            // A driver keeps a decoration on an access chain, and drops one on a copy.
            Op::CopyObject if cache_controlled.contains(&inst) => {
                let (source, zero) = (b.body.value(inst, 0), b.u32(0));
                b.body.redefine(inst, Op::PtrAccessChain, operands![source, zero]);
                b.body.set_type(inst, b.type_of(source));
            }
            Op::FunctionPointerCallINTEL => type_indirect_call(b, inst, &stated),
            _ => type_instruction(b, inst, first_uses[inst]),
        }
    }
    let mut b = cursor.into_builder();
    for phi in phis {
        let (mut inputs, ty) = (b.body.phi_inputs(phi).collect::<Vec<_>>(), b.body[phi].ty);
        for (value, block) in &mut inputs {
            *value = b.before_terminator(*block, |b| coerce(b, *value, ty));
        }
        b.body.set_phi_inputs(phi, &inputs);
    }
    b.finish();
}

fn chain<'b>(b: &'b Builder<'_>, inst: InstId) -> Chain<'b> {
    Chain::of(b.body[inst].op, b.body.operands(inst)).expect("the instruction is an access chain")
}

/// The pointer type `ty` with the pointee of `pointer`. A function is no pointee outside the space of code.
fn keeping_pointee(b: &mut Builder<'_>, ty: TypeId, pointer: Value) -> TypeId {
    pointee_of(b, pointer)
        .filter(|&pointee| b.signature(pointee).is_none())
        .map_or(ty, |pointee| with_pointee(b, ty, pointee))
}

/// What the variable at `address` holds, if that is a pointer of the same class as `ty`.
fn held_pointer(b: &Builder<'_>, address: Value, ty: TypeId) -> Option<TypeId> {
    let (class, _) = b.pointer_parts(ty)?;
    pointee_of(b, address).filter(|&held| b.pointer_parts(held).is_some_and(|(own, _)| own == class))
}

/// `first_use` is what [`first_uses`] has for `inst`.
fn type_instruction(b: &mut Builder<'_>, inst: InstId, first_use: Option<TypeId>) {
    let (op, ty) = (b.body[inst].op, b.body[inst].ty);
    match op {
        Op::Load => match held_pointer(b, b.body.value(inst, 0), ty) {
            Some(held) => b.body.set_type(inst, held),
            None => point_at(b, inst, 0, ty),
        },
        Op::Store => {
            let stored = b.body.value(inst, 1);
            if let Some(held) = held_pointer(b, b.body.value(inst, 0), b.type_of(stored)) {
                b.body.operands_mut(inst)[1] = coerce(b, stored, held).into();
            } else {
                let stored = point_at_bytes(b, inst, 1);
                point_at(b, inst, 0, b.type_of(stored));
            }
        }
        Op::Variable | Op::VariableLengthArrayINTEL => {
            let mut held = b.body.operands(inst)[0].ty().expect("a variable starts with its type");
            let holds_bare_pointer = b.body.operands(inst).len() == 1 && b.pointer_parts(held).is_some();
            if let Some(pointee) = first_use.filter(|_| op == Op::Variable && holds_bare_pointer) {
                held = with_pointee(b, held, pointee);
            }
            let ty = with_pointee(b, ty, held);
            b.body.set_type(inst, ty);
            let operand =
                b.body.operands(inst).get(1).copied().unwrap_or((StorageClass::Function as u32).into());
            b.body.set_operands(inst, [operand]);
        }
        Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR => type_chain(b, inst, first_use),
        Op::GenericCastToPtrExplicit | Op::CopyObject => {
            let ty = keeping_pointee(b, ty, b.body.value(inst, 0));
            b.body.set_type(inst, ty);
        }
        Op::Select if b.pointer_parts(ty).is_some() => {
            let common = unify(b, inst, 1);
            b.body.set_type(inst, common);
        }
        // Intel's runtime has `get_fence` only for a pointer to bytes.
        Op::GenericPtrMemSemantics => _ = point_at_bytes(b, inst, 0),
        Op::PtrEqual | Op::PtrNotEqual => _ = unify(b, inst, 0),
        Op::FunctionCall => {
            let callee = &b.functions[b.body.callee(inst).expect("the instruction is a call")];
            let params: SmallVec<[TypeId; 8]> =
                b.signature(callee.ty).expect("a callee has a function type").1.into();
            for (position, param) in (1..).zip(params) {
                b.body.operands_mut(inst)[position] = coerce(b, b.body.value(inst, position), param).into();
            }
        }
        _ if Atomic::is_opcode(op) => {
            let object = Atomic::object_type(b, inst);
            point_at(b, inst, 0, object);
        }
        _ if b.pointer_parts(ty).is_some() || keeps_pointers(op) => {
            for position in 0..b.body.operands(inst).len() {
                if b.body.operands(inst)[position].value().is_some() {
                    point_at_bytes(b, inst, position);
                }
            }
        }
        _ => {}
    }
}

/// Whether `op` puts its operands where a type says what they point to, which is always bytes.
fn keeps_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::ReturnValue
            | Op::CompositeInsert
            | Op::CompositeConstruct
            | Op::RestoreMemoryINTEL
            | Op::AsmCallINTEL
    )
}

/// Makes the operand of `inst` at `position` point to `pointee`.
fn point_at(b: &mut Builder<'_>, inst: InstId, position: usize, pointee: TypeId) {
    b.body.operands_mut(inst)[position] = cast_pointee(b, b.body.value(inst, position), pointee).into();
}

/// Makes the operand of `inst` at `position` point to bytes, if it is a pointer. Returns that operand.
fn point_at_bytes(b: &mut Builder<'_>, inst: InstId, position: usize) -> Value {
    if class_of(b, b.body.value(inst, position)).is_some() {
        let byte = b.int_type(8);
        point_at(b, inst, position, byte);
    }
    b.body.value(inst, position)
}

/// Gives the two pointers from `position` on one type, and returns it.
fn unify(b: &mut Builder<'_>, inst: InstId, position: usize) -> TypeId {
    let (left, right) = (b.body.value(inst, position), b.body.value(inst, position + 1));
    let common = b.type_of(if matches!(left, Value::Const(_)) { right } else { left });
    for (position, pointer) in [(position, left), (position + 1, right)] {
        b.body.operands_mut(inst)[position] = coerce(b, pointer, common).into();
    }
    common
}

/// The callee's parameters point to bytes, but for the arguments whose pointee the source has `stated`.
fn type_indirect_call(b: &mut Builder<'_>, inst: InstId, stated: &FxHashSet<Value>) {
    let mut params = Vec::new();
    for position in 1..b.body.operands(inst).len() {
        let arg = b.body.value(inst, position);
        let arg = if stated.contains(&arg) { arg } else { point_at_bytes(b, inst, position) };
        params.push(b.type_of(arg));
    }
    let result = b.body[inst].ty;
    let signature = b.function_type(result, &params);
    let ty = b.typed_pointer(StorageClass::CodeSectionINTEL, signature);
    b.body.operands_mut(inst)[0] = coerce(b, b.body.value(inst, 0), ty).into();
}

fn type_chain(b: &mut Builder<'_>, inst: InstId, first_use: Option<TypeId>) {
    let chain = chain(b, inst);
    let (Chain { in_bounds, stride, base, element, .. }, mut target) = (chain, chain.target(b));
    let mut operands: SmallVec<[Operand; 6]> = b.body.operands(inst)[1..].into();
    match element.filter(|_| chain.indices.is_empty() && says_only_a_size(b, stride)) {
        Some(index) => {
            let (base, index) = step_in_bytes(b, base, index, b.layout(stride).size, first_use);
            target = pointee_of(b, base).expect("a base is a pointer");
            operands.copy_from_slice(&operands![base, index]);
        }
        None => operands[0] = cast_pointee(b, base, stride).into(),
    }
    let op = match (element.is_some(), in_bounds) {
        (true, true) => Op::InBoundsPtrAccessChain,
        (true, false) => Op::PtrAccessChain,
        (false, true) => Op::InBoundsAccessChain,
        (false, false) => Op::AccessChain,
    };
    let ty = b.body[inst].ty;
    let ty = with_pointee(b, ty, target);
    b.body.redefine(inst, op, operands);
    b.body.set_type(inst, ty);
}

fn says_only_a_size(module: &Module, stride: TypeId) -> bool {
    match module[stride] {
        Type::Array { element, .. } => {
            module[element] == Type::Int(8) && module.target.works_around(Quirk::ByteArrayChain)
        }
        ref other => *other == Type::Int(8),
    }
}

/// A base and an index for the address `index * size` bytes after `base`. The index counts what is `wanted` there
/// or what `base` points to, where it can, and else bytes.
fn step_in_bytes(
    b: &mut Builder<'_>,
    base: Value,
    index: Value,
    size: u64,
    wanted: Option<TypeId>,
) -> (Value, Value) {
    let known = b.constant_bits(index).zip(b.int_bits(b.type_of(index)));
    let known = known.map(|(bits, width)| sign_extend(bits, width).wrapping_mul(size as i64));
    let own = pointee_of(b, base).filter(|&pointee| matches!(b[pointee], Type::Int(_) | Type::Float(_)));
    for unit in [wanted, own].into_iter().flatten() {
        match (unit_size(b, unit), known) {
            (Some(bytes), _) if bytes as u64 == size => return (cast_pointee(b, base, unit), index),
            (Some(bytes), Some(offset)) if offset % bytes == 0 => {
                return (cast_pointee(b, base, unit), b.size((offset / bytes) as u64));
            }
            _ => {}
        }
    }
    let offset = match known {
        _ if size == 1 => index,
        Some(offset) => b.size(offset as u64),
        None => {
            let index = b.resize(index, b.target.pointer_bits, true);
            b.binary_const(Op::IMul, index, size)
        }
    };
    let byte = b.int_type(8);
    (cast_pointee(b, base, byte), offset)
}
