//! Insertions and replacements that wait to be applied to a function, all in one sweep.

use spirv_llc_mir::{Body, Id, InstId, Op, Operand, Value};

/// Where a new instruction goes, seen from an old one.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Before,
    After,
}

/// What happens at one instruction.
#[derive(Clone, Copy, Default)]
struct Edit {
    replacement: Option<Value>,
    /// The latest insertion on each [`Side`].
    latest: [Option<InstId>; 2],
    /// For a new instruction, the one that was inserted at the same place before it.
    previous: Option<InstId>,
}

/// The edits by instruction. The table reaches only as far as there are any.
#[derive(Default)]
pub(crate) struct Edits(Vec<Edit>);

impl Edits {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts `new` beside `anchor`, after whatever was put there earlier.
    pub(crate) fn insert(&mut self, anchor: InstId, side: Side, new: InstId) {
        self.entry(new).previous = self.entry(anchor).latest[side as usize].replace(new);
    }

    pub(crate) fn replace(&mut self, inst: InstId, value: Value) {
        self.entry(inst).replacement = Some(value);
    }

    /// What stands for `value` after the replacements so far.
    pub(crate) fn current(&self, mut value: Value) -> Value {
        while let Value::Inst(inst) = value
            && let Some(replacement) = self.get(inst).replacement
        {
            value = replacement;
        }
        value
    }

    /// Applies the edits. Phis and variables still lead their blocks afterwards.
    pub(crate) fn commit(self, body: &mut Body) {
        let mut new = Vec::new();
        for index in 0..body.layout.len() {
            let block = body.layout[index];
            for &inst in &body.blocks[block] {
                let edit = self.get(inst);
                self.push_inserted(edit.latest[Side::Before as usize], &mut new);
                new.extend(edit.replacement.is_none().then_some(inst));
                self.push_inserted(edit.latest[Side::After as usize], &mut new);
            }
            new.sort_by_key(|&inst| !matches!(body[inst].op, Op::Phi | Op::Variable));
            for &inst in &new {
                for operand in body.operands_mut(inst) {
                    if let Operand::Value(value) = operand {
                        *value = self.current(*value);
                    }
                }
            }
            body.blocks[block].clear();
            body.blocks[block].append(&mut new);
        }
        for record in body.debug_info.iter_mut().flat_map(|info| &mut info.records) {
            record.value = self.current(record.value);
        }
    }

    fn push_inserted(&self, latest: Option<InstId>, block: &mut Vec<InstId>) {
        let start = block.len();
        block.extend(std::iter::successors(latest, |&inst| self.get(inst).previous));
        block[start..].reverse();
    }

    fn get(&self, inst: InstId) -> Edit {
        self.0.get(inst.index()).copied().unwrap_or_default()
    }

    fn entry(&mut self, inst: InstId) -> &mut Edit {
        if inst.index() >= self.0.len() {
            self.0.resize(inst.index() + 1, Edit::default());
        }
        &mut self.0[inst.index()]
    }
}
