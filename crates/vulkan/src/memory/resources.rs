//! What the host supplies: the buffers, and the local memory whose size it chooses.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_llc_mir::spirv::{Decoration as Kind, StorageClass};
use spirv_llc_mir::{
    Access, Buffers, Builder, ConstId, Decoration, FunctionId, GlobalId, LowerError, Module, Op, Space,
    TypeId, Value,
};

use super::slots::Slot;
use crate::reflection::{Fact, is_stated};

/// The descriptor sets hold literal samplers, arguments, the module's data, and the buffer of `printf`, in this
/// order. What the module lacks takes no set.
pub(crate) const LITERAL_SAMPLER_SET: u32 = 0;
/// The size of a device address.
pub(super) const ADDRESS_BYTES: u32 = 8;

/// What a pointer into a buffer is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Addressing {
    /// A device address.
    Device,
    /// A slot and an offset, where each slot has a device address. That is for pointers too narrow to hold one.
    SlotAddresses,
    /// A slot and an offset, where each slot has a descriptor.
    SlotDescriptors,
}

impl Addressing {
    fn of(module: &Module) -> Self {
        match (module.target.vulkan().map(|vulkan| vulkan.buffers), module.target.pointer_bits) {
            (Some(Buffers::Addresses), 64) => Self::Device,
            (Some(Buffers::Addresses), _) => Self::SlotAddresses,
            _ => Self::SlotDescriptors,
        }
    }
}

/// Whether a pointer into `space` is a device address, which is used in the same way wherever it comes from.
pub(crate) fn is_device_address(module: &Module, space: Space) -> bool {
    matches!(space, Space::Global | Space::Constant) && Addressing::of(module) == Addressing::Device
}

/// Where a variable lies that is neither private nor local with a size of its own.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Buffer {
        slot: Slot,
        offset: u64,
    },
    /// In local memory, with the size in bytes that this specialisation constant gives.
    LocalArgument(ConstId),
}

pub(super) struct Resources {
    pub(super) addressing: Addressing,
    pub(super) argument_set: u32,
    /// Whether any kernel has an argument in that set.
    pub(super) binds_arguments: bool,
    /// Whether the module has constants or variables.
    pub(super) has_data: bool,
    pub(super) homes: FxHashMap<GlobalId, Home>,
    /// The buffers that nothing else overlaps.
    pub(super) unaliased: FxHashSet<(FunctionId, Slot)>,
    /// The pointers that are the device addresses of arguments, and whether each buffer is invariant.
    pub(super) device_arguments: FxHashMap<(FunctionId, Value), bool>,
    /// The variables that stand for buffers which cannot change while their kernel runs.
    pub(super) invariant: FxHashSet<GlobalId>,
    /// The private variable in which a kernel leaves the device address of each slot, as two words.
    slot_addresses: FxHashMap<Slot, GlobalId>,
}

impl Resources {
    pub(super) fn new(module: &Module) -> Self {
        Self {
            addressing: Addressing::of(module),
            argument_set: argument_set(module),
            binds_arguments: false,
            has_data: false,
            homes: FxHashMap::default(),
            unaliased: FxHashSet::default(),
            device_arguments: FxHashMap::default(),
            invariant: FxHashSet::default(),
            slot_addresses: FxHashMap::default(),
        }
    }

    /// The descriptor set and the binding of `slot`.
    pub(super) fn descriptor(&self, slot: Slot) -> [u32; 2] {
        let data_set = self.argument_set + u32::from(self.binds_arguments);
        match slot {
            Slot::CONSTANTS | Slot::VARIABLES => [data_set, slot.0],
            Slot::PRINTF => [data_set + u32::from(self.has_data), 0],
            _ => [self.argument_set, slot.0 - Slot::FIRST_ARGUMENT.0],
        }
    }

    pub(super) fn store_slot_address(&mut self, b: &mut Builder<'_>, slot: Slot, address: Value) {
        let ty = b.type_of(address);
        let add = || add_variable(b, &format!("buffer_address.{}", slot.0), StorageClass::Private, ty);
        let variable = *self.slot_addresses.entry(slot).or_insert_with(add);
        b.store(variable.into(), address, Access::default());
    }

    /// The device address of `slot`, as a `ty`.
    pub(super) fn slot_address(&self, b: &mut Builder<'_>, slot: Slot, ty: TypeId) -> Value {
        let variable = self.slot_addresses[&slot];
        let words = b.load(b.globals[variable].held, variable.into(), Access::default());
        b.emit(Op::Bitcast, ty, [words])
    }
}

/// The descriptor set of a kernel's arguments.
pub(crate) fn argument_set(module: &Module) -> u32 {
    is_stated(module, Fact::LiteralSampler).into()
}

/// The error that `what`, a noun phrase, needs real addresses.
pub(super) fn needs_addresses(what: &str) -> LowerError {
    LowerError::Malformed(format!("{what} needs --vulkan-buffers=addresses and 64-bit pointers"))
}

/// Declares a variable of the compiler's own, whose address has its final type.
pub(crate) fn add_variable(module: &mut Module, name: &str, class: StorageClass, held: TypeId) -> GlobalId {
    let name = module.generated_name(name);
    let id = module.add_global(Some(name), Space::Private, held);
    module.globals[id].ty = module.typed_pointer(class, held);
    id
}

pub(crate) fn bind(module: &mut Module, variable: GlobalId, [set, binding]: [u32; 2]) {
    let decorations =
        [Decoration::new(Kind::DescriptorSet, &[set]), Decoration::new(Kind::Binding, &[binding])];
    module.globals[variable].decorations.extend(decorations);
}

/// The address of the `ty` that `indices` lead to from the typed pointer `base`.
pub(super) fn access_chain(b: &mut Builder<'_>, ty: TypeId, base: Value, indices: &[Value]) -> Value {
    let (class, _) = b.pointer_parts(b.type_of(base)).expect("the base is typed");
    let pointer = b.typed_pointer(class, ty);
    b.emit(Op::AccessChain, pointer, [base].iter().chain(indices).copied())
}
