//! The numbers of buffers, and sets of them.

/// A buffer, by number: the module's constants, its variables, what it prints, and then a kernel's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Slot(pub(super) u32);

impl Slot {
    pub(super) const CONSTANTS: Self = Self(0);
    pub(super) const VARIABLES: Self = Self(1);
    pub(super) const PRINTF: Self = Self(2);
    pub(super) const FIRST_ARGUMENT: Self = Self(3);
    /// As many as fill the 1,024 bytes of arguments that OpenCL promises, with 32 bits for each.
    pub(super) const MOST_ARGUMENTS: u32 = 256;

    pub(super) fn is_argument(self) -> bool {
        self >= Self::FIRST_ARGUMENT
    }
}

const WORDS: usize = (Slot::FIRST_ARGUMENT.0 + Slot::MOST_ARGUMENTS).div_ceil(u32::BITS) as usize;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slots([u32; WORDS]);

impl Slots {
    pub(super) fn of(slot: Slot) -> Self {
        let mut slots = Self::default();
        slots.0[(slot.0 / u32::BITS) as usize] = 1 << (slot.0 % u32::BITS);
        slots
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub(super) fn without_arguments(self) -> Self {
        let mut slots = Self::default();
        slots.0[0] = self.0[0] & ((1 << Slot::FIRST_ARGUMENT.0) - 1);
        slots
    }

    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Slot> {
        let in_word = |(first, word): (u32, u32)| {
            let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| Slot(first + rest.trailing_zeros()))
        };
        (0..).step_by(u32::BITS as usize).zip(self.0).flat_map(in_word)
    }
}
