//! A function's instructions and blocks.

use std::ops::{Index, RangeInclusive};

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{MemoryAccess, Op};

use crate::code::CodeSet;
use crate::{
    BlockId, Code, Decoration, FunctionId, InstId, Math, Operand, Origin, StringId, Table, TypeId, Value,
};

/// The most cases that one `OpSwitch` may have.
pub const MAX_CASES: usize = 16_383;

bitflags! {
    /// What the source promises about an instruction. Dropping a flag is always right.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// `nsw`
        const NO_SIGNED_WRAP = 1;
        /// `nuw`
        const NO_UNSIGNED_WRAP = 1 << 1;
        /// `nnan`
        const NO_NAN = 1 << 2;
        /// `ninf`
        const NO_INF = 1 << 3;
        /// `nsz`
        const NO_SIGNED_ZERO = 1 << 4;
        /// `arcp`
        const RECIPROCAL = 1 << 5;
        /// `contract`
        const CONTRACT = 1 << 6;
        /// `reassoc`
        const REASSOCIATE = 1 << 7;
        /// `afn`
        const APPROXIMATE = 1 << 8;
        /// The instruction only repackages values, and goes even at `-O0` if nothing uses it.
        const GLUE = 1 << 9;
        /// The source calls a builtin, which need only be as exact as OpenCL demands.
        const BUILTIN_ACCURACY = 1 << 10;
        /// The branch closes a loop that should be unrolled.
        const UNROLL = 1 << 11;
        /// The branch closes a loop that should not be.
        const DONT_UNROLL = 1 << 12;
    }
}

/// An instruction. Its operands are in its [`Body`].
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// The opcode.
    pub op: Op,
    /// The result type: `void` if there is no result, or no result type.
    pub ty: TypeId,
    /// What the source promises.
    pub flags: Flags,
    /// Where it comes from.
    pub origin: Origin,
    first_operand: u32,
    operand_count: u32,
}

/// The parameters, instructions and blocks of one function.
///
/// An instruction or block that is taken out stays in its table; only `layout` and the lists in
/// `blocks` say what the function consists of.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The instructions of each block, in order.
    pub blocks: Table<BlockId, Vec<InstId>>,
    /// The blocks in order, entry first. Empty in a declaration.
    pub layout: Vec<BlockId>,
    /// Decorations on results and parameters.
    pub decorations: Vec<(InstId, Decoration)>,
    /// Names of results and parameters.
    pub names: Vec<(InstId, StringId)>,
    /// The error in ULP that the source allows an instruction, from `!fpmath`.
    pub max_error: FxHashMap<InstId, f32>,
    /// The least and the greatest value of a result, read as signed, from `!range`.
    pub ranges: FxHashMap<InstId, RangeInclusive<i64>>,
    /// How many bytes may be read through a parameter, from `dereferenceable`.
    pub dereferenceable: FxHashMap<InstId, u64>,
    /// What the source says that a parameter points to, which a target with typed pointers keeps to.
    pub pointees: FxHashMap<InstId, TypeId>,
    /// Variables of the source, until [`Module::place_debug_info`](crate::Module::place_debug_info).
    pub debug_info: Option<Box<crate::DebugInfo>>,
    insts: Table<InstId, Inst>,
    operands: Vec<Operand>,
    params: Vec<InstId>,
    /// The codes of all instructions that were ever made.
    codes: CodeSet,
}

impl Body {
    pub(crate) fn with_params(params: &[TypeId]) -> Self {
        let mut body = Self::default();
        for &ty in params {
            body.add_param(ty);
        }
        body
    }

    /// Makes room for `count` more instructions with the usual number of operands.
    pub fn reserve(&mut self, count: usize) {
        self.insts.reserve(count);
        self.operands.reserve(3 * count);
    }

