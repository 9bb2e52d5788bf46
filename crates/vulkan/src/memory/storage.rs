//! Loads and stores any number at any alignment, given a region that has only elements of some types.

use spirv_llc_mir::spirv::{Scope, StorageClass};
use spirv_llc_mir::{Access, Atomic, Builder, Feature, LowerError, Op, TypeId, Value};

use super::regions::{Memory, RegionId, Regions, has_type};
use super::slots::Slot;
use super::variables::Variables;
use crate::arithmetic::{add_const, divide, known_remainder, mask, multiply};
use crate::lanes::from_lanes;

/// A byte of a region, and how it is accessed.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) region: RegionId,
    /// The byte is `position * unit + displacement` from the start. In device memory that is its address.
    pub(super) position: Value,
    pub(super) unit: u64,
    pub(super) displacement: u64,
    /// Its alignment is never 0.
    pub(super) access: Access,
    /// Whether it is read, and cannot change while the kernel runs.
    pub(super) is_invariant: bool,
}

pub(super) struct Storage<'a> {
    pub(super) regions: &'a Regions,
    pub(super) variables: Variables<'a>,
}

impl Place {
    fn moved(self, by: u64) -> Self {
        Self { displacement: self.displacement + by, access: self.access.at_offset(by), ..self }
    }

    fn byte(self, b: &mut Builder<'_>) -> Value {
        let start = multiply(b, self.position, self.unit);
        add_const(b, start, self.displacement)
    }

    /// How many bits lie below it in its word of `size` bytes.
    fn shift(self, b: &mut Builder<'_>, size: u64) -> Value {
        if u64::from(self.access.align) >= size {
            return b.u32(0);
        }
        let byte = if self.unit >= size { b.u32(self.displacement as u32) } else { self.byte(b) };
        let low = match known_remainder(b, byte, size) {
            Some(known) => b.u32(known as u32),
            None => b.resize(byte, 32, false),
        };
        let within = mask(b, low, size - 1);
        multiply(b, within, 8)
    }
}

