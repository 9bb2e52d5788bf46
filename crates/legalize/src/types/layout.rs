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
    /// What a variable prefers, where that is more than its type needs: a structure, and at most any other.
    pub(super) preferred_for_structure: u64,
    pub(super) preferred_for_scalar: u64,
    /// The address space of `alloca`.
    pub(super) stack_space: u32,
    pointers: Vec<PointerRule>,
    /// The letter, width in bits and alignment of each rule; a later rule replaces an earlier one.
    rules: Vec<(char, u64, u64)>,
}

#[derive(Clone, Debug)]
struct PointerRule {
    space: u64,
    bits: u64,
    align: u64,
    /// How many of the bits take part in address arithmetic.
    index_bits: u64,
}

impl DataLayout {
    /// Reads a layout that LLVM has accepted.
    pub fn parse(text: &str) -> Result<Self> {
        let rules = vec![('i', 8, 1), ('i', 16, 2), ('i', 32, 4), ('i', 64, 4)];
        let mut layout = Self { rules, ..Self::spirv(64) };
        for rule in text.split('-') {
            let mut letters = rule.chars();
            let letter = letters.next();
            let numbers: Vec<u64> = letters.as_str().split(':').map(|n| n.parse().unwrap_or(0)).collect();
            let bytes = |bits: u64| (bits / 8).max(1);
            match (letter, &numbers[..]) {
                (Some('a'), &[_, _, preferred]) => layout.preferred_for_structure = bytes(preferred),
                (Some('i' | 'f' | 'v'), &[_, align, preferred])
                | (Some('p'), &[_, _, align, preferred, ..])
                    if preferred > align =>
                {
                    layout.preferred_for_scalar = layout.preferred_for_scalar.max(bytes(preferred));
                }
                _ => {}
            }
            match (letter, &numbers[..]) {
                (Some('E'), _) => return Err(LowerError::unsupported("a big-endian data layout")),
                (Some('p'), &[space, bits, align, ref rest @ ..]) => {
                    let (align, index_bits) = (bytes(align), rest.get(1).copied().unwrap_or(bits));
                    if space == 0 {
                        (layout.pointer_bits, layout.pointer_align) = (bits as u32, align);
                    }
                    layout.pointers.push(PointerRule { space, bits, align, index_bits });
                }
                (Some('A'), &[space]) => layout.stack_space = space as u32,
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
            preferred_for_structure: 8,
            preferred_for_scalar: 1,
            stack_space: 0,
            pointers: Vec::new(),
            rules,
        }
    }

    /// Fails if the pointers of address space `space` are not plain addresses like those of address space 0.
    pub(super) fn check_pointers(&self, space: u32) -> Result<()> {
        let rule_for = |space: u32| self.pointers.iter().rfind(|rule| rule.space == u64::from(space));
        let difference = match rule_for(space).or_else(|| rule_for(0)) {
            Some(rule) if (rule.bits, rule.align) != (self.pointer_bits.into(), self.pointer_align) => {
                "pointers of another size or alignment"
            }
            Some(rule) if rule.index_bits != rule.bits => "indices that are narrower than its pointers",
            _ => return Ok(()),
        };
        Err(LowerError::unsupported(format!("a data layout in which address space {space} has {difference}")))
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
