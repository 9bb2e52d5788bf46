//! Terminators and phis.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv_llc_legalize::{Cast, IntOp, IntPredicate, Kind, Typed};
use spirv_llc_mir::{BlockId, Builder, Id, InstId, MAX_CASES, Op, Operand, TypeId, Value, operands};

use super::{FunctionLowering, Result, block_order};
use crate::llvm::{self, Opcode, Place};
use crate::lower::cycles::on_cycles;

#[derive(Default)]
struct Phi {
    /// Set by the first input that arrives, which so chooses the pointee of a pointer.
    ty: Option<TypeId>,
    inst: Option<InstId>,
    /// Each input with its place in LLVM's phi.
    inputs: SmallVec<[(usize, Value, BlockId); 2]>,
}

/// A value that a block owes to a phi of a successor.
struct PhiInput {
    phi: usize,
    place: usize,
    successor: BlockId,
    value: llvm::Value,
    user: llvm::Value,
}

/// The blocks and phis of the function. The block at position `n` in the order starts in MIR block `n`.
#[derive(Default)]
pub(super) struct ControlFlow {
    positions: FxHashMap<llvm::Block, usize>,
    /// The phis, in the order in which they are lowered.
    phis: Vec<Phi>,
    next_phi: usize,
    owed: Vec<Vec<PhiInput>>,
    current: usize,
    /// The blocks that may run more than once, if anything has asked for them.
    repeated: Option<FxHashSet<llvm::Block>>,
    /// Whether the function has a call that must not return, if anything has asked.
    may_stop: Option<bool>,
}

impl ControlFlow {
    /// Returns the blocks to lower, and makes a MIR block for each but the entry.
    pub(super) fn new(function: llvm::Value, b: &mut Builder) -> (Vec<llvm::Block>, Self) {
        let (blocks, positions) = block_order(function);
        let mut phis = Vec::new();
        let mut owed: Vec<Vec<PhiInput>> = blocks.iter().map(|_| Vec::new()).collect();
        for (position, block) in blocks.iter().enumerate() {
            let successor = if position == 0 { b.block() } else { b.new_block() };
            for phi in block.instructions().take_while(|inst| inst.opcode() == Opcode::LLVMPHI) {
                for (place, (value, source)) in phi
                    .incoming()
                    .filter_map(|(value, source)| Some((value, *positions.get(&source)?)))
                    .enumerate()
                {
                    if owed[source].last().is_none_or(|input| input.phi != phis.len()) {
                        owed[source].push(PhiInput { phi: phis.len(), place, successor, value, user: phi });
                    }
                }
                phis.push(Phi::default());
            }
        }
        (blocks, Self { positions, phis, next_phi: 0, owed, current: 0, repeated: None, may_stop: None })
    }

    /// Whether `inst`, in the current block, may run more than once in one call.
    pub(super) fn is_in_loop(&mut self, inst: llvm::Value) -> bool {
        let find = || on_cycles(self.positions.keys().copied(), |block| block.terminator().successors());
        self.current > 0 && self.repeated.get_or_insert_with(find).contains(&inst.block())
    }

    fn label(&self, block: llvm::Block) -> BlockId {
        BlockId::new(self.positions[&block])
    }
}

