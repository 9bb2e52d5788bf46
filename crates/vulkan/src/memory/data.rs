//! The module's own constants and variables, which lie in two buffers that the host fills from the reflection.
//! A third buffer takes what `printf` writes.

use spirv_llc_mir::{
    Body, CallGraph, Chain, ConstId, ConstantKind, FunctionId, GlobalId, Linkage, LowerError, Module, Op,
    Operand, References, Report, Site, Space, Table, Value, sign_extend,
};

use super::addresses::Addresses;
use super::flow::Flow;
use super::regions::Regions;
use super::resources::{ADDRESS_BYTES, Addressing, Home, Resources};
use super::slots::Slot;
use crate::reflection::{Fact, state};

/// The reflection has the bytes of a buffer as one string of hexadecimal digits, which fills one instruction.
const MAX_BYTES: u64 = 131_056;
/// How many operations may compute one number of an initialiser.
const MAX_STEPS: u32 = 256;

#[derive(Default)]
struct Buffer {
    variables: Vec<(GlobalId, u64)>,
    size: u64,
}

/// The buffers of constants, of variables and of `printf`.
pub(super) struct Data([Buffer; 3]);

/// A number, or an address as a variable and an offset.
#[derive(Clone, Copy)]
struct Linked {
    base: Option<GlobalId>,
    offset: u64,
}

/// The contents of a buffer.
struct Image {
    bytes: Vec<u8>,
    /// The addresses that are not written yet.
    pointers: Vec<HeldAddress>,
}

struct HeldAddress {
    at: u64,
    size: u64,
    base: GlobalId,
    offset: u64,
}

impl Data {
    pub(super) fn lay_out(module: &Module, resources: &mut Resources) -> Result<Self, Report> {
        let is_data = |&id: &GlobalId| {
            !matches!(module.space(module.globals[id].ty), None | Some(Space::Local | Space::Input))
        };
        let kernels = module.kernels().into_iter().map(Operand::from);
        let mut variables: Vec<_> = References::new(module)
            .reached_from(kernels)
            .filter_map(Operand::global)
            .filter(is_data)
            .collect();
        variables.sort_unstable();

        // The host can only relocate an address within the buffer of variables.
        let holds_address = module.constants_holding(|operand| operand.global().is_some());
        let is_relocated = resources.addressing == Addressing::Device
            && variables
                .iter()
                .any(|&id| module.globals[id].initializer.is_some_and(|contents| holds_address[contents]));
        let mut data = Self(Default::default());
        for id in variables {
            let size = module.layout(module.globals[id].held).size.max(1);
            if module.globals[id].linkage == Linkage::Import {
                data.0[Slot::PRINTF.0 as usize] = Buffer { variables: vec![(id, 0)], size };
                resources.homes.insert(id, Home::Buffer { slot: Slot::PRINTF, offset: 0 });
                continue;
            }
            resources.has_data = true;
            let start = |buffer: &Buffer| buffer.size.next_multiple_of(module.alignment_of(id).max(4));
            let is_constant = module.globals[id].is_constant() && !is_relocated;
            let fits = start(&data.0[0]).saturating_add(size) <= MAX_BYTES;
            let slot = if is_constant && fits { Slot::CONSTANTS } else { Slot::VARIABLES };
            let buffer = &mut data.0[slot.0 as usize];
            let offset = start(buffer);
            buffer.size = offset.saturating_add(size);
            LowerError::check_limit(
                "on Vulkan, the size in bytes of the module's variables",
                buffer.size,
                MAX_BYTES,
            )
            .map_err(|error| error.at(Site::Global(id)))?;
            buffer.variables.push((id, offset));
            resources.homes.insert(id, Home::Buffer { slot, offset });
        }
        Ok(data)
    }

