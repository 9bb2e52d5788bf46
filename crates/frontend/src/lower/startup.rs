//! The addresses that an initialiser cannot hold, and that the first kernel to run stores instead.
//!
//! SPIR-V cannot name a variable before its definition, and has few operations on constants. Such an
//! initialiser has zeros in place of its addresses, and every way into the module calls one function
//! that fills them in, once.

use spirv_llc_legalize::{Atomic, Kind, Legalizer, Typed};
use spirv_llc_mir::spirv::{self, MemorySemantics};
use spirv_llc_mir::{Access, BlockId, ConstId, FunctionId, LowerError, Op, StorageClass};

use super::function::FunctionLowering;
use super::symbols::Scope;
use super::{Blame, Failure, Result};
use crate::llvm::{self, ValueKind::*};

/// Constants share their parts, so a small module can spell any number of addresses.
const MAX_STORES: u64 = 1 << 20;

/// The states of the variable that guards the stores.
const WAITING: u32 = 0;
const RUNNING: u32 = 1;
const DONE: u32 = 2;

/// A part of the initialiser of `variable` that is left to the start-up function.
pub(super) struct LateStore {
    variable: llvm::Value,
    offset: u64,
    value: llvm::Value,
}

impl Scope<'_> {
    /// `part`, which lies `offset` bytes into `variable`, with zero for each address that it adds to `stores`.
    pub(super) fn without_addresses(
        &mut self,
        variable: llvm::Value,
        offset: u64,
        part: llvm::Value,
        stores: &mut Vec<LateStore>,
    ) -> Result<ConstId> {
        let ty = self.ty(part.ty())?;
        match part.kind() {
            LLVMConstantArrayValueKind | LLVMConstantStructValueKind => {
                // The limit on the nesting of types bounds this recursion.
                let members = (0..).zip(part.operands()).map(|(index, member)| {
                    let offset = offset + self.types.member(ty, index).offset;
                    self.without_addresses(variable, offset, member, stores)
                });
                let members = members.collect::<Result<_>>()?;
                Ok(self.types.aggregate_constant(self.module, ty, members))
            }
            LLVMGlobalVariableValueKind
            | LLVMGlobalAliasValueKind
            | LLVMConstantExprValueKind
            | LLVMConstantVectorValueKind => {
                stores.push(LateStore { variable, offset, value: part });
                let count = stores.len() as u64;
                LowerError::check_limit(
                    "the number of addresses that a kernel must store",
                    count,
                    MAX_STORES,
                )?;
                Ok(self.module.null(self.types[ty].memory))
            }
            _ => self.stored_constant(part),
        }
    }

    /// Defines the function that makes `stores`, if there are any.
    pub(super) fn define_startup(&mut self, stores: &[LateStore]) -> Result<Option<FunctionId>, Failure> {
        let Some(first) = stores.first() else { return Ok(None) };
        let (name, void) =
            (self.module.intern_string("__spirv_llc_store_addresses"), self.module.void_type());
        let ty = self.module.function_type(void, &[]);
        let id = self.module.add_function(Some(name), ty);
        let mut f = FunctionLowering::new(self, id);
        let guard = Guard::enter(&mut f.legalizer).blame(first.variable)?;
        for store in stores {
            store.append(&mut f).blame(store.variable)?;
        }
        guard.leave(&mut f.legalizer).blame(first.variable)?;
        f.legalizer.finish();
        Ok(Some(id))
    }
}

impl LateStore {
    fn append(&self, f: &mut FunctionLowering) -> Result<()> {
        let (base, value) = (f.value(self.variable)?.value, f.value(self.value)?);
        f.legalizer.check_writable(base)?;
        let address = f.legalizer.b.byte_offset(base, self.offset);
        let access = Access::aligned(self.variable.alignment().max(1)).at_offset(self.offset);
        f.legalizer.store(value, address, access)?;
        f.legalizer.b.check_size()
    }
}

/// Lets one work-item run the code between `enter` and `leave`, and has the others wait for it.
///
/// That code is inside the waiting loop, so work-items that run in lockstep cannot starve it.
struct Guard {
    /// The address of the state, with the type that it holds.
    state: Typed,
    check: BlockId,
    retry: BlockId,
}

fn atomic(ordering: MemorySemantics) -> Atomic {
    Atomic { scope: spirv::Scope::Device, ordering, align: 4 }
}

impl Guard {
    fn enter(legalizer: &mut Legalizer) -> Result<Self> {
        let (ty, b) = (legalizer.types.get(&mut legalizer.b, Kind::Int(32))?, &mut legalizer.b);
        let (name, word) = (b.intern_string("__spirv_llc_addresses_stored"), b.int_type(32));
        let variable = b.add_global(Some(name), StorageClass::CrossWorkgroup, word);
        b.globals[variable].initializer = Some(b.scalar_constant(word, WAITING.into()));
        let [check, done, claim, work, retry] = [(); 5].map(|()| b.new_block());
        let [waiting, running] = [WAITING, RUNNING].map(|state| Typed { value: b.u32(state), ty });
        let state = Typed { value: variable.into(), ty };
        b.branch(check);

        b.start_block(check);
        let seen = legalizer.atomic_load(ty, state.value, atomic(MemorySemantics::ACQUIRE))?;
        let b = &mut legalizer.b;
        let is_done = b.compare_const(Op::IEqual, seen, DONE.into());
        b.branch_if(is_done, done, claim);
        b.start_block(done);
        b.ret(None);

        b.start_block(claim);
        let relaxed = atomic(MemorySemantics::RELAXED);
        let [_, is_first] = legalizer.compare_exchange(state.value, waiting, running, relaxed, relaxed)?;
        legalizer.b.branch_if(is_first, work, retry);
        legalizer.b.start_block(work);
        Ok(Self { state, check, retry })
    }

    fn leave(self, legalizer: &mut Legalizer) -> Result<()> {
        let done = Typed { value: legalizer.b.u32(DONE), ..self.state };
        legalizer.atomic_store(done, self.state.value, atomic(MemorySemantics::RELEASE))?;
        legalizer.b.branch(self.retry);
        legalizer.b.start_block(self.retry);
        legalizer.b.branch(self.check);
        Ok(())
    }
}