impl FunctionLowering<'_> {
    pub(super) fn enter_block(&mut self, position: usize) {
        self.control.current = position;
        if position > 0 {
            self.legalizer.b.start_block(BlockId::new(position));
        }
    }

    pub(super) fn phi(&mut self, inst: llvm::Value) -> Result<Typed> {
        let ty = self.scope().type_of(inst)?;
        let phi = &mut self.control.phis[self.control.next_phi];
        self.control.next_phi += 1;
        let id = self.legalizer.b.phi(phi.ty.unwrap_or(self.legalizer.types[ty].value));
        phi.inst = Some(id);
        Ok(Typed { value: id.into(), ty })
    }

    pub(super) fn complete_phis(&mut self) {
        for phi in &mut self.control.phis {
            if let Some(inst) = phi.inst {
                phi.inputs.sort_by_key(|&(place, ..)| place);
                let operands = phi.inputs.iter().flat_map(|&(_, value, block)| operands![value, block]);
                self.legalizer.b.body.set_operands(inst, operands);
            }
        }
    }

    /// Hands over the inputs for the phis of those successors that the next instruction `reaches`.
    fn leave_block(&mut self, reaches: impl Fn(BlockId) -> bool) -> Result<()> {
        let owed = std::mem::take(&mut self.control.owed[self.control.current]);
        for input in owed.iter().filter(|input| reaches(input.successor)) {
            let (value, ty) = (self.value(input.value)?.value, self.scope().type_of(input.user)?);
            let phi = &mut self.control.phis[input.phi];
            let ty = *phi.ty.get_or_insert_with(|| self.legalizer.type_with_pointee_of(value, ty));
            phi.inputs.push((input.place, self.legalizer.coerce(value, ty)?, self.legalizer.b.block()));
        }
        self.control.owed[self.control.current] = owed;
        Ok(())
    }

    pub(super) fn branch(&mut self, inst: llvm::Value) -> Result<()> {
        let condition = inst.condition().map(|condition| self.value(condition)).transpose()?;
        self.leave_block(|_| true)?;
        let targets: SmallVec<[_; 2]> = inst.successors().map(|target| self.control.label(target)).collect();
        match condition {
            Some(condition) => self.legalizer.b.branch_if(condition.value, targets[0], targets[1]),
            None => self.legalizer.b.branch(targets[0]),
        }
        Ok(())
    }

    pub(super) fn switch(&mut self, inst: llvm::Value) -> Result<()> {
        let targets: Vec<_> = inst.successors().map(|target| self.control.label(target)).collect();
        let (selector, literals) = self.selector(inst, targets.len() as u32)?;
        let cases: Vec<_> = literals.into_iter().zip(targets[1..].iter().copied()).collect();
        let (ty, mut rest) = (self.legalizer.b.type_of(selector), &cases[..]);
        loop {
            let chunk;
            (chunk, rest) = rest.split_at(rest.len().min(MAX_CASES));
            let default = if rest.is_empty() { targets[0] } else { self.legalizer.b.new_block() };
            let reached: FxHashSet<_> = chunk.iter().map(|&(_, target)| target).chain([default]).collect();
            self.leave_block(|successor| reached.contains(&successor))?;
            let b = &mut self.legalizer.b;
            let mut operands = operands![selector, default].to_vec();
            operands.extend(
                chunk.iter().flat_map(|&(literal, target)| {
                    b.literal_words(ty, literal).chain([Operand::Block(target)])
                }),
            );
            b.emit_void(Op::Switch, operands);
            if rest.is_empty() {
                return Ok(());
            }
            b.start_block(default);
        }
    }

    /// A selector that `OpSwitch` takes, and its value for each case.
    fn selector(&mut self, switch: llvm::Value, successors: u32) -> Result<(Value, Vec<u64>)> {
        let (selector, cases) =
            (self.value(switch.operand(0))?, (1..successors).map(|index| switch.case_value(index)));
        let [word, flag] =
            [32, 1].map(|bits| self.legalizer.types.get(&mut self.legalizer.b, Kind::Int(bits)));
        let (word, flag) = (word?, flag?);
        let value = match self.legalizer.types.scalar_bits(selector.ty) {
            1 => self.legalizer.cast(Cast::Resize(false), selector, word)?,
            ..=64 => selector.value,
            // A wider one is replaced by the number of its case.
            _ => {
                let mut number = self.legalizer.b.u32(0);
                for (index, case) in (1..).zip(cases) {
                    let case = self.value(case)?;
                    let matches =
                        self.legalizer.int_op(IntOp::Compare(IntPredicate::Eq), flag, &[selector, case])?;
                    let index = self.legalizer.b.u32(index);
                    number = self.legalizer.b.select(matches, index, number);
                    self.legalizer.b.check_size()?;
                }
                return Ok((number, (1..successors.into()).collect()));
            }
        };
        Ok((value, cases.filter_map(llvm::Value::as_u64).collect()))
    }

    fn result_type(&self) -> Option<TypeId> {
        let b = &self.legalizer.b;
        b.signature(b.functions[b.function()].ty)
            .map(|(result, _)| result)
            .filter(|&result| !b.is_void(result))
    }

    pub(super) fn ret(&mut self, inst: llvm::Value) -> Result<()> {
        let value = inst.operands().next().map(|value| self.value(value)).transpose()?;
        let value = value
            .zip(self.result_type())
            .map(|(typed, ty)| self.legalizer.coerce(typed.value, ty))
            .transpose()?;
        self.legalizer.b.ret(value);
        Ok(())
    }

    /// SPIR-V cannot stop a work-item, so a call that must not return does, and then its caller returns.
    /// `OpUnreachable` after it would let a driver delete the check that led there.
    pub(super) fn unreachable(&mut self, inst: llvm::Value) {
        let noreturn = self.symbols.keys.noreturn;
        let stops = |call: llvm::Value| {
            let callee =
                Some(call.callee()).filter(|callee| callee.kind() == llvm::ValueKind::LLVMFunctionValueKind);
            call.call_attribute(Place::Function, noreturn)
                .or_else(|| callee?.attribute(Place::Function, noreturn))
                .is_some()
        };
        let mut instructions = inst.block().function().blocks().flat_map(llvm::Block::instructions);
        let search = || instructions.any(|call| call.opcode() == Opcode::LLVMCall && stops(call));
        if *self.control.may_stop.get_or_insert_with(search) {
            self.return_early();
        } else {
            self.legalizer.b.emit_void(Op::Unreachable, [] as [Operand; 0]);
        }
    }

    /// `llvm.trap`. It returns from the function, unless the `unreachable` after it does.
    pub(in crate::lower) fn trap(&mut self, call: llvm::Value) {
        if call.next().opcode() != Opcode::LLVMUnreachable {
            // The branch keeps the rest of the block reachable, and so its values defined for later ones.
            let b = &mut self.legalizer.b;
            let (exit, rest, flag) = (b.new_block(), b.new_block(), b.bool_type());
            let always = b.constant(flag, 1);
            b.branch_if(always, exit, rest);
            b.start_block(exit);
            self.return_early();
            self.legalizer.b.start_block(rest);
        }
    }

    fn return_early(&mut self) {
        let result = self.result_type().map(|ty| self.legalizer.b.undef(ty).into());
        let result = result.map(|undefined| self.legalizer.freeze_bits(undefined));
        self.legalizer.b.ret(result);
    }
}
