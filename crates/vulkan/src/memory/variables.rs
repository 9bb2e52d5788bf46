//! Declares the variables that hold the regions, when they are first used, and points at their elements.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use spirv_llc_mir::spirv::{Decoration as Kind, MemorySemantics, StorageClass};
use spirv_llc_mir::{
    Atomic, Builder, CallGraph, ConstId, Decoration, FunctionId, GlobalId, InstId, Module, Op, Sharing,
    Space, Table, Type, TypeId, Value, operands,
};

use super::regions::{Memory, Region, RegionId, Regions};
use super::resources::{Addressing, Resources, access_chain, add_variable, bind};
use crate::memory_model::has_matrices;
use crate::reflection::{Fact, state};

pub(super) struct Variables<'a> {
    resources: &'a Resources,
    regions: &'a Regions,
    /// The variable of each private or local region.
    arrays: Vec<Option<Value>>,
    /// A variable for each block that a bound buffer is seen as.
    views: IndexMap<(RegionId, TypeId), GlobalId, FxBuildHasher>,
    written: FxHashSet<RegionId>,
    /// Whether a kernel that reaches each function passes data between work-items through buffers.
    is_coherent: Table<FunctionId, bool>,
}

impl<'a> Variables<'a> {
    pub(super) fn new(
        module: &Module,
        resources: &'a Resources,
        regions: &'a Regions,
        calls: &CallGraph,
    ) -> Self {
        let synchronizes = |&function: &FunctionId| {
            module.functions[function].body.instructions().any(|inst| orders_buffers(module, function, inst))
        };
        let leads_there = calls.leading_to(module.definitions().into_iter().filter(synchronizes));
        let has_decoration = !has_matrices(module);
        let is_coherent = calls.reached_from(
            module.kernels().into_iter().filter(|&kernel| has_decoration && leads_there[kernel]),
        );
        let (arrays, views, written) = (vec![None; regions.len()], IndexMap::default(), FxHashSet::default());
        Self { resources, regions, arrays, views, written, is_coherent }
    }

    /// The address of the `ty` number `index` in the region `id`. In device memory, `index` is the address itself.
    pub(super) fn element(
        &mut self,
        b: &mut Builder<'_>,
        id: RegionId,
        ty: TypeId,
        index: Value,
        is_invariant: bool,
    ) -> Value {
        let (region, zero) = (&self.regions[id], b.u32(0));
        let sharing = match region.memory {
            Memory::Device if is_invariant => Sharing::Invariant,
            // A bound buffer says the same through its variable.
            _ if is_invariant || !self.is_coherent[b.function()] => Sharing::Plain,
            _ => Sharing::Coherent,
        };
        let block_of = |b: &mut Builder<'_>, member| b.intern_type(Type::Block { member, sharing });
        match region.memory {
            Memory::Private(_) | Memory::Local(_) => {
                let array = *self.arrays[id].get_or_insert_with(|| declare_array(b, region));
                if b.pointer_parts(b.type_of(array)).is_some_and(|(_, held)| held == ty) {
                    return array;
                }
                access_chain(b, ty, array, &[index])
            }
            Memory::Device => {
                let pointee = if sharing == Sharing::Plain { ty } else { block_of(b, ty) };
                let pointer_type = b.typed_pointer(StorageClass::PhysicalStorageBuffer, pointee);
                let pointer = b.emit(Op::ConvertUToPtr, pointer_type, [index]);
                if pointee == ty { pointer } else { access_chain(b, ty, pointer, &[zero]) }
            }
            Memory::Buffer(_, slot) => {
                let array = b.intern_type(Type::StridedArray { element: ty, length: None });
                let block = block_of(b, array);
                let base = if self.resources.addressing == Addressing::SlotAddresses {
                    let pointer_type = b.typed_pointer(StorageClass::PhysicalStorageBuffer, block);
                    self.resources.slot_address(b, slot, pointer_type)
                } else {
                    let declare = || {
                        let view = add_variable(
                            b,
                            &format!("buffer.{}", slot.0),
                            StorageClass::StorageBuffer,
                            block,
                        );
                        bind(b, view, self.resources.descriptor(slot));
                        view
                    };
                    (*self.views.entry((id, block)).or_insert_with(declare)).into()
                };
                access_chain(b, ty, base, &[zero, index])
            }
        }
    }