    /// Frees the room that was left for growth, which all bodies together would hold to the end.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.insts.shrink_to_fit();
        self.operands.shrink_to_fit();
    }

    /// Whether the function has no blocks.
    pub fn is_declaration(&self) -> bool {
        self.layout.is_empty()
    }

    /// The parameters, which are instructions outside every block.
    pub fn params(&self) -> &[InstId] {
        &self.params
    }

    /// Adds a last parameter. [`Module::update_signature`](crate::Module::update_signature) must follow.
    pub fn add_param(&mut self, ty: TypeId) -> InstId {
        let param = self.create(Op::FunctionParameter, ty, Origin::NONE, []);
        self.params.push(param);
        param
    }

    /// Takes out all parameters. Each must be defined otherwise, or have no use.
    pub fn take_params(&mut self) -> Vec<InstId> {
        std::mem::take(&mut self.params)
    }

    /// Whether an instruction may have `code`. If not, a pass for that code can skip the function.
    pub fn may_contain(&self, code: impl Into<Code>) -> bool {
        self.codes.contains(code.into())
    }

    /// Whether an instruction has `code`.
    pub fn contains(&self, code: impl Into<Code>) -> bool {
        let code = code.into();
        self.may_contain(code) && self.instructions().any(|inst| self.code(inst) == code)
    }

    /// What `inst` computes.
    #[inline]
    pub fn code(&self, inst: InstId) -> Code {
        match self[inst].op {
            Op::ExtInst => Code::of(Op::ExtInst, self.operands(inst)),
            op => Code::Core(op),
        }
    }

    /// The number of instruction ids in use, for sizing side tables.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// The instructions of every block, in layout order.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = InstId> {
        self.layout.iter().flat_map(|&block| self.blocks[block].iter().copied())
    }

    /// Makes an instruction that is in no block yet.
    pub fn create(
        &mut self,
        op: Op,
        ty: TypeId,
        origin: Origin,
        operands: impl IntoIterator<Item = Operand>,
    ) -> InstId {
        let first_operand = self.operands.len() as u32;
        self.operands.extend(operands);
        let operand_count = self.operands.len() as u32 - first_operand;
        let id =
            self.insts.push(Inst { op, ty, flags: Flags::empty(), origin, first_operand, operand_count });
        self.codes.insert(self.code(id));
        id
    }

    /// The operands of `inst`, after its result id.
    pub fn operands(&self, inst: InstId) -> &[Operand] {
        let Inst { first_operand, operand_count, .. } = self.insts[inst];
        &self.operands[first_operand as usize..][..operand_count as usize]
    }

    /// The operands of `inst`, for changing them in place.
    pub fn operands_mut(&mut self, inst: InstId) -> &mut [Operand] {
        let Inst { first_operand, operand_count, .. } = self.insts[inst];
        &mut self.operands[first_operand as usize..][..operand_count as usize]
    }

    /// Replaces all operands of `inst`.
    pub fn set_operands(&mut self, inst: InstId, operands: impl IntoIterator<Item = Operand>) {
        let operands: SmallVec<[Operand; 8]> = operands.into_iter().collect();
        let Inst { first_operand, operand_count, .. } = &mut self.insts[inst];
        // Those that fit take the old ones' place, so that the pool of a finished body need not grow.
        if operands.len() > *operand_count as usize {
            *first_operand = self.operands.len() as u32;
            self.operands.extend_from_slice(&operands);
        } else {
            self.operands[*first_operand as usize..][..operands.len()].copy_from_slice(&operands);
        }
        *operand_count = operands.len() as u32;
        self.codes.insert(self.code(inst));
    }

    /// Turns `inst` into another instruction, which keeps its id, type, flags and origin.
    pub fn redefine(&mut self, inst: InstId, op: Op, operands: impl IntoIterator<Item = Operand>) {
        self.insts[inst].op = op;
        self.set_operands(inst, operands);
    }

    /// Changes the result type of `inst`.
    pub fn set_type(&mut self, inst: InstId, ty: TypeId) {
        self.insts[inst].ty = ty;
    }

    /// Changes what is promised about `inst`.
    pub fn set_flags(&mut self, inst: InstId, flags: Flags) {
        self.insts[inst].flags = flags;
    }

    /// The type of every instruction that was ever made, for changing it.
    pub(crate) fn all_types_mut(&mut self) -> impl Iterator<Item = &mut TypeId> {
        self.insts.values_mut().map(|inst| &mut inst.ty)
    }

    /// The operands of every instruction that was ever made, for changing them.
    pub(crate) fn all_operands_mut(&mut self) -> &mut [Operand] {
        &mut self.operands
    }

    /// Sets `bit` in the mask of a load or store. Its `parameter` goes last, so no higher bit may have one yet.
    pub fn add_memory_operand(&mut self, access: InstId, bit: MemoryAccess, parameter: Option<Operand>) {
        let mask = if self[access].op == Op::Store { 2 } else { 1 };
        let mut operands = self.operands(access).to_vec();
        operands.resize(operands.len().max(mask + 1), Operand::Literal(0));
        operands[mask] = (operands[mask].literal().expect("a mask is a literal") | bit.bits()).into();
        self.set_operands(access, operands.into_iter().chain(parameter));
    }

    /// The values among the operands of `inst`.
    pub fn values(&self, inst: InstId) -> impl Iterator<Item = Value> {
        self.operands(inst).iter().filter_map(|operand| operand.value())
    }

    /// Operand `index` of `inst`, which must be a value.
    pub fn value(&self, inst: InstId, index: usize) -> Value {
        self.operands(inst)[index].value().expect("the operand is a value")
    }

    /// Which library operation `inst` is, if it is one.
    pub fn math(&self, inst: InstId) -> Option<Math> {
        if let Code::Library(math) = self.code(inst) { Some(math) } else { None }
    }

    /// The function that `inst` calls, if it is a direct call.
    pub fn callee(&self, inst: InstId) -> Option<FunctionId> {
        match self[inst].op {
            Op::FunctionCall => match self.operands(inst)[0] {
                Operand::Function(callee) => Some(callee),
                _ => unreachable!("a call starts with its callee"),
            },
            _ => None,
        }
    }

    /// What the variable `inst` holds, while pointers are opaque.
    pub fn held_type(&self, inst: InstId) -> Option<TypeId> {
        self.operands(inst).first().filter(|_| self[inst].op == Op::Variable)?.ty()
    }

    /// The variables, which lead the entry block.
    pub fn variables(&self) -> impl Iterator<Item = InstId> {
        self.instructions().take_while(|&inst| self[inst].op == Op::Variable)
    }

    /// The phis, which lead `block`.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.blocks[block].iter().copied().take_while(|&inst| self[inst].op == Op::Phi)
    }

    /// The value that `phi` takes after each predecessor.
    pub fn phi_inputs(&self, phi: InstId) -> impl Iterator<Item = (Value, BlockId)> {
        self.operands(phi).chunks_exact(2).map(|pair| match *pair {
            [Operand::Value(value), Operand::Block(block)] => (value, block),
            _ => unreachable!("a phi has pairs of value and block"),
        })
    }

    /// Gives `phi` one input for each predecessor.
    pub fn set_phi_inputs(&mut self, phi: InstId, inputs: &[(Value, BlockId)]) {
        let operands =
            inputs.iter().flat_map(|&(value, block)| [Operand::Value(value), Operand::Block(block)]);
        self.set_operands(phi, operands);
    }

    /// The last instruction of `block`.
    pub fn terminator(&self, block: BlockId) -> InstId {
        *self.blocks[block].last().expect("a block ends with a terminator")
    }

    /// The blocks that `block` branches to, once for each edge.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let terminator = self.blocks[block].last().map_or(&[][..], |&inst| self.operands(inst));
        terminator.iter().filter_map(|operand| operand.block())
    }

    /// Takes out the instructions that are `removable` and that no instruction which stays needs.
    pub fn remove_unused(&mut self, removable: impl Fn(&Self, InstId) -> bool) {
        let mut live = Table::filled(self.inst_count(), false);
        self.params.iter().for_each(|&param| live[param] = true);
        // Going backwards, every user comes before what it uses, except for a phi in a loop's header.
        let (mut passed, mut pending) = (Table::filled(self.inst_count(), false), Vec::new());
        for inst in self.instructions().rev() {
            passed[inst] = true;
            live[inst] = live[inst] || !removable(self, inst);
            let mut next = live[inst].then_some(inst);
            while let Some(user) = next {
                for operand in self.operands(user) {
                    if let Operand::Value(Value::Inst(used)) = *operand
                        && !std::mem::replace(&mut live[used], true)
                        && passed[used]
                    {
                        pending.push(used);
                    }
                }
                next = pending.pop();
            }
        }
        self.blocks.values_mut().for_each(|block| block.retain(|&inst| live[inst]));
        self.decorations.retain(|(inst, _)| live[*inst]);
        self.names.retain(|(inst, _)| live[*inst]);
    }
}

impl Index<InstId> for Body {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_stay_small() {
        assert_eq!(size_of::<Inst>(), 24);
        assert_eq!(size_of::<Operand>(), 8);
    }
}
