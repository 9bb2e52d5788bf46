//! The flags of `llvm-spirv`, for the direction from LLVM IR to SPIR-V.

use spirv_llc_mir::Diagnostic;
use spirv_llc_target::{Extension, Version};

use super::flag::Action::{Ignore, Refuse, Switch, Text, Warn};
use super::flag::{Flag, Section, warn};
use super::llc::allow_unknown_intrinsics;
use super::{Command, FileType};

pub(super) const TRANSLATOR: Section = Section {
    title: "As llvm-spirv",
    flags: &[
        Flag::new(
            "--spirv-max-version=VERSION",
            "Use no later version of SPIR-V",
            Text(|c, name| {
                c.options.max_version = Version::ALL.into_iter().find(|known| known.to_string() == name)
            }),
        )
        .one_of(&["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"]),
        Flag::new(
            "--spirv-ext=LIST",
            "Enable or disable extensions: +NAME, -NAME, +all or -all; an unknown name is a warning",
            Text(set_extensions),
        ),
        Flag::new(
            "--spirv-allow-unknown-intrinsics[=PREFIXES]",
            "The same as --spv-allow-unknown-intrinsics",
            Text(allow_unknown_intrinsics),
        ),
        Flag::new(
            "--spirv-debug-info-version=SET",
            "Both nonsemantic sets give NonSemantic.Shader.DebugInfo.100, and the others give lines only",
            Text(set_debug_info),
        )
        .one_of(&["legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"]),
        Flag::new(
            "--spirv-tools-dis",
            "The same as -filetype=asm",
            Switch(|c, on| c.file_type = if on { FileType::Assembly } else { FileType::Object }),
        ),
        Flag::new(
            "--spirv-fp-contract=MODE",
            "Contraction always follows the IR, as with on; off is a warning",
            Text(set_contraction),
        )
        .one_of(&["on", "off", "fast"]),
        Flag::new("--spirv-lower-const-expr", "Constant expressions are always lowered", Ignore),
        Flag::new("--spirv-allow-extra-diexpressions", "No debug expression is ever an error", Ignore),
        Flag::new("--spirv-verify-regularize-passes", "There are no such passes to verify", Ignore),
    ],
};

pub(super) const UNPROVIDED: Section = Section {
    title: "Of llvm-spirv, but a warning or an error here",
    flags: &[
        Flag::new("--spirv-preserve-auxdata", "attributes and metadata that SPIR-V lacks are dropped", Warn),
        Flag::new("--spirv-mem2reg", "run opt -passes=mem2reg on the input first", Warn),
        Flag::new("--spirv-ext-inst=SET", "intrinsics always use OpenCL.std", Warn),
        Flag::new("--spirv-replace-fmuladd-with-ocl-mad", "llvm.fmuladd has only one translation", Warn),
        Flag::new(
            "--spirv-emit-function-ptr-addr-space",
            "function pointers have only one translation",
            Warn,
        ),
        Flag::new("--spirv-target-env=ENV", "it is for the reverse direction; see --target-env", Warn),
        Flag::new("--spirv-builtin-format=FORMAT", "it is for the reverse direction", Warn),
        Flag::new("--spirv-gen-kernel-arg-name-md", "it is for the reverse direction", Warn),
        Flag::new(
            "--preserve-ocl-kernel-arg-type-metadata-through-string",
            "the names of argument types are dropped",
            Warn,
        ),
        Flag::new(
            "-r",
            "spirv-llc only translates LLVM IR to SPIR-V; the reverse needs the Khronos llvm-spirv",
            Refuse,
        ),
        Flag::new("-s", "spirv-llc writes no LLVM IR", Refuse),
        Flag::new(
            "--spirv-text",
            "that format is the translator's own; --spirv-tools-dis gives assembly",
            Refuse,
        ),
        Flag::new("--to-text", "use spirv-dis", Refuse),
        Flag::new("--to-binary", "use spirv-as", Refuse),
        Flag::new("--spec-const=VALUES", "use spirv-opt --set-spec-const-default-value", Refuse),
        Flag::new("--spec-const-info", "use spirv-dis", Refuse),
        Flag::new("--spirv-print-report", "--print-requirements gives this account while compiling", Refuse),
    ],
};

/// Drivers list every extension that the translator knows. Going without one is safe, as code that
/// needs it is an error.
fn set_extensions(command: &mut Command, list: &str) {
    let mut unknown = Vec::new();
    for item in list.split(',').filter(|item| !item.is_empty()) {
        let name = item.trim_start_matches(['+', '-']);
        let is_known = Extension::named(name).is_some();
        match item {
            "+all" => command.options.extensions = vec!["all".to_owned()],
            "-all" => command.options.extensions.clear(),
            _ if is_known || !name.starts_with("SPV_") => command.options.extensions.push(item.to_owned()),
            _ if item.starts_with('-') => {}
            _ => unknown.push(name),
        }
    }
    if !unknown.is_empty() {
        warn(command, Diagnostic::error(format!("unknown extensions are not used: {}", unknown.join(", "))));
    }
}

fn set_debug_info(command: &mut Command, set: &str) {
    command.options.nonsemantic_debug_info = set.starts_with("nonsemantic");
    let instead = match set {
        "nonsemantic-shader-100" => return,
        "nonsemantic-shader-200" => "nonsemantic-shader-100",
        _ => "only source lines",
    };
    warn(command, Diagnostic::error(format!("--spirv-debug-info-version={set} gives {instead}")));
}

fn set_contraction(command: &mut Command, mode: &str) {
    if mode == "off" {
        let report = Diagnostic::error("--spirv-fp-contract=off has no effect");
        warn(
            command,
            report.with_help("contraction follows the IR; compile the source with -ffp-contract=off"),
        );
    }
}
