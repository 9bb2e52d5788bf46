//! Builds the graph of pointers: a node for each, and an edge wherever one is made from another.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv_llc_mir::{Body, Chain, ConstantKind, FunctionId, InstId, Module, Op, Space, Table, Value, ssa};

use super::{Edge, Filter, Flow, Node, Object, Passed, Pointer, Root, Targets};
use crate::memory::resources::{Addressing, Home, Resources};
use crate::memory::slots::{Slot, Slots};
use crate::memory::uses::is_access;

/// The way through memory and integers in one kernel, or in the functions that kernels share.
#[derive(Clone, Copy)]
struct Escape {
    sink: Node,
    source: Node,
    /// The spaces in which some pointer comes back.
    spaces: Filter,
}

/// The graph while it is being built.
struct Graph<'a> {
    module: &'a Module,
    resources: &'a Resources,
    flow: Flow,
    edges: Vec<Edge>,
    escapes: IndexMap<Option<FunctionId>, Escape, FxBuildHasher>,
    has_device_addresses: bool,
}

/// Gives `flow` its nodes, and returns the edges between them.
pub(super) fn build(module: &Module, resources: &Resources, flow: Flow) -> (Flow, Vec<Edge>) {
    let has_device_addresses = resources.addressing == Addressing::Device;
    let mut graph = Graph {
        module,
        resources,
        flow,
        edges: Vec::new(),
        escapes: IndexMap::default(),
        has_device_addresses,
    };
    graph.add_nodes();
    for function in module.definitions() {
        for inst in module.functions[function].body.instructions() {
            graph.connect(function, inst);
        }
    }
    graph.connect_escapes();
    (graph.flow, graph.edges)
}

/// Whether the result of `inst` is a copy of its operand at `position`, or an offset from it.
fn passes_on(body: &Body, inst: InstId, position: usize) -> bool {
    match body[inst].op {
        Op::Phi | Op::Select | Op::CopyObject | Op::Bitcast | Op::GenericCastToPtrExplicit => true,
        op => position == 1 && Chain::of(op, body.operands(inst)).is_some(),
    }
}

