//! The block in which the host passes values: push constants, or a uniform buffer. It is read as words.

use spirv_llc_mir::spirv::StorageClass;
use spirv_llc_mir::{Access, Builder, GlobalId, Module, Op, Sharing, Type, TypeId, Value};

use super::resources::{access_chain, add_variable, bind};
use crate::lanes::from_lanes;

#[derive(Clone, Copy)]
pub(super) struct Block {
    variable: GlobalId,
    /// The set and the binding of a uniform buffer; `None` for push constants.
    pub(super) descriptor: Option<[u32; 2]>,
}

impl Block {
    /// A uniform buffer is an array of vectors of four words, because its elements must be 16 bytes apart.
    pub(super) fn add(module: &mut Module, descriptor: Option<[u32; 2]>, size: u64) -> Self {
        let (class, lanes) =
            if descriptor.is_some() { (StorageClass::Uniform, 4) } else { (StorageClass::PushConstant, 1) };
        let word = module.int_type(32);
        let (element, length) = (module.vector_type(word, lanes), size.div_ceil(4 * u64::from(lanes)).max(1));
        let length = Some(module.scalar_constant(word, length));
        let member = module.intern_type(Type::StridedArray { element, length });
        let held = module.intern_type(Type::Block { member, sharing: Sharing::Plain });
        let variable = add_variable(module, "arguments", class, held);
        if let Some(descriptor) = descriptor {
            bind(module, variable, descriptor);
        }
        Self { variable, descriptor }
    }

    /// The word that holds the byte at `offset`.
    fn word(self, b: &mut Builder<'_>, offset: u64) -> Value {
        let index = offset as u32 / 4;
        let path = if self.descriptor.is_some() { vec![0, index / 4, index % 4] } else { vec![0, index] };
        let (word, path): (_, Vec<_>) = (b.int_type(32), path.into_iter().map(|step| b.u32(step)).collect());
        let pointer = access_chain(b, word, self.variable.into(), &path);
        b.load(word, pointer, Access::default())
    }

    /// The two words at `offset`, as a vector.
    pub(super) fn pair(self, b: &mut Builder<'_>, offset: u64) -> Value {
        let (word, words) = (b.int_type(32), [offset, offset + 4].map(|offset| self.word(b, offset)));
        let pair = b.vector_type(word, 2);
        b.construct(pair, &words)
    }

    /// The number, or the vector of numbers, at the aligned `offset`.
    pub(super) fn numbers(self, b: &mut Builder<'_>, ty: TypeId, offset: u64) -> Value {
        let element = b.scalar(ty);
        let size = b.layout(element).size;
        from_lanes(b, ty, |b, lane| {
            let offset = offset + u64::from(lane) * size;
            if size == 8 {
                let words = self.pair(b, offset);
                return b.convert(Op::Bitcast, element, words);
            }
            let (word, shift) = (self.word(b, offset), b.u32(8 * (offset % 4) as u32));
            b.field(word, shift, element)
        })
    }

    /// Copies the words that hold `size` bytes from `offset` on.
    pub(super) fn copy_to(self, b: &mut Builder<'_>, variable: Value, offset: u64, size: u64) {
        for start in (0..size).step_by(4) {
            let (word, target) = (self.word(b, offset + start), b.byte_offset(variable, start));
            b.store(target, word, Access::aligned(4));
        }
    }
}
