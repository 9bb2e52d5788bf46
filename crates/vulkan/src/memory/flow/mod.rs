//! Finds where each pointer may point, and which pointers must be whole addresses.
//!
//! Targets flow forward along the copies of a pointer. One that goes to memory, to an aggregate or to an integer
//! *escapes*, and one that comes from there may point to whatever has escaped in its kernel. Objects that one
//! pointer may point to in one space join a class, which will share an array.

mod graph;

use petgraph::unionfind::UnionFind;
use spirv_llc_mir::{FunctionId, GlobalId, InstId, Module, Space, Table, Value};

use super::resources::{Addressing, Resources};
use super::slots::{Slot, Slots};

/// A pointer, by its place in [`Flow::pointers`].
pub(super) type Node = usize;

/// A variable in private or local memory.
pub(super) struct Object {
    pub(super) variable: Value,
    /// The function whose variable it is; `None` for local memory.
    pub(super) function: Option<FunctionId>,
}

/// The memory that a pointer may point into.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Targets {
    /// One of the private objects, and one of the local ones. Each stands for its class.
    pub(super) private: Option<usize>,
    pub(super) local: Option<usize>,
    /// Where pointers are device addresses, the first slot stands for all buffers.
    pub(super) buffers: Slots,
    /// Whether what it reaches in a buffer may change while the kernel runs.
    pub(super) may_change: bool,
    /// Whether it may be other than a sum of offsets from one target.
    pub(super) is_inexact: bool,
    /// Whether it may be an address in a buffer that has come from memory or from an integer.
    pub(super) may_be_the_hosts: bool,
}

/// The variable whose address a pointer is.
#[derive(Clone, Copy)]
pub(super) enum Root {
    Object(usize),
    Buffer { slot: Slot, offset: u64 },
}

#[derive(Default)]
pub(super) struct Pointer {
    pub(super) targets: Targets,
    /// Whether it must be a whole address.
    pub(super) is_address: bool,
    pub(super) root: Option<Root>,
}

/// The kinds of target that an edge lets through.
#[derive(Clone, Copy, Default)]
struct Filter {
    private: bool,
    local: bool,
    buffers: Passed,
}

/// Which buffers an edge lets through.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Passed {
    #[default]
    None,
    /// The module's own.
    Data,
    All,
}

#[derive(Clone, Copy)]
struct Edge {
    source: Node,
    user: Node,
    filter: Filter,
}

#[derive(Default)]
pub(super) struct Flow {
    pub(super) pointers: Vec<Pointer>,
    pub(super) objects: Vec<Object>,
    /// The kernel of each function that only one reaches.
    pub(super) owners: Table<FunctionId, Option<FunctionId>>,
    /// The variables whose addresses are in initialisers.
    pub(super) held: Vec<GlobalId>,
    classes: UnionFind<usize>,
    globals: Table<GlobalId, Option<Node>>,
    results: Table<FunctionId, Table<InstId, Option<Node>>>,
    /// What each function returns, which is also what its calls give.
    returns: Table<FunctionId, Option<Node>>,
}

impl Filter {
    const ALL: Self = Self { private: true, local: true, buffers: Passed::All };

    fn of(space: Option<Space>) -> Self {
        match space {
            Some(Space::Private) => Self { private: true, ..Self::default() },
            Some(Space::Local) => Self { local: true, ..Self::default() },
            Some(Space::Generic | Space::Plain) => Self::ALL,
            Some(Space::Code) => Self::default(),
            _ => Self { buffers: Passed::All, ..Self::default() },
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            private: self.private || other.private,
            local: self.local || other.local,
            buffers: self.buffers.max(other.buffers),
        }
    }
}

impl Targets {
    fn count(&self) -> u32 {
        u32::from(self.private.is_some()) + u32::from(self.local.is_some()) + self.buffers.len()
    }
}

impl Flow {
    pub(super) fn new(
        module: &Module,
        resources: &Resources,
        owners: Table<FunctionId, Option<FunctionId>>,
        held: Vec<GlobalId>,
    ) -> Self {
        let (mut flow, mut edges) = graph::build(module, resources, Self { owners, held, ..Self::default() });
        flow.spread_targets(&mut edges);
        flow.spread_addresses(&mut edges, resources.addressing == Addressing::Device);
        flow
    }

    /// The node of `value` in `function`, unless it is no pointer, a constant or a variable that keeps its type.
    pub(super) fn node(&self, function: FunctionId, value: Value) -> Option<Node> {
        match value {
            Value::Inst(inst) => *self.results[function].get(inst)?,
            Value::Global(global) => self.node_of_variable(global),
            Value::Const(_) => None,
        }
    }

    pub(super) fn node_of_variable(&self, global: GlobalId) -> Option<Node> {
        *self.globals.get(global)?
    }

    pub(super) fn returned(&self, function: FunctionId) -> Option<Node> {
        self.returns[function]
    }

    /// The object that stands for the class of `object`.
    pub(super) fn class(&self, object: usize) -> usize {
        self.classes.find(object)
    }

    fn spread_targets(&mut self, edges: &mut [Edge]) {
        edges.sort_by_key(|edge| edge.source);
        let mut pending: Vec<_> = (0..self.pointers.len()).rev().collect();
        while let Some(source) = pending.pop() {
            let first = edges.partition_point(|edge| edge.source < source);
            for &Edge { user, filter, .. } in edges[first..].iter().take_while(|edge| edge.source == source) {
                let (from, before) = (self.pointers[source].targets, self.pointers[user].targets);
                let passed = match filter.buffers {
                    Passed::None => Slots::default(),
                    Passed::Data => from.buffers.without_arguments(),
                    Passed::All => from.buffers,
                };
                let mut after = Targets {
                    private: self.unite(before.private, from.private.filter(|_| filter.private)),
                    local: self.unite(before.local, from.local.filter(|_| filter.local)),
                    buffers: before.buffers.union(passed),
                    may_change: before.may_change || from.may_change && !passed.is_empty(),
                    is_inexact: before.is_inexact || from.is_inexact,
                    may_be_the_hosts: before.may_be_the_hosts
                        || from.may_be_the_hosts && filter.buffers != Passed::None,
                };
                after.is_inexact |= after.count() > 1;
                if after != before {
                    self.pointers[user].targets = after;
                    pending.push(user);
                }
            }
        }
    }

    fn unite(&mut self, known: Option<usize>, new: Option<usize>) -> Option<usize> {
        if let (Some(known), Some(new)) = (known, new) {
            self.classes.union(known, new);
        }
        known.or(new)
    }

    /// An address is computed from addresses, so that it has all its bits even outside its object.
    fn spread_addresses(&mut self, edges: &mut [Edge], has_device_addresses: bool) {
        for Pointer { targets, is_address, .. } in &mut self.pointers {
            *is_address |= targets.is_inexact
                || targets.count() == 0
                || has_device_addresses && !targets.buffers.is_empty();
        }
        edges.sort_unstable_by_key(|edge| edge.user);
        let mut pending: Vec<_> =
            (0..self.pointers.len()).filter(|&node| self.pointers[node].is_address).collect();
        while let Some(user) = pending.pop() {
            let first = edges.partition_point(|edge| edge.user < user);
            for edge in edges[first..].iter().take_while(|edge| edge.user == user) {
                if !std::mem::replace(&mut self.pointers[edge.source].is_address, true) {
                    pending.push(edge.source);
                }
            }
        }
    }
}
