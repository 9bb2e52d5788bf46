//! What the metadata of an instruction adds to its MIR: decorations, cache controls and alias scopes.

use spirv_llc_mir::spirv::MemoryAccess;
use spirv_llc_mir::{
    Code, ConstId, Extension, Flags, FloatKind, Id, InstId, LowerError, Math, Op, Operand, Value, operands,
};

use super::state::FunctionLowering;
use crate::llvm::{self, Metadata};
use crate::lower::error::Result;
use crate::lower::metadata::Subject;
use crate::lower::names::text;

impl<'ir> FunctionLowering<'_, 'ir> {
    /// Applies the metadata of `inst`, whose MIR starts at the id `first` and computes `result`.
    pub(super) fn annotate(
        &mut self,
        inst: llvm::Value<'ir>,
        first: usize,
        result: Option<Value>,
    ) -> Result<()> {
        let keys = &self.symbols.keys;
        let (decorations, cache_controls) =
            (inst.metadata(keys.decorations), inst.metadata(keys.cache_controls));
        if decorations.is_some() {
            let own = match result {
                Some(Value::Inst(id)) if id.index() >= first => Some(id),
                _ => None,
            };
            let body = &self.legalizer.b.body;
            let subject = own.map(|id| Subject::Result(body[id].op, body[id].ty));
            let stated = self.scope().decorations(decorations, subject)?;
            let all = &mut self.legalizer.b.body.decorations;
            // Of two decorations of a kind the first counts.
            let start =
                all.iter().rposition(|(earlier, _)| earlier.index() < first).map_or(0, |last| last + 1);
            all.splice(start..start, stated.into_iter().filter_map(|decoration| Some((own?, decoration))));
        }
        let target = &self.legalizer.b.target;
        let has_scopes = target.has(Extension::IntelMemoryAccessAliasing);
        let cache_controls = cache_controls.filter(|_| target.has(Extension::IntelCacheControls));
        if (has_scopes || cache_controls.is_some())
            && let Some(access) = self.only_access(first)
        {
            if has_scopes {
                self.add_alias_scopes(inst, access);
            }
            if let Some(node) = cache_controls {
                self.control_caches(inst, access, node)?;
            }
        }
        Ok(())
    }

    /// Lets the instructions from `first` on, which are the builtin `function`, be as inexact as OpenCL allows. Clang
    /// says that of a `sqrt` in single precision by `!fpmath`, so one without it must be correctly rounded.
    pub(super) fn allow_builtin_error(&mut self, function: llvm::Value<'ir>, first: usize) {
        let b = &mut self.legalizer.b;
        for id in (first..b.body.inst_count()).map(Id::new) {
            if matches!(b.body.code(id), Code::Core(Op::FDiv) | Code::Library(Math::Sqrt))
                && (text(function.name()).contains("__spirv_")
                    || b.float_kind(b.body[id].ty) == Some(FloatKind::Half))
            {
                b.body.set_flags(id, b.body[id].flags | Flags::BUILTIN_ACCURACY);
            }
        }
    }

    /// `fpbuiltin-max-error`, which may ask more of `result` than OpenCL promises, and so is no hint.
    pub(super) fn require_accuracy(&mut self, call: llvm::Value<'ir>, result: Value) -> Result<()> {
        let (Some(ulps), Value::Inst(id)) = (call.call_string_attribute("fpbuiltin-max-error"), result)
        else {
            return Ok(());
        };
        let ulps = text(ulps)
            .parse()
            .map_err(|_| LowerError::Malformed("fpbuiltin-max-error must be a number".into()))?;
        if !self.legalizer.b.target.has(Extension::IntelFpMaxError) {
            return Err(LowerError::needs("a required accuracy", Extension::IntelFpMaxError));
        }
        self.legalizer.b.body.max_error.insert(id, ulps);
        Ok(())
    }

    /// The instruction from the id `first` on that reaches memory, if exactly one does.
    fn only_access(&self, first: usize) -> Option<InstId> {
        let body = &self.legalizer.b.body;
        let mut accesses = (first..body.inst_count())
            .map(InstId::new)
            .filter(|&id| matches!(body[id].op, Op::Load | Op::Store | Op::FunctionCall | Op::ExtInst));
        accesses.next().filter(|_| accesses.next().is_none())
    }

    /// `spirv.DecorationCacheControlINTEL`: decorations, each followed by the operand of `inst` that it is
    /// for. Each goes on a pointer of its own, because spirv-val allows only one of a kind on each.
    fn control_caches(&mut self, inst: llvm::Value<'ir>, access: InstId, node: Metadata<'ir>) -> Result<()> {
        let b = &self.legalizer.b;
        let Some(mut position) = b.body.blocks[b.block()].iter().rposition(|&id| id == access) else {
            return Ok(());
        };
        for fields in node.operands().into_iter().map(Metadata::operands) {
            let Some((index, fields)) = fields.split_last() else { continue };
            let b = &mut self.legalizer.b;
            let slot = index.as_u32().map(|index| match b.body[access].op {
                Op::FunctionCall if inst.is_call() => index as usize + 1,
                Op::ExtInst => index as usize + 1,
                _ => 0,
            });
            let pointer = slot.and_then(|slot| b.body.operands(access).get(slot)?.value());
            let Some((slot, mut pointer)) =
                slot.zip(pointer.filter(|&pointer| b.space_of(pointer).is_some()))
            else {
                continue;
            };
            let ty = b.type_of(pointer);
            let (block, origin) = (b.block(), b.origin);
            // The decoration must be on the very pointer that is accessed, after any cast that a target adds.
            let accessed = match b.body[access].op {
                Op::Load => Some(b.body[access].ty),
                Op::Store => Some(b.type_of(b.body.value(access, 1))),
                _ => None,
            };
            if let Some(accessed) = accessed {
                let typed =
                    b.body.create(Op::UntypedAccessChainKHR, ty, origin, operands![accessed, pointer]);
                b.body.blocks[block].insert(position, typed);
                (pointer, position) = (typed.into(), position + 1);
            }
            let own = b.body.create(Op::CopyObject, ty, origin, operands![pointer]);
            b.body.blocks[block].insert(position, own);
            b.body.operands_mut(access)[slot] = own.into();
            position += 1;
            let decoration = self.scope().decoration(fields, Some(Subject::Result(Op::CopyObject, ty)))?;
            self.legalizer.b.body.decorations.extend(decoration.map(|decoration| (own, decoration)));
        }
        Ok(())
    }

    /// `alias.scope` and `noalias`, as memory operands of a load or store.
    fn add_alias_scopes(&mut self, inst: llvm::Value<'ir>, access: InstId) {
        let opcodes = (inst.opcode(), self.legalizer.b.body[access].op);
        if !matches!(opcodes, (llvm::Opcode::LLVMLoad, Op::Load) | (llvm::Opcode::LLVMStore, Op::Store)) {
            return;
        }
        let keys = &self.symbols.keys;
        for (kind, bit) in [
            (keys.alias_scope, MemoryAccess::ALIAS_SCOPE_INTEL_MASK),
            (keys.no_alias, MemoryAccess::NO_ALIAS_INTEL_MASK),
        ] {
            let Some(list) = inst.metadata(kind).and_then(|list| self.scope_list(list)) else { continue };
            self.legalizer.b.body.add_memory_operand(access, bit, Some(list.into()));
        }
    }

    fn scope_list(&mut self, list: Metadata<'ir>) -> Option<ConstId> {
        if let Some(&known) = self.symbols.alias_lists.get(&list) {
            return known;
        }
        self.symbols.need_all_bodies();
        let declared = self.declare_scope_list(list);
        *self.symbols.alias_lists.entry(list).or_insert(declared)
    }

    fn declare_scope_list(&mut self, list: Metadata<'ir>) -> Option<ConstId> {
        let scopes = list.operands().into_iter().map(|scope| {
            let domain = self.alias_declaration(*scope.operands().get(1)?, Op::AliasDomainDeclINTEL, &[]);
            Some(self.alias_declaration(scope, Op::AliasScopeDeclINTEL, &operands![domain]))
        });
        let scopes = scopes.collect::<Option<Vec<_>>>().filter(|scopes| !scopes.is_empty())?;
        let void = self.legalizer.b.void_type();
        Some(self.legalizer.b.constant_instruction(Op::AliasScopeListDeclINTEL, void, scopes))
    }

    /// The one declaration of the domain or scope `node`.
    fn alias_declaration(&mut self, node: Metadata<'ir>, op: Op, operands: &[Operand]) -> ConstId {
        let b = &mut self.legalizer.b;
        *self.symbols.alias_declarations.entry((node, op)).or_insert_with(|| {
            let void = b.void_type();
            b.distinct_instruction(op, void, operands)
        })
    }
}
