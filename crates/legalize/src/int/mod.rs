//! Integers of any width.
//!
//! [`Int`] has the primitive operations for every width. All the others are written once on top.

mod arithmetic;
mod bit_ops;
mod ops;
mod overflow;
mod wide;

use smallvec::{SmallVec, smallvec};
use spirv_llc_mir::{Builder, Module, Op, TypeId, Value};

pub use self::bit_ops::reverse_word;
pub use self::ops::IntOp;
use crate::lanes;

pub(crate) const LIMB_BITS: u32 = 64;

/// The width of the SPIR-V integer that holds `bits` bits, or of one limb.
pub(crate) fn container_bits(bits: u32) -> u32 {
    bits.next_power_of_two().clamp(8, LIMB_BITS)
}

/// The type that holds a scalar of `bits` bits as a number.
pub(crate) fn int_type(bits: u32, module: &mut Module) -> TypeId {
    let word = module.int_type(container_bits(bits));
    if bits <= LIMB_BITS { word } else { module.array_type(word, bits.div_ceil(LIMB_BITS).into()) }
}

/// A word with the lowest `bits` bits set.
pub(crate) fn low_mask(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

/// The condition of an `icmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the predicates are named as in LLVM")]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

impl IntPredicate {
    pub(crate) fn less(signed: bool) -> Self {
        if signed { Self::Slt } else { Self::Ult }
    }

    fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    pub(crate) fn op(self) -> Op {
        use Op::*;
        [
            IEqual,
            INotEqual,
            UGreaterThan,
            UGreaterThanEqual,
            ULessThan,
            ULessThanEqual,
            SGreaterThan,
            SGreaterThanEqual,
            SLessThan,
            SLessThanEqual,
        ][self as usize]
    }
}

type Limbs = SmallVec<[Value; 4]>;

/// An integer of `bits` bits, or a SPIR-V vector of integers of up to 64 bits.
///
/// It is always a number, even with one bit. Methods take the builder last, so that calls can nest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Int {
    pub(crate) value: Value,
    pub(crate) bits: u32,
}

impl Int {
    /// From the value form, in which one bit is a Boolean.
    pub(crate) fn of(value: Value, bits: u32, b: &mut Builder) -> Self {
        if bits == 1 { Self::from_bool(value, 1, false, b) } else { Self { value, bits } }
    }

    /// Back to the value form.
    pub(crate) fn into_value(self, b: &mut Builder) -> Value {
        if self.bits == 1 { b.compare_const(Op::INotEqual, self.value, 0) } else { self.value }
    }

    /// Booleans extended to `bits` bits.
    pub(crate) fn from_bool(condition: Value, bits: u32, signed: bool, b: &mut Builder) -> Self {
        let (narrow, shape) = (bits.min(LIMB_BITS), b.type_of(condition));
        let ty = b.int_like(shape, container_bits(bits));
        let value = b.bool_to_number(condition, ty, if signed { low_mask(narrow) } else { 1 });
        Self { value, bits: narrow }.resize(bits, signed, b)
    }

    /// From a container that may have bits set above `bits`.
    pub(crate) fn masked(value: Value, bits: u32, b: &mut Builder) -> Self {
        let int = Self { value, bits };
        match int.spare_bits() {
            0 => int,
            _ if int.is_wide() => Self::from_limbs(int.limbs(b), bits, b),
            _ => Self { value: b.binary_const(Op::BitwiseAnd, value, low_mask(bits)), bits },
        }
    }

    pub(crate) fn is_wide(self) -> bool {
        self.bits > LIMB_BITS
    }

    /// Whether SPIR-V has this width.
    fn is_native(self) -> bool {
        !self.is_wide() && self.spare_bits() == 0
    }

    /// The number of unused bits at the top of the container.
    fn spare_bits(self) -> u32 {
        self.bits.next_multiple_of(container_bits(self.bits)) - self.bits
    }

    fn with(self, value: Value) -> Self {
        Self { value, ..self }
    }

    /// The limbs, lowest first. A narrow integer is its own.
    pub(crate) fn limbs(self, b: &mut Builder) -> Limbs {
        if self.is_wide() {
            lanes::parts(self.value, self.bits.div_ceil(LIMB_BITS), b).collect()
        } else {
            smallvec![self.value]
        }
    }

    /// A wide integer from limbs, of which the last may have bits set above `bits`.
    pub(crate) fn from_limbs(mut limbs: Limbs, bits: u32, b: &mut Builder) -> Self {
        if let (Some(top), used @ 1..) = (limbs.last_mut(), bits % LIMB_BITS) {
            *top = b.binary_const(Op::BitwiseAnd, *top, low_mask(used));
        }
        let ty = int_type(bits, b);
        Self { value: lanes::assemble(ty, &limbs, b), bits }
    }

