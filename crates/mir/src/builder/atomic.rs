//! Atomic instructions, and the loop that stands in for one that SPIR-V lacks.

use spirv::{MemorySemantics, Op};

use crate::{Body, Builder, InstId, Math, TypeId, Value};

/// The object of an atomic operation, and how the operation is ordered.
#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    /// Its address, which is a multiple of its size.
    pub pointer: Value,
    /// The work-items that it synchronises with.
    pub scope: Value,
    /// The ordering, and the memory that it holds for.
    pub semantics: Value,
}

impl Atomic {
    /// Every opcode that starts with the three operands of an [`Atomic`].
    pub const OPCODES: [Op; 20] = {
        use Op::*;
        [
            AtomicLoad,
            AtomicStore,
            AtomicExchange,
            AtomicCompareExchange,
            AtomicIIncrement,
            AtomicIDecrement,
            AtomicIAdd,
            AtomicISub,
            AtomicSMin,
            AtomicUMin,
            AtomicSMax,
            AtomicUMax,
            AtomicAnd,
            AtomicOr,
            AtomicXor,
            AtomicFlagTestAndSet,
            AtomicFlagClear,
            AtomicFAddEXT,
            AtomicFMinEXT,
            AtomicFMaxEXT,
        ]
    };

    /// Whether `op` is one of [`OPCODES`](Self::OPCODES).
    #[inline]
    pub fn is_opcode(op: Op) -> bool {
        use Op::*;
        (AtomicLoad as u32..=AtomicXor as u32).contains(&(op as u32))
            || matches!(
                op,
                AtomicFlagTestAndSet | AtomicFlagClear | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT
            )
    }

    /// The object of the atomic instruction `inst`.
    pub fn of(body: &Body, inst: InstId) -> Self {
        let [pointer, scope, semantics] = [0, 1, 2].map(|index| body.value(inst, index));
        Self { pointer, scope, semantics }
    }

    /// The type of what the atomic instruction `inst` works on.
    pub fn object_type(b: &mut Builder<'_>, inst: InstId) -> TypeId {
        match b.body[inst].op {
            Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => b.int_type(32),
            Op::AtomicStore => b.type_of(b.body.value(inst, 3)),
            _ => b.body[inst].ty,
        }
    }

    /// Appends `op`, with `rest` after the three operands that all atomic instructions have.
    pub fn emit(self, b: &mut Builder<'_>, op: Op, result: TypeId, rest: &[Value]) -> Value {
        b.emit(op, result, [self.pointer, self.scope, self.semantics].iter().chain(rest).copied())
    }