    /// The slots that hold anything. If they have addresses, those lead the push constants in this order.
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        [Slot::CONSTANTS, Slot::VARIABLES, Slot::PRINTF]
            .into_iter()
            .filter(|slot| self.0[slot.0 as usize].size > 0)
    }

    /// Whether each function may call `printf`.
    pub(super) fn printing(&self, module: &Module) -> Table<FunctionId, bool> {
        let Some(&(buffer, _)) = self.0[Slot::PRINTF.0 as usize].variables.first() else {
            return Table::filled(module.functions.len(), false);
        };
        let prints = |&function: &FunctionId| {
            let body = &module.functions[function].body;
            body.instructions().any(|inst| body.operands(inst).contains(&buffer.into()))
        };
        CallGraph::new(module).leading_to(module.definitions().into_iter().filter(prints))
    }

    /// The variables whose addresses are in initialisers.
    pub(super) fn held_addresses(&self, module: &Module) -> Vec<GlobalId> {
        let variables = self.0.iter().flat_map(|buffer| &buffer.variables);
        let initializers = variables.filter_map(|&(id, _)| module.globals[id].initializer).map(Operand::from);
        References::of_initializers(module).reached_from(initializers).filter_map(Operand::global).collect()
    }

    /// Tells the host what each buffer holds, and where the kernels expect it.
    pub(super) fn reflect(
        &self,
        module: &mut Module,
        flow: &Flow,
        regions: &Regions,
        addresses: &Addresses<'_>,
    ) -> Result<(), Report> {
        for (position, slot) in (0..).zip(self.slots()) {
            let pushed = [position * ADDRESS_BYTES, ADDRESS_BYTES];
            if slot == Slot::PRINTF {
                let (fact, [first, second]) = match addresses.resources.addressing {
                    Addressing::SlotDescriptors => {
                        (Fact::PrintfBufferStorageBuffer, addresses.resources.descriptor(slot))
                    }
                    _ => (Fact::PrintfBufferPointerPushConstant, pushed),
                };
                state(module, fact, &[], &[first, second, self.0[slot.0 as usize].size as u32], None);
                continue;
            }
            let (mut image, mut relocations) = (Image::of(module, &self.0[slot.0 as usize])?, Vec::new());
            for HeldAddress { at, size, base, offset } in std::mem::take(&mut image.pointers) {
                let (region, start) = regions.start_of_variable(flow, base);
                let target = start.wrapping_add(offset);
                match (addresses.fixed_base(region), u32::try_from(target)) {
                    (Some(base), _) => image.put(at, size, base.wrapping_add(target)),
                    (None, Ok(target)) if size == ADDRESS_BYTES.into() => {
                        relocations.push([target, at as u32, ADDRESS_BYTES])
                    }
                    _ => {
                        let what = "an initialiser with a part of this variable's address, or with one far outside it,";
                        return Err(LowerError::not_on_vulkan(what).at(Site::Global(base)));
                    }
                }
            }

            let digits = Some(Operand::StringRef(module.intern_string(&hex::encode(&image.bytes))));
            let (fact, place) = match (slot, addresses.resources.addressing) {
                (Slot::CONSTANTS, Addressing::SlotDescriptors) => {
                    (Fact::ConstantDataStorageBuffer, addresses.resources.descriptor(slot))
                }
                (_, Addressing::SlotDescriptors) => {
                    (Fact::ProgramScopeVariablesStorageBuffer, addresses.resources.descriptor(slot))
                }
                (Slot::CONSTANTS, _) => (Fact::ConstantDataPointerPushConstant, pushed),
                _ => (Fact::ProgramScopeVariablePointerPushConstant, pushed),
            };
            state(module, fact, &[], &place, digits);
            for relocation in relocations {
                state(module, Fact::ProgramScopeVariablePointerRelocation, &[], &relocation, None);
            }
        }
        Ok(())
    }
}

impl Image {
    fn of(module: &Module, buffer: &Buffer) -> Result<Self, Report> {
        let mut image =
            Self { bytes: vec![0; buffer.size.next_multiple_of(4) as usize], pointers: Vec::new() };
        for &(id, offset) in &buffer.variables {
            if let Some(contents) = module.globals[id].initializer {
                image.write(module, contents, offset).map_err(|error| error.at(Site::Global(id)))?;
            }
        }
        Ok(image)
    }

    fn put(&mut self, at: u64, size: u64, number: u64) {
        self.bytes[at as usize..][..size as usize].copy_from_slice(&number.to_le_bytes()[..size as usize]);
    }

    fn write(&mut self, module: &Module, constant: ConstId, at: u64) -> Result<(), LowerError> {
        let (ty, size) = (module[constant].ty, module.layout(module[constant].ty).size);
        match module[constant].kind {
            ConstantKind::Null | ConstantKind::Undef => {}
            _ if size == 0 => {}
            ConstantKind::Composite(_) | ConstantKind::Instruction { op: Op::SpecConstantComposite, .. } => {
                for (index, part) in
                    (0..).zip(module.constant_operands(constant).filter_map(Operand::constant))
                {
                    let (_, start) =
                        module.part_at(ty, index).expect("a composite has a part for each operand");
                    self.write(module, part, at + start)?;
                }
            }
            _ => match link(module, constant.into(), &mut { MAX_STEPS }).filter(|_| size <= 8) {
                Some(Linked { base: None, offset }) => self.put(at, size, offset),
                Some(Linked { base: Some(base), offset }) => {
                    self.pointers.push(HeldAddress { at, size, base, offset })
                }
                None => return Err(LowerError::not_on_vulkan("this expression in an initialiser")),
            },
        }
        Ok(())
    }
}

/// What a linker would make of the scalar `value`, within a number of `steps`.
fn link(module: &Module, value: Value, steps: &mut u32) -> Option<Linked> {
    let Value::Const(constant) = value else {
        return Some(Linked { base: Operand::from(value).global(), offset: 0 });
    };
    let Some((op, operands)) = module.constant_definition(constant) else {
        // A pointer that is null or undefined has no bits of its own.
        return Some(Linked { base: None, offset: module.constant_bits(value).unwrap_or_default() });
    };
    *steps = steps.checked_sub(1)?;
    let mut operand = |index: usize| link(module, operands.get(index)?.value()?, steps);
    let moved = |from: Linked, by: u64| Linked { offset: from.offset.wrapping_add(by), ..from };
    match (op, Chain::of(op, operands)) {
        (_, Some(chain)) => Some(moved(operand(1)?, chain.offset(module, &Body::default()).known()?)),
        (Op::Bitcast | Op::ConvertPtrToU | Op::ConvertUToPtr, _) => operand(0),
        (Op::IAdd, _) => match (operand(0)?, operand(1)?) {
            (from, Linked { base: None, offset }) | (Linked { base: None, offset }, from) => {
                Some(moved(from, sign_extend(offset, module.int_bits(module[constant].ty)?) as u64))
            }
            _ => None,
        },
        _ => None,
    }
}
