//! `spirv.Decorations` and `spirv.ParameterDecorations`.

use spirv_llc_grammar::Kind;
use spirv_llc_mir::spirv::Decoration::*;
use spirv_llc_mir::spirv::{self, LinkageType};
use spirv_llc_mir::{
    Code, Decoration, FunctionId, GlobalId, Linkage, LowerError, Module, Op, Operand, Space, StringId, TypeId,
};

use super::fields::{enumerant, is_fast_math_mode, malformed};
use crate::llvm::{self, Metadata};
use crate::lower::error::Result;
use crate::lower::linkage::is_import;
use crate::lower::symbols::Scope;

/// What a decoration is put on.
#[derive(Clone, Copy)]
pub(in crate::lower) enum Subject {
    Global(Space),
    Function,
    Param(TypeId),
    Result(Op, TypeId),
}

impl Subject {
    /// Whether SPIR-V allows `kind` here.
    fn takes(self, kind: spirv::Decoration, module: &Module) -> bool {
        let (op, is_pointer) = match self {
            Self::Global(_) => (Op::Variable, true),
            Self::Function => (Op::Function, false),
            Self::Param(ty) => (Op::FunctionParameter, module.space(ty).is_some()),
            Self::Result(op, ty) => (op, module.space(ty).is_some()),
        };
        let is_global = matches!(self, Self::Global(_));
        let converts_floats = matches!(op, Op::ConvertFToU | Op::ConvertFToS);
        match kind {
            BuiltIn => matches!(self, Self::Global(Space::Input)),
            Constant | HostAccessINTEL | InitModeALTERA | ImplementInRegisterMapALTERA => is_global,
            LinkageAttributes => is_global || op == Op::Function,
            Restrict | Aliased | Volatile => is_pointer && matches!(op, Op::Variable | Op::FunctionParameter),
            Alignment
            | AlignmentId
            | MaxByteOffset
            | MaxByteOffsetId
            | CacheControlLoadINTEL
            | CacheControlStoreINTEL => is_pointer,
            FuncParamAttr => matches!(op, Op::Function | Op::FunctionParameter),
            ReferencedIndirectlyINTEL
            | FunctionRoundingModeINTEL
            | FunctionDenormModeINTEL
            | FunctionFloatingPointModeINTEL => op == Op::Function,
            FPRoundingMode => {
                converts_floats || matches!(op, Op::ConvertSToF | Op::ConvertUToF | Op::FConvert)
            }
            SaturatedConversion => converts_floats || matches!(op, Op::SConvert | Op::UConvert),
            FPFastMathMode => Code::Core(op).is_float_arithmetic(),
            NoSignedWrap | NoUnsignedWrap => {
                matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical)
            }
            FPMaxErrorDecorationINTEL => {
                matches!(self, Self::Result(_, ty) if module.float_kind(ty).is_some())
            }
            UserSemantic | UserTypeGOOGLE => true,
            // The others are for shaders, for types, or of extensions that cannot be enabled.
            _ => false,
        }
    }
}

/// Whether a program means something else without `kind`.
fn is_binding(kind: spirv::Decoration) -> bool {
    matches!(
        kind,
        BuiltIn
            | SpecId
            | LinkageAttributes
            | FPRoundingMode
            | SaturatedConversion
            | HostAccessINTEL
            | InitModeALTERA
            | IOPipeStorageALTERA
            | FunctionRoundingModeINTEL
            | FunctionDenormModeINTEL
            | FunctionFloatingPointModeINTEL
    )
}

