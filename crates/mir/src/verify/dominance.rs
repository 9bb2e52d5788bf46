//! The control-flow graph and its dominator tree.

use std::ops::Range;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{BlockId, Body, Id, Table};

pub(crate) struct Dominance {
    predecessors: Table<BlockId, Vec<BlockId>>,
    /// The pre-order numbers of the blocks that each block dominates, its own first.
    subtrees: Table<BlockId, Range<usize>>,
}

impl Dominance {
    /// Fails unless the layout holds exactly the reachable blocks, each after its dominators.
    pub(crate) fn new(body: &Body) -> Result<Self, String> {
        let node = |block: BlockId| NodeIndex::<u32>::new(block.index());
        let count = body.blocks.len();
        let mut graph = DiGraph::<(), ()>::with_capacity(count, count);
        body.blocks.ids().for_each(|_| _ = graph.add_node(()));
        let mut predecessors = Table::filled(count, Vec::new());
        for &block in &body.layout {
            for successor in body.successors(block) {
                if predecessors[successor].last() != Some(&block) {
                    predecessors[successor].push(block);
                    graph.add_edge(node(block), node(successor), ());
                }
            }
        }
        predecessors.values_mut().for_each(|list| list.sort_unstable());

        let entry = body.layout[0];
        let tree = simple_fast(&graph, node(entry));
        let mut sizes = Table::filled(count, 0);
        sizes[entry] = 1;
        let mut parents = Vec::new();
        for &block in &body.layout[1..] {
            let parent = tree.immediate_dominator(node(block)).map(|parent| BlockId::new(parent.index()));
            match parent.filter(|&parent| sizes[parent] != 0 && sizes[block] == 0) {
                Some(parent) => parents.push((block, parent)),
                None => return Err(format!("{block:?} is unreachable, repeated or before its dominator")),
            }
            sizes[block] = 1;
        }
        let is_target = |block: BlockId| !predecessors[block].is_empty();
        if let Some(block) = body.blocks.ids().find(|&b| is_target(b) && (b == entry || sizes[b] == 0)) {
            return Err(format!("a branch leads to {block:?}, which is the entry or not in the layout"));
        }

        for &(block, parent) in parents.iter().rev() {
            sizes[parent] += sizes[block];
        }
        let mut subtrees = Table::filled(count, 0..0);
        subtrees[entry] = 0..1;
        for &(block, parent) in &parents {
            let start = subtrees[parent].end;
            subtrees[parent].end += sizes[block];
            subtrees[block] = start..start + 1;
        }
        Ok(Self { predecessors, subtrees })
    }

    /// The distinct predecessors of `block`, sorted.
    pub(crate) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }

    pub(crate) fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        self.subtrees[upper].contains(&self.subtrees[lower].start)
    }
}
