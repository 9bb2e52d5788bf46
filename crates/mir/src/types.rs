//! SPIR-V types, and the module's ways to make and inspect them.

use spirv::{AccessQualifier, Dim, ImageFormat, Op, StorageClass};

use crate::{ConstId, Module, Operand, Space, StringId, Table, TypeId};

/// A SPIR-V type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "variants and fields are named as in the SPIR-V specification")]
pub enum Type {
    Void,
    Bool,
    Int(u32),
    Float(FloatKind),
    Vector {
        element: TypeId,
        lanes: u32,
    },
    Array {
        element: TypeId,
        length: ConstId,
    },
    Struct(StructType),
    /// An array in memory that the host sees, with the `ArrayStride` of its element's size.
    StridedArray {
        element: TypeId,
        /// `None` for a run-time array.
        length: Option<ConstId>,
    },
    /// A structure with the decoration `Block`, whose only member is at offset 0.
    Block {
        member: TypeId,
        sharing: Sharing,
    },
    /// An opaque pointer.
    Pointer(Space),
    /// A pointer that a target has typed.
    TypedPointer {
        class: StorageClass,
        pointee: TypeId,
    },
    Function {
        result: TypeId,
        params: Box<[TypeId]>,
    },
    Image(ImageType),
    /// Any other `OpType…`: a sampler, event, pipe, queue, cooperative matrix and so on.
    Handle {
        op: Op,
        operands: Box<[Operand]>,
    },
}

impl Type {
    /// Whether it is an image, a sampler or a pair of them.
    pub fn is_image_or_sampler(&self) -> bool {
        matches!(self, Self::Image(_) | Self::Handle { op: Op::TypeSampler | Op::TypeSampledImage, .. })
    }
}

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the formats are named as in LLVM")]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
}

impl FloatKind {
    /// The width of a number.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    /// The stored bits of the significand, without the implicit one.
    pub fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Float => 23,
            Self::Double => 52,
        }
    }

    /// What the exponent field adds to the exponent; also the largest exponent.
    pub fn bias(self) -> u32 {
        (1 << (self.bits() - self.fraction_bits() - 2)) - 1
    }

    /// The encoding of positive infinity, which is also the mask of the exponent field.
    pub fn infinity(self) -> u64 {
        u64::from(2 * self.bias() + 1) << self.fraction_bits()
    }

    /// The encoding of `number`, rounded towards zero, or infinity where its exponent is too large.
    pub fn encode(self, number: f64) -> u64 {
        let (bits, fraction_bits) = (number.to_bits(), self.fraction_bits());
        let sign = bits >> 63 << (self.bits() - 1);
        let exponent = (bits >> 52 & 0x7ff) as i64 - 1023 + i64::from(self.bias());
        let significand = (bits & ((1 << 52) - 1) | 1 << 52) >> (52 - fraction_bits);
        match exponent {
            _ if self == Self::Double => bits,
            _ if number.is_nan() => self.infinity() | 1 << (fraction_bits - 1),
            _ if exponent > 2 * i64::from(self.bias()) => sign | self.infinity(),
            ..=0 => sign | significand.unbounded_shr((1 - exponent) as u32),
            _ => sign | (((exponent as u64 - 1) << fraction_bits) + significand),
        }
    }

    /// The number that `bits` encodes, if it is zero or normal.
    pub fn decode_normal(self, bits: u64) -> Option<f64> {
        let fraction_bits = self.fraction_bits();
        let sign = bits >> (self.bits() - 1) << 63;
        let fraction = bits & ((1 << fraction_bits) - 1);
        let exponent = match bits & self.infinity() {
            0 if fraction == 0 => 0,
            field if field == 0 || field == self.infinity() => return None,
            field => (field >> fraction_bits) + 1023 - u64::from(self.bias()),
        };
        Some(f64::from_bits(sign | exponent << 52 | fraction << (52 - fraction_bits)))
    }
}

/// A structure. Its name is part of its identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    /// The members, in order.
    pub members: Box<[TypeId]>,
    /// Whether the members follow each other without padding (`CPacked`).
    pub packed: bool,
    /// The name for `OpName`.
    pub name: Option<StringId>,
}