impl Graph<'_> {
    fn add(&mut self, pointer: Pointer) -> Node {
        self.flow.pointers.push(pointer);
        self.flow.pointers.len() - 1
    }

    fn add_edge(&mut self, source: Node, user: Node, filter: Filter) {
        self.edges.push(Edge { source, user, filter });
    }

    fn add_object(&mut self, variable: Value, function: Option<FunctionId>) -> Node {
        let object = self.flow.classes.new_set();
        self.flow.objects.push(Object { variable, function });
        let targets = match function {
            Some(_) => Targets { private: Some(object), ..Targets::default() },
            None => Targets { local: Some(object), ..Targets::default() },
        };
        self.add(Pointer { targets, is_address: false, root: Some(Root::Object(object)) })
    }

    fn add_buffer(&mut self, slot: Slot, root: Option<Root>, is_invariant: bool) -> Node {
        let buffers = Slots::of(if self.has_device_addresses { Slot(0) } else { slot });
        let targets = Targets { buffers, may_change: !is_invariant, ..Targets::default() };
        self.add(Pointer { targets, is_address: false, root })
    }

    fn add_nodes(&mut self) {
        let module = self.module;
        for (id, global) in module.globals.iter() {
            let node = match (self.resources.homes.get(&id), module.space(global.ty)) {
                (Some(&Home::Buffer { slot, offset }), _) => {
                    let is_invariant = slot == Slot::CONSTANTS || self.resources.invariant.contains(&id);
                    Some(self.add_buffer(slot, Some(Root::Buffer { slot, offset }), is_invariant))
                }
                (_, Some(Space::Local)) => Some(self.add_object(id.into(), None)),
                _ => None,
            };
            self.flow.globals.push(node);
        }
        for (id, function) in module.functions.iter() {
            let returns_pointer =
                !function.body.is_declaration() && module.space(module.result_type(id)).is_some();
            let node = returns_pointer.then(|| self.add(Pointer::default()));
            self.flow.returns.push(node);
        }
        for (id, function) in module.functions.iter() {
            let (body, mut nodes) = (&function.body, Table::filled(function.body.inst_count(), None));
            let (all, is_whole) = (
                body.params().iter().copied().chain(body.instructions()),
                ssa::whole_variables(module, body),
            );
            for inst in all.filter(|&inst| module.space(body[inst].ty).is_some() && !is_whole[inst]) {
                nodes[inst] = match (body[inst].op, body.callee(inst)) {
                    (_, Some(callee)) => self.flow.returns[callee],
                    (Op::Variable, _) => Some(self.add_object(inst.into(), Some(id))),
                    (Op::ConvertUToPtr, _) if self.is_argument(id, inst) => {
                        let is_invariant = self.resources.device_arguments[&(id, inst.into())];
                        Some(self.add_buffer(Slot::FIRST_ARGUMENT, None, is_invariant))
                    }
                    _ => Some(self.add(Pointer::default())),
                };
            }
            self.flow.results.push(nodes);
        }
    }

    fn is_argument(&self, function: FunctionId, inst: InstId) -> bool {
        self.resources.device_arguments.contains_key(&(function, inst.into()))
    }

    fn escape(&mut self, kernel: Option<FunctionId>) -> &mut Escape {
        if !self.escapes.contains_key(&kernel) {
            let buffers = if self.has_device_addresses { Slots::of(Slot(0)) } else { Slots::default() };
            let targets = Targets {
                buffers,
                may_change: true,
                is_inexact: true,
                may_be_the_hosts: true,
                ..Targets::default()
            };
            let [sink, source] =
                [(); 2].map(|()| self.add(Pointer { targets, is_address: true, root: None }));
            self.escapes.insert(kernel, Escape { sink, source, spaces: Filter::default() });
        }
        &mut self.escapes[&kernel]
    }

    fn connect(&mut self, function: FunctionId, inst: InstId) {
        let (module, kernel) = (self.module, self.flow.owners[function]);
        let body = &module.functions[function].body;
        let (op, result, mut is_derived) = (body[inst].op, self.flow.node(function, inst.into()), false);
        let own_space = Filter::of(module.space(body[inst].ty));
        for (position, operand) in body.operands(inst).iter().enumerate() {
            let Some(value) = operand.value() else { continue };
            let Some(space) = module.space(module.value_type(body, value)) else { continue };
            let receiver = match (op, body.callee(inst)) {
                (_, Some(callee)) => {
                    self.flow.node(callee, module.functions[callee].body.params()[position - 1].into())
                }
                (Op::ReturnValue, _) => self.flow.returns[function],
                _ => result.filter(|_| passes_on(body, inst, position)),
            };
            // An offset from null is a number that has become a pointer.
            let is_null = module.constant_kind(value) == Some(&ConstantKind::Null);
            is_derived |= receiver.is_some() && !(is_null && Chain::of(op, body.operands(inst)).is_some());
            match (receiver, self.flow.node(function, value)) {
                (Some(user), Some(source)) => {
                    let narrows =
                        space == Space::Generic && matches!(op, Op::Bitcast | Op::GenericCastToPtrExplicit);
                    self.add_edge(source, user, if narrows { own_space } else { Filter::ALL });
                    self.flow.pointers[user].targets.is_inexact |= op == Op::GenericCastToPtrExplicit;
                }
                (Some(user), None) => self.flow.pointers[user].targets.is_inexact |= is_null,
                (None, None) => {}
                _ if position == 0 && is_access(op) => {}
                (None, Some(node))
                    if matches!(op, Op::PtrEqual | Op::PtrNotEqual | Op::GenericPtrMemSemantics) =>
                {
                    self.flow.pointers[node].is_address = true;
                }
                (None, Some(node)) => {
                    let sink = self.escape(kernel).sink;
                    self.add_edge(node, sink, Filter::ALL);
                }
            }
        }
        let is_known = || {
            is_derived || matches!(op, Op::Variable | Op::FunctionCall) || self.is_argument(function, inst)
        };
        if let Some(result) = result.filter(|_| !is_known()) {
            let escape = self.escape(kernel);
            escape.spaces = escape.spaces.or(own_space);
            let source = escape.source;
            self.add_edge(source, result, own_space);
        }
    }

    fn connect_escapes(&mut self) {
        // Only the addresses of the module's own data stay valid from one kernel to the next.
        let data = Filter { buffers: Passed::Data, ..Filter::default() };
        // Objects that escape join one class, which is only needed in a space that pointers come back in.
        let sinks: FxHashMap<_, _> =
            self.escapes.values().map(|escape| (escape.sink, escape.spaces.or(data))).collect();
        for edge in &mut self.edges {
            edge.filter = sinks.get(&edge.user).copied().unwrap_or(edge.filter);
        }
        let shared = self.escape(None).sink;
        for node in
            self.flow.held.iter().filter_map(|&variable| self.flow.globals[variable]).collect::<Vec<_>>()
        {
            self.add_edge(node, shared, Filter::ALL);
        }
        for Escape { sink, source, .. } in self.escapes.values().copied().collect::<Vec<_>>() {
            self.add_edge(sink, source, Filter::ALL);
            self.add_edge(sink, shared, data);
            self.add_edge(shared, source, Filter::ALL);
        }
    }
}
