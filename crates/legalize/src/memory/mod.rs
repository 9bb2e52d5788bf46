//! Loads and stores that touch exactly the bytes of their type.

mod atomic;
mod bulk;
mod masked;

use spirv_llc_mir::{Access, Value};

pub use self::atomic::{Atomic, AtomicOp};
use crate::bits::regroup;
use crate::int::Int;
use crate::{Legalizer, Result, Ty, Typed};

/// The offset and width in bits of the fewest integers that cover `bits` bits in memory.
fn words(bits: u64) -> impl Iterator<Item = (u64, u32)> + Clone {
    let size = bits.div_ceil(8);
    let word_at = move |offset: u64| (offset < size).then(|| (offset, 8 << (size - offset).min(8).ilog2()));
    std::iter::successors(word_at(0), move |&(offset, width)| word_at(offset + u64::from(width / 8)))
}

impl Legalizer<'_> {
    /// `load`.
    pub fn load(&mut self, ty: Ty, pointer: Value, access: Access) -> Result<Value> {
        let (info, b) = (&self.types[ty], &mut self.b);
        if info.accessible {
            let value = b.load(info.value, pointer, access);
            return Ok(self.clear_spare_bits(Typed { value, ty }));
        }
        let load = |(offset, bits)| {
            let (word, address) = (b.int_type(bits), b.byte_offset(pointer, offset));
            Int { value: b.load(word, address, access.at_offset(offset)), bits }
        };
        let pieces: Vec<_> = words(info.bits).map(load).collect();
        self.join_bits(ty, &pieces)
    }

    /// `store`.
    pub fn store(&mut self, source: Typed, pointer: Value, access: Access) -> Result<()> {
        let info = &self.types[source.ty];
        if info.accessible {
            let value = self.coerce(source.value, info.value)?;
            self.b.store(pointer, value, access);
            return Ok(());
        }
        let (words, pieces) = (words(info.bits), self.split_bits(source)?);
        for (word, (offset, _)) in
            regroup(&pieces, words.clone().map(|(_, bits)| bits), &mut self.b).into_iter().zip(words)
        {
            let address = self.b.byte_offset(pointer, offset);
            self.b.store(address, word.value, access.at_offset(offset));
        }
        Ok(())
    }
}
