//! Values as strings of bits, for bitcasts and for memory that SPIR-V types do not describe.

use spirv_llc_mir::{Builder, Op, Value};

use crate::int::{Int, LIMB_BITS};
use crate::{Kind, Legalizer, Result, Ty, Typed};

/// The same bits as in `pieces`, lowest first, cut into pieces of `widths`. Missing bits are zero.
pub(crate) fn regroup(pieces: &[Int], widths: impl IntoIterator<Item = u32>, b: &mut Builder) -> Vec<Int> {
    let (mut rest, mut consumed) = (pieces, 0);
    let next = |width: u32| {
        let (mut whole, mut filled) = (None::<Int>, 0);
        while let (Some(&piece), true) = (rest.first(), filled < width) {
            let taken = (piece.bits - consumed).min(width - filled);
            let placed = piece.lshr_by(consumed, b).resize(width, false, b).shl_by(filled, b);
            whole = Some(whole.map_or(placed, |whole| whole.or(placed, b)));
            (filled, consumed) = (filled + taken, consumed + taken);
            if consumed == piece.bits {
                (rest, consumed) = (&rest[1..], 0);
            }
        }
        whole.unwrap_or_else(|| {
            let ty = crate::int::int_type(width, b);
            Int { value: b.constant(ty, 0), bits: width }
        })
    };
    widths.into_iter().map(next).collect()
}

/// The widths of the limbs of an integer of `bits` bits.
fn limb_widths(bits: u32) -> impl Iterator<Item = u32> + Clone {
    (0..bits).step_by(LIMB_BITS as usize).map(move |low| LIMB_BITS.min(bits - low))
}

impl Legalizer<'_> {
    /// The bits of a scalar or vector, lowest first, in pieces of at most 64.
    pub(crate) fn split_bits(&mut self, source: Typed) -> Result<Vec<Int>> {
        let (bits, mut pieces) = (self.types.scalar_bits(source.ty), Vec::new());
        for lane in self.lanes(source) {
            let int = match self.types[lane.ty].kind {
                Kind::Int(_) => self.int(lane),
                Kind::Pointer(_) => self.address_of(lane)?,
                _ => {
                    let ty = self.b.int_type(bits);
                    Int { value: self.b.convert(Op::Bitcast, ty, lane.value), bits }
                }
            };
            if !int.is_wide() {
                pieces.push(int);
                continue;
            }
            for (value, width) in int.limbs(&mut self.b).into_iter().zip(limb_widths(bits)) {
                pieces.push(Int { value, bits: LIMB_BITS }.resize(width, false, &mut self.b));
            }
        }
        Ok(pieces)
    }

    /// The scalar or vector of type `ty` that the lowest bits of `pieces` spell.
    pub(crate) fn join_bits(&mut self, ty: Ty, pieces: &[Int]) -> Result<Value> {
        let (lane, bits, b) = (&self.types[self.types.scalar(ty)], self.types.scalar_bits(ty), &mut self.b);
        let widths = std::iter::repeat_n(limb_widths(bits), self.types.lanes(ty) as usize).flatten();
        let pieces = regroup(pieces, widths, b);
        let lanes = pieces.chunks(bits.div_ceil(LIMB_BITS) as usize).map(|limbs| match (lane.kind, limbs) {
            (Kind::Int(_), [only]) => only.into_value(b),
            (Kind::Int(_), _) => {
                Int::from_limbs(
                    limbs.iter().map(|limb| limb.resize(LIMB_BITS, false, b).value).collect(),
                    bits,
                    b,
                )
                .value
            }
            (Kind::Pointer(_), _) => b.emit(Op::ConvertUToPtr, lane.value, [limbs[0].value]),
            _ => b.convert(Op::Bitcast, lane.value, limbs[0].value),
        });
        let lanes = lanes.collect();
        self.join_lanes(ty, lanes)
    }

    /// `bitcast`.
    pub fn bitcast(&mut self, source: Typed, result: Ty) -> Result<Value> {
        if let Kind::Pointer(_) = self.types.scalar_kind(result) {
            return Ok(source.value);
        }
        let has_native_bits = |ty: Ty| {
            !self.types[ty].split
                && matches!(self.types.scalar_kind(ty), Kind::Int(8 | 16 | 32 | 64) | Kind::Float(_))
        };
        let (from, to) = (self.types.lanes(source.ty), self.types.lanes(result));
        if source.ty == result
            || has_native_bits(source.ty) && has_native_bits(result) && from.max(to) % from.min(to) == 0
        {
            return Ok(self.b.convert(Op::Bitcast, self.types[result].value, source.value));
        }
        let pieces = self.split_bits(source)?;
        self.join_bits(result, &pieces)
    }
}
