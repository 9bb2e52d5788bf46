//! LLVM's data layout: the alignment of each kind of type.

use spirv_llc_mir::LowerError;

use crate::Result;

/// The alignments that a `target datalayout` string gives. All are in bytes.
#[derive(Clone, Debug)]
pub struct DataLayout {
    /// The width of a pointer in address space 0.
    pub pointer_bits: u32,
    pub(super) pointer_align: u64,
    pub(super) aggregate_align: u64,
    /// The address space, width and alignment of each rule for other pointers.
    other_pointers: Vec<(u64, u64, u64)>,
    /// The letter, width in bits and alignment of each rule; a later rule replaces an earlier one.
    rules: Vec<(char, u64, u64)>,
}

impl DataLayout {
    /// Reads a layout that LLVM has accepted.
    pub fn parse(text: &str) -> Result<Self> {
        let rules = vec![('i', 8, 1), ('i', 16, 2), ('i', 32, 4), ('i', 64, 4)];
        let mut layout = Self {
            pointer_bits: 64,
            pointer_align: 8,
            aggregate_align: 1,
            other_pointers: Vec::new(),
            rules,
        };
        for rule in text.split('-') {
            let mut letters = rule.chars();
            let letter = letters.next();
            let numbers: Vec<u64> = letters.as_str().split(':').map(|n| n.parse().unwrap_or(0)).collect();
            let bytes = |bits: u64| (bits / 8).max(1);
            match (letter, &numbers[..]) {
                (Some('E'), _) => return Err(LowerError::unsupported("a big-endian data layout")),
                (Some('p'), &[0, bits, align, ..]) => {
                    (layout.pointer_bits, layout.pointer_align) = (bits as u32, bytes(align));
                }
                (Some('p'), &[space, bits, align, ..]) => {
                    layout.other_pointers.push((space, bits, bytes(align)))
                }
                (Some('a'), &[_, align, ..]) => layout.aggregate_align = bytes(align),
                (Some(letter @ ('i' | 'f' | 'v')), &[bits, align, ..]) => {
                    layout.rules.push((letter, bits, bytes(align)))
                }
                _ => {}
            }
        }
        Ok(layout)
    }

    /// The layout of SPIR-V targets, in which everything is aligned to its size.
    pub fn spirv(pointer_bits: u32) -> Self {
        let rules = [8, 16, 32, 64].map(|bits| ('i', bits, bits / 8)).into();
        Self {
            pointer_bits,
            pointer_align: u64::from(pointer_bits / 8),
            aggregate_align: 1,
            other_pointers: Vec::new(),
            rules,
        }
    }

    /// Fails if the pointers of address space `space` are laid out unlike those of address space 0.
    pub(super) fn check_pointers(&self, space: u32) -> Result<()> {
        match self.other_pointers.iter().rfind(|rule| rule.0 == u64::from(space)) {
            Some(&(_, bits, align)) if (bits, align) != (self.pointer_bits.into(), self.pointer_align) => {
                Err(LowerError::unsupported(format!(
                    "a data layout in which address space {space} has pointers of another size or alignment"
                )))
            }
            _ => Ok(()),
        }
    }

    /// An integer takes the rule of the next width up, or else of the widest.
    pub(super) fn int_align(&self, bits: u64) -> u64 {
        let rules = || self.rules.iter().filter(|rule| rule.0 == 'i');
        let next_up = rules().rev().filter(|rule| rule.1 >= bits).min_by_key(|rule| rule.1);
        next_up.or_else(|| rules().max_by_key(|rule| rule.1)).map_or(1, |rule| rule.2)
    }

    /// A float (`f`) or vector (`v`) takes the rule of its own width, or else is aligned to its size.
    pub(super) fn exact_align(&self, letter: char, bits: u64) -> u64 {
        let rule = self.rules.iter().rev().find(|rule| (rule.0, rule.1) == (letter, bits));
        rule.map_or_else(|| bits.div_ceil(8).next_power_of_two(), |rule| rule.2)
    }
}

#[cfg(test)]
mod tests {
    use super::DataLayout;

    #[test]
    fn applies_the_rules_of_the_language_reference() {
        let layout = DataLayout::parse("e-m:e-p:32:32-p270:64:64-i64:64-i128:128-v96:32-n8:16").unwrap();
        assert_eq!((layout.pointer_bits, layout.pointer_align), (32, 4));
        assert_eq!([1, 24, 64, 65, 1024].map(|bits| layout.int_align(bits)), [1, 4, 8, 16, 16]);
        assert_eq!([96, 160].map(|bits| layout.exact_align('v', bits)), [4, 32]);
        assert_eq!(DataLayout::parse("").unwrap().int_align(64), 4);
        assert!(DataLayout::parse("E").is_err());
    }
}
