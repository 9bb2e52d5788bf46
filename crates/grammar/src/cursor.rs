//! Follows the grammar along the operands of one instruction.

use smallvec::SmallVec;

use crate::{Entry, Kind, Operand, Quantifier};

/// Tells the kind of each operand in turn, which may depend on the enumerants before it.
#[derive(Debug)]
pub struct Cursor {
    expected: &'static [Operand],
    /// What follows the parameters of the enumerant at hand, the last first.
    suspended: SmallVec<[&'static [Operand]; 4]>,
}

impl Cursor {
    /// Stands before the operands of `entry`, after any result id.
    pub fn new(entry: &Entry) -> Self {
        Self { expected: entry.operands(), suspended: SmallVec::new() }
    }

    /// Steps over one operand, whose value is `word` if it is a literal, and returns its kind.
    ///
    /// The number in `OpSpecConstantOp` has the kind [`Kind::Op`], and that operation's operands follow.
    #[inline]
    pub fn advance(&mut self, word: Option<u32>) -> Option<Kind> {
        while self.expected.is_empty() {
            self.expected = self.suspended.pop()?;
        }
        let Operand { kind, quantifier } = self.expected[0];
        if quantifier != Quantifier::Many {
            self.expected = &self.expected[1..];
        }
        let kind = if kind == Kind::LiteralSpecConstantOpInteger { Kind::Op } else { kind };
        if let Some(word) = word.filter(|_| !kind.entries().is_empty()) {
            self.enter(kind, word);
        }
        Some(kind)
    }

    /// Puts the parameters of the enumerants in `word` next.
    fn enter(&mut self, kind: Kind, word: u32) {
        let first = self.suspended.len();
        for parameters in kind.decode(word).map(Entry::operands).filter(|list| !list.is_empty()) {
            self.suspended.insert(first, parameters);
        }
        if !self.expected.is_empty() {
            self.suspended.insert(first, std::mem::take(&mut self.expected));
        }
    }

    /// Whether the instruction may end here.
    pub fn may_end(&self) -> bool {
        // Operands that may be left out stand last in their list.
        let may_stop = |rest: &[Operand]| rest.first().is_none_or(|next| next.quantifier != Quantifier::One);
        may_stop(self.expected) && self.suspended.iter().all(|rest| may_stop(rest))
    }
}

#[cfg(test)]
mod tests {
    use spirv::{MemoryAccess, Op};

    use super::*;
    use crate::instruction;

    #[test]
    fn parameters_follow_their_mask_lowest_bit_first() {
        let mask = MemoryAccess::ALIGNED | MemoryAccess::MAKE_POINTER_AVAILABLE;
        let mut cursor = Cursor::new(instruction(Op::CopyMemory));
        let kinds = [None, None, Some(mask.bits()), Some(4)].map(|word| cursor.advance(word).unwrap());
        assert_eq!(kinds, [Kind::IdRef, Kind::IdRef, Kind::MemoryAccess, Kind::LiteralInteger]);
        assert!(!cursor.may_end());
        assert_eq!(cursor.advance(None), Some(Kind::IdScope));
        assert!(cursor.may_end());
        assert_eq!(cursor.advance(Some(0)), Some(Kind::MemoryAccess));
        assert_eq!(cursor.advance(None), None);
    }
}
