//! Pointer casts, comparisons and address arithmetic.

use smallvec::SmallVec;
use spirv_llc_mir::{Flags, Op, Operand, StorageClass, Type, TypeId, Value, Version};

use crate::int::{Int, LIMB_BITS, container_bits};
use crate::{IntPredicate, Kind, Legalizer, Result, Ty, Typed};

impl Legalizer<'_> {
    /// `value` with exactly the type `ty`. Only pointers, and constants for handles, can differ from it.
    pub fn coerce(&mut self, value: Value, ty: TypeId) -> Result<Value> {
        let from = self.b.type_of(value);
        if from == ty {
            return Ok(value);
        }
        if let Some(handle) = crate::handle::from_constant(&mut self.b, value, ty) {
            return Ok(handle);
        }
        let casts = self.types.pointer_casts(&mut self.b, from, ty)?;
        Ok(casts.into_iter().fold(value, |value, (op, ty)| self.b.cast_pointer(op, ty, value)))
    }

    /// Fails if nothing may be stored through `pointer`.
    pub fn check_writable(&mut self, pointer: Value) -> Result<()> {
        let class = self.b.class_of(pointer);
        // A store to constant memory is undefined only if it runs, so the module must still compile.
        self.types.wanted_spaces.constant_is_global |= class == Some(StorageClass::UniformConstant);
        match class {
            Some(StorageClass::UniformConstant | StorageClass::Input | StorageClass::CodeSectionINTEL)
            | None => Err(spirv_llc_mir::LowerError::unsupported("a store to read-only storage")),
            _ => Ok(()),
        }
    }

    /// The type that a pointer like `pointer` has in the storage class of `ty`; else that of `ty`.
    pub fn type_with_pointee_of(&mut self, pointer: Value, ty: Ty) -> TypeId {
        match (self.types[ty].kind, self.b.pointee_of(pointer)) {
            (Kind::Pointer(class), Some(pointee)) => self.b.pointer_type(class, pointee),
            _ => self.types[ty].value,
        }
    }

    /// `pointer` in the storage class of its address space.
    fn in_own_class(&mut self, pointer: Typed) -> Result<Value> {
        let ty = self.type_with_pointee_of(pointer.value, pointer.ty);
        self.coerce(pointer.value, ty)
    }

    pub(crate) fn cast_address_space(&mut self, pointer: Value, result: Ty) -> Result<Value> {
        use StorageClass::*;
        // A round trip through the generic address space does not make a pointer one to the stack.
        if self.types[result].kind == Kind::Pointer(Function)
            && let Some((Op::PtrCastToGeneric, &[Operand::Value(source)])) = self.b.definition(pointer)
            && self.b.class_of(source) != Some(Function)
        {
            return Ok(source);
        }
        // Where no cast exists, the pointer keeps its class until some use needs another.
        let can_wait = match (self.b.class_of(pointer), self.types[result].kind) {
            (Some(UniformConstant | Input | CodeSectionINTEL), _) => true,
            (Some(from), Kind::Pointer(Function)) => from != Generic,
            _ => false,
        };
        if can_wait && !self.b.is_zero(pointer) {
            Ok(pointer)
        } else {
            self.in_own_class(Typed { value: pointer, ty: result })
        }
    }

    /// A scalar pointer as an integer of its own width.
    pub(crate) fn address_of(&mut self, pointer: Typed) -> Result<Int> {
        let (value, ty) = (self.in_own_class(pointer)?, self.b.size_type());
        let value = if self.b.is_zero(value) {
            self.b.constant(ty, 0)
        } else {
            self.b.emit(Op::ConvertPtrToU, ty, [value])
        };
        Ok(Int { value, bits: self.b.target.pointer_bits })
    }

    /// Two pointers, or two other values of type `ty`, with one and the same MIR type.
    pub(crate) fn unify(&mut self, left: Value, right: Value, ty: Ty) -> Result<(Value, Value)> {
        if self.b.type_of(left) == self.b.type_of(right) {
            return Ok((left, right));
        }
        let common =
            self.type_with_pointee_of(if matches!(left, Value::Const(_)) { right } else { left }, ty);
        Ok((self.coerce(left, common)?, self.coerce(right, common)?))
    }

    /// `icmp` on pointers or vectors of them.
    pub fn compare_pointers(&mut self, predicate: IntPredicate, result: Ty, args: &[Typed]) -> Result<Value> {
        self.map_lanes(result, args, |this, _, args| {
            let direct = match predicate {
                _ if this.b.target.version() < Version::V1_4 => None,
                IntPredicate::Eq => Some(Op::PtrEqual),
                IntPredicate::Ne => Some(Op::PtrNotEqual),
                _ => None,
            };
            if let Some(op) = direct {
                let (left, right) = this.unify(args[0].value, args[1].value, args[0].ty)?;
                return Ok(this.b.compare(op, left, right));
            }
            let (left, right) = (this.address_of(args[0])?, this.address_of(args[1])?);
            Ok(left.compare(predicate, right, &mut this.b))
        })
    }

    /// `llvm.ptrmask`, as an offset, so that the result still points into the same object.
    pub fn mask_pointer(&mut self, result: Ty, args: &[Typed]) -> Result<Value> {
        self.map_lanes(result, args, |this, _, args| {
            let (address, mask, b) = (this.address_of(args[0])?, this.int(args[1]), &mut this.b);
            let offset = address.and(mask.resize(address.bits, true, b), b).sub(address, b);
            let byte = b.int_type(8);
            Ok(b.element_pointer(byte, args[0].value, offset.value))
        })
    }

    /// `getelementptr`, with the base and the indices in `args`.
    pub fn element_address(
        &mut self,
        stride: Ty,
        in_bounds: bool,
        result: Ty,
        args: &[Typed],
    ) -> Result<Value> {
        let op = if in_bounds { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
        self.map_lanes(result, args, |this, _, args| Ok(this.walk(op, stride, args[0].value, &args[1..])))
    }

    /// Follows `indices` with one access chain as far as the SPIR-V type has LLVM's structure.
    fn walk(&mut self, op: Op, stride: Ty, base: Value, indices: &[Typed]) -> Value {
        let Some((&first, rest)) = indices.split_first() else { return base };
        if rest.is_empty() && self.is_bytes(stride) {
            return self.advance(op, base, first, self.types[stride].size);
        }
        let mut chain = SmallVec::<[Value; 4]>::new();
        chain.extend([self.b.cast_pointee(base, self.types[stride].memory), self.index(first)]);
        let (mut ty, mut rest) = (stride, rest);
        while let Some((&index, later)) = rest.split_first() {
            let info = &self.types[ty];
            ty = match info.kind {
                Kind::Struct => {
                    let member = self.types.member(ty, self.b.constant_bits(index.value).unwrap_or(0) as u32);
                    chain.push(self.b.u32(member.index));
                    member.ty
                }
                Kind::Array { element, length: 1.. } => {
                    chain.push(self.index(index));
                    element
                }
                _ => break,
            };
            rest = later;
        }
        let class = self.b.class_of(base).unwrap_or(StorageClass::Function);
        let pointer_type = self.b.pointer_type(class, self.types[ty].memory);
        let pointer = self.b.emit(op, pointer_type, chain);
        match self.types[ty].kind {
            _ if rest.is_empty() => pointer,
            Kind::Vector { element, .. } => {
                self.advance(op, pointer, rest[0], self.types[element].bits.div_ceil(8))
            }
            Kind::Array { element, .. } => self.walk(op, element, pointer, rest),
            _ => pointer,
        }
    }

    /// Whether `ty` says nothing but a size: `i8`, or an array of it.
    fn is_bytes(&self, ty: Ty) -> bool {
        match self.types[ty].kind {
            Kind::Array { element, .. } => self.types[element].kind == Kind::Int(8),
            kind => kind == Kind::Int(8),
        }
    }

    /// The address `index * size` bytes after `base`, in steps of its pointee where that needs no cast.
    fn advance(&mut self, op: Op, base: Value, index: Typed, size: u64) -> Value {
        let (index, b) = (self.index(index), &mut self.b);
        let pointee =
            b.pointee_of(base).filter(|&pointee| matches!(b[pointee], Type::Int(_) | Type::Float(_)));
        let pointee_size = pointee.and_then(|pointee| b.scalar_bits(pointee)).map(|bits| i64::from(bits / 8));
        let known = b.constant_bits(index).and_then(|_| {
            let extended = b.resize(index, LIMB_BITS, true);
            b.constant_bits(extended).map(|index| index.wrapping_mul(size) as i64)
        });
        match (pointee_size, known) {
            (Some(unit), _) if unit as u64 == size => return b.emit(op, b.type_of(base), [base, index]),
            (Some(unit), Some(offset)) if offset % unit == 0 => {
                let steps = b.size((offset / unit) as u64);
                return b.emit(op, b.type_of(base), [base, steps]);
            }
            _ => {}
        }
        let offset = match known {
            _ if size == 1 => index,
            Some(offset) => b.size(offset as u64),
            None => {
                let index = b.resize(index, b.target.pointer_bits, true);
                b.binary_const(Op::IMul, index, size)
            }
        };
        let byte = b.int_type(8);
        let base = b.cast_pointee(base, byte);
        b.emit(op, b.type_of(base), [base, offset])
    }

    /// An index of any width as one that SPIR-V reads with the same sign.
    pub fn index(&mut self, index: Typed) -> Value {
        let (bits, pointer_bits) = (self.types.scalar_bits(index.ty), self.b.target.pointer_bits);
        if bits == container_bits(bits) && (32..=pointer_bits).contains(&bits) {
            return index.value;
        }
        let int = self.int(index);
        self.b.with_flags(Flags::GLUE, |b| int.resize(pointer_bits, true, b).value)
    }
}
