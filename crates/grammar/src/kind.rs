//! Lookup by number and by name.

use spirv::{Capability, Op};

use crate::tables::{BY_NAME, ENTRIES, KINDS};
use crate::{Entry, Kind};

/// The form that the operands of a [`Kind`] have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// An id.
    Id,
    /// A number or a string.
    Literal,
    /// One of the kind's entries.
    ValueEnum,
    /// A mask of the kind's entries.
    BitEnum,
    /// A pair of ids or numbers.
    Composite,
}

impl Kind {
    /// The form that its operands have.
    pub fn category(self) -> Category {
        KINDS[self as usize].0
    }

    /// All its entries, by value.
    pub fn entries(self) -> &'static [Entry] {
        &ENTRIES[KINDS[self as usize].1.range()]
    }

    /// The entry that has `value`.
    pub fn entry(self, value: u32) -> Option<&'static Entry> {
        let entries = self.entries();
        // Most kinds start with a run that has hardly a gap.
        let mut nearby = entries.iter().take((value as usize).saturating_add(1)).rev().take(3);
        let search = || entries.binary_search_by_key(&value, Entry::value).ok().map(|index| &entries[index]);
        nearby.find(|entry| entry.value() == value).or_else(search)
    }

    /// The entry that has `name` or had it once. Core instructions go without `Op`.
    pub fn named(self, name: &str) -> Option<&'static Entry> {
        let names = &BY_NAME[KINDS[self as usize].2.range()];
        let found = names.binary_search_by_key(&name, |(span, _)| span.name()).ok()?;
        Some(&self.entries()[usize::from(names[found].1)])
    }

    /// The entries that the operand `word` names: one, or for a mask one for each bit, lowest first.
    /// What the grammar does not know is left out.
    pub fn decode(self, word: u32) -> impl Iterator<Item = &'static Entry> {
        let is_mask = self.category() == Category::BitEnum;
        let mut rest = Some(word);
        let values = std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = Some(word - value).filter(|&rest| rest != 0);
            Some(value)
        });
        values.filter_map(move |value| self.entry(value))
    }
}

/// For each of the low opcodes, which nearly all instructions have, its place among the entries.
static LOW_OPCODES: [u16; 512] = {
    let (mut places, mut place) = ([0; 512], 0);
    while (ENTRIES[place].value() as usize) < places.len() {
        places[ENTRIES[place].value() as usize] = place as u16;
        place += 1;
    }
    places
};

/// The core instruction `op`.
#[inline]
pub fn instruction(op: Op) -> &'static Entry {
    match LOW_OPCODES.get(op as usize) {
        Some(&place) => &ENTRIES[usize::from(place)],
        None => Kind::Op.entry(op as u32).expect("the tables hold every opcode of the spirv crate"),
    }
}

/// The entry of `capability`.
pub fn capability(capability: Capability) -> &'static Entry {
    Kind::Capability.entry(capability as u32).expect("the tables hold every capability of the spirv crate")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_cover_the_spirv_crate() {
        for value in 0..=u32::from(u16::MAX) {
            if let Some(op) = Op::from_u32(value) {
                assert_eq!(Kind::Op.named(&format!("{op:?}")), Some(instruction(op)));
            }
            if let Some(known) = Capability::from_u32(value) {
                assert_eq!(Kind::Capability.named(&format!("{known:?}")), Some(capability(known)));
            }
        }
    }

    #[test]
    fn former_names_are_found_and_llc_spellings_printed() {
        let printed = |kind: Kind, name| kind.named(name).map(Entry::name);
        assert_eq!(printed(Kind::Op, "SDotKHR"), Some("SDot"));
        assert_eq!(printed(Kind::StorageClass, "DeviceOnlyALTERA"), Some("DeviceOnlyINTEL"));
        assert_eq!(printed(Kind::Capability, "BlockingPipesINTEL"), Some("BlockingPipesALTERA"));
        assert_eq!(printed(Kind::OpenCl, "IAdd"), None);
    }

    #[test]
    fn masks_decode_bit_by_bit() {
        let names = |word| Kind::MemoryAccess.decode(word).map(Entry::name).collect::<Vec<_>>();
        assert_eq!(names(0), ["None"]);
        assert_eq!(names(0x8000_0003), ["Volatile", "Aligned"]);
    }
}
