//! Taking values apart and putting them together, without leaving a trace where the two cancel.

use smallvec::SmallVec;
use spirv_llc_mir::{Builder, Flags, Op, Operand, TypeId, Value};

use crate::{Kind, Legalizer, Result, Ty, Typed};

/// How many insertions one search looks through, beyond the number of parts that it wants.
const SEARCH_DEPTH: u32 = 32;

/// The part, the composite and the index of the glue insertion that computes `value`.
fn insertion(value: Value, b: &Builder) -> Option<(Value, Value, u32)> {
    let Value::Inst(inst) = value else { return None };
    match (b.body[inst].op, b.body.operands(inst)) {
        (Op::CompositeInsert, &[Operand::Value(part), Operand::Value(whole), Operand::Literal(index)])
            if b.body[inst].flags.contains(Flags::GLUE) =>
        {
            Some((part, whole, index))
        }
        _ => None,
    }
}

/// Part `index` of `composite`.
pub(crate) fn part(mut composite: Value, index: u32, b: &mut Builder) -> Value {
    for _ in 0..SEARCH_DEPTH {
        match insertion(composite, b) {
            Some((part, _, inserted_at)) if inserted_at == index => return part,
            Some((_, whole, _)) => composite = whole,
            None => break,
        }
    }
    b.extract(composite, index)
}

/// All `count` parts of `composite`.
pub(crate) fn parts(
    mut composite: Value,
    count: u32,
    b: &mut Builder,
) -> impl Iterator<Item = Value> + use<> {
    let mut known: SmallVec<[_; 16]> = SmallVec::from_elem(None, count as usize);
    for _ in 0..count + SEARCH_DEPTH {
        let Some((part, whole, index)) = insertion(composite, b) else { break };
        known[index as usize].get_or_insert(part);
        composite = whole;
    }
    b.with_flags(Flags::GLUE, |b| {
        for (index, slot) in (0..).zip(&mut known) {
            slot.get_or_insert_with(|| b.extract(composite, index));
        }
    });
    known.into_iter().flatten()
}

/// The composite of type `ty` with these parts.
pub(crate) fn assemble(ty: TypeId, parts: &[Value], b: &mut Builder) -> Value {
    b.with_flags(Flags::GLUE, |b| b.construct(ty, parts))
}

impl Legalizer<'_> {
    /// The lanes of a vector. A scalar is its own.
    pub fn lanes(&mut self, vector: Typed) -> Vec<Typed> {
        let ty = self.types.scalar(vector.ty);
        match self.types.lanes(vector.ty) {
            1 => vec![Typed { ty, ..vector }],
            count => parts(vector.value, count, &mut self.b).map(|value| Typed { value, ty }).collect(),
        }
    }

    /// The vector of type `ty` with these lanes. A scalar is its own.
    pub fn join_lanes(&mut self, ty: Ty, mut lanes: Vec<Value>) -> Result<Value> {
        if let [only] = lanes[..] {
            return Ok(only);
        }
        if let Kind::Pointer(_) = self.types.scalar_kind(ty) {
            let pointer = self.types[self.types.scalar(ty)].value;
            for lane in &mut lanes {
                *lane = self.with_flags(Flags::GLUE, |this| this.coerce(*lane, pointer))?;
            }
        }
        Ok(assemble(self.types[ty].value, &lanes, &mut self.b))
    }

    /// Runs `lower` once on scalars and SPIR-V vectors, and lane by lane if any other vector is
    /// involved. It gets the result type and the arguments; a scalar argument serves every lane.
    pub fn map_lanes(
        &mut self,
        result: Ty,
        args: &[Typed],
        lower: impl FnMut(&mut Self, Ty, &[Typed]) -> Result<Value>,
    ) -> Result<Value> {
        self.map_lanes_if(false, result, args, lower)
    }

    /// [`map_lanes`](Self::map_lanes), but lane by lane for every vector if `always`.
    pub fn map_lanes_if(
        &mut self,
        always: bool,
        result: Ty,
        args: &[Typed],
        mut lower: impl FnMut(&mut Self, Ty, &[Typed]) -> Result<Value>,
    ) -> Result<Value> {
        if !(always || self.types[result].split || args.iter().any(|arg| self.types[arg.ty].split)) {
            return lower(self, result, args);
        }
        let columns: Vec<_> = args.iter().map(|&arg| self.lanes(arg)).collect();
        let lane_type = self.types.scalar(result);
        let lanes = (0..self.types.lanes(result) as usize).map(|lane| {
            let row: SmallVec<[Typed; 3]> =
                columns.iter().map(|column| column[lane.min(column.len() - 1)]).collect();
            self.b.check_size()?;
            lower(self, lane_type, &row)
        });
        let lanes = lanes.collect::<Result<_>>()?;
        self.join_lanes(result, lanes)
    }
}