impl Storage<'_> {
    pub(super) fn load(&mut self, b: &mut Builder<'_>, place: Place, ty: TypeId) -> Value {
        let (size, word) = (b.layout(ty).size, self.word(b, place));
        if self.has_element(b, place, ty) {
            let (pointer, access) = self.pointer(b, place, ty);
            return b.load(ty, pointer, access);
        }
        if b.lanes(ty) > 1 {
            let element = b.scalar(ty);
            let step = b.layout(element).size;
            return from_lanes(b, ty, |b, lane| self.load(b, place.moved(u64::from(lane) * step), element));
        }
        if size > b.layout(word).size.min(place.access.align.into()) {
            let half = b.int_type(4 * size as u32);
            let halves = [0, size / 2].map(|offset| self.load(b, place.moved(offset), half));
            let bits = join(b, halves);
            return b.convert(Op::Bitcast, ty, bits);
        }
        let (pointer, access) = self.pointer(b, place, word);
        let (contents, shift) = (b.load(word, pointer, access), place.shift(b, b.layout(word).size));
        b.field(contents, shift, ty)
    }

    pub(super) fn store(&mut self, b: &mut Builder<'_>, place: Place, value: Value) {
        let (ty, word) = (b.type_of(value), self.word(b, place));
        let (size, word_size) = (b.layout(ty).size, b.layout(word).size);
        self.variables.note_write(place.region);
        if self.has_element(b, place, ty) {
            let (pointer, access) = self.pointer(b, place, ty);
            b.store(pointer, value, access);
        } else if b.lanes(ty) > 1 {
            let step = b.layout(b.scalar(ty)).size;
            for lane in 0..b.lanes(ty) {
                let number = b.extract(value, lane);
                self.store(b, place.moved(u64::from(lane) * step), number);
            }
        } else if size > word_size.min(place.access.align.into()) {
            for (offset, half) in [0, size / 2].into_iter().zip(split(b, value)) {
                self.store(b, place.moved(offset), half);
            }
        } else {
            let int = b.int_type(8 * size as u32);
            let bits = b.convert(Op::Bitcast, int, value);
            if size == word_size {
                self.store(b, place, bits)
            } else {
                self.store_in_word(b, place, bits, word)
            }
        }
    }

    /// Another work-item may store to the rest of a shared word, so there the bits change atomically.
    fn store_in_word(&mut self, b: &mut Builder<'_>, place: Place, bits: Value, word: TypeId) {
        let (width, word_size) = (8 * b.layout(b.type_of(bits)).size, b.layout(word).size);
        let ((pointer, access), shift) = (self.pointer(b, place, word), place.shift(b, word_size));
        let (ones, wide) = (b.constant(word, (1 << width) - 1), b.resize(bits, 8 * word_size as u32, false));
        let [field, new] = [ones, wide]
            .map(|low| if b.is_zero(shift) { low } else { b.binary(Op::ShiftLeftLogical, low, shift) });
        let others = b.unary(Op::Not, field);
        let scope = match self.regions[place.region].memory {
            Memory::Private(_) => {
                let old = b.load(word, pointer, access);
                let kept = b.binary(Op::BitwiseAnd, old, others);
                let changed = b.binary(Op::BitwiseOr, kept, new);
                return b.store(pointer, changed, access);
            }
            Memory::Local(_) => Scope::Workgroup,
            Memory::Buffer(..) | Memory::Device => Scope::Device,
        };
        let atomic = Atomic { pointer, scope: b.u32(scope as u32), semantics: b.u32(0) };
        atomic.emit(b, Op::AtomicAnd, word, &[others]);
        atomic.emit(b, Op::AtomicOr, word, &[new]);
    }

    /// Whether an atomic operation on the `ty` at `place` must go through a wider word.
    pub(super) fn is_field(&self, b: &Builder<'_>, place: Place, ty: TypeId) -> bool {
        let region = &self.regions[place.region];
        matches!(region.memory, Memory::Local(_)) && b.layout(region.element).size > b.layout(ty).size
    }

    /// Does the atomic `op` on the word around the `ty` at `place`. `operands` are those after the pointer.
    pub(super) fn atomic_on_field(
        &mut self,
        b: &mut Builder<'_>,
        op: Op,
        place: Place,
        ty: TypeId,
        operands: &[Value],
    ) -> Option<Value> {
        let word = self.word(b, place);
        let ((pointer, _), shift) = (self.pointer(b, place, word), place.shift(b, b.layout(word).size));
        let around = Atomic { pointer, scope: operands[0], semantics: operands[1] };
        if op != Op::AtomicLoad {
            self.variables.note_write(place.region);
        }
        let update = |b: &mut Builder<'_>, old| Atomic::new_value(b, op, old, &operands[2..]);
        let old = around.on_field(b, op, (word, shift, ty), update);
        Atomic::result(b, op, old)
    }

    /// The address of the `ty` at `place` for `op`, which cannot be put together from other accesses.
    pub(super) fn element_for(
        &mut self,
        b: &mut Builder<'_>,
        op: Op,
        place: Place,
        ty: TypeId,
    ) -> Result<(Value, Access), LowerError> {
        if !self.has_element(b, place, ty) {
            return Err(LowerError::not_on_vulkan(format_args!(
                "Op{op:?} on memory that is also accessed as another type"
            )));
        }
        self.variables.note_write(place.region);
        Ok(self.pointer(b, place, ty))
    }

    /// The integer that the region of `place` is made of, for what it has no element for.
    fn word(&self, b: &mut Builder<'_>, place: Place) -> TypeId {
        match self.regions[place.region].memory {
            Memory::Private(_) | Memory::Local(_) => self.regions[place.region].element,
            Memory::Buffer(..) | Memory::Device => b.int_type(32),
        }
    }

    /// Whether one instruction can access a `ty` at `place`.
    fn has_element(&self, b: &Builder<'_>, place: Place, ty: TypeId) -> bool {
        let (region, align) = (&self.regions[place.region], u64::from(place.access.align));
        let can_be_in_buffer = has_type(b, ty)
            && match b.scalar_bits(ty) {
                Some(8) => b.target.offers(Feature::Storage8),
                Some(16) => b.target.offers(Feature::Storage16),
                _ => true,
            };
        match region.memory {
            Memory::Private(_) | Memory::Local(_) => region.element == ty && align >= b.layout(ty).size,
            Memory::Buffer(..) => can_be_in_buffer && b.lanes(ty) != 3 && align >= b.layout(ty).size,
            Memory::Device => can_be_in_buffer && align >= b.layout(b.scalar(ty)).size,
        }
    }

    /// The address of the element of type `ty` that holds `place`, and the memory operands for it.
    fn pointer(&mut self, b: &mut Builder<'_>, place: Place, ty: TypeId) -> (Value, Access) {
        let (size, least_align) = (b.layout(ty).size, b.layout(b.scalar(ty)).size);
        let align = u64::from(place.access.align);
        let index = if self.regions[place.region].memory == Memory::Device {
            let address = place.byte(b);
            if align < least_align { mask(b, address, !(size - 1)) } else { address }
        } else if place.unit >= size {
            let first = multiply(b, place.position, place.unit / size);
            add_const(b, first, place.displacement / size)
        } else if place.displacement == 0 {
            divide(b, place.position, size / place.unit)
        } else {
            let byte = place.byte(b);
            divide(b, byte, size)
        };
        let pointer = self.variables.element(b, place.region, ty, index, place.is_invariant);
        let is_physical =
            matches!(b.pointer_parts(b.type_of(pointer)), Some((StorageClass::PhysicalStorageBuffer, _)));
        let align = if is_physical { align.max(least_align) as u32 } else { 0 };
        (pointer, Access { align, ..place.access })
    }

    /// Whether a store or an atomic instruction can be meant for `region`.
    pub(super) fn can_change(&self, region: RegionId, is_atomic: bool) -> bool {
        match self.regions[region].memory {
            Memory::Buffer(_, Slot::CONSTANTS) => is_atomic,
            // The pass `atomics` has given the stack a path of its own.
            Memory::Private(_) => !is_atomic,
            _ => true,
        }
    }
}

/// The bits of two integers, the low one first. Two words are a vector, which needs no 64-bit integer.
fn join(b: &mut Builder<'_>, halves: [Value; 2]) -> Value {
    let half = b.type_of(halves[0]);
    let bits = 8 * b.layout(half).size as u32;
    if bits == 32 {
        let pair = b.vector_type(half, 2);
        return b.construct(pair, &halves);
    }
    let [low, high] = halves.map(|half| b.resize(half, 2 * bits, false));
    let high = b.binary_const(Op::ShiftLeftLogical, high, bits.into());
    b.binary(Op::BitwiseOr, low, high)
}

/// The two halves of a number, the low one first.
fn split(b: &mut Builder<'_>, value: Value) -> [Value; 2] {
    let bits = 4 * b.layout(b.type_of(value)).size as u32;
    if bits == 32 {
        let word = b.int_type(32);
        let pair = b.vector_type(word, 2);
        let words = b.emit(Op::Bitcast, pair, [value]);
        return [0, 1].map(|lane| b.extract(words, lane));
    }
    let int = b.int_type(2 * bits);
    let low = b.convert(Op::Bitcast, int, value);
    let high = b.binary_const(Op::ShiftRightLogical, low, bits.into());
    [low, high].map(|half| b.resize(half, bits, false))
}
