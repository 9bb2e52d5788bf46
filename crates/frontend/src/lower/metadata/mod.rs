//! The `spirv.*` metadata, in which a producer states decorations and modes by their numbers.
//!
//! The grammar checks every operand. What is only a hint is dropped if the target lacks it. The rest
//! is passed on, so that module analysis names whatever the target would need.

mod decoration;
mod fields;
mod mode;

use spirv_llc_grammar::Kind;
use spirv_llc_mir::Module;
use spirv_llc_mir::spirv::{MemoryModel, SourceLanguage};

pub(super) use self::decoration::Subject;
use self::fields::enumerant;
pub(super) use self::mode::{StatedModes, stated_modes};
use super::error::Result;
use crate::llvm;

/// Reads `spirv.Source` and `spirv.MemoryModel`.
pub(super) fn read_module(ir: llvm::Module, module: &mut Module) -> Result<()> {
    if let Some(node) = ir.named_metadata(c"spirv.Source").first() {
        let fields = node.operands();
        let (language, rest) = enumerant(Kind::SourceLanguage, &fields)?;
        let version = rest.first().and_then(|version| version.as_u32()).unwrap_or(0);
        let language = SourceLanguage::from_u32(language.value()).unwrap_or(SourceLanguage::Unknown);
        module.source = Some((language, version));
    }
    if let Some(node) = ir.named_metadata(c"spirv.MemoryModel").first() {
        // The triple decides the addressing model.
        let fields = node.operands();
        let (model, _) = enumerant(Kind::MemoryModel, enumerant(Kind::AddressingModel, &fields)?.1)?;
        // `Simple` asks for no consistency at all, so the target's own serves.
        module.memory_model =
            MemoryModel::from_u32(model.value()).filter(|&model| model != MemoryModel::Simple);
    }
    Ok(())
}
