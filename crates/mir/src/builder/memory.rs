//! Variables, pointer casts, loads and stores.

use spirv::{BuiltIn, MemoryAccess, Op, StorageClass};

use crate::{Builder, ConstantKind, Flags, Operand, TypeId, Value, operands};

/// How a load or store touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// The alignment of the address in bytes; 0 for that of the type.
    pub align: u32,
    /// Whether the access must happen exactly as written.
    pub volatile: bool,
    /// Whether the address is unlikely to be used again soon.
    pub nontemporal: bool,
}

impl Access {
    /// An ordinary access to an address that is a multiple of `align`.
    pub fn aligned(align: u32) -> Self {
        Self { align, ..Self::default() }
    }

    /// The same access, `offset` bytes further on.
    #[must_use]
    pub fn at_offset(self, offset: u64) -> Self {
        Self { align: self.align.min(1 << offset.trailing_zeros().min(31)), ..self }
    }

    /// The memory operands that say all this.
    pub fn operands(self) -> impl Iterator<Item = Operand> {
        let mut mask = MemoryAccess::NONE;
        mask.set(MemoryAccess::VOLATILE, self.volatile);
        mask.set(MemoryAccess::ALIGNED, self.align != 0);
        mask.set(MemoryAccess::NONTEMPORAL, self.nontemporal);
        [mask.bits(), self.align].into_iter().filter(|&word| word != 0).map(Operand::Literal)
    }
}

impl Builder<'_> {
    /// A new variable of the function that holds a `pointee`.
    pub fn variable(&mut self, pointee: TypeId) -> Value {
        let ty = self.pointer_type(StorageClass::Function, pointee);
        let inst = self.body.create(Op::Variable, ty, self.origin, operands![StorageClass::Function as u32]);
        self.variables.push(inst);
        inst.into()
    }

    /// The storage class of `value`, if it is a pointer.
    pub fn class_of(&self, value: Value) -> Option<StorageClass> {
        self.pointer_parts(self.type_of(value)).map(|(class, _)| class)
    }

    /// What `value` points to, if it is a pointer.
    pub fn pointee_of(&self, value: Value) -> Option<TypeId> {
        self.pointer_parts(self.type_of(value)).map(|(_, pointee)| pointee)
    }

    /// `pointer` as a pointer to `pointee`, in the same storage class.
    pub fn cast_pointee(&mut self, pointer: Value, pointee: TypeId) -> Value {
        match self.pointer_parts(self.type_of(pointer)) {
            Some((class, current)) if current != pointee => {
                let ty = self.pointer_type(class, pointee);
                self.cast_pointer(Op::Bitcast, ty, pointer)
            }
            _ => pointer,
        }
    }

    /// `pointer` in another storage class. One of the two classes must be `Generic`, and the other
    /// `Function`, `Workgroup` or `CrossWorkgroup`.
    pub fn cast_class(&mut self, pointer: Value, class: StorageClass) -> Value {
        match self.pointer_parts(self.type_of(pointer)) {
            Some((current, pointee)) if current != class => {
                let op =
                    if class == StorageClass::Generic { Op::PtrCastToGeneric } else { Op::GenericCastToPtr };
                let ty = self.pointer_type(class, pointee);
                self.cast_pointer(op, ty, pointer)
            }
            _ => pointer,
        }
    }

    /// The cast `op` of `pointer` to `ty`, made once in each block.
    pub fn cast_pointer(&mut self, op: Op, ty: TypeId, pointer: Value) -> Value {
        match self.constant_kind(pointer) {
            Some(ConstantKind::Null) => return self.null(ty).into(),
            Some(ConstantKind::Undef) => return self.undef(ty).into(),
            _ => {}
        }
        if let Some(&(block, cast)) = self.casts.get(&(pointer, ty))
            && block == self.block
        {
            return cast;
        }
        let cast = self.with_flags(self.flags & Flags::GLUE, |b| b.emit(op, ty, [pointer]));
        self.casts.insert((pointer, ty), (self.block, cast));
        cast
    }

    /// The address of element `index` in an array of `element`s that starts at `base`.
    pub fn element_pointer(&mut self, element: TypeId, base: Value, index: Value) -> Value {
        let base = self.cast_pointee(base, element);
        if self.is_zero(index) {
            base
        } else {
            self.emit(Op::PtrAccessChain, self.type_of(base), [base, index])
        }
    }

    /// The address `offset` bytes after `base`.
    pub fn byte_offset(&mut self, base: Value, offset: u64) -> Value {
        if offset == 0 {
            return base;
        }
        let (byte, offset) = (self.int_type(8), self.size(offset));
        self.element_pointer(byte, base, offset)
    }

    /// Loads a `ty` through a pointer to anything.
    pub fn load(&mut self, ty: TypeId, pointer: Value, access: Access) -> Value {
        let pointer = self.cast_pointee(pointer, ty);
        self.emit(Op::Load, ty, operands![pointer].into_iter().chain(access.operands()))
    }

    /// Stores `value` through a pointer to anything.
    pub fn store(&mut self, pointer: Value, value: Value, access: Access) {
        let pointer = self.cast_pointee(pointer, self.type_of(value));
        self.emit_void(Op::Store, operands![pointer, value].into_iter().chain(access.operands()));
    }

    /// Copies `size` bytes between two regions that do not overlap.
    pub fn copy_bytes(
        &mut self,
        (target, write): (Value, Access),
        (source, read): (Value, Access),
        size: Value,
    ) {
        if self.is_zero(size) {
            return;
        }
        // One set of memory operands is all that drivers read, and all that there is before SPIR-V 1.4.
        let both = Access { align: write.align.min(read.align), ..write };
        self.emit_void(
            Op::CopyMemorySized,
            operands![target, source, size].into_iter().chain(both.operands()),
        );
    }

    /// Reads the builtin variable `builtin`, whose type is `ty`.
    pub fn load_builtin(&mut self, builtin: BuiltIn, ty: TypeId) -> Value {
        let variable = self.builtin_variable(builtin, ty);
        self.load(ty, variable.into(), Access::default())
    }
}
