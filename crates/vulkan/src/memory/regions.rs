//! The arrays that pointers point into, each with the element that its accesses allow.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv_llc_mir::{
    Atomic, CallGraph, Chain, ConstId, Feature, FunctionId, GlobalId, InstId, LowerError, Module, Report,
    Site, Table, TypeId, Value,
};

use super::flow::{Flow, Node, Object, Root, Targets};
use super::resources::{Addressing, Home, Resources};
use super::slots::Slot;
use super::uses::{accessed_type, is_access};

/// What the start of a buffer is taken to be a multiple of.
const BASE_ALIGNMENT: u64 = 16;
/// Offsets into private and local memory have 32 bits and a sign.
const MAX_BYTES: u64 = 1 << 30;

/// A region, by its place in [`Regions`].
pub(super) type RegionId = usize;
pub(super) type RegionIds = SmallVec<[RegionId; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Memory {
    /// The private objects of one class.
    Private(usize),
    /// The local objects of one class.
    Local(usize),
    /// A buffer. An argument belongs to a kernel.
    Buffer(Option<FunctionId>, Slot),
    /// All that device addresses reach.
    Device,
}

pub(super) struct Region {
    pub(super) memory: Memory,
    /// What every offset that is not inexact is a multiple of. An index counts in this unit.
    pub(super) granule: u64,
    /// The element of private or local memory. A buffer can be seen as an array of anything.
    pub(super) element: TypeId,
    /// Whether some pointer into it is a whole address.
    pub(super) is_addressed: bool,
    /// The bytes of the objects whose size is known.
    pub(super) size: u64,
    pub(super) align: u64,
    /// The objects that follow those: each with its alignment, and its size as the host gives it.
    pub(super) arguments: Vec<(usize, u64, ConstId)>,
    /// Whether one function has all its objects and accesses.
    pub(super) is_in_one_function: bool,
    /// The variable that it holds, if it holds only one.
    pub(super) sole_variable: Option<Value>,
}

pub(super) struct Regions {
    regions: IndexMap<Memory, Region, FxBuildHasher>,
    /// Where each object starts in its region, unless it is an argument.
    pub(super) offsets: Vec<Option<u64>>,
    has_device_addresses: bool,
}

/// A load, a store or an atomic operation.
struct Use {
    ty: TypeId,
    align: u64,
    is_exact: bool,
    is_atomic: bool,
    function: FunctionId,
}

/// The alignments that the variables of each function state, for the functions that have been asked.
type Alignments = FxHashMap<FunctionId, FxHashMap<InstId, u32>>;

impl std::ops::Index<RegionId> for Regions {
    type Output = Region;

    fn index(&self, id: RegionId) -> &Region {
        &self.regions[id]
    }
}

/// Whether the device has the numbers of `ty`.
pub(super) fn has_type(module: &Module, ty: TypeId) -> bool {
    match module.int_bits(ty) {
        Some(8) => module.target.offers(Feature::Int8),
        Some(16) => module.target.offers(Feature::Int16),
        _ => true,
    }
}

impl Regions {
    pub(super) fn new(
        module: &mut Module,
        resources: &Resources,
        flow: &Flow,
        calls: &CallGraph,
    ) -> Result<Self, Report> {
        let has_device_addresses = resources.addressing == Addressing::Device;
        let mut regions = Self {
            regions: IndexMap::default(),
            offsets: vec![None; flow.objects.len()],
            has_device_addresses,
        };
        let uses = regions.survey(module, flow);
        let mut members = vec![Vec::new(); regions.len()];
        for (index, object) in flow.objects.iter().enumerate() {
            let memory = if object.function.is_some() { Memory::Private } else { Memory::Local };
            if let Some(region) = regions.regions.get_index_of(&memory(flow.class(index))) {
                members[region].push(index);
            }
        }
        let (levels, mut alignments) = (call_levels(module, calls), Alignments::default());
        for (id, members) in members.iter_mut().enumerate() {
            let (region, uses) = (&mut regions.regions[id], uses.get(id).map_or(&[][..], Vec::as_slice));
            let widest = uses.iter().map(|found| module.layout(found.ty).size).max();
            region.granule = region.granule.min(widest.unwrap_or(1));
            region.element = choose_element(module, region.granule, uses);
            let mut functions = members
                .iter()
                .map(|&object| flow.objects[object].function)
                .chain(uses.iter().map(|found| Some(found.function)));
            region.is_in_one_function =
                functions.next().flatten().is_some_and(|first| functions.all(|other| other == Some(first)));
            region.sole_variable =
                if let [only] = members[..] { Some(flow.objects[only].variable) } else { None };

            // The objects of functions that are equally deep in the calls are never alive together, so they overlap.
            let frame_of =
                |&object: &usize| flow.objects[object].function.map(|function| (levels[function], function));
            let level_of = |object: &usize| frame_of(object).map(|(level, _)| level);
            members.sort_by_key(frame_of);
            for level in members.chunk_by(|a, b| level_of(a) == level_of(b)) {
                let start = regions[id].size;
                for frame in level.chunk_by(|a, b| frame_of(a) == frame_of(b)) {
                    let frame = frame.iter().map(|&index| (index, &flow.objects[index]));
                    regions.place(module, resources, id, start, frame, &mut alignments)?;
                }
            }
        }
        Ok(regions)
    }

    pub(super) fn len(&self) -> usize {
        self.regions.len()
    }

    /// The regions that a pointer with `targets` in a function of `kernel` may point into.
    pub(super) fn of(&self, flow: &Flow, kernel: Option<FunctionId>, targets: &Targets) -> RegionIds {
        let id =
            |memory: Memory| self.regions.get_index_of(&memory).expect("the survey has seen every pointer");
        self.memories(flow, kernel, targets).into_iter().map(id).collect()
    }

    /// The region of a variable whose address is in an initialiser, and its offset there.
    pub(super) fn start_of_variable(&self, flow: &Flow, variable: GlobalId) -> (RegionId, u64) {
        let pointer = &flow.pointers[flow.node_of_variable(variable).expect("it is local, or has a home")];
        let offset = match pointer.root {
            Some(Root::Object(object)) => self.offsets[object],
            Some(Root::Buffer { offset, .. }) => Some(offset),
            None => None,
        };
        (self.of(flow, None, &pointer.targets)[0], offset.expect("no initialiser names an argument"))
    }

    fn memories(&self, flow: &Flow, kernel: Option<FunctionId>, targets: &Targets) -> SmallVec<[Memory; 2]> {
        let mut memories = SmallVec::new();
        memories.extend(targets.private.map(|object| Memory::Private(flow.class(object))));
        memories.extend(targets.local.map(|object| Memory::Local(flow.class(object))));
        for slot in targets.buffers.iter() {
            let buffer = Memory::Buffer(kernel.filter(|_| slot.is_argument()), slot);
            memories.push(if self.has_device_addresses { Memory::Device } else { buffer });
        }
        memories
    }

    /// Makes sure that the regions of `node` exist, and returns them.
    fn visit(&mut self, word: TypeId, flow: &Flow, kernel: Option<FunctionId>, node: Node) -> RegionIds {
        let (pointer, mut ids) = (&flow.pointers[node], RegionIds::new());
        for memory in self.memories(flow, kernel, &pointer.targets) {
            let entry = self.regions.entry(memory);
            ids.push(entry.index());
            let region = entry.or_insert_with(|| Region::new(memory, word));
            region.is_addressed |= pointer.is_address;
            if let Some(Root::Buffer { offset, .. }) = pointer.root {
                region.note_offset(offset);
            }
        }
        ids
    }

    /// Finds the regions and their granules. Returns the uses of each.
    fn survey(&mut self, module: &mut Module, flow: &Flow) -> Vec<Vec<Use>> {
        let (word, size_type, mut uses) = (module.int_type(32), module.size_type(), Vec::<Vec<Use>>::new());
        for &variable in &flow.held {
            self.visit(
                word,
                flow,
                None,
                flow.node_of_variable(variable).expect("it is local, or has a home"),
            );
        }
        for function in module.definitions() {
            let (body, kernel) = (&module.functions[function].body, flow.owners[function]);
            let visit = |this: &mut Self, value: Value| {
                let node = flow.node(function, value)?;
                Some((this.visit(word, flow, kernel, node), !flow.pointers[node].targets.is_inexact))
            };
            for inst in body.params().iter().copied().chain(body.instructions()) {
                for variable in body.values(inst).filter(|value| matches!(value, Value::Global(_))) {
                    visit(self, variable);
                }
                let (op, result) = (body[inst].op, visit(self, inst.into()));
                if let (Some(chain), Some((ids, true))) = (Chain::of(op, body.operands(inst)), result) {
                    let steps = chain.offset(module, body).step_bits();
                    ids.into_iter().for_each(|id| self.regions[id].note_offset(steps));
                }
                let is_atomic = Atomic::is_opcode(op);
                if !is_access(op) {
                    continue;
                }
                let Some((ids, is_exact)) = visit(self, body.value(inst, 0)) else { continue };
                let ty = accessed_type(module, body, inst, size_type);
                let stated = if is_atomic { 0 } else { body.access(inst).align.into() };
                let align = if stated == 0 { module.layout(ty).align } else { stated };
                for id in
                    ids.into_iter().filter(|&id| !is_atomic || !matches!(self[id].memory, Memory::Private(_)))
                {
                    uses.resize_with(uses.len().max(id + 1), Vec::new);
                    uses[id].push(Use { ty, align, is_exact, is_atomic, function });
                }
            }
        }
        uses
    }

    /// Puts `objects` one after another into the region `id`, from `start` on.
    fn place<'f>(
        &mut self,
        module: &Module,
        resources: &Resources,
        id: RegionId,
        start: u64,
        objects: impl Iterator<Item = (usize, &'f Object)>,
        alignments: &mut Alignments,
    ) -> Result<(), Report> {
        let (region, mut end) = (&mut self.regions[id], start);
        for (index, object) in objects {
            let (size, align, site) = measure(module, object, alignments);
            let align = align.max(region.granule).max(module.layout(region.element).size);
            region.align = region.align.max(align);
            if let Value::Global(global) = object.variable
                && let Some(&Home::LocalArgument(bytes)) = resources.homes.get(&global)
            {
                region.arguments.push((index, align, bytes));
                continue;
            }
            let offset = end.next_multiple_of(align);
            (self.offsets[index], end) = (Some(offset), offset.saturating_add(size.max(1)));
            LowerError::check_limit("the size in bytes of private or local variables", end, MAX_BYTES)
                .map_err(|error| error.at(site))?;
        }
        region.size = region.size.max(end);
        Ok(())
    }
}

impl Region {
    fn new(memory: Memory, element: TypeId) -> Self {
        Self {
            memory,
            granule: if memory == Memory::Device { 1 } else { BASE_ALIGNMENT },
            element,
            is_addressed: false,
            size: 0,
            align: 1,
            arguments: Vec::new(),
            is_in_one_function: false,
            sole_variable: None,
        }
    }

    fn note_offset(&mut self, offset: u64) {
        self.granule = 1 << (self.granule | offset).trailing_zeros();
    }
}

/// The size and the alignment of `object`, and where a message about it points.
fn measure(module: &Module, object: &Object, alignments: &mut Alignments) -> (u64, u64, Site) {
    match (object.variable, object.function) {
        (Value::Global(id), _) => {
            (module.layout(module.globals[id].held).size, module.alignment_of(id), Site::Global(id))
        }
        (Value::Inst(variable), Some(function)) => {
            let body = &module.functions[function].body;
            let all = || {
                body.decorations
                    .iter()
                    .filter_map(|(inst, found)| Some((*inst, found.alignment()?)))
                    .collect()
            };
            let stated = alignments.entry(function).or_insert_with(all).get(&variable);
            let layout = module.layout(body.held_type(variable).expect("an object is a variable"));
            (
                layout.size,
                stated.map_or(layout.align, |&align| align.into()),
                Site::Function(function, body[variable].origin),
            )
        }
        _ => unreachable!("an object is a variable"),
    }
}

/// The type that all `uses` have, or else the number that they are all made of, or else a word.
fn choose_element(module: &mut Module, granule: u64, uses: &[Use]) -> TypeId {
    let fits = |element: TypeId| {
        let is_aligned = |found: &Use| {
            found.align.max(if found.is_exact { granule } else { 1 }) >= module.layout(element).size
        };
        has_type(module, element)
            && uses
                .iter()
                .all(|found| (found.ty == element || module.scalar(found.ty) == element) && is_aligned(found))
    };
    let own = uses
        .first()
        .into_iter()
        .flat_map(|first| [first.ty, module.scalar(first.ty)])
        .find(|&element| fits(element));
    let has_wide_atomic = uses.iter().any(|found| found.is_atomic && module.layout(found.ty).size == 8);
    own.unwrap_or_else(|| module.int_type(if has_wide_atomic { 64 } else { 32 }))
}

/// For each function, the most calls that lead to it.
fn call_levels(module: &Module, calls: &CallGraph) -> Table<FunctionId, u32> {
    let mut levels = Table::filled(module.functions.len(), 0);
    for function in calls.components().into_iter().flatten().rev() {
        levels[function] =
            calls.callers(function).iter().map(|&caller| levels[caller] + 1).max().unwrap_or(0);
    }
    levels
}