    pub(super) fn note_write(&mut self, region: RegionId) {
        self.written.insert(region);
    }

    /// Says of each bound buffer whether it is written, and whether it may overlap another.
    pub(super) fn decorate(&self, module: &mut Module) {
        let mut counts = vec![0; self.regions.len()];
        for &(region, _) in self.views.keys() {
            counts[region] += 1;
        }
        for (&(region, _), &view) in &self.views {
            let is_unaliased = match self.regions[region].memory {
                Memory::Buffer(Some(kernel), slot) => self.resources.unaliased.contains(&(kernel, slot)),
                _ => true,
            };
            let is_written = self.written.contains(&region);
            let is_restricted = is_unaliased && (counts[region] == 1 || !is_written);
            let decorations = &mut module.globals[view].decorations;
            decorations
                .push(Decoration::new(if is_restricted { Kind::Restrict } else { Kind::Aliased }, &[]));
            // A driver takes a buffer that is not writable for one that does not change.
            if !is_written && is_restricted {
                decorations.push(Decoration::new(Kind::NonWritable, &[]));
            }
        }
    }
}

/// Whether `inst` lets another work-item see what this one has stored in a buffer, or the other way round.
fn orders_buffers(module: &Module, function: FunctionId, inst: InstId) -> bool {
    let body = &module.functions[function].body;
    let position = match body[inst].op {
        Op::Load | Op::Store => {
            let space = module.space(module.value_type(body, body.value(inst, 0)));
            return body.is_volatile(inst) && !matches!(space, Some(Space::Private | Space::Local));
        }
        Op::MemoryBarrier => 1,
        op if op == Op::ControlBarrier || Atomic::is_opcode(op) => 2,
        _ => return false,
    };
    let semantics = module.constant_bits(body.value(inst, position));
    semantics.is_none_or(|bits| bits as u32 & MemorySemantics::UNIFORM_MEMORY.bits() != 0)
}

fn declare_array(b: &mut Builder<'_>, region: &Region) -> Value {
    let stride = b.layout(region.element).size;
    let held = if !region.arguments.is_empty() {
        let (_, end) = argument_offsets(b, region);
        let (rounded, stride) = (round_up(b, end, stride), b.u32(stride as u32));
        let length = operation(b, Op::UDiv, rounded, stride);
        b.intern_type(Type::Array { element: region.element, length })
    } else if region.size > stride {
        b.array_type(region.element, region.size.div_ceil(stride))
    } else {
        region.element
    };
    if region.is_in_one_function {
        let (ty, origin) = (b.typed_pointer(StorageClass::Function, held), b.origin);
        let variable = b.body.create(Op::Variable, ty, origin, operands![StorageClass::Function as u32]);
        b.add_variable(variable);
        return variable.into();
    }
    let (name, class) = match region.memory {
        Memory::Local(_) => ("local_memory", StorageClass::Workgroup),
        _ => ("stack", StorageClass::Private),
    };
    let variable = add_variable(b, name, class, held);
    if let Some(Value::Global(only)) = region.sole_variable {
        b.globals[variable].name = b.globals[only].name;
    }
    if class == StorageClass::Workgroup && region.size > 0 {
        state(b, Fact::WorkgroupVariableSize, &operands![variable], &[region.size as u32], None);
    }
    variable.into()
}

/// Where each argument in the local `region` starts, and where the last ends, once the host has given their sizes.
pub(super) fn argument_offsets(module: &mut Module, region: &Region) -> (Vec<Value>, Value) {
    let (mut starts, mut end) = (Vec::new(), module.u32(region.size as u32));
    for &(_, align, bytes) in &region.arguments {
        let start = round_up(module, end, align);
        starts.push(start);
        end = operation(module, Op::IAdd, start, bytes.into()).into();
    }
    (starts, end)
}

fn operation(module: &mut Module, op: Op, left: Value, right: Value) -> ConstId {
    let word = module.int_type(32);
    module.constant_operation(op, word, &[left, right])
}

fn round_up(module: &mut Module, value: Value, align: u64) -> Value {
    if let Some(known) = module.constant_bits(value) {
        return module.u32(known.next_multiple_of(align) as u32);
    }
    let (slack, mask) = (module.u32(align as u32 - 1), module.u32(!(align as u32 - 1)));
    let raised = operation(module, Op::IAdd, value, slack);
    operation(module, Op::BitwiseAnd, raised.into(), mask).into()
}
