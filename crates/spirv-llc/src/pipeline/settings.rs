//! From the caller's options to those of each stage.

use spirv_llc_frontend::{LowerOptions, ReadOptions};
use spirv_llc_mir::Diagnostic;
use spirv_llc_prepare as prepare;
use spirv_llc_target::{Extension, Target, TargetError, Version};

use crate::{OptLevel, Options};

/// The options of each stage, but for the target, which may depend on the input.
pub(super) struct Settings {
    pub(super) read: ReadOptions,
    pub(super) lower: LowerOptions,
    pub(super) prepare: prepare::Options,
}

impl Settings {
    pub(super) fn new(options: &Options) -> Result<Self, Diagnostic> {
        // Any triple serves to find what is wrong with the other options.
        let target = configure(options, options.triple.as_deref().unwrap_or("spirv64-unknown-vulkan"))?;
        Ok(Self {
            read: ReadOptions { pointer_bits: options.triple.is_some().then_some(target.pointer_bits) },
            lower: LowerOptions {
                skip_unused: options.opt_level > OptLevel::O0,
                keep_kernels_only: options.keep_kernels_only,
                kernels: options.kernels.clone(),
                full_debug_info: options.nonsemantic_debug_info,
                imported_intrinsics: options.unknown_intrinsics.clone(),
            },
            prepare: prepare_options(options)?,
        })
    }
}

fn prepare_options(options: &Options) -> Result<prepare::Options, Diagnostic> {
    let defaults = prepare::Options::default();
    let mut settings = prepare::Options {
        level: options.opt_level as u8,
        phi_threshold: options.phi_threshold.unwrap_or(defaults.phi_threshold),
        fp_accuracy: options.fp_accuracy,
        keep_kernels_only: options.keep_kernels_only,
        ..defaults
    };
    for list in &options.rewrites {
        settings.selection.apply(list).map_err(|error| Diagnostic::error(error.to_string()))?;
    }
    Ok(settings)
}

/// The target for a module that names `own_triple`.
pub(super) fn target(
    options: &Options,
    own_triple: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Target, Diagnostic> {
    match (&options.triple, Target::from_triple(own_triple)) {
        (None, _) if own_triple.is_empty() => Err(Diagnostic::error("the module has no target triple")
            .with_help("pass -mtriple=spirv64 or -mtriple=spirv32")),
        (None, _) => configure(options, own_triple),
        (Some(triple), Err(TargetError::ForeignTriple(_) | TargetError::LogicalTriple(_)))
            if !own_triple.is_empty() && !own_triple.starts_with("nvptx") =>
        {
            let report = Diagnostic::error(format!(
                "the module is for '{own_triple}', but is compiled for '{triple}'"
            ))
            .with_help("address spaces and layouts may differ; compile the source for SPIR-V if you can");
            warnings.push(report.into_warning());
            configure(options, triple)
        }
        (Some(triple), _) => configure(options, triple),
    }
}

fn configure(options: &Options, triple: &str) -> Result<Target, Diagnostic> {
    let configured = Target::from_triple(triple).and_then(|mut target| {
        if let Some(name) = options.target_env.as_deref().or(Target::environment_of(triple)) {
            target.set_environment(name)?;
        }
        // The last version is no limit, so the module can stay at the default unless it needs more.
        if let Some(highest) = options.max_version.filter(|&highest| highest < Version::V1_6) {
            target.fixed_version = Some(target.fixed_version.map_or(highest, |fixed| fixed.min(highest)));
        }
        target.max_id_bound = options.max_id_bound.unwrap_or(target.max_id_bound);
        target.driver = options.driver.clone();
        if options.no_image_support {
            target.disable_images();
        }
        if options.nonsemantic_debug_info {
            target.extensions.insert(Extension::KhrNonSemanticInfo);
        }
        options.extensions.iter().try_for_each(|list| target.set_extensions(list))?;
        target.set_vulkan_options(options.vulkan_buffers.as_deref(), &options.vulkan_features)?;
        for (flag, is_given) in [
            ("--vulkan-split-launches", options.splits_launches),
            ("--printf-buffer-size", options.printf_buffer_bytes.is_some()),
        ] {
            if is_given && target.vulkan().is_none() {
                return Err(TargetError::NotVulkan(flag));
            }
        }
        options.ignored_quirks.iter().try_for_each(|list| target.ignore_quirks(list))?;
        options.avoided_capabilities.iter().try_for_each(|list| target.avoid_capabilities(list))?;
        Ok(target)
    });
    configured.map_err(|error| Diagnostic::error(error.to_string()).with_help(error.help()))
}
