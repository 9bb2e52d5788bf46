//! Address spaces as storage classes, and the casts between them.

use smallvec::SmallVec;
use spirv_llc_mir::StorageClass::{self, *};
use spirv_llc_mir::spirv::Capability;
use spirv_llc_mir::{Extension, LowerError, Module, Op, Target, TypeId};

use super::{Ty, Types};
use crate::Result;

/// The choices in mapping a module's address spaces.
///
/// Each costs a driver something, so lowering starts without it, and starts again once an
/// instruction turns out to need it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressSpaces {
    /// Address space 0 is `Generic`, because it holds more than the stack.
    pub flat: bool,
    /// Address space 2 is `CrossWorkgroup`, because its pointers mix with others.
    pub constant_is_global: bool,
    /// Variables are whole aligned words, because an atomic operation uses the word around its value.
    pub whole_words: bool,
}

pub(crate) fn is_usm(class: StorageClass) -> bool {
    matches!(class, DeviceOnlyALTERA | HostOnlyALTERA)
}

impl Types {
    /// The storage class of pointers in address space `space`.
    pub fn class(&self, space: u32, target: &Target) -> Result<StorageClass> {
        let has_usm = target.has(Extension::IntelUsmStorageClasses);
        Ok(match space {
            0 if self.spaces.flat => Generic,
            0 => Function,
            5.. if space == self.layout.stack_space => Generic,
            2 if !self.spaces.constant_is_global => UniformConstant,
            5 if has_usm => DeviceOnlyALTERA,
            6 if has_usm => HostOnlyALTERA,
            1 | 2 | 5 | 6 => CrossWorkgroup,
            3 => Workgroup,
            4 => Generic,
            7 => Input,
            9 => CodeSectionINTEL,
            _ => return Err(LowerError::unsupported(format!("address space {space}"))),
        })
    }

    /// [`class`](Self::class), unless the data layout makes those pointers unlike the target's.
    pub fn pointer_class(&self, space: u32, target: &Target) -> Result<StorageClass> {
        self.layout.check_pointers(space)?;
        self.class(space, target)
    }

    /// Notes that a `ty` may come from the host, so that a plain pointer in it does not point to the stack.
    pub fn expect_from_host(&mut self, ty: Ty, target: &Target) {
        self.wanted_spaces.flat |= self[ty].holds_stack_pointer && target.allows(Capability::GenericPointer);
    }

    /// The casts that turn a value of type `from` into one of type `to`, each with its result type.
    ///
    /// If it fails for want of another mapping, [`wanted_spaces`](Self::wanted_spaces) says which.
    pub fn pointer_casts(
        &mut self,
        module: &mut Module,
        from: TypeId,
        to: TypeId,
    ) -> Result<SmallVec<[(Op, TypeId); 4]>> {
        let Some(((mut class, pointee), (goal, _))) =
            module.pointer_parts(from).zip(module.pointer_parts(to))
        else {
            let (from, to) = (module.type_declaration(from).op, module.type_declaration(to).op);
            return Err(LowerError::unsupported(format!(
                "a value of Op{from:?} used as one of another Op{to:?}"
            )));
        };
        let mut casts = SmallVec::new();
        if class != goal && [class, goal].contains(&CodeSectionINTEL) {
            casts.extend([(Op::ConvertPtrToU, module.size_type()), (Op::ConvertUToPtr, to)]);
            return Ok(casts);
        }
        self.check_class_cast(class, goal)?;
        while class != goal {
            let (op, next) = match class {
                _ if is_usm(class) => (Op::PtrCastToCrossWorkgroupALTERA, CrossWorkgroup),
                CrossWorkgroup if is_usm(goal) => (Op::CrossWorkgroupCastToPtrALTERA, goal),
                Generic => (Op::GenericCastToPtr, if is_usm(goal) { CrossWorkgroup } else { goal }),
                _ => (Op::PtrCastToGeneric, Generic),
            };
            casts.push((op, module.pointer_type(next, pointee)));
            class = next;
        }
        if casts.last().map_or(from, |&(_, ty)| ty) != to {
            casts.push((Op::Bitcast, to));
        }
        Ok(casts)
    }

    fn check_class_cast(&mut self, from: StorageClass, to: StorageClass) -> Result<()> {
        let involves = |class| from != to && (from == class || to == class);
        let needs_flat = involves(Function) && !involves(Generic) && !self.spaces.flat;
        if !(needs_flat || involves(UniformConstant) || involves(Input)) {
            return Ok(());
        }
        self.wanted_spaces.flat |= needs_flat;
        self.wanted_spaces.constant_is_global |= involves(UniformConstant);
        Err(LowerError::unsupported(format!("a cast of a pointer from {from:?} to {to:?} storage")))
    }
}
