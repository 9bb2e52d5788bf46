//! The binary form.

use spirv_llc_mir::{FloatKind, Version};

use crate::instruction::{Field, Head, Sink};

/// The number that the specification allows a tool which Khronos has not registered.
const GENERATOR: u32 = 0;

/// More than real kernels have, even with a name for each id. Growing would copy the words, and unused room is free.
const WORDS_PER_ID: usize = 16;

pub(crate) struct Binary {
    pub(crate) words: Vec<u32>,
}

impl Binary {
    pub(crate) fn new(version: Version, bound: u32) -> Self {
        let mut words = Vec::with_capacity(bound as usize * WORDS_PER_ID);
        words.extend([spirv::MAGIC_NUMBER, 1 << 16 | u32::from(version.minor()) << 8, GENERATOR, bound, 0]);
        Self { words }
    }

    fn push_string(&mut self, text: &str) {
        let (whole, rest) = text.as_bytes().as_chunks();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        self.words.extend(whole.iter().chain([&last]).map(|&bytes| u32::from_le_bytes(bytes)));
    }
}

impl Sink for Binary {
    fn write<'a>(&mut self, head: Head, fields: impl Iterator<Item = Field<'a>>) {
        let start = self.words.len();
        self.words.push(head.op as u32);
        [head.result_type, head.result].into_iter().flatten().for_each(|id| self.words.push(id));
        for field in fields {
            match field {
                Field::Id(word) | Field::Word(word) | Field::Set(_, word) => self.words.push(word),
                Field::Wide(bits) | Field::Float(FloatKind::Double, bits) => {
                    self.words.extend([bits as u32, (bits >> 32) as u32]);
                }
                Field::Float(_, bits) => self.words.push(bits as u32),
                Field::String(text) => self.push_string(text),
            }
        }
        let count = self.words.len() - start;
        debug_assert!(count <= u16::MAX.into(), "module analysis limits the length of an instruction");
        self.words[start] |= (count as u32) << 16;
    }
}