/// What others may do to the memory of a block while a kernel runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sharing {
    /// They may write to it, but need not be seen.
    Plain,
    /// What they write must be seen.
    Coherent,
    /// Nothing writes to it.
    Invariant,
}

impl Sharing {
    /// What the text form calls a block of this kind.
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Plain => "interface_block",
            Self::Coherent => "coherent_block",
            Self::Invariant => "invariant_block",
        }
    }
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "fields are named as in the SPIR-V specification")]
pub struct ImageType {
    pub sampled_type: TypeId,
    pub dim: Dim,
    pub depth: u8,
    pub arrayed: bool,
    pub multisampled: bool,
    pub sampled: u8,
    pub format: ImageFormat,
    pub access: AccessQualifier,
}

impl Module {
    /// `bool`.
    pub fn bool_type(&mut self) -> TypeId {
        self.intern_type(Type::Bool)
    }

    /// The integer as wide as a pointer.
    pub fn size_type(&mut self) -> TypeId {
        self.int_type(self.target.pointer_bits)
    }

    /// The floating-point type of format `kind`.
    pub fn float_type(&mut self, kind: FloatKind) -> TypeId {
        self.intern_type(Type::Float(kind))
    }

    /// A vector of `lanes` elements, or `element` itself for one lane.
    pub fn vector_type(&mut self, element: TypeId, lanes: u32) -> TypeId {
        if lanes == 1 { element } else { self.intern_type(Type::Vector { element, lanes }) }
    }

    /// An array of `length` elements, which must not be zero.
    pub fn array_type(&mut self, element: TypeId, length: u64) -> TypeId {
        let length_type = self.int_type(if length > i32::MAX as u64 { 64 } else { 32 });
        let length = self.scalar_constant(length_type, length);
        self.intern_type(Type::Array { element, length })
    }

    /// A structure with no name and natural alignment.
    pub fn struct_type(&mut self, members: &[TypeId]) -> TypeId {
        self.intern_type(Type::Struct(StructType { members: members.into(), packed: false, name: None }))
    }

    /// A structure with no name and no padding.
    pub fn packed_type(&mut self, members: &[TypeId]) -> TypeId {
        self.intern_type(Type::Struct(StructType { members: members.into(), packed: true, name: None }))
    }

    /// An array of `size` bytes.
    pub fn bytes_type(&mut self, size: u64) -> TypeId {
        let byte = self.int_type(8);
        self.array_type(byte, size)
    }

    /// A pointer to `pointee` in `class`.
    pub fn typed_pointer(&mut self, class: StorageClass, pointee: TypeId) -> TypeId {
        self.intern_type(Type::TypedPointer { class, pointee })
    }

    /// The type of a function.
    pub fn function_type(&mut self, result: TypeId, params: &[TypeId]) -> TypeId {
        self.intern_type(Type::Function { result, params: params.into() })
    }

    /// The type that `op` declares without operands, such as `OpTypeSampler`.
    pub fn handle_type(&mut self, op: Op) -> TypeId {
        self.intern_type(Type::Handle { op, operands: Box::default() })
    }

    /// `element` with as many lanes as `shape` has.
    pub fn with_element(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        self.vector_type(element, self.lanes(shape))
    }

    /// Booleans with as many lanes as `shape` has.
    pub fn bool_like(&mut self, shape: TypeId) -> TypeId {
        let element = self.bool_type();
        self.with_element(shape, element)
    }

    /// Integers of `bits` bits with as many lanes as `shape` has.
    pub fn int_like(&mut self, shape: TypeId, bits: u32) -> TypeId {
        let element = self.int_type(bits);
        self.with_element(shape, element)
    }

    /// Floats of format `kind` with as many lanes as `shape` has.
    pub fn float_like(&mut self, shape: TypeId, kind: FloatKind) -> TypeId {
        let element = self.float_type(kind);
        self.with_element(shape, element)
    }

    /// The number of lanes: 1 for anything but a vector.
    pub fn lanes(&self, ty: TypeId) -> u32 {
        if let Type::Vector { lanes, .. } = self[ty] { lanes } else { 1 }
    }

