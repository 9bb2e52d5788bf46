//! The memory that an atomic function works on, and the loop that stands in for a missing instruction.

use spirv::{MemorySemantics, Scope};
use spirv_llc_mir::{Builder, Extension, Op, TypeId, Value};

use crate::call::Call;
use crate::opencl::bits::bits_type;
use crate::opencl::ordering::{self, Orders};

/// The object of an atomic operation, and how the operation is ordered.
#[derive(Clone, Copy)]
pub(crate) struct Object {
    pub(crate) pointer: Value,
    pub(crate) scope: Value,
    pub(crate) semantics: Value,
}

/// Where a value lies in the smallest word around it that drivers access atomically.
struct Word {
    object: Object,
    /// The word as an integer.
    bits: TypeId,
    /// The word as one value, or as a pair of them.
    contents: TypeId,
    /// Which of the pair the value is.
    lane: Option<Value>,
}

impl Object {
    /// The object of a function of OpenCL 1.x, which is atomic across the device and orders nothing.
    pub(super) fn relaxed(b: &mut Builder<'_>, call: &Call<'_>) -> Self {
        Self { pointer: call[0], scope: b.u32(Scope::Device as u32), semantics: b.u32(0) }
    }

    /// The object of a C11 function whose order and scope, if it has them, are arguments `order` and `scope`.
    pub(super) fn ordered(
        b: &mut Builder<'_>,
        call: &Call<'_>,
        [order, scope]: [usize; 2],
        orders: Orders,
    ) -> Self {
        Self {
            pointer: call[0],
            scope: ordering::scope(b, call.get(scope), Scope::Device),
            semantics: ordering::atomic_semantics(b, call[0], call.get(order), orders),
        }
    }

    pub(super) fn emit(
        self,
        b: &mut Builder<'_>,
        op: Op,
        result: TypeId,
        pointee: TypeId,
        rest: &[Value],
    ) -> Value {
        let pointer = b.cast_pointee(self.pointer, pointee);
        b.emit(op, result, [pointer, self.scope, self.semantics].iter().chain(rest).copied())
    }

    /// `op` on the arguments of `call` from the second up to `end`.
    pub(crate) fn forward(self, b: &mut Builder<'_>, call: &Call<'_>, op: Op, end: usize) -> Value {
        // Most drivers refuse 16-bit atomics. One that adds them also loads, stores and exchanges them.
        if b.scalar_bits(call.generic) != Some(16) || b.target.has(Extension::ExtShaderAtomicFloat16Add) {
            return self.emit(b, op, call.result, call.generic, &call.args[1..end]);
        }
        if op != Op::AtomicLoad {
            return self.replace(b, call.generic, |_, _| call[1]);
        }
        let word = self.word(b, call.generic);
        let bits = word.object.emit(b, op, word.bits, word.bits, &[]);
        word.unpack(b, bits).1
    }

    /// Compares and exchanges the bits of numbers. Returns what was there, and whether that was `expected`.
    pub(crate) fn compare_exchange(
        self,
        b: &mut Builder<'_>,
        failure: Value,
        expected: Value,
        new: Value,
    ) -> (Value, Value) {
        let ty = b.type_of(new);
        let bits = bits_type(b, ty);
        let [expected, new] = [expected, new].map(|value| b.convert(Op::Bitcast, bits, value));
        let object = Self { semantics: at_least(b, self.semantics, failure), ..self };
        let found = object.emit(b, Op::AtomicCompareExchange, bits, bits, &[failure, new, expected]);
        (b.convert(Op::Bitcast, ty, found), b.compare(Op::IEqual, found, expected))
    }

    /// Replaces the `ty` in the object by what `update` makes of it, and returns the old value.
    pub(super) fn replace(
        self,
        b: &mut Builder<'_>,
        ty: TypeId,
        update: impl FnOnce(&mut Builder<'_>, Value) -> Value,
    ) -> Value {
        let (word, relaxed) = (self.word(b, ty), b.u32(0));
        let first =
            Self { semantics: relaxed, ..word.object }.emit(b, Op::AtomicLoad, word.bits, word.bits, &[]);
        let open = b.begin_loop(&[first]);
        let (contents, old) = word.unpack(b, open.value(0));
        let mut new = update(b, old);
        if let Some(lane) = word.lane {
            new = b.emit(Op::VectorInsertDynamic, word.contents, [contents, new, lane]);
        }
        let new = b.convert(Op::Bitcast, word.bits, new);
        let (found, exchanged) = word.object.compare_exchange(b, relaxed, open.value(0), new);
        let again = b.unary(Op::LogicalNot, exchanged);
        b.end_loop(open, again, &[found]);
        old
    }

    fn word(self, b: &mut Builder<'_>, ty: TypeId) -> Word {
        if b.scalar_bits(ty) != Some(16) {
            return Word { object: self, bits: bits_type(b, ty), contents: ty, lane: None };
        }
        let size = b.size_type();
        let address = b.emit(Op::ConvertPtrToU, size, [self.pointer]);
        let index = b.binary_const(Op::ShiftRightLogical, address, 1);
        let lane = b.binary_const(Op::BitwiseAnd, index, 1);
        let back = b.unary(Op::SNegate, lane);
        let object = Self { pointer: b.element_pointer(ty, self.pointer, back), ..self };
        Word { object, bits: b.int_type(32), contents: b.vector_type(ty, 2), lane: Some(lane) }
    }
}

/// The semantics `success`, made as strong as `failure`. SPIR-V demands that, and C++ no longer does.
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

impl Word {
    /// The contents of a word that holds `bits`, and the value among them.
    fn unpack(&self, b: &mut Builder<'_>, bits: Value) -> (Value, Value) {
        let (contents, ty) = (b.convert(Op::Bitcast, self.contents, bits), b.scalar(self.contents));
        (contents, self.lane.map_or(contents, |lane| b.emit(Op::VectorExtractDynamic, ty, [contents, lane])))
    }
}
