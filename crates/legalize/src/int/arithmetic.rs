//! LLVM's binary instructions on integers of any width.

use spirv_llc_mir::{Builder, Op};

use super::{Int, LIMB_BITS, wide};

impl Int {
    pub(crate) fn and(self, other: Self, b: &mut Builder) -> Self {
        self.zip_limbs(other, |left, right, b| b.binary(Op::BitwiseAnd, left, right), b)
    }

    pub(crate) fn or(self, other: Self, b: &mut Builder) -> Self {
        self.zip_limbs(other, |left, right, b| b.binary(Op::BitwiseOr, left, right), b)
    }

    pub(crate) fn xor(self, other: Self, b: &mut Builder) -> Self {
        self.zip_limbs(other, |left, right, b| b.binary(Op::BitwiseXor, left, right), b)
    }

    pub(crate) fn not(self, b: &mut Builder) -> Self {
        self.xor(self.max_value(false, b), b)
    }

    /// A narrow operation whose result may spill into the spare bits.
    fn wrapping(self, op: Op, other: Self, b: &mut Builder) -> Self {
        Self::masked(b.binary(op, self.value, other.value), self.bits, b)
    }

    pub(crate) fn add(self, other: Self, b: &mut Builder) -> Self {
        if self.is_wide() {
            wide::add_or_subtract(self, Op::IAdd, other, b)
        } else {
            self.wrapping(Op::IAdd, other, b)
        }
    }

    pub(crate) fn sub(self, other: Self, b: &mut Builder) -> Self {
        if self.is_wide() {
            wide::add_or_subtract(self, Op::ISub, other, b)
        } else {
            self.wrapping(Op::ISub, other, b)
        }
    }

    pub(crate) fn mul(self, other: Self, b: &mut Builder) -> Self {
        if self.is_wide() { wide::multiply(self, other, b) } else { self.wrapping(Op::IMul, other, b) }
    }

    /// `-self` where `condition` holds, else `self`.
    pub(crate) fn negate_if(self, condition: spirv_llc_mir::Value, b: &mut Builder) -> Self {
        self.constant(0, b).sub(self, b).when(condition, self, b)
    }

    pub(crate) fn div(self, divisor: Self, signed: bool, b: &mut Builder) -> Self {
        self.divide(divisor, signed, false, b)
    }

    pub(crate) fn rem(self, divisor: Self, signed: bool, b: &mut Builder) -> Self {
        self.divide(divisor, signed, true, b)
    }

    fn divide(self, divisor: Self, signed: bool, remainder: bool, b: &mut Builder) -> Self {
        match (self.is_wide(), signed) {
            (false, false) => {
                self.with(b.binary(if remainder { Op::UMod } else { Op::UDiv }, self.value, divisor.value))
            }
            (false, true) => {
                let (left, right) = (self.extended(true, b), divisor.extended(true, b));
                self.with(left).wrapping(if remainder { Op::SRem } else { Op::SDiv }, self.with(right), b)
            }
            (true, false) => wide::divide(self, divisor, remainder, b),
            (true, true) => {
                let (left, right) = (self.is_negative(b), divisor.is_negative(b));
                let magnitude =
                    wide::divide(self.negate_if(left, b), divisor.negate_if(right, b), remainder, b);
                let negative = if remainder { left } else { b.binary(Op::LogicalNotEqual, left, right) };
                magnitude.negate_if(negative, b)
            }
        }
    }

    pub(crate) fn shl(self, amount: Self, b: &mut Builder) -> Self {
        let op = Op::ShiftLeftLogical;
        if self.is_wide() { wide::shift(self, op, amount, b) } else { self.wrapping(op, amount, b) }
    }

    /// `lshr`, or `ashr` if `signed`.
    pub(crate) fn shr(self, amount: Self, signed: bool, b: &mut Builder) -> Self {
        let op = if signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
        match signed {
            _ if self.is_wide() => {
                wide::shift(self.resize(self.bits.next_multiple_of(LIMB_BITS), signed, b), op, amount, b)
                    .resize(self.bits, false, b)
            }
            true => self.with(self.extended(true, b)).wrapping(op, amount, b),
            false => self.with(b.binary(op, self.value, amount.value)),
        }
    }

    /// A left shift by any amount: past the width, it gives zero.
    pub(crate) fn shl_by(self, amount: u32, b: &mut Builder) -> Self {
        match amount {
            0 => self,
            _ if amount >= self.bits => self.constant(0, b),
            _ => self.shl(self.constant(amount.into(), b), b),
        }
    }

    /// A logical right shift by any amount: past the width, it gives zero.
    pub(crate) fn lshr_by(self, amount: u32, b: &mut Builder) -> Self {
        match amount {
            0 => self,
            _ if amount >= self.bits => self.constant(0, b),
            _ => self.shr(self.constant(amount.into(), b), false, b),
        }
    }
}