impl<'ir> Scope<'_, 'ir> {
    /// The decoration that `fields` spell, unless it is a hint that cannot be kept. With no `subject`,
    /// what the metadata is attached to has no instruction of its own.
    pub(in crate::lower) fn decoration(
        &mut self,
        fields: &[Metadata<'ir>],
        subject: Option<Subject>,
    ) -> Result<Option<Decoration>> {
        let (entry, fields) = enumerant(Kind::Decoration, fields)?;
        let Some(kind) = spirv::Decoration::from_u32(entry.value()) else { return Ok(None) };
        let fits = subject.is_some_and(|subject| subject.takes(kind, self.module));
        if !(is_binding(kind) || fits && self.module.target.supports(entry)) {
            return Ok(None);
        }
        if !fits {
            return Err(LowerError::unsupported(format!("the decoration {} in this place", entry.name())));
        }
        let operands = self.parameters(entry, fields)?;
        if kind == Alignment && !operands[0].literal().is_some_and(u32::is_power_of_two) {
            return Err(malformed("an Alignment must be a power of two"));
        }
        if kind == FPFastMathMode && !operands[0].literal().is_some_and(is_fast_math_mode) {
            return Err(malformed("AllowTransform needs AllowContract and AllowReassoc"));
        }
        Ok(Some(Decoration { kind, operands: operands.into_iter().collect() }))
    }

    /// The decorations in the list `node`.
    pub(in crate::lower) fn decorations(
        &mut self,
        node: Option<Metadata<'ir>>,
        subject: Option<Subject>,
    ) -> Result<Vec<Decoration>> {
        let nodes = node.map(Metadata::operands).unwrap_or_default();
        nodes.into_iter().filter_map(|node| self.decoration(&node.operands(), subject).transpose()).collect()
    }

    pub(in crate::lower) fn decorate_global(
        &mut self,
        global: llvm::Value<'ir>,
        id: GlobalId,
        space: Space,
    ) -> Result<()> {
        let node = global.global_metadata(self.symbols.keys.decorations);
        let mut stated = self.decorations(node, Some(Subject::Global(space)))?;
        // spirv-val cannot read this decoration, so it is left off a variable that no code uses.
        let is_used = || {
            self.symbols.need_all_bodies();
            global.users().next().is_some()
        };
        stated.retain(|decoration| decoration.kind != InitModeALTERA || is_used());
        let variable = &mut self.module.globals[id];
        if stated.iter().any(|decoration| decoration.kind == BuiltIn) {
            variable.linkage = Linkage::Internal;
        }
        take_linkage(global, &mut stated, &mut variable.name, &mut variable.linkage)?;
        // Of two decorations of a kind the first counts.
        variable.decorations.splice(..0, stated);
        Ok(())
    }

    pub(in crate::lower) fn decorate_function(
        &mut self,
        function: llvm::Value<'ir>,
        id: FunctionId,
    ) -> Result<()> {
        let keys = &self.symbols.keys;
        let (own, lists) = (
            function.global_metadata(keys.decorations),
            function.global_metadata(keys.parameter_decorations),
        );
        let mut stated = self.decorations(own, Some(Subject::Function))?;
        if function.string_attribute("referenced-indirectly").is_some()
            && self.module.target.allows(spirv::Capability::IndirectReferencesINTEL)
        {
            stated.push(Decoration::new(ReferencedIndirectlyINTEL, &[]));
        }
        let lowered = &mut self.module.functions[id];
        if self.symbols.selection.is_kernel(function) {
            // A kernel is found by its entry point, and cannot be linked as well.
            stated.retain(|decoration| decoration.kind != LinkageAttributes);
        }
        take_linkage(function, &mut stated, &mut lowered.name, &mut lowered.linkage)?;
        lowered.decorations.extend(stated);

        let (lists, params) =
            (lists.map(Metadata::operands).unwrap_or_default(), lowered.body.params().to_vec());
        let mut stated = Vec::new();
        for (param, list) in params.into_iter().zip(lists) {
            let subject = Subject::Param(self.module.functions[id].body[param].ty);
            stated
                .extend(self.decorations(Some(list), Some(subject))?.into_iter().map(|found| (param, found)));
        }
        self.module.functions[id].body.decorations.splice(..0, stated);
        Ok(())
    }
}

/// Moves a `LinkageAttributes` among `stated` to the `name` and `linkage` of `symbol`.
fn take_linkage(
    symbol: llvm::Value,
    stated: &mut Vec<Decoration>,
    name: &mut Option<StringId>,
    linkage: &mut Linkage,
) -> Result<()> {
    for decoration in stated.extract_if(.., |decoration| decoration.kind == LinkageAttributes) {
        let [Operand::String(linked_name), Operand::Literal(kind)] = decoration.operands[..] else {
            continue;
        };
        *name = Some(linked_name);
        *linkage = match (LinkageType::from_u32(kind), is_import(symbol)) {
            (Some(LinkageType::Import), true) => Linkage::Import,
            (Some(LinkageType::Export), false) => Linkage::Export,
            (Some(LinkageType::LinkOnceODR), false) => Linkage::LinkOnceOdr,
            _ => return Err(malformed("a declaration must be imported, and a definition exported")),
        };
    }
    Ok(())
}
