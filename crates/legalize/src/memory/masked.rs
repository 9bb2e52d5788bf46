//! Loads and stores of the lanes that a mask selects.

use spirv_llc_mir::{Access, LowerError, Op, Value};

use crate::int::Int;
use crate::{Kind, Legalizer, Result, Ty, Typed};

impl Legalizer<'_> {
    /// The address of each lane of a `vector` in memory.
    ///
    /// `pointers` is a vector of them, or that of the first lane. If `compressed`, only the lanes
    /// that `mask` selects take up room.
    fn lane_addresses(
        &mut self,
        vector: Ty,
        pointers: Typed,
        mask: &[Typed],
        compressed: bool,
        access: Access,
    ) -> Result<Vec<(Value, Access)>> {
        if let Kind::Vector { .. } = self.types[pointers.ty].kind {
            return Ok(self.lanes(pointers).iter().map(|pointer| (pointer.value, access)).collect());
        }
        let (bits, b) = (self.types.scalar_bits(vector), &mut self.b);
        if bits % 8 != 0 {
            return Err(LowerError::unsupported("a masked access to lanes that share bytes"));
        }
        let (size, byte, mut offset) = (u64::from(bits / 8), b.int_type(8), b.size(0));
        let addresses = (0..).zip(mask).map(|(lane, selected)| {
            if !compressed {
                return (b.byte_offset(pointers.value, lane * size), access.at_offset(lane * size));
            }
            let address = b.element_pointer(byte, pointers.value, offset);
            let step = Int::from_bool(selected.value, b.target.pointer_bits, true, b);
            let step = b.binary_const(Op::BitwiseAnd, step.value, size);
            offset = b.binary(Op::IAdd, offset, step);
            (address, access.at_offset(size))
        });
        Ok(addresses.collect())
    }

    /// Runs `then` only if `condition` holds. The result is its value, or else `otherwise`.
    fn guarded(
        &mut self,
        condition: Value,
        otherwise: Option<Value>,
        then: impl FnOnce(&mut Self) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        match self.b.constant_bits(condition) {
            Some(0) => return Ok(otherwise),
            Some(_) => return then(self),
            None => {}
        }
        let (before, taken, merge) = (self.b.block(), self.b.new_block(), self.b.new_block());
        self.b.branch_if(condition, taken, merge);
        self.b.start_block(taken);
        let (value, end) = (then(self)?, self.b.block());
        self.b.branch(merge);
        self.b.start_block(merge);
        Ok(value.zip(otherwise).map(|(value, otherwise)| {
            let phi = self.b.phi(self.b.type_of(value));
            self.b.set_phi_inputs(phi, &[(value, end), (otherwise, before)]);
            phi.into()
        }))
    }

    /// `llvm.masked.load` or `gather`; `expandload` if `compressed`.
    pub fn masked_load(
        &mut self,
        pointers: Typed,
        mask: Typed,
        fallback: Typed,
        compressed: bool,
        access: Access,
    ) -> Result<Value> {
        let (mask, fallbacks) = (self.lanes(mask), self.lanes(fallback));
        let addresses = self.lane_addresses(fallback.ty, pointers, &mask, compressed, access)?;
        let mut lanes = Vec::new();
        for ((selected, lane), (address, access)) in mask.iter().zip(fallbacks).zip(addresses) {
            let otherwise = self.coerce(lane.value, self.types[lane.ty].value)?;
            lanes.extend(self.guarded(selected.value, Some(otherwise), |this| {
                this.load(lane.ty, address, access).map(Some)
            })?);
        }
        self.join_lanes(fallback.ty, lanes)
    }

    /// `llvm.masked.store` or `scatter`; `compressstore` if `compressed`.
    pub fn masked_store(
        &mut self,
        vector: Typed,
        pointers: Typed,
        mask: Typed,
        compressed: bool,
        access: Access,
    ) -> Result<()> {
        let (mask, lanes) = (self.lanes(mask), self.lanes(vector));
        let addresses = self.lane_addresses(vector.ty, pointers, &mask, compressed, access)?;
        for ((selected, lane), (address, access)) in mask.iter().zip(lanes).zip(addresses) {
            self.check_writable(address)?;
            self.guarded(selected.value, None, |this| this.store(lane, address, access).map(|()| None))?;
        }
        Ok(())
    }
}
