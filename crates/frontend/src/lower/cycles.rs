//! Finds the cycles among blocks, and among constants.

use std::hash::Hash;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

/// Those of `nodes` from which `successors` lead back to them, by way of `nodes` alone.
pub(super) fn on_cycles<T: Copy + Eq + Hash, I: Iterator<Item = T>>(
    nodes: impl Iterator<Item = T>,
    successors: impl Fn(T) -> I,
) -> FxHashSet<T> {
    let mut graph = DiGraph::<T, ()>::new();
    let indices: FxHashMap<_, _> = nodes.map(|node| (node, graph.add_node(node))).collect();
    for (&node, &from) in &indices {
        for &to in successors(node).filter_map(|successor| indices.get(&successor)) {
            graph.add_edge(from, to, ());
        }
    }
    let is_cycle = |part: &Vec<NodeIndex>| part.len() > 1 || graph.contains_edge(part[0], part[0]);
    kosaraju_scc(&graph).into_iter().filter(is_cycle).flatten().map(|index| graph[index]).collect()
}
