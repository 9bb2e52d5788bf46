//! Gives each region whose pointers are whole addresses a range of the numbers that a pointer can hold.
//!
//! The numbers fall into equal spans. The first has null, private memory in its second quarter and local memory
//! in its third, and each later one is a slot. With 64 bits the spans lie where no device has memory.

use rustc_hash::FxHashMap;
use spirv_llc_mir::{Builder, LowerError, Module, Op, Report, Site, Space, Value};

use super::regions::{Memory, RegionId, Regions};
use super::resources::Resources;
use super::slots::Slot;
use crate::arithmetic::add_const;

/// More local memory than any device has, which an argument may therefore take.
const LOCAL_ARGUMENT_BYTES: u64 = 1 << 18;

pub(super) struct Addresses<'a> {
    pub(super) resources: &'a Resources,
    origin: u64,
    span: u64,
    bases: Vec<Option<u64>>,
}

impl<'a> Addresses<'a> {
    pub(super) fn new(module: &Module, resources: &'a Resources, regions: &Regions) -> Result<Self, Report> {
        let addressed = || (0..regions.len()).filter(|&id| regions[id].is_addressed);
        let mut slots = FxHashMap::<Slot, u64>::default();
        for id in addressed() {
            if let Memory::Buffer(_, slot) = regions[id].memory {
                let number = slots.len() as u64 + 1;
                slots.entry(slot).or_insert(number);
            }
        }
        let (origin, span) = match module.target.pointer_bits {
            64 => (1 << 62, 1 << 40),
            _ => (0, (1 << 32) / (slots.len() as u64 + 1).next_power_of_two()),
        };

        let mut addresses = Self { resources, origin, span, bases: vec![None; regions.len()] };
        let mut used = [0u64; 2];
        for id in addressed() {
            let region = &regions[id];
            let (space, used) = match region.memory {
                Memory::Device => continue,
                Memory::Buffer(_, slot) => {
                    addresses.bases[id] = Some(origin + slots[&slot] * span);
                    continue;
                }
                Memory::Private(_) => (Space::Private, &mut used[0]),
                Memory::Local(_) => (Space::Local, &mut used[1]),
            };
            let start = used.next_multiple_of(region.align);
            *used = start + region.size + if region.arguments.is_empty() { 1 } else { LOCAL_ARGUMENT_BYTES };
            LowerError::check_limit(
                "the size in bytes of the variables whose addresses are taken",
                *used,
                span / 4,
            )
            .map_err(|error| error.at(Site::Module))?;
            addresses.bases[id] = Some(addresses.start_of(space) + start);
        }
        Ok(addresses)
    }

    fn start_of(&self, space: Space) -> u64 {
        self.origin + if space == Space::Private { self.span / 4 } else { self.span / 2 }
    }

    /// The address of the start of `region`, unless the device decides that.
    pub(super) fn fixed_base(&self, region: RegionId) -> Option<u64> {
        self.bases[region]
    }

    /// Whether `address` is in private memory, or in local memory.
    pub(super) fn is_in_space(&self, b: &mut Builder<'_>, address: Value, space: Space) -> Value {
        is_in_range(b, address, self.start_of(space), self.span / 4)
    }

    /// Whether `address`, which is in one of several regions of different memory, is in `region`.
    pub(super) fn is_in(
        &self,
        b: &mut Builder<'_>,
        address: Value,
        regions: &Regions,
        region: RegionId,
    ) -> Value {
        match regions[region].memory {
            Memory::Private(_) => self.is_in_space(b, address, Space::Private),
            Memory::Local(_) => self.is_in_space(b, address, Space::Local),
            _ => {
                is_in_range(b, address, self.bases[region].expect("device memory is tested last"), self.span)
            }
        }
    }
}

fn is_in_range(b: &mut Builder<'_>, address: Value, start: u64, size: u64) -> Value {
    let offset = add_const(b, address, start.wrapping_neg());
    b.compare_const(Op::ULessThan, offset, size)
}