    /// The element of a vector; any other type is its own.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// The width of an integer, or of the integers in a vector.
    pub fn int_bits(&self, ty: TypeId) -> Option<u32> {
        if let Type::Int(bits) = self[self.scalar(ty)] { Some(bits) } else { None }
    }

    /// The format of a float, or of the floats in a vector.
    pub fn float_kind(&self, ty: TypeId) -> Option<FloatKind> {
        if let Type::Float(kind) = self[self.scalar(ty)] { Some(kind) } else { None }
    }

    /// The width of a number, or of the numbers in a vector.
    pub fn scalar_bits(&self, ty: TypeId) -> Option<u32> {
        self.int_bits(ty).or_else(|| self.float_kind(ty).map(FloatKind::bits))
    }

    /// Whether `ty` is a Boolean or a vector of them.
    pub fn is_bool(&self, ty: TypeId) -> bool {
        matches!(self[self.scalar(ty)], Type::Bool)
    }

    /// Whether `ty` is `void`.
    pub fn is_void(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Void)
    }

    /// The space of an opaque pointer.
    pub fn space(&self, ty: TypeId) -> Option<Space> {
        if let Type::Pointer(space) = self[ty] { Some(space) } else { None }
    }

    /// For each type, whether it is `wanted` or has a part that is.
    pub fn types_holding(&self, wanted: impl Fn(&Type) -> bool) -> Table<TypeId, bool> {
        let mut holds = Table::default();
        for id in self.type_ids() {
            let has_part = match &self[id] {
                Type::Vector { element, .. } | Type::Array { element, .. } => holds[*element],
                Type::Struct(structure) => structure.members.iter().any(|&member| holds[member]),
                _ => false,
            };
            holds.push(has_part || wanted(&self[id]));
        }
        holds
    }

    /// The storage class and pointee of a typed pointer.
    pub fn pointer_parts(&self, ty: TypeId) -> Option<(StorageClass, TypeId)> {
        if let Type::TypedPointer { class, pointee } = self[ty] { Some((class, pointee)) } else { None }
    }

    /// The result and parameters of a function type.
    pub fn signature(&self, ty: TypeId) -> Option<(TypeId, &[TypeId])> {
        if let Type::Function { result, params } = &self[ty] { Some((*result, params)) } else { None }
    }

    /// The number of direct parts of a vector, array or structure.
    pub fn part_count(&self, ty: TypeId) -> Option<u64> {
        match &self[ty] {
            Type::Vector { lanes, .. } => Some(u64::from(*lanes)),
            Type::Array { length, .. } => self.constant_bits((*length).into()),
            Type::Struct(structure) => Some(structure.members.len() as u64),
            _ => None,
        }
    }

    /// The type of part `index` of a vector, array or structure.
    pub fn part_type(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        match &self[ty] {
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(*element),
            Type::Struct(structure) => structure.members.get(index as usize).copied(),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FloatKind::*;

    #[test]
    fn encodes_normal_subnormal_and_special_numbers() {
        assert_eq!(Half.encode(1.0), 0x3c00);
        assert_eq!(Half.encode(-2f64.powi(-24)), 0x8001);
        assert_eq!(Half.encode(65536.0), 0x7c00);
        assert_eq!(BFloat.encode(f64::NAN), 0x7fc0);
        assert_eq!(Float.encode(-0.0), 0x8000_0000);
        assert_eq!(Float.encode(0.75), u64::from(0.75f32.to_bits()));
        assert_eq!(Double.encode(0.1), 0.1f64.to_bits());
    }

    #[test]
    fn decodes_only_zero_and_normal_numbers() {
        assert_eq!(Half.decode_normal(0xbe00), Some(-1.5));
        assert_eq!(Float.decode_normal(0x8000_0000).map(f64::to_bits), Some(1 << 63));
        assert_eq!(Double.decode_normal(0.1f64.to_bits()), Some(0.1));
        assert_eq!([1, 0x7c00, 0x7e00].map(|bits| Half.decode_normal(bits)), [None; 3]);
    }
}
