//! Finds the variables that each kernel uses, directly or through calls and initialisers.

use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use rustc_hash::FxHashSet;
use spirv::{ExecutionMode, Op, Scope, StorageClass};
use spirv_llc_mir::{Function, FunctionId, GlobalId, Module, Origin, Site, Type, Version};

use crate::graph::DependencyGraph;
use crate::{AnalysisError, Entity, Problem, limits};

/// A kernel.
#[derive(Debug)]
pub struct EntryPoint {
    /// Its function.
    pub function: FunctionId,
    /// The variables that `OpEntryPoint` lists, in source order.
    pub interface: Vec<GlobalId>,
}

/// A set of kernels among those that are traced together.
type Kernels = u128;

/// A strongly connected component of the dependency graph. It depends only on earlier components.
#[derive(Default)]
struct Component {
    variables: Vec<GlobalId>,
    /// The components that it uses and that lead to a variable.
    used: Vec<usize>,
    /// The kernels that are known to reach it, while it waits for its turn.
    users: Kernels,
}

pub(crate) fn collect(
    module: &Module,
    graph: &DependencyGraph,
    version: Version,
    errors: &mut Vec<AnalysisError>,
) -> Vec<EntryPoint> {
    let is_listed = |id: GlobalId| {
        version >= Version::V1_4
            || matches!(module.pointer_parts(module.globals[id].ty), Some((StorageClass::Input, _)))
    };
    let (mut components, component_of) = condense(graph, is_listed);

    let kernels = module.functions.iter().filter(|(_, function)| function.entry_point.is_some());
    let mut entry_points: Vec<_> =
        kernels.map(|(function, _)| EntryPoint { function, interface: Vec::new() }).collect();
    for batch in entry_points.chunks_mut(Kernels::BITS as usize) {
        let nodes = batch.iter().filter_map(|kernel| graph.node(Entity::Function(kernel.function)));
        let starts: Vec<_> = nodes.map(|node| component_of[node.index()]).collect();
        trace(&mut components, &starts, batch);
    }

    let (mut names, needs_size) = (FxHashSet::default(), has_workgroup_matrix(module, graph));
    for EntryPoint { function, interface } in &mut entry_points {
        interface.sort_unstable();
        let name = module.function_name(*function);
        let problem = limits::check_entry_point(&name, interface.len())
            .err()
            .or_else(|| names.replace(name).map(Problem::DuplicateKernel))
            .or_else(|| {
                (needs_size && !has_group_size(&module.functions[*function])).then(missing_group_size)
            });
        let site = Site::Function(*function, Origin::NONE);
        errors.extend(problem.map(|problem| AnalysisError { site, problem }));
    }
    entry_points
}

/// Whether a cooperative matrix is spread over a work-group, whose size every kernel must then state.
fn has_workgroup_matrix(module: &Module, graph: &DependencyGraph) -> bool {
    module.type_ids().any(|id| match &module[id] {
        Type::Handle { op: Op::TypeCooperativeMatrixKHR, operands }
            if graph.node(Entity::Type(id)).is_some() =>
        {
            operands[1].value().and_then(|scope| module.constant_bits(scope)) == Some(Scope::Workgroup as u64)
        }
        _ => false,
    })
}

fn has_group_size(kernel: &Function) -> bool {
    kernel
        .entry_point
        .iter()
        .flatten()
        .any(|mode| matches!(mode.kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId))
}

fn missing_group_size() -> Problem {
    Problem::Unmet {
        feature: "a cooperative matrix with Workgroup scope".to_owned(),
        need: "a work-group size for every kernel of the module".to_owned(),
        help: "give this kernel reqd_work_group_size".to_owned(),
    }
}

/// The components, and the component of each node.
fn condense(graph: &DependencyGraph, is_listed: impl Fn(GlobalId) -> bool) -> (Vec<Component>, Vec<usize>) {
    let mut components: Vec<Component> = Vec::new();
    let mut component_of = vec![usize::MAX; graph.edges.node_count()];
    for nodes in kosaraju_scc(&graph.edges) {
        let mut component = Component::default();
        for &node in &nodes {
            match graph.edges[node].entity {
                Entity::Global(id) if is_listed(id) => component.variables.push(id),
                _ => {}
            }
            component.used.extend(graph.edges.neighbors(node).map(|used| component_of[used.index()]).filter(
                |&used| components.get(used).is_some_and(|c| !c.variables.is_empty() || !c.used.is_empty()),
            ));
        }
        // A link of a chain stands for the next one, so that long chains cost nothing to trace.
        let index = match component.used[..] {
            [only] if component.variables.is_empty() => only,
            _ => {
                components.push(component);
                components.len() - 1
            }
        };
        nodes.iter().for_each(|node| component_of[node.index()] = index);
    }
    (components, component_of)
}

/// Fills the interfaces of `kernels`, whose components are `starts`, visiting what they share only once.
fn trace(components: &mut [Component], starts: &[usize], kernels: &mut [EntryPoint]) {
    let mut waiting = BinaryHeap::new();
    let reach = |components: &mut [Component], waiting: &mut BinaryHeap<usize>, index: usize, users| {
        if components[index].users == 0 {
            waiting.push(index);
        }
        components[index].users |= users;
    };
    for (kernel, &start) in starts.iter().enumerate() {
        reach(components, &mut waiting, start, 1 << kernel);
    }
    while let Some(index) = waiting.pop() {
        let (earlier, rest) = components.split_at_mut(index);
        let component = &mut rest[0];
        let mut users = std::mem::take(&mut component.users);
        component.used.iter().for_each(|&used| reach(earlier, &mut waiting, used, users));
        while users != 0 && !component.variables.is_empty() {
            kernels[users.trailing_zeros() as usize].interface.extend(&component.variables);
            users &= users - 1;
        }
    }
}
