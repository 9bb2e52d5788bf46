//! Atomic operations, with a compare-exchange loop wherever SPIR-V has no instruction.

use spirv_llc_mir::spirv::{MemorySemantics, Scope};
use spirv_llc_mir::{Access, Builder, ClOp, Extension, FloatKind, LowerError, Op, StorageClass, Value};

use crate::int::{Int, low_mask};
use crate::{Cast, FloatOp, IntOp, IntPredicate, Kind, Legalizer, Result, Ty, Typed};

/// The scope and ordering of an atomic operation.
#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    /// The work-items that it synchronises with.
    pub scope: Scope,
    /// The ordering, without any storage class.
    pub ordering: MemorySemantics,
    /// The alignment of the address.
    pub align: u32,
}

impl Atomic {
    fn relaxed(self) -> Self {
        Self { ordering: MemorySemantics::RELAXED, ..self }
    }

    /// The scope and semantics operands. LLVM's orderings hold for all memory.
    fn operands(self, b: &mut Builder) -> [Value; 2] {
        let memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
        let semantics = if self.ordering.is_empty() { self.ordering } else { self.ordering | memory };
        [b.u32(self.scope as u32), b.u32(semantics.bits())]
    }

    /// Appends `op` on the `ty` at `pointer`, with `rest` after the usual operands.
    fn emit(
        self,
        op: Op,
        ty: spirv_llc_mir::TypeId,
        pointer: Value,
        rest: &[Value],
        b: &mut Builder,
    ) -> Value {
        let (pointer, [scope, semantics]) = (b.cast_pointee(pointer, ty), self.operands(b));
        let result = if op == Op::AtomicStore { b.void_type() } else { ty };
        b.emit(op, result, [pointer, scope, semantics].into_iter().chain(rest.iter().copied()))
    }

    fn compare_exchange(
        self,
        failure: Self,
        pointer: Value,
        expected: Value,
        new: Value,
        b: &mut Builder,
    ) -> Value {
        let [_, on_failure] = failure.operands(b);
        self.emit(Op::AtomicCompareExchange, b.type_of(new), pointer, &[on_failure, new, expected], b)
    }
}

/// What an `atomicrmw` computes from the old value and its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the operations are named as in LLVM")]
pub enum AtomicOp {
    Exchange,
    Int(IntOp),
    Float(FloatOp),
    Nand,
    IncrementWrap,
    DecrementWrap,
    SubtractIfNoWrap,
}