    /// What an object that held `old` holds after `op`, whose own operands are `rest`.
    pub fn new_value(b: &mut Builder<'_>, op: Op, old: Value, rest: &[Value]) -> Value {
        use Op::*;
        let keep_if = |b: &mut Builder<'_>, comparison| {
            let is_kept = b.compare(comparison, old, rest[0]);
            b.select(is_kept, old, rest[0])
        };
        let core = |b: &mut Builder<'_>, op| b.binary(op, old, rest[0]);
        match op {
            AtomicStore | AtomicExchange => rest[0],
            AtomicCompareExchange => {
                let is_expected = b.compare(IEqual, old, rest[2]);
                b.select(is_expected, rest[1], old)
            }
            AtomicFlagTestAndSet => b.u32(1),
            AtomicFlagClear => b.u32(0),
            AtomicIIncrement => b.binary_const(IAdd, old, 1),
            AtomicIDecrement => b.binary_const(ISub, old, 1),
            AtomicIAdd => core(b, IAdd),
            AtomicISub => core(b, ISub),
            AtomicAnd => core(b, BitwiseAnd),
            AtomicOr => core(b, BitwiseOr),
            AtomicXor => core(b, BitwiseXor),
            AtomicFAddEXT => core(b, FAdd),
            AtomicSMin => keep_if(b, SLessThan),
            AtomicUMin => keep_if(b, ULessThan),
            AtomicSMax => keep_if(b, SGreaterThan),
            AtomicUMax => keep_if(b, UGreaterThan),
            AtomicFMinEXT => b.ordered_extremum(Math::Fmin, old, rest[0]),
            AtomicFMaxEXT => b.ordered_extremum(Math::Fmax, old, rest[0]),
            other => unreachable!("Op{other:?} changes no object"),
        }
    }

    /// The result of `op`, if the object held `old`.
    pub fn result(b: &mut Builder<'_>, op: Op, old: Value) -> Option<Value> {
        match op {
            Op::AtomicStore | Op::AtomicFlagClear => None,
            Op::AtomicFlagTestAndSet => Some(b.compare_const(Op::INotEqual, old, 0)),
            _ => Some(old),
        }
    }

    /// Compares and exchanges the bits of numbers. Returns what was there, and whether that was `expected`.
    pub fn compare_exchange(
        self,
        b: &mut Builder<'_>,
        failure: Value,
        expected: Value,
        new: Value,
    ) -> (Value, Value) {
        let ty = b.type_of(new);
        let bits = bits_type(b, ty);
        let [expected, new] = [expected, new].map(|value| b.convert(Op::Bitcast, bits, value));
        let strong = Self { semantics: at_least(b, self.semantics, failure), ..self };
        let found = strong.emit(b, Op::AtomicCompareExchange, bits, &[failure, new, expected]);
        (b.convert(Op::Bitcast, ty, found), b.compare(Op::IEqual, found, expected))
    }

    /// Replaces the `ty` in the object by what `update` makes of it, and returns the old value.
    pub fn update(
        self,
        b: &mut Builder<'_>,
        ty: TypeId,
        update: impl FnOnce(&mut Builder<'_>, Value) -> Value,
    ) -> Value {
        let (open, old) = self.begin_update(b, ty);
        let new = update(b, old);
        self.end_update(b, open, new);
        old
    }

    /// Does `op` on the `ty` that starts `shift` bits into the object, which is a `word`, and returns the old
    /// value. Unless `op` only loads, `update` gives the new one.
    pub fn on_field(
        self,
        b: &mut Builder<'_>,
        op: Op,
        (word, shift, ty): (TypeId, Value, TypeId),
        update: impl FnOnce(&mut Builder<'_>, Value) -> Value,
    ) -> Value {
        if op == Op::AtomicLoad {
            let contents = self.emit(b, op, word, &[]);
            return b.field(contents, shift, ty);
        }
        let (open, contents) = self.begin_update(b, word);
        let (old, narrow) = (b.field(contents, shift, ty), bits_type(b, ty));
        let new = update(b, old);
        let [old_bits, new_bits] = [old, new].map(|value| b.convert(Op::Bitcast, narrow, value));
        let change = b.binary(Op::BitwiseXor, old_bits, new_bits);
        let change = b.resize(change, 8 * b.layout(word).size as u32, false);
        let change = b.binary(Op::ShiftLeftLogical, change, shift);
        let contents = b.binary(Op::BitwiseXor, contents, change);
        self.end_update(b, open, contents);
        old
    }

    /// Opens the loop of [`update`](Self::update), and returns the old value.
    pub fn begin_update(self, b: &mut Builder<'_>, ty: TypeId) -> (crate::Loop, Value) {
        let (bits, relaxed) = (bits_type(b, ty), b.u32(0));
        let first = Self { semantics: relaxed, ..self }.emit(b, Op::AtomicLoad, bits, &[]);
        let open = b.begin_loop(&[first]);
        let old = b.convert(Op::Bitcast, ty, open.value(0));
        (open, old)
    }

    /// Closes `open`, which goes round until it has replaced the old value by `new`.
    pub fn end_update(self, b: &mut Builder<'_>, open: crate::Loop, new: Value) {
        let (expected, relaxed) = (open.value(0), b.u32(0));
        let new = b.convert(Op::Bitcast, b.type_of(expected), new);
        let found = self.emit(b, Op::AtomicCompareExchange, b.type_of(new), &[relaxed, new, expected]);
        let again = b.compare(Op::INotEqual, found, expected);
        b.end_loop(open, again, &[found]);
    }
}

/// The integer that is as large as `ty`.
fn bits_type(b: &mut Builder<'_>, ty: TypeId) -> TypeId {
    let bits = 8 * b.layout(ty).size as u32;
    b.int_type(bits)
}

/// The semantics `success`, made as strong as `failure`. SPIR-V demands that, and LLVM and C++ do not.
fn at_least(b: &mut Builder<'_>, success: Value, failure: Value) -> Value {
    let Some(failure) = b.constant_bits(failure).filter(|&failure| failure != 0) else { return success };
    let strongest = MemorySemantics::SEQUENTIALLY_CONSISTENT
        | MemorySemantics::WORKGROUP_MEMORY
        | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    let success = b.constant_bits(success).unwrap_or(strongest.bits().into());
    let both = MemorySemantics::from_bits_retain((success | failure) as u32);
    let halves = MemorySemantics::ACQUIRE | MemorySemantics::RELEASE;
    let merged = if both.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) {
        both - halves - MemorySemantics::ACQUIRE_RELEASE
    } else if both.contains(halves) || both.contains(MemorySemantics::ACQUIRE_RELEASE) {
        (both - halves) | MemorySemantics::ACQUIRE_RELEASE
    } else {
        both
    };
    b.u32(merged.bits())
}
