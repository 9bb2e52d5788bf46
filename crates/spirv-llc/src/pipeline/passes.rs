//! Every pass, in the order in which they run.

use spirv_llc_analysis as analysis;
use spirv_llc_math::{self as math, DeviceError};
use spirv_llc_mir::{FloatKind, Module, Quirk};
use spirv_llc_opencl as opencl;
use spirv_llc_passes as passes;
use spirv_llc_prepare::FpAccuracy;
use spirv_llc_vulkan as vulkan;

use super::pass::Api::{OpenCl, Vulkan};
use super::pass::{Context, Pass};
use super::stage::Stage::{Analyze, Lower, Prepare, Select};

#[rustfmt::skip]
pub(crate) static PASSES: &[Pass] = &[
    Pass::new(Lower, "glue", |m, _| passes::remove_glue(m)),
    Pass::new(Lower, "reducible", |m, c| passes::make_reducible(m, c.reports))
        .when(|m, _| m.target.vulkan().is_some() || m.target.works_around(Quirk::IrreducibleLoops)),
    Pass::new(Lower, "stack-slots", |m, c| passes::fix_stack_slots(m, c.reports)),
    Pass::new(Lower, "constructors", |m, c| passes::evaluate_constructors(m, c.reports)),
    Pass::new(Lower, "constructor-kernels", |m, _| opencl::add_constructor_kernels(m)),
    Pass::new(Lower, "local-initializers", |m, c| passes::lower_local_initializers(m, c.reports)),
    Pass::new(Lower, "initializers", |m, c| passes::lower_initializers(m, c.reports)),
    Pass::new(Lower, "address-spaces", |m, c| passes::resolve_address_spaces(m, c.reports)),
    Pass::new(Lower, "indirect-calls", |m, c| passes::lower_indirect_calls(m, c.reports)),
    Pass::new(Lower, "recursion", |m, c| passes::report_recursion(m, c.reports)),
    Pass::new(Lower, "dynamic-local", |m, c| passes::pass_dynamic_local_memory(m, c.reports)),
    Pass::new(Lower, "thread-locals", |m, c| passes::lower_thread_locals(m, c.reports)),
    Pass::new(Lower, "traps", |m, c| passes::lower_traps(m, c.reports)),

    Pass::new(Prepare, "keep-kernels-only", |m, c| passes::keep_kernels_only(m, c.reports))
        .when(|m, c| c.options.keep_kernels_only || m.target.vulkan().is_some()),
    Pass::new(Prepare, "dead-code", |m, _| passes::remove_dead_code(m)).when(optimizes),
    Pass::new(Prepare, "imports", |m, c| passes::report_imports(m, c.undefined, c.reports)),
    Pass::new(Prepare, "empty-module", |m, c| passes::report_empty_module(m, c.reports)).on(OpenCl),
    // Each sees what those before it made: `fdiv` must find square roots before `sqrt` replaces them, and
    // `mul24` hides products from the known bits.
    Pass::rewrite("infer-addrspace"),
    Pass::rewrite("break-phis"),
    Pass::rewrite("fold-select"),
    Pass::rewrite("fract").on(OpenCl),
    Pass::rewrite("fdiv"),
    Pass::rewrite("sqrt"),
    // The library uses divisions and remainders, which the passes after it make exact.
    Pass::new(Prepare, "math-library", |m, _| math::expand_library(m)).on(Vulkan),
    Pass::new(Prepare, "conversions", |m, _| math::expand_conversions(m)).on(Vulkan),
    // The divisions that `expand-div` makes are only estimates, so this comes first.
    Pass::new(Prepare, "fp-accuracy", |m, c| round_correctly(m, c, &DeviceError::OPENCL))
        .when(|_, c| c.options.fp_accuracy != FpAccuracy::OpenCl),
    Pass::new(Prepare, "remainders", |m, c| math::expand_remainders(m, c.reports))
        .when(|m, _| m.target.works_around(Quirk::InexactRemainder)),
    Pass::new(Prepare, "fp64-accuracy", |m, c| round_correctly(m, c, &[INEXACT_DOUBLES])).on(Vulkan),
    Pass::new(Prepare, "exact-library", |m, c| math::expand_fmod_and_fma(m, c.reports)).on(Vulkan),
    Pass::rewrite("narrow-div"),
    Pass::rewrite("expand-div"),
    Pass::rewrite("widen-16"),
    Pass::rewrite("mul24"),
    Pass::rewrite("widen-loads"),

    Pass::new(Select, "whole-program", |m, c| vulkan::close_program(m, c.reports)).on(Vulkan),
    Pass::new(Select, "inline", |m, c| passes::inline_calls(m, vulkan::choose_inlining(m), c.reports))
        .on(Vulkan).when(optimizes),
    Pass::new(Select, "registers", |m, c| vulkan::move_to_registers(m, optimizes(m, c))).on(Vulkan),
    Pass::new(Select, "atomics", |m, _| passes::legalize_atomics(m)),
    Pass::new(Select, "orderings", |m, c| opencl::legalize_orderings(m, c.reports)).on(OpenCl),
    Pass::new(Select, "unaligned", |m, _| opencl::split_unaligned_accesses(m))
        .when(|m, _| m.target.works_around(Quirk::UnalignedLocal)),
    Pass::new(Select, "rotated-pointers", |m, _| opencl::carry_rotated_pointers(m))
        .when(|m, _| m.target.works_around(Quirk::RotatedPointer)),
    Pass::new(Select, "freeze", |m, _| passes::lower_freezes(m)),
    Pass::new(Select, "printf", |m, c| opencl::move_strings_to_constant_memory(m, c.reports)).on(OpenCl),
    Pass::new(Select, "builtin-names", |m, c| opencl::rename_builtin_definitions(m, c.reports)).on(OpenCl),
    Pass::new(Select, "kernel-parameters", |m, _| opencl::pass_aggregates_by_value(m)).on(OpenCl),
    Pass::new(Select, "accuracy", |m, _| opencl::meet_accuracy(m)).on(OpenCl),
    Pass::new(Select, "fast-math", |m, _| opencl::decorate_fast_math(m)).on(OpenCl),
    Pass::new(Select, "contraction", |m, _| opencl::forbid_contraction(m)).on(OpenCl),
    Pass::new(Select, "type-pointers", |m, _| opencl::type_pointers(m)).on(OpenCl),
    Pass::new(Select, "casts", |m, _| opencl::remove_casts(m)).on(OpenCl).when(optimizes),
    Pass::new(Select, "library", |m, _| opencl::select_library(m)).on(OpenCl),

    Pass::new(Select, "groups", |m, c| c.check(vulkan::expand_groups(m))).on(Vulkan),
    Pass::new(Select, "printf-buffer", |m, c| c.check(vulkan::lower_printf(m, c.printf_buffer_bytes))).on(Vulkan),
    Pass::new(Select, "kernel-copies", |m, c| c.check(vulkan::copy_for_kernels(m))).on(Vulkan),
    Pass::new(Select, "images", |m, c| c.check(vulkan::lower_images(m))).on(Vulkan),
    Pass::new(Select, "work-items", |m, c| c.check(vulkan::lower_work_items(m, c.splits_launches))).on(Vulkan),
    Pass::new(Select, "synchronization", |m, c| c.check(vulkan::adapt_synchronization(m))).on(Vulkan),
    Pass::new(Select, "glsl", |m, c| c.check(vulkan::expand_library(m))).on(Vulkan),
    Pass::new(Select, "accesses", |m, c| c.check(vulkan::split_accesses(m, optimizes(m, c)))).on(Vulkan),
    Pass::new(Select, "memory", |m, c| c.check(vulkan::lower_memory(m))).on(Vulkan),
    Pass::new(Select, "long-vectors", |m, c| c.check(vulkan::split_vectors(m))).on(Vulkan),
    Pass::new(Select, "narrow-integers", |m, c| c.check(vulkan::widen_narrow_integers(m))).on(Vulkan),
    Pass::new(Select, "leftovers", |m, _| passes::remove_dead_code(m)).on(Vulkan).when(optimizes),
    Pass::new(Select, "structure", |m, c| c.check(vulkan::structure(m))).on(Vulkan),
    Pass::new(Select, "memory-model", |m, _| vulkan::use_vulkan_memory_model(m)).on(Vulkan),
    Pass::new(Select, "shaders", |m, _| vulkan::make_shaders(m)).on(Vulkan),

    Pass::new(Analyze, "debug-info", |m, _| m.place_debug_info()),
    Pass::new(Analyze, "decorate", |m, _| analysis::decorate(m)),
];

/// The bounds of a device that promises nothing about doubles.
const INEXACT_DOUBLES: DeviceError =
    DeviceError { kind: FloatKind::Double, division: f32::INFINITY, root: f32::INFINITY };

fn round_correctly(module: &mut Module, context: &mut Context<'_>, device: &[DeviceError]) {
    math::round_correctly(module, device, context.options.fp_accuracy == FpAccuracy::Ieee, context.reports);
}

fn optimizes(_: &Module, context: &Context<'_>) -> bool {
    context.options.level > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rewrite_is_a_pass() {
        let mut rewrites = spirv_llc_prepare::Selection::names();
        assert_eq!(rewrites.find(|&name| PASSES.iter().all(|pass| pass.name != name)), None);
    }

    #[test]
    fn the_stages_follow_each_other_and_the_manual_lists_every_pass() {
        assert!(PASSES.is_sorted_by_key(|pass| pass.stage));
        let page = include_str!("../../../../docs/architecture.md");
        assert_eq!(
            PASSES.iter().map(|pass| pass.name).find(|name| !page.contains(&format!("`{name}`"))),
            None
        );
    }
}
