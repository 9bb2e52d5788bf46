//! Writes an analysed module as SPIR-V: as words, or in llc's text form.
//!
//! One walk (`sections`) turns the module into numbered instructions in the order of the specification,
//! and each form only spells them. The text therefore assembles to exactly the binary.
//!
//! # Invariants
//!
//! - Ids are dense: they run from 1 to below the bound without a gap.
//! - Nothing fails. Module analysis has checked every limit of the format.

mod binary;
mod float;
mod ids;
mod instruction;
mod sections;
mod text;

use spirv_llc_analysis::Analysis;
use spirv_llc_mir::Module;

use crate::binary::Binary;
use crate::ids::Ids;
use crate::text::Text;

/// The words of `module`, which `analysis` describes.
pub fn binary(module: &Module, analysis: &Analysis) -> Vec<u32> {
    let ids = Ids::new(module, &analysis.registry);
    sections::write(module, analysis, &ids, Binary::new(analysis.requirements.version, ids.bound())).words
}

/// The assembly text of `module`, which `analysis` describes.
pub fn text(module: &Module, analysis: &Analysis) -> String {
    let ids = Ids::new(module, &analysis.registry);
    sections::write(module, analysis, &ids, Text::new(ids.bound())).text
}