    /// A constant like `self` whose limb `index` is `limb(index)`.
    fn constant_with(self, limb: impl Fn(u32) -> u64, b: &mut Builder) -> Self {
        let limb = |index: u32| limb(index) & low_mask(self.bits - index * LIMB_BITS);
        if !self.is_wide() {
            return self.with(b.constant_like(self.value, limb(0)));
        }
        let (word, ty) = (b.int_type(LIMB_BITS), b.type_of(self.value));
        let limbs =
            (0..self.bits.div_ceil(LIMB_BITS)).map(|index| b.scalar_constant(word, limb(index))).collect();
        self.with(b.composite_constant(ty, limbs).into())
    }

    /// The constant `number`, truncated, with the width and lanes of `self`.
    pub(crate) fn constant(self, number: u64, b: &mut Builder) -> Self {
        self.constant_with(|index| if index == 0 { number } else { 0 }, b)
    }

    /// The constant with the lowest `count` bits set.
    fn low_ones(self, count: u32, b: &mut Builder) -> Self {
        self.constant_with(|index| low_mask(count.saturating_sub(index * LIMB_BITS)), b)
    }

    /// The largest value of this width.
    pub(crate) fn max_value(self, signed: bool, b: &mut Builder) -> Self {
        self.low_ones(self.bits - u32::from(signed), b)
    }

    /// The smallest value of this width.
    pub(crate) fn min_value(self, signed: bool, b: &mut Builder) -> Self {
        let top = self.bits - 1;
        self.constant_with(|index| u64::from(signed && index == top / LIMB_BITS) << (top % LIMB_BITS), b)
    }

    /// The container of a narrow integer, with copies of the sign bit in its spare bits if `signed`.
    pub(crate) fn extended(self, signed: bool, b: &mut Builder) -> Value {
        self.extended_over(self.spare_bits(), signed, b)
    }

    /// [`extended`](Self::extended), for a container that has `spare` unused bits.
    fn extended_over(self, spare: u32, signed: bool, b: &mut Builder) -> Value {
        if !signed || spare == 0 {
            return self.value;
        }
        let raised = b.binary_const(Op::ShiftLeftLogical, self.value, spare.into());
        b.binary_const(Op::ShiftRightArithmetic, raised, spare.into())
    }

    /// `trunc`, `zext` or `sext`.
    pub(crate) fn resize(self, bits: u32, signed: bool, b: &mut Builder) -> Self {
        if bits == self.bits {
            return self;
        }
        let signed = signed && bits > self.bits;
        let mut limbs = self.limbs(b);
        let (count, last) = (bits.div_ceil(LIMB_BITS) as usize, limbs.len() - 1);
        if count > last {
            let top = Self { value: limbs[last], bits: self.bits - last as u32 * LIMB_BITS };
            // The top limb of a wide integer is a whole word, however few bits it uses.
            limbs[last] = top.extended_over(self.spare_bits(), signed, b);
        }
        if bits <= LIMB_BITS {
            let value = b.resize(limbs[0], container_bits(bits), signed);
            return if signed || bits < self.bits {
                Self::masked(value, bits, b)
            } else {
                Self { value, bits }
            };
        }
        limbs[last] = b.resize(limbs[last], LIMB_BITS, signed);
        let fill = if signed {
            b.binary_const(Op::ShiftRightArithmetic, limbs[last], 63)
        } else {
            b.constant_like(limbs[last], 0)
        };
        limbs.resize(count, fill);
        Self::from_limbs(limbs, bits, b)
    }

    /// `self` where `condition` holds, else `other`.
    pub(crate) fn when(self, condition: Value, other: Self, b: &mut Builder) -> Self {
        self.zip_limbs(other, |left, right, b| b.select(condition, left, right), b)
    }

    /// Applies an operation that keeps the spare bits clear to each pair of limbs.
    fn zip_limbs(
        self,
        other: Self,
        op: impl Fn(Value, Value, &mut Builder) -> Value,
        b: &mut Builder,
    ) -> Self {
        if !self.is_wide() {
            return self.with(op(self.value, other.value, b));
        }
        let (left, right) = (self.limbs(b), other.limbs(b));
        let limbs: Limbs = left.into_iter().zip(right).map(|(left, right)| op(left, right, b)).collect();
        self.with(lanes::assemble(b.type_of(self.value), &limbs, b))
    }

    pub(crate) fn compare(self, predicate: IntPredicate, other: Self, b: &mut Builder) -> Value {
        if self.is_wide() {
            return wide::compare(self, predicate, other, b);
        }
        let (left, right) =
            (self.extended(predicate.is_signed(), b), other.extended(predicate.is_signed(), b));
        b.compare(predicate.op(), left, right)
    }

    pub(crate) fn is_negative(self, b: &mut Builder) -> Value {
        let limbs = self.limbs(b);
        b.compare_const(Op::UGreaterThan, limbs[limbs.len() - 1], low_mask((self.bits - 1) % LIMB_BITS))
    }
}
