//! `type-pointers`: gives every pointer a storage class and a pointee.
//!
//! A pointer takes its pointee from its definition: a variable's type, an access chain's result, the first
//! input of a phi, and otherwise `i8`. Where the definition leaves a choice, the first use makes it. Each use says
//! which pointee it needs, and gets a cast, once in each block. So a poor guess costs a cast and never validity.

mod body;
mod constants;
mod guesses;

use spirv_llc_mir::{Mapping, Module};

use crate::typed::with_pointee;

/// Runs the pass.
pub fn type_pointers(module: &mut Module) {
    let byte = module.int_type(8);
    let to_bytes = |module: &mut Module, ty| {
        module.space(ty).map_or(ty, |space| module.typed_pointer(space.class(), byte))
    };
    let types = Mapping::of_types(module, to_bytes);
    for id in module.globals.ids() {
        let (ty, held) = (types.ty(module.globals[id].ty), types.ty(module.globals[id].held));
        module.globals[id].ty = with_pointee(module, ty, held);
    }
    for function in module.functions.ids() {
        guesses::type_params(module, function, &types);
    }
    types
        .with_constants(module, |module, _, constant| constants::type_constant(module, constant))
        .apply(module);
    for function in module.definitions() {
        body::type_body(module, function);
    }
}
