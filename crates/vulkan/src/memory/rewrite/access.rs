//! Replaces each access by one of the storage of its region, with a test where it may have several.

use spirv_llc_mir::{Access, Atomic, Builder, InstId, LowerError, Op, Operand, Quirk, TypeId, Value};

use super::speculation::disguise;
use super::{Form, Rewriter};
use crate::arithmetic::add_const;
use crate::expand::Outcome;
use crate::memory::regions::{Memory, RegionId};
use crate::memory::resources::needs_addresses;
use crate::memory::storage::Place;
use crate::memory::uses::{accessed_type, moves_matrix};

/// An access, apart from its region.
struct Operation {
    op: Op,
    /// What lies at the pointer.
    ty: TypeId,
    result: TypeId,
    pointer: Value,
    form: Form,
    /// Whether its address may be invalid where a driver might run it early.
    is_doubtful: bool,
    is_invariant: bool,
    access: Access,
    /// The values after the pointer.
    rest: Vec<Value>,
}

impl Rewriter<'_, '_> {
    /// Rewrites a load, a store or another access, once for each region that `pointer` may point into.
    pub(super) fn access(
        &mut self,
        b: &mut Builder<'_>,
        inst: InstId,
        pointer: Value,
    ) -> Result<Outcome, LowerError> {
        let (op, size_type, node) = (b.body[inst].op, b.size_type(), self.node(pointer));
        let ty = accessed_type(b, &b.body, inst, size_type);
        let result = if b.space(b.body[inst].ty).is_some() { size_type } else { b.body[inst].ty };
        let mut regions = node.map(|node| self.regions(self.function, node)).unwrap_or_default();
        if regions.is_empty() && node.is_some_and(|node| self.flow.pointers[node].targets.may_be_the_hosts) {
            return Err(needs_addresses("a pointer from the host that is not a kernel's argument"));
        }
        let is_read = matches!(op, Op::Load | Op::CooperativeMatrixLoadKHR);
        regions.retain(|&mut region| is_read || self.storage.can_change(region, Atomic::is_opcode(op)));
        // With no region, it is undefined to get here.
        let (Some(node), Some(&last)) = (node, regions.last()) else {
            return Ok(if b.is_void(result) {
                Outcome::Remove
            } else {
                Outcome::Replace(b.null(result).into())
            });
        };

        let mut rest: Vec<_> = b.body.values(inst).skip(1).collect();
        for value in &mut rest {
            if self.is_pointer(b, *value) {
                *value = self.convert(b, *value, Form::Address);
            }
        }
        let mut access = if Atomic::is_opcode(op) { Access::default() } else { b.body.access(inst) };
        if access.align == 0 {
            access.align = b.layout(ty).align as u32;
        }
        let is_exact = !self.flow.pointers[node].targets.is_inexact;
        if is_exact {
            access.align = access.align.max(self.storage.regions[last].granule as u32);
        }
        let is_doubtful = !is_exact || self.in_short_arms[inst];
        let is_device = self.storage.regions[last].memory == Memory::Device;
        let form = if is_exact && !is_device { Form::Index(last) } else { Form::Address };
        let operation = Operation {
            op,
            ty,
            result,
            pointer: self.convert(b, pointer, form),
            form,
            is_doubtful,
            is_invariant: op == Op::Load && !access.volatile && !self.flow.pointers[node].targets.may_change,
            access,
            rest,
        };
        Ok(self.dispatch(b, &operation, &regions)?.map_or(Outcome::Remove, Outcome::Replace))
    }

    /// Does `operation` in the one of `regions` that its pointer is in. The last needs no test.
    fn dispatch(
        &mut self,
        b: &mut Builder<'_>,
        operation: &Operation,
        regions: &[RegionId],
    ) -> Result<Option<Value>, LowerError> {
        if let [only] = *regions {
            return self.perform(b, operation, only);
        }
        let (merge, mut results) = (b.new_block(), Vec::new());
        for (position, &region) in regions.iter().enumerate() {
            let mut next = merge;
            if position + 1 < regions.len() {
                let (is_inside, inside) =
                    (self.addresses.is_in(b, operation.pointer, self.storage.regions, region), b.new_block());
                next = b.new_block();
                b.branch_if(is_inside, inside, next);
                b.start_block(inside);
            }
            results.extend(self.perform(b, operation, region)?.map(|value| (value, b.block())));
            b.branch(merge);
            b.start_block(next);
        }
        if results.is_empty() {
            return Ok(None);
        }
        let phi = b.phi(operation.result);
        b.body.set_phi_inputs(phi, &results);
        Ok(Some(phi.into()))
    }

    fn perform(
        &mut self,
        b: &mut Builder<'_>,
        operation: &Operation,
        region: RegionId,
    ) -> Result<Option<Value>, LowerError> {
        let &Operation { op, ty, result, pointer, form, is_doubtful, is_invariant, access, ref rest } =
            operation;
        let (position, unit) = match (form, self.addresses.fixed_base(region)) {
            (Form::Index(_), _) => (pointer, self.storage.regions[region].granule),
            (Form::Address, Some(base)) => {
                let low = b.resize(pointer, 32, false);
                (add_const(b, low, base.wrapping_neg()), 1)
            }
            _ if op == Op::Load && is_doubtful && b.target.works_around(Quirk::SpeculatedLoad) => {
                (disguise(b, pointer), 1)
            }
            (Form::Address, None) => (pointer, 1),
        };
        let place = Place { region, position, unit, displacement: 0, access, is_invariant };
        Ok(match op {
            Op::Load => Some(self.storage.load(b, place, ty)),
            Op::Store => {
                self.storage.store(b, place, rest[0]);
                None
            }
            _ if Atomic::is_opcode(op) && self.storage.is_field(b, place, ty) => {
                self.storage.atomic_on_field(b, op, place, ty, rest)
            }
            _ => {
                let (pointer, access) = self.storage.element_for(b, op, place, ty)?;
                let mut operands: Vec<_> =
                    [pointer].iter().chain(rest).map(|&value| Operand::from(value)).collect();
                if moves_matrix(op) {
                    operands.extend(access.operands());
                }
                Some(b.emit(op, result, operands)).filter(|_| !b.is_void(result))
            }
        })
    }
}
