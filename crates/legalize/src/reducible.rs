//! Gives every loop a single entry, since drivers crash on irreducible control flow.
//!
//! All edges to the entries of such a loop go to one new header instead, which passes control on.
//! That changes no dominance between the old blocks' values and their uses, so only phis move.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv_llc_mir::{
    BlockId, Body, Builder, Flags, InstId, Op, Operand, Origin, Table, TypeId, Value, operands,
};

/// Each level of loops costs a walk over its blocks. Deeper ones stay as they are, which is still valid.
const MAX_DEPTH: u32 = 64;

type Predecessors = Table<BlockId, Vec<BlockId>>;

/// Rewrites the function if it has a loop with several entries. Its layout must be a reverse post-order.
pub(crate) fn make_reducible(b: &mut Builder) {
    if b.body.layout.len() < 3 {
        return;
    }
    let mut predecessors = Table::filled(b.body.blocks.len(), Vec::new());
    for &block in &b.body.layout {
        for successor in b.body.successors(block) {
            if predecessors[successor].last() != Some(&block) {
                predecessors[successor].push(block);
            }
        }
    }
    if is_reducible(&b.body, &predecessors) {
        return;
    }
    (b.flags, b.origin) = (Flags::empty(), Origin::NONE);
    let mut regions = vec![(b.body.layout.clone(), 0)];
    while let Some((region, depth)) = regions.pop() {
        let graph = graph(&b.body, &region);
        for nodes in kosaraju_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1) {
            let mut cycle: Vec<_> = nodes.into_iter().map(|node| graph[node]).collect();
            let inside: FxHashSet<_> = cycle.iter().copied().collect();
            let is_entry =
                |block: &BlockId| predecessors[*block].iter().any(|source| !inside.contains(source));
            match &cycle.iter().copied().filter(is_entry).collect::<Vec<_>>()[..] {
                [header] => cycle.retain(|block| block != header),
                entries => add_header(entries, &predecessors, b),
            }
            regions.extend((depth < MAX_DEPTH).then_some((cycle, depth + 1)));
        }
    }
    let graph = graph(&b.body, &b.body.layout);
    b.body.layout = DfsPostOrder::new(&graph, 0.into()).iter(&graph).map(|node| graph[node]).collect();
    b.body.layout.reverse();
}

/// Tarjan's test: collapses each loop into its header, innermost first. A walk back from a latch
/// that gets past the header has found a second entry.
fn is_reducible(body: &Body, predecessors: &Predecessors) -> bool {
    let mut positions = Table::filled(body.blocks.len(), 0);
    body.layout.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    let sources =
        |position: usize| predecessors[body.layout[position]].iter().map(|&source| positions[source]);
    let mut loops = UnionFind::<usize>::new(body.layout.len());
    let mut headers: Vec<_> = (0..body.layout.len()).collect();
    for header in (0..body.layout.len()).rev() {
        let mut pending: Vec<_> = sources(header).filter(|&source| source > header).collect();
        while let Some(block) = pending.pop() {
            let outermost = headers[loops.find_mut(block)];
            if outermost < header {
                return false;
            }
            if loops.union(outermost, header) {
                headers[loops.find_mut(header)] = header;
                pending.extend(sources(outermost));
            }
        }
    }
    true
}

/// The edges between `blocks`, whose nodes are numbered in that order.
fn graph(body: &Body, blocks: &[BlockId]) -> DiGraph<BlockId, ()> {
    let mut graph = DiGraph::new();
    let nodes: FxHashMap<_, _> = blocks.iter().map(|&block| (block, graph.add_node(block))).collect();
    for block in blocks {
        for &target in body.successors(*block).filter_map(|successor| nodes.get(&successor)) {
            graph.add_edge(nodes[block], target, ());
        }
    }
    graph
}

/// Leads every edge to one of `entries` through a block of its own to a new header.
fn add_header(entries: &[BlockId], predecessors: &Predecessors, b: &mut Builder) {
    let header = b.new_block();
    let mut edges = FxHashMap::default();
    let mut choices = Vec::new();
    for (number, &entry) in (0..).zip(entries) {
        for &source in &predecessors[entry] {
            let edge = b.new_block();
            b.start_block(edge);
            b.branch(header);
            edges.insert((source, entry), edge);
            choices.push((b.u32(number), edge));
        }
    }
    for source in edges.keys().map(|&(source, _)| source).collect::<FxHashSet<_>>() {
        let terminator = b.body.blocks[source][b.body.blocks[source].len() - 1];
        for operand in b.body.operands_mut(terminator) {
            if let Some(&edge) = operand.block().and_then(|target| edges.get(&(source, target))) {
                *operand = Operand::Block(edge);
            }
        }
    }

    b.start_block(header);
    share_phis(entries, &edges, &choices, b);
    let choice = b.phi(b.type_of(choices[0].0));
    b.set_phi_inputs(choice, &choices);
    let cases =
        entries.iter().enumerate().skip(1).flat_map(|(number, &entry)| operands![number as u32, entry]);
    b.emit_void(Op::Switch, operands![choice, entries[0]].into_iter().chain(cases));
}

/// Turns the phis of `entries` into copies of phis in the current block, which is their new header.
///
/// Control goes on to one entry only, so the entries can share the header's phis of each type.
fn share_phis(
    entries: &[BlockId],
    edges: &FxHashMap<(BlockId, BlockId), BlockId>,
    choices: &[(Value, BlockId)],
    b: &mut Builder,
) {
    let (mut shared, mut inputs) = (FxHashMap::default(), FxHashMap::default());
    for &entry in entries {
        let mut taken = FxHashMap::<TypeId, usize>::default();
        let phis = b.body.blocks[entry].iter().copied().take_while(|&inst| b.body[inst].op == Op::Phi);
        for own in phis.collect::<Vec<InstId>>() {
            let ty = b.body[own].ty;
            let rank = *taken.entry(ty).and_modify(|rank| *rank += 1).or_default();
            let phi = *shared.entry((ty, rank)).or_insert_with(|| b.phi(ty));
            let input = |pair: &[Operand]| Some(((phi, edges[&(pair[1].block()?, entry)]), pair[0].value()?));
            inputs.extend(b.body.operands(own).chunks(2).filter_map(input));
            b.body[own].op = Op::CopyObject;
            b.body.set_operands(own, operands![Value::from(phi)]);
        }
    }
    for phi in b.body.blocks[b.block()].clone() {
        let ty = b.body[phi].ty;
        let unused = Value::from(b.undef(ty));
        let input =
            |&(_, edge): &(Value, BlockId)| (inputs.get(&(phi, edge)).copied().unwrap_or(unused), edge);
        b.set_phi_inputs(phi, &choices.iter().map(input).collect::<Vec<_>>());
    }
}
