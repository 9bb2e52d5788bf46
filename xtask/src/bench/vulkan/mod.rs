//! The parts that measure the Vulkan target: Vulkan 1.3, with buffers passed by address.

pub(super) mod compile_time;
pub(super) mod run_time;
pub(super) mod scaling;
mod shapes;

use super::measure::Contender::{self, Ours};

const UNOPTIMISED: Contender = Ours("-O0 --target-env=vulkan1.3");
const OPTIMISED: Contender = Ours("-O2 --target-env=vulkan1.3");
