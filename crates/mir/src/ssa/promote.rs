//! Replaces variables by phis, after Cytron, Ferrante, Rosen, Wegman and Zadeck.

use spirv::Op;

use crate::{
    BlockId, Body, Builder, Cfg, Dominators, InstId, Lists, Module, Operand, Replacements, Table, TypeId,
    Value,
};

/// Whether each instruction is a variable that is only loaded and stored whole, as its own type.
pub fn whole_variables(module: &Module, body: &Body) -> Table<InstId, bool> {
    let mut whole = Table::filled(body.inst_count(), false);
    for variable in body.variables() {
        whole[variable] = true;
    }
    for user in body.instructions() {
        let accessed = match body[user].op {
            Op::Load => Some(body[user].ty),
            Op::Store => Some(module.value_type(body, body.value(user, 1))),
            _ => None,
        };
        for (position, used) in body.values(user).enumerate() {
            if let Value::Inst(used) = used
                && whole[used]
            {
                whole[used] = position == 0 && accessed == body.held_type(used);
            }
        }
    }
    whole
}

/// Removes each variable that is only loaded and stored whole, and whose type is `wanted`.
pub fn promote(b: &mut Builder<'_>, wanted: impl Fn(TypeId) -> bool) {
    b.place_variables();
    if !b.body.variables().any(|variable| b.body.held_type(variable).is_some_and(&wanted)) {
        return;
    }
    let (mut held, is_whole) = (Table::filled(b.body.inst_count(), None), whole_variables(b, &b.body));
    for variable in b.body.variables().filter(|&variable| is_whole[variable]) {
        held[variable] = b.body.held_type(variable).filter(|&ty| wanted(ty));
    }
    let cfg = Cfg::new(&b.body);
    let dominators = Dominators::new(&cfg);
    let accesses = Accesses::find(b, &mut held, &dominators);
    let phis = place_phis(b, &held, &accesses, &dominators, &dominators.frontiers(&cfg));
    let first_phi = phis.iter().map(|&(_, (_, phi))| phi).min();
    rename(b, &held, &cfg, &dominators, &Lists::new(cfg.block_count(), &phis));
    if let Some(first) = first_phi {
        b.body.remove_unused(|_, inst| inst >= first);
    }
}

/// The variable that `inst` loads or stores, if `held` has a type for it.
fn accessed(b: &Builder<'_>, held: &Table<InstId, Option<TypeId>>, inst: InstId) -> Option<(InstId, TypeId)> {
    let is_access = matches!(b.body[inst].op, Op::Load | Op::Store);
    let variable = is_access.then(|| b.body.value(inst, 0))?.inst()?;
    Some((variable, (*held.get(variable)?)?))
}

struct Accesses {
    /// The blocks that store to each variable.
    stores: Lists<InstId, BlockId>,
    /// Whether some load of each variable needs a value from another block.
    crosses_blocks: Table<InstId, bool>,
    /// The block of a store that dominates all other accesses to each variable, which is dead outside that.
    scopes: Table<InstId, Option<BlockId>>,
}

impl Accesses {
    /// Also forgets the type of each variable that has a volatile access.
    fn find(b: &Builder<'_>, held: &mut Table<InstId, Option<TypeId>>, dominators: &Dominators) -> Self {
        let (body, mut stores) = (&b.body, Vec::new());
        let mut last_store = Table::filled(held.len(), None);
        let mut crosses_blocks = Table::filled(held.len(), false);
        let (mut scopes, mut is_seen) = (Table::filled(held.len(), None), Table::filled(held.len(), false));
        for &block in dominators.preorder() {
            for &inst in &body.blocks[block] {
                let Some((variable, _)) = accessed(b, held, inst) else { continue };
                if body.is_volatile(inst) {
                    held[variable] = None;
                }
                scopes[variable] = match std::mem::replace(&mut is_seen[variable], true) {
                    false => (body[inst].op == Op::Store).then_some(block),
                    true => scopes[variable].filter(|&scope| dominators.dominates(scope, block)),
                };
                if body[inst].op == Op::Load {
                    crosses_blocks[variable] |= last_store[variable] != Some(block);
                } else if last_store[variable].replace(block) != Some(block) {
                    stores.push((variable, block));
                }
            }
        }
        Self { stores: Lists::new(held.len(), &stores), crosses_blocks, scopes }
    }
}

/// Makes a phi wherever two values of a variable can meet. Returns each with its block and variable.
fn place_phis(
    b: &mut Builder<'_>,
    held: &Table<InstId, Option<TypeId>>,
    accesses: &Accesses,
    dominators: &Dominators,
    frontiers: &Lists<BlockId, BlockId>,
) -> Vec<(BlockId, (InstId, InstId))> {
    let (mut phis, mut latest) = (Vec::new(), Table::filled(b.body.blocks.len(), None));
    for variable in b.body.variables().collect::<Vec<_>>() {
        let Some(ty) = held[variable].filter(|_| accesses.crosses_blocks[variable]) else { continue };
        let mut pending = accesses.stores[variable].to_vec();
        // Otherwise the counter of an inner loop would get a phi in every loop around it.
        let is_in_scope = |join| {
            accesses.scopes[variable].is_none_or(|scope| scope != join && dominators.dominates(scope, join))
        };
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                if is_in_scope(join) && latest[join].replace(variable) != Some(variable) {
                    phis.push((join, (variable, b.body.create(Op::Phi, ty, crate::Origin::NONE, []))));
                    pending.push(join);
                }
            }
        }
    }
    phis
}

/// Walks down the dominator tree with the value of each variable, and hands it to loads and phis.
fn rename(
    b: &mut Builder<'_>,
    held: &Table<InstId, Option<TypeId>>,
    cfg: &Cfg,
    dominators: &Dominators,
    phis: &Lists<BlockId, (InstId, InstId)>,
) {
    let mut values: Table<InstId, Option<Value>> = Table::filled(held.len(), None);
    // Each change to `values` that is in force, with its block and the value before.
    let mut changes: Vec<(BlockId, InstId, Option<Value>)> = Vec::new();
    let mut inputs: Table<InstId, Vec<Operand>> = Table::default();
    let mut replacements = Replacements::default();
    for &block in dominators.preorder() {
        while let Some((_, variable, before)) =
            changes.pop_if(|change| !dominators.dominates(change.0, block))
        {
            values[variable] = before;
        }
        let mut kept = Vec::new();
        for &(variable, phi) in &phis[block] {
            changes.push((block, variable, values[variable].replace(phi.into())));
            kept.push(phi);
        }
        for inst in std::mem::take(&mut b.body.blocks[block]) {
            match accessed(b, held, inst) {
                Some((variable, _)) if b.body[inst].op == Op::Store => {
                    changes.push((block, variable, values[variable].replace(b.body.value(inst, 1))));
                }
                Some((variable, ty)) => {
                    replacements.insert(inst, values[variable].unwrap_or_else(|| b.undef(ty).into()))
                }
                None if held[inst].is_some() => {}
                None => kept.push(inst),
            }
        }
        b.body.blocks[block] = kept;
        for &(variable, phi) in cfg.successors(block).iter().flat_map(|&successor| &phis[successor]) {
            let ty = b.body[phi].ty;
            let value = values[variable].unwrap_or_else(|| b.undef(ty).into());
            inputs.entry(phi).extend([Operand::Value(value), block.into()]);
        }
    }
    for (phi, operands) in inputs.iter().filter(|(_, operands)| !operands.is_empty()) {
        b.body.set_operands(phi, operands.iter().copied());
    }
    replacements.apply(&mut b.body);
}