impl AtomicOp {
    /// The instruction that does this on a value of kind `kind`, which has atomics.
    fn native(self, kind: Kind, b: &Builder) -> Option<Op> {
        let float_needs = |extension, op| b.target.has(extension).then_some(op);
        match (self, kind) {
            (Self::Exchange, _) => Some(Op::AtomicExchange),
            (Self::Int(op), Kind::Int(_)) => match op {
                IntOp::Add => Some(Op::AtomicIAdd),
                IntOp::Sub => Some(Op::AtomicISub),
                IntOp::And => Some(Op::AtomicAnd),
                IntOp::Or => Some(Op::AtomicOr),
                IntOp::Xor => Some(Op::AtomicXor),
                IntOp::Min(signed) => Some(if signed { Op::AtomicSMin } else { Op::AtomicUMin }),
                IntOp::Max(signed) => Some(if signed { Op::AtomicSMax } else { Op::AtomicUMax }),
                _ => None,
            },
            (_, Kind::Float(FloatKind::BFloat)) => None,
            (Self::Float(op), Kind::Float(format)) => match op {
                FloatOp::Core(Op::FAdd | Op::FSub) if format == FloatKind::Half => {
                    float_needs(Extension::ExtShaderAtomicFloat16Add, Op::AtomicFAddEXT)
                }
                FloatOp::Core(Op::FAdd | Op::FSub) => {
                    float_needs(Extension::ExtShaderAtomicFloatAdd, Op::AtomicFAddEXT)
                }
                FloatOp::Extended(ClOp::fmin) => {
                    float_needs(Extension::ExtShaderAtomicFloatMinMax, Op::AtomicFMinEXT)
                }
                FloatOp::Extended(ClOp::fmax) => {
                    float_needs(Extension::ExtShaderAtomicFloatMinMax, Op::AtomicFMaxEXT)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

/// The word in memory that holds an atomic value, and where in it the value is.
struct Word {
    pointer: Value,
    bits: u32,
    /// The position of a value that is narrower than the word.
    shift: Option<Int>,
}

impl Legalizer<'_> {
    /// `fence`.
    pub fn fence(&mut self, atomic: Atomic) {
        let operands = atomic.operands(&mut self.b);
        self.b.emit_void(Op::MemoryBarrier, operands);
    }

    /// Whether the target has atomic instructions for values of type `ty`.
    fn has_atomics(&self, ty: Ty) -> bool {
        match self.types[ty].kind {
            Kind::Int(32 | 64) | Kind::Float(FloatKind::Float | FloatKind::Double) => true,
            Kind::Int(16) => self.b.target.has(Extension::Intel16bitAtomics),
            _ => false,
        }
    }

    /// Whether no other work-item can change what `pointer` points to.
    fn is_unshared(&self, pointer: Value) -> bool {
        matches!(
            self.b.class_of(pointer),
            Some(StorageClass::Function | StorageClass::UniformConstant | StorageClass::Input)
        )
    }

    fn check_atomic(&self, ty: Ty, atomic: Atomic) -> Result<()> {
        match self.types[ty].bits {
            bits @ 65.. => Err(LowerError::unsupported(format!("an atomic operation on {bits} bits"))),
            bits if bits > 8 * u64::from(atomic.align) => {
                Err(LowerError::unsupported("a misaligned atomic operation"))
            }
            _ => Ok(()),
        }
    }

    fn containing_word(&mut self, ty: Ty, pointer: Value, atomic: Atomic) -> Word {
        self.note_read(ty, pointer);
        let (bits, b) = (self.types[ty].bits as u32, &mut self.b);
        if bits >= 32 {
            return Word { pointer, bits, shift: None };
        }
        self.types.wanted_spaces.whole_words = true;
        let (size_type, byte) = (b.size_type(), b.int_type(8));
        let address =
            if atomic.align >= 4 { b.size(0) } else { b.emit(Op::ConvertPtrToU, size_type, [pointer]) };
        let address = Int { value: address, bits: b.target.pointer_bits };
        let offset = address.and(address.constant(3, b), b);
        let back = address.constant(0, b).sub(offset, b);
        Word {
            pointer: b.element_pointer(byte, pointer, back.value),
            bits: 32,
            shift: Some(offset.resize(32, false, b).shl_by(3, b)),
        }
    }

    fn value_in_word(&mut self, ty: Ty, word: &Word, content: Value) -> Result<Value> {
        let content = Int { value: content, bits: word.bits };
        let lowered = word.shift.map_or(content, |shift| content.shr(shift, false, &mut self.b));
        self.join_bits(ty, &[lowered])
    }

    /// `content` with `new` in the value's place.
    fn word_with_value(&mut self, word: &Word, content: Value, new: Typed) -> Result<Value> {
        let (pieces, b) = (self.split_bits(new)?, &mut self.b);
        let bits = crate::bits::regroup(&pieces, [word.bits], b)[0];
        let Some(shift) = word.shift else { return Ok(bits.value) };
        let others = bits.constant(low_mask(self.types[new.ty].bits as u32), b).shl(shift, b).not(b);
        Ok(Int { value: content, ..bits }.and(others, b).or(bits.shl(shift, b), b).value)
    }

    /// Replaces the `ty` at `pointer` by what `update` makes of it, and returns the old value.
    fn update(
        &mut self,
        ty: Ty,
        pointer: Value,
        atomic: Atomic,
        update: impl FnOnce(&mut Self, Typed) -> Result<Value>,
    ) -> Result<Value> {
        if self.is_unshared(pointer) {
            let value = self.load(ty, pointer, Access::aligned(atomic.align))?;
            let new = update(self, Typed { value, ty })?;
            return self
                .store(Typed { value: new, ty }, pointer, Access::aligned(atomic.align))
                .map(|()| value);
        }
        self.check_atomic(ty, atomic)?;
        let word = self.containing_word(ty, pointer, atomic);
        let word_type = self.b.int_type(word.bits);
        let first = atomic.relaxed().emit(Op::AtomicLoad, word_type, word.pointer, &[], &mut self.b);
        let open = self.b.begin_loop(&[first]);
        let (expected, value) = (open.value(0), self.value_in_word(ty, &word, open.value(0))?);
        let new = Typed { value: update(self, Typed { value, ty })?, ty };
        let (content, b) = (self.word_with_value(&word, expected, new)?, &mut self.b);
        let seen = atomic.compare_exchange(atomic.relaxed(), word.pointer, expected, content, b);
        let again = b.compare(Op::INotEqual, seen, expected);
        b.end_loop(open, again, &[seen]);
        Ok(value)
    }

    /// `load atomic`.
    pub fn atomic_load(&mut self, ty: Ty, pointer: Value, atomic: Atomic) -> Result<Value> {
        if self.is_unshared(pointer) {
            return self.load(ty, pointer, Access::aligned(atomic.align));
        }
        self.check_atomic(ty, atomic)?;
        if self.has_atomics(ty) {
            return Ok(atomic.emit(Op::AtomicLoad, self.types[ty].value, pointer, &[], &mut self.b));
        }
        let word = self.containing_word(ty, pointer, atomic);
        let word_type = self.b.int_type(word.bits);
        let content = atomic.emit(Op::AtomicLoad, word_type, word.pointer, &[], &mut self.b);
        self.value_in_word(ty, &word, content)
    }

    /// `store atomic`.
    pub fn atomic_store(&mut self, source: Typed, pointer: Value, atomic: Atomic) -> Result<()> {
        if self.has_atomics(source.ty) && !self.is_unshared(pointer) {
            self.check_atomic(source.ty, atomic)?;
            atomic.emit(Op::AtomicStore, self.types[source.ty].value, pointer, &[source.value], &mut self.b);
            return Ok(());
        }
        self.atomic_update(AtomicOp::Exchange, pointer, source, atomic).map(drop)
    }

    /// `atomicrmw`.
    pub fn atomic_update(
        &mut self,
        op: AtomicOp,
        pointer: Value,
        operand: Typed,
        atomic: Atomic,
    ) -> Result<Value> {
        let (ty, info) = (operand.ty, &self.types[operand.ty]);
        let native = op
            .native(info.kind, &self.b)
            .filter(|_| self.has_atomics(ty) || matches!(op, AtomicOp::Float(_)));
        let Some(native) = native.filter(|_| !self.is_unshared(pointer)) else {
            return self.update(ty, pointer, atomic, |this, old| this.combine(op, old, operand));
        };
        self.check_atomic(ty, atomic)?;
        let is_subtraction = op == AtomicOp::Float(FloatOp::Core(Op::FSub));
        let value = if is_subtraction { self.b.unary(Op::FNegate, operand.value) } else { operand.value };
        Ok(atomic.emit(native, info.value, pointer, &[value], &mut self.b))
    }

    fn combine(&mut self, op: AtomicOp, old: Typed, operand: Typed) -> Result<Value> {
        let (x, y, b) = match op {
            AtomicOp::Exchange => return Ok(operand.value),
            AtomicOp::Int(op) => return self.int_op(op, old.ty, &[old, operand]),
            AtomicOp::Float(op) => return self.float_op(op, old.ty, &[old, operand]),
            _ => (self.int(old), self.int(operand), &mut self.b),
        };
        let (reaches, one) = (x.compare(IntPredicate::Uge, y, b), x.constant(1, b));
        let new = match op {
            AtomicOp::IncrementWrap => x.constant(0, b).when(reaches, x.add(one, b), b),
            AtomicOp::DecrementWrap => {
                // One comparison covers both zero, which wraps round, and a value above the limit.
                let less = x.sub(one, b);
                y.when(less.compare(IntPredicate::Uge, y, b), less, b)
            }
            AtomicOp::SubtractIfNoWrap => x.sub(y, b).when(reaches, x, b),
            _ => x.and(y, b).not(b),
        };
        Ok(new.value)
    }

    /// `cmpxchg`, never failing spuriously. Returns the old value and whether it was replaced.
    pub fn compare_exchange(
        &mut self,
        pointer: Value,
        expected: Typed,
        new: Typed,
        success: Atomic,
        failure: Atomic,
    ) -> Result<[Value; 2]> {
        let ty = expected.ty;
        if let Kind::Pointer(_) = self.types[ty].kind {
            self.note_read(ty, pointer);
            let bits = self.b.target.pointer_bits;
            let address = self.types.get(&mut self.b, Kind::Int(bits))?;
            let [expected, new] = [self.address_of(expected)?, self.address_of(new)?]
                .map(|int| Typed { value: int.value, ty: address });
            let [value, replaced] = self.compare_exchange(pointer, expected, new, success, failure)?;
            return Ok([self.cast(Cast::IntToPointer, Typed { value, ty: address }, ty)?, replaced]);
        }
        // SPIR-V wants the ordering on success to be at least as strong as that on failure.
        let ordering = match success.ordering | failure.ordering {
            both if both.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) => {
                MemorySemantics::SEQUENTIALLY_CONSISTENT
            }
            both if both.bits().count_ones() > 1 => MemorySemantics::ACQUIRE_RELEASE,
            one => one,
        };
        let success = Atomic { ordering, ..success };
        let equals = |this: &mut Self, old: Typed| {
            this.int(old).compare(IntPredicate::Eq, this.int(expected), &mut this.b)
        };
        let value = if self.has_atomics(ty) && !self.is_unshared(pointer) {
            self.check_atomic(ty, success)?;
            success.compare_exchange(failure, pointer, expected.value, new.value, &mut self.b)
        } else {
            self.update(ty, pointer, success, |this, old| {
                let matches = equals(this, old);
                Ok(this.int(new).when(matches, this.int(old), &mut this.b).value)
            })?
        };
        Ok([value, equals(self, Typed { value, ty })])
    }
}
