//! `alloca`, loads, stores and atomic instructions.

use rustc_hash::FxHashSet;
use spirv_llc_legalize::{Atomic, AtomicOp, Extremum, FloatOp, IntOp, Kind, Typed};
use spirv_llc_mir::spirv::{Decoration, MemorySemantics};
use spirv_llc_mir::{Access, ClOp, Extension, LowerError, Op, StorageClass};

use super::{FunctionLowering, Result};
use crate::llvm::{self, Opcode::*, Ordering, Ordering::*, Place, RmwOp, RmwOp::*};
use crate::lower::keys::Keys;

fn atomic_op(op: RmwOp) -> AtomicOp {
    let extremum = |max| AtomicOp::Float(FloatOp::Extremum(Extremum { max, propagates_nan: true }));
    match op {
        LLVMAtomicRMWBinOpXchg => AtomicOp::Exchange,
        LLVMAtomicRMWBinOpAdd => AtomicOp::Int(IntOp::Add),
        LLVMAtomicRMWBinOpSub => AtomicOp::Int(IntOp::Sub),
        LLVMAtomicRMWBinOpAnd => AtomicOp::Int(IntOp::And),
        LLVMAtomicRMWBinOpNand => AtomicOp::Nand,
        LLVMAtomicRMWBinOpOr => AtomicOp::Int(IntOp::Or),
        LLVMAtomicRMWBinOpXor => AtomicOp::Int(IntOp::Xor),
        LLVMAtomicRMWBinOpMax => AtomicOp::Int(IntOp::Max(true)),
        LLVMAtomicRMWBinOpMin => AtomicOp::Int(IntOp::Min(true)),
        LLVMAtomicRMWBinOpUMax => AtomicOp::Int(IntOp::Max(false)),
        LLVMAtomicRMWBinOpUMin => AtomicOp::Int(IntOp::Min(false)),
        LLVMAtomicRMWBinOpUIncWrap => AtomicOp::IncrementWrap,
        LLVMAtomicRMWBinOpUDecWrap => AtomicOp::DecrementWrap,
        LLVMAtomicRMWBinOpUSubCond => AtomicOp::SubtractIfNoWrap,
        LLVMAtomicRMWBinOpUSubSat => AtomicOp::Int(IntOp::SubSat(false)),
        LLVMAtomicRMWBinOpFAdd => AtomicOp::Float(FloatOp::Core(Op::FAdd)),
        LLVMAtomicRMWBinOpFSub => AtomicOp::Float(FloatOp::Core(Op::FSub)),
        LLVMAtomicRMWBinOpFMax => AtomicOp::Float(FloatOp::Extended(ClOp::fmax)),
        LLVMAtomicRMWBinOpFMin => AtomicOp::Float(FloatOp::Extended(ClOp::fmin)),
        LLVMAtomicRMWBinOpFMaximum => extremum(true),
        LLVMAtomicRMWBinOpFMinimum => extremum(false),
    }
}

/// Whether the address that `alloca` gives may still be in use when it runs again.
///
/// `seen` has the pointers that earlier calls followed and found to stay within their round.
fn may_outlive_round(alloca: llvm::Value, keys: &Keys, seen: &mut FxHashSet<llvm::Value>) -> bool {
    let mut addresses = vec![alloca];
    while let Some(address) = addresses.pop() {
        if !seen.insert(address) {
            continue;
        }
        for user in address.users() {
            match user.opcode() {
                LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMSelect | LLVMFreeze => {
                    addresses.push(user)
                }
                LLVMLoad | LLVMICmp => {}
                LLVMStore if user.operand(0) != address => {}
                LLVMAtomicRMW | LLVMAtomicCmpXchg
                    if user.operands().skip(1).all(|value| value != address) => {}
                LLVMCall if is_not_captured(user, address, keys) => {}
                LLVMCall if has_known_body(user) => {
                    let passed = user.args().zip(user.callee().params()).filter(|&(arg, _)| arg == address);
                    addresses.extend(passed.map(|(_, param)| param));
                }
                _ => {
                    seen.clear();
                    return true;
                }
            }
        }
    }
    false
}

/// Whether `call` promises to keep no copy of `address`, as the intrinsics that access memory do.
fn is_not_captured(call: llvm::Value, address: llvm::Value, keys: &Keys) -> bool {
    let callee = Some(call.callee()).filter(|callee| callee.kind() == llvm::ValueKind::LLVMFunctionValueKind);
    let captures_nothing = |place| {
        let stated =
            call.call_attribute(place, keys.captures).or_else(|| callee?.attribute(place, keys.captures));
        stated.is_some_and(|captures| captures.number() == 0)
    };
    (0..).zip(call.args()).all(|(position, arg)| arg != address || captures_nothing(Place::Param(position)))
}

fn has_known_body(call: llvm::Value) -> bool {
    let callee = call.callee();
    callee.kind() == llvm::ValueKind::LLVMFunctionValueKind && !callee.is_declaration()
}

