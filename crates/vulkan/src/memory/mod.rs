//! `accesses` and `memory`: pointers become integers, and what they point to becomes arrays.
//!
//! Every pointer can be an *address*: an integer as wide as the pointer, which tells the memory too. That
//! form is always right. `flow` finds where each pointer may point, and a pointer with a single target
//! that nothing looks at is only a 32-bit *index* into that. `regions` gives each target the element type
//! that its accesses allow, `storage` reads and writes those elements, and `rewrite` changes the functions.

mod accesses;
mod addresses;
mod block;
mod constants;
mod copy;
mod data;
mod flow;
mod handles;
mod interface;
mod regions;
mod resources;
mod rewrite;
mod slots;
mod storage;
mod uses;
mod variables;

use spirv_llc_mir::{CallGraph, Module, Report};

pub(crate) use self::accesses::has_attribute;
pub use self::accesses::split_accesses;
use self::addresses::Addresses;
pub(crate) use self::constants::byte_at;
use self::data::Data;
use self::flow::Flow;
pub(crate) use self::handles::{Detail, handle_binding};
use self::regions::Regions;
use self::resources::Resources;
pub(crate) use self::resources::{LITERAL_SAMPLER_SET, add_variable, argument_set, bind, is_device_address};
use self::storage::Storage;
use self::variables::Variables;
use crate::owners::owners;

/// Runs the pass `memory`.
pub fn lower_memory(module: &mut Module) -> Result<(), Report> {
    let mut resources = Resources::new(module);
    let data = Data::lay_out(module, &mut resources)?;
    interface::lower_kernels(module, &mut resources, &data)?;

    let calls = CallGraph::new(module);
    let flow = Flow::new(module, &resources, owners(module, &calls), data.held_addresses(module));
    let regions = Regions::new(module, &resources, &flow, &calls)?;
    let addresses = Addresses::new(module, &resources, &regions)?;
    data.reflect(module, &flow, &regions, &addresses)?;

    let variables = Variables::new(module, &resources, &regions, &calls);
    let mut storage = Storage { regions: &regions, variables };
    rewrite::rewrite(module, &flow, &addresses, &mut storage)?;
    storage.variables.decorate(module);
    Ok(())
}
