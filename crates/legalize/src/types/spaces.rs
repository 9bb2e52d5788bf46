//! Address spaces as storage classes, and the casts between them.

use smallvec::SmallVec;
use spirv_llc_mir::StorageClass::{self, *};
use spirv_llc_mir::{Extension, LowerError, Module, Op, Target, TypeId};

use super::Types;
use crate::Result;

/// The two choices in mapping a module's address spaces.
///
/// Both cost a driver something, so lowering starts without them, and starts again with the one
/// that a cast turns out to need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressSpaces {
    /// Address space 0 is `Generic`, because it holds more than the stack.
    pub flat: bool,
    /// Address space 2 is `CrossWorkgroup`, because its pointers mix with others.
    pub constant_is_global: bool,
}

impl AddressSpaces {
    /// The storage class of pointers in address space `space`.
    pub fn class(self, space: u32, target: &Target) -> Result<StorageClass> {
        let has_usm = target.has(Extension::IntelUsmStorageClasses);
        Ok(match space {
            0 if self.flat => Generic,
            0 => Function,
            2 if !self.constant_is_global => UniformConstant,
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
}

fn is_usm(class: StorageClass) -> bool {
    matches!(class, DeviceOnlyALTERA | HostOnlyALTERA)
}

impl Types {
    /// The storage class of the pointer type of address space `space`.
    pub fn pointer_class(&self, space: u32, target: &Target) -> Result<StorageClass> {
        self.layout.check_pointers(space)?;
        self.spaces.class(space, target)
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