impl FunctionLowering<'_> {
    pub(super) fn alloca(&mut self, inst: llvm::Value) -> Result<Typed> {
        let (ty, element) = (self.ty(inst.ty())?, self.scope().stored_type(inst, inst.allocated_type())?);
        // A variable exists once for the whole call, which serves unless rounds of a loop must differ.
        let fixed_count = inst.operand(0).as_count().filter(|_| {
            !(self.control.is_in_loop(inst)
                && may_outlive_round(inst, &self.symbols.keys, &mut self.short_lived))
        });
        let value = if let Some(length) = fixed_count {
            let (types, b) = (&mut *self.legalizer.types, &mut self.legalizer.b);
            let whole = if length == 1 { element } else { types.get(b, Kind::Array { element, length })? };
            b.variable(types[whole].memory)
        } else if self.legalizer.b.target.has(Extension::IntelVariableLengthArray) {
            let count = self.value(inst.operand(0))?;
            let (count, b) = (self.legalizer.unsigned_word(count), &mut self.legalizer.b);
            let pointer = b.pointer_type(StorageClass::Function, self.legalizer.types[element].memory);
            b.emit(Op::VariableLengthArrayINTEL, pointer, [count])
        } else {
            return Err(LowerError::needs(
                "an alloca of variable size or in a loop",
                Extension::IntelVariableLengthArray,
            ));
        };
        self.legalizer.b.decorate(value, Decoration::Alignment, &[inst.alignment().max(1)]);
        Ok(Typed { value, ty })
    }

    fn access(&self, inst: llvm::Value) -> Access {
        let nontemporal = inst.has_metadata() && inst.metadata(self.symbols.keys.nontemporal).is_some();
        Access { align: inst.alignment(), volatile: inst.is_volatile(), nontemporal }
    }

    fn atomic(&self, inst: llvm::Value, ordering: Ordering) -> Atomic {
        let ordering = match ordering {
            LLVMAtomicOrderingAcquire => MemorySemantics::ACQUIRE,
            LLVMAtomicOrderingRelease => MemorySemantics::RELEASE,
            LLVMAtomicOrderingAcquireRelease => MemorySemantics::ACQUIRE_RELEASE,
            LLVMAtomicOrderingSequentiallyConsistent => MemorySemantics::SEQUENTIALLY_CONSISTENT,
            _ => MemorySemantics::RELAXED,
        };
        // The C API gives 0 for the largest alignment, which has 33 bits.
        let align =
            if inst.opcode() == LLVMFence || inst.alignment() == 0 { 1 << 31 } else { inst.alignment() };
        Atomic { scope: self.symbols.keys.scope(inst), ordering, align }
    }

    pub(super) fn load(&mut self, inst: llvm::Value) -> Result<Typed> {
        let (ty, address) = (self.scope().type_of(inst)?, inst.operand(0));
        if self.points_into_builtin(address) {
            return self.load_builtin(ty, address).map(|value| Typed { value, ty });
        }
        if let Some(constant) = self.scope().constant_handle(inst) {
            let constant = self.value(constant)?;
            return self.retype(constant, ty);
        }
        let pointer = self.value(address)?.value;
        let value = match inst.ordering() {
            LLVMAtomicOrderingNotAtomic => self.legalizer.load(ty, pointer, self.access(inst)),
            ordering => self.legalizer.atomic_load(ty, pointer, self.atomic(inst, ordering)),
        }?;
        Ok(Typed { value, ty })
    }

    pub(super) fn store(&mut self, inst: llvm::Value) -> Result<()> {
        let (value, pointer) = (self.value(inst.operand(0))?, self.value(inst.operand(1))?.value);
        let value = Typed { ty: self.scope().stored_type(inst.operand(1), inst.operand(0).ty())?, ..value };
        self.legalizer.check_writable(pointer)?;
        match inst.ordering() {
            LLVMAtomicOrderingNotAtomic => self.legalizer.store(value, pointer, self.access(inst)),
            ordering => self.legalizer.atomic_store(value, pointer, self.atomic(inst, ordering)),
        }
    }

    pub(super) fn fence(&mut self, inst: llvm::Value) {
        self.legalizer.fence(self.atomic(inst, inst.ordering()));
    }

    pub(super) fn atomic_update(&mut self, inst: llvm::Value) -> Result<Typed> {
        let (args, atomic) = (self.values(inst.operands())?, self.atomic(inst, inst.ordering()));
        self.legalizer.check_writable(args[0].value)?;
        let value = self.legalizer.atomic_update(atomic_op(inst.rmw_op()), args[0].value, args[1], atomic)?;
        Ok(Typed { value, ..args[1] })
    }

    pub(super) fn compare_exchange(&mut self, inst: llvm::Value) -> Result<Typed> {
        let (ty, args, (success, failure)) =
            (self.ty(inst.ty())?, self.values(inst.operands())?, inst.exchange_orderings());
        let (success, failure) = (self.atomic(inst, success), self.atomic(inst, failure));
        self.legalizer.check_writable(args[0].value)?;
        let members = self.legalizer.compare_exchange(args[0].value, args[1], args[2], success, failure)?;
        Ok(Typed { value: self.legalizer.structure(ty, &members)?, ty })
    }
}
