//! The program's own flags, which are llc's wherever llc has one for the purpose.

use std::num::NonZero;

use spirv_llc_passes::Undefined;
use spirv_llc_prepare::FpAccuracy;

use super::flag::Action::{Parse, Path, Switch, Text};
use super::flag::{Flag, Section, number};
use super::{Command, Document, FileType};
use crate::OptLevel;
use crate::pipeline::Point;

pub(super) const FILES: Section = Section {
    title: "Input and output",
    flags: &[
        Flag::new(
            "--library=FILE",
            "Take from this module or archive the definitions that the inputs use",
            Path(|c, path| c.libraries.push(path.into())),
        ),
        Flag::new(
            "-o FILE",
            "Write to FILE; - is standard output",
            Path(|c, path| c.output = Some(path.into())),
        ),
        Flag::new(
            "-filetype=TYPE",
            "Write text (the default), a binary module or nothing",
            Text(set_file_type),
        )
        .one_of(&["asm", "obj", "null"]),
        Flag::new(
            "--reflection=FILE",
            "Also write, as JSON, what a Vulkan host must supply",
            Path(|c, path| c.reflection = Some(path.into())),
        ),
        Flag::new(
            "--validate",
            "Run $SPIRV_VAL or spirv-val on the module before writing it",
            Switch(|c, on| c.validate = on),
        ),
        Flag::new("--help", "List the options", Switch(|c, on| c.document = on.then_some(Document::Help))),
        Flag::new("-h", "The same as --help", Switch(|c, on| c.document = on.then_some(Document::Help))),
        Flag::new(
            "--version",
            "Print the version",
            Switch(|c, on| c.document = on.then_some(Document::Version)),
        ),
        Flag::new(
            "--generate=KIND",
            "Print the manual page or a shell's completions",
            Text(|c, kind| c.document = Document::named(kind)),
        )
        .one_of(&["man", "bash", "zsh", "fish"]),
    ],
};

pub(super) const TARGET: Section = Section {
    title: "Target",
    flags: &[
        Flag::new(
            "-mtriple=TRIPLE",
            "Override the module's triple: spirv32 or spirv64, with v1.0 to v1.6 appended to fix the version",
            Text(|c, triple| c.options.triple = (!triple.is_empty()).then(|| triple.into())),
        ),
        Flag::new(
            "-march=ARCH",
            "The same, unless -mtriple is given",
            Text(|c, arch| _ = c.options.triple.get_or_insert_with(|| arch.into())),
        ),
        Flag::new(
            "--target-env=ENV",
            "Compile for vulkan1.1 to vulkan1.4, or keep to opencl3.0 or to opencl1.2 to opencl2.2, each also with embedded appended",
            Text(|c, name| c.options.target_env = Some(name.into())),
        ),
        Flag::new(
            "--vulkan-buffers=WAY",
            "Pass buffers by device address (the default from vulkan1.2) or bind them",
            Text(|c, way| c.options.vulkan_buffers = Some(way.into())),
        )
        .one_of(&["addresses", "descriptors"]),
        Flag::new(
            "--vulkan-features=LIST",
            "Say which features the device has or lacks: +NAME or -NAME, with commas between",
            Text(|c, list| c.options.vulkan_features.push(list.into())),
        ),
        Flag::new(
            "--vulkan-split-launches",
            "The host may split a launch into several dispatches, and pushes the place of each",
            Switch(|c, on| c.options.splits_launches = on),
        ),
        Flag::new(
            "--printf-buffer-size=BYTES",
            "The size of the buffer that a Vulkan host supplies for printf, up to 16 MiB (default 1 MiB)",
            Parse(set_printf_buffer),
        ),
        Flag::new(
            "--spirv-ext=LIST",
            "Enable or disable extensions: +NAME, -NAME, KHR or all, with commas between",
            Text(|c, list| c.options.extensions.push(list.into())),
        ),
        Flag::new(
            "--avoid-spirv-capabilities=LIST",
            "Do without these capabilities where another one serves",
            Text(|c, list| c.options.avoided_capabilities.push(list.into())),
        ),
        Flag::new(
            "--max-id-bound=N",
            "The consumer takes modules with an id bound up to N (default 4194303, which all do)",
            Parse(|c, bound| number(bound).map(|bound| c.options.max_id_bound = Some(bound))),
        ),
        Flag::new(
            "--without-workaround=NAMES",
            "Leave out these workarounds for faults of drivers",
            Text(|c, names| c.options.ignored_quirks.push(names.to_owned())),
        ),
        Flag::new(
            "--no-image-support",
            "The device has no images",
            Switch(|c, on| c.options.no_image_support = on),
        ),
    ],
};

pub(super) const CODE: Section = Section {
    title: "Code generation",
    flags: &[
        Flag::new("-O LEVEL", "0 keeps every instruction; 1 to 3 remove dead code and rewrite (default 2)", Text(set_level))
            .one_of(&["0", "1", "2", "3"]),
        Flag::new(
            "--prepare=LIST",
            "Select rewrites: +NAME, -NAME, all or none, with commas between",
            Text(|c, list| c.options.rewrites.push(list.into())),
        ),
        Flag::new(
            "--prepare-phi-threshold=BITS",
            "Let break-phis split the vector phis that are wider than this",
            Parse(|c, bits| number(bits).map(|bits| c.options.phi_threshold = Some(bits))),
        ),
        Flag::new(
            "--fp-accuracy=MODE",
            "Leave division and square root as accurate as OpenCL demands, or round them correctly even with arcp. By default they are as accurate as the IR asks",
            Text(|c, mode| c.options.fp_accuracy = if mode == "ieee" { FpAccuracy::Ieee } else { FpAccuracy::OpenCl }),
        )
        .one_of(&["opencl", "ieee"]),
        Flag::new(
            "--keep-kernels-only",
            "Drop the exported functions that no kernel reaches",
            Switch(|c, on| c.options.keep_kernels_only = on),
        ),
        Flag::new(
            "--kernel=NAME",
            "Make this function a kernel; repeat it for several",
            Text(|c, name| c.options.kernels.push(name.into())),
        ),
        Flag::new(
            "--allow-undefined",
            "Do not warn of imports, because the module is linked later",
            Switch(|c, on| c.options.undefined = if on { Undefined::Allow } else { Undefined::Warn }),
        ),
        Flag::new(
            "--no-undefined",
            "Fail if the module would import anything",
            Switch(|c, on| c.options.undefined = if on { Undefined::Refuse } else { Undefined::Warn }),
        ),
        Flag::new("--remarks", "Say what was rewritten, where and why", Switch(|c, on| c.options.remarks = on)),
        Flag::new(
            "--print-requirements",
            "Say what needs each capability, extension and version",
            Switch(|c, on| c.options.print_requirements = on),
        ),
        Flag::new(
            "--spv-emit-nonsemantic-debug-info",
            "Describe scopes, types and variables too, and not only lines",
            Switch(|c, on| c.options.nonsemantic_debug_info = on),
        ),
        Flag::new(
            "--spv-allow-unknown-intrinsics[=PREFIXES]",
            "Import unknown intrinsics as functions: all, or those with one of these prefixes",
            Text(allow_unknown_intrinsics),
        ),
        Flag::new(
            "--threads=N",
            "Read bitcode one function at a time, on up to N threads (default: up to 4, for large input)",
            Parse(set_threads),
        ),
        Flag::new(
            "-disable-verify",
            "Do not verify the input; invalid IR may then give any result",
            Switch(|c, on| c.options.skip_ir_verifier = on),
        ),
        Flag::new(
            "-verify-machineinstrs",
            "Verify the machine IR after every pass",
            Switch(|c, on| c.options.verify_mir = on),
        ),
    ],
};

pub(super) const MESSAGES: Section = Section {
    title: "Diagnostics",
    flags: &[
        Flag::new(
            "--color",
            "Use colour even off a terminal; =false turns it off",
            Switch(|c, on| c.colour = Some(on)),
        ),
        Flag::new(
            "--error-limit=N",
            "Print at most N errors; 0 prints all that were found (default 20)",
            Parse(|c, limit| number(limit).map(|limit| c.error_limit = Some(limit))),
        ),
        Flag::new("--fatal-warnings", "Fail if there is a warning", Switch(|c, on| c.fatal_warnings = on)),
        Flag::new("--no-warn", "Print no warnings", Switch(|c, on| c.no_warnings = on)),
    ],
};

pub(super) const INSPECTION: Section = Section {
    title: "Looking inside",
    flags: &[
        Flag::new(
            "-print-after-all",
            "Print the machine IR after each pass, on standard error",
            Switch(|c, on| c.print_after_all = on),
        ),
        Flag::new(
            "-print-after=NAME",
            "The same, for one stage or pass",
            Parse(|c, name| Point::after(name).map(|_| c.print_after.push(name.to_owned()))),
        ),
        Flag::new(
            "-stop-after=NAME",
            "Write the machine IR after this stage or pass instead of a module",
            Parse(|c, name| c.route.stop_after(name)),
        ),
        Flag::new(
            "-start-after=NAME",
            "Read machine IR, and go on after this stage or pass",
            Parse(|c, name| Point::after(name).map(|point| c.route.start = Some(point))),
        ),
        Flag::new(
            "-run-pass=NAMES",
            "Read machine IR, run only these passes, and write machine IR",
            Parse(|c, names| c.route.choose(names)),
        ),
        Flag::new(
            "--spv-dump-deps",
            "Print the dependencies of types, constants and variables as Graphviz, on standard error",
            Switch(|c, on| c.dump_dependencies = on),
        ),
        Flag::new(
            "-time-passes",
            "Print the time of each stage and pass, on standard error",
            Switch(|c, on| c.time_stages = on),
        ),
    ],
};

/// What build scripts pass to llc, and what means nothing here, is done anyway, or only permits a liberty.
pub(super) const IGNORED: Section = Section {
    title: "Accepted from llc and ignored",
    flags: &[
        Flag::ignored("-addrsig"),
        Flag::ignored("-asm-verbose"),
        Flag::ignored("-code-model=MODEL"),
        Flag::ignored("-data-sections"),
        Flag::ignored("-debugger-tune=DEBUGGER"),
        Flag::ignored("-denormal-fp-math=MODE"),
        Flag::ignored("-denormal-fp-math-f32=MODE"),
        Flag::ignored("-disable-simplify-libcalls"),
        Flag::ignored("-disable-tail-calls"),
        Flag::ignored("-dwarf-version=N"),
        Flag::ignored("-emulated-tls"),
        Flag::ignored("-enable-new-pm"),
        Flag::ignored("-enable-no-infs-fp-math"),
        Flag::ignored("-enable-no-nans-fp-math"),
        Flag::ignored("-enable-no-signed-zeros-fp-math"),
        Flag::ignored("-enable-no-trapping-fp-math"),
        Flag::ignored("-enable-unsafe-fp-math"),
        Flag::ignored("-exception-model=MODEL"),
        Flag::ignored("-fast-isel"),
        Flag::ignored("-float-abi=ABI"),
        Flag::ignored("-fp-contract=MODE"),
        Flag::ignored("-frame-pointer=KIND"),
        Flag::ignored("-function-sections"),
        Flag::ignored("-global-isel"),
        Flag::ignored("-global-isel-abort=MODE"),
        Flag::ignored("-I DIRECTORY"),
        Flag::ignored("-mattr=FEATURES"),
        Flag::ignored("-mcpu=CPU"),
        Flag::ignored("-mtune=CPU"),
        Flag::ignored("-no-integrated-as"),
        Flag::ignored("-opaque-pointers"),
        Flag::ignored("-relocation-model=MODEL"),
        Flag::ignored("-spirv-emit-op-names"),
        Flag::ignored("-stack-size-section"),
        Flag::ignored("-strict-dwarf"),
        Flag::ignored("-tailcallopt"),
        Flag::ignored("-target-abi=ABI"),
        Flag::ignored("-thread-model=MODEL"),
        Flag::ignored("-translator-compatibility-mode"),
        Flag::ignored("-unique-section-names"),
        Flag::ignored("-verify-each"),
        Flag::ignored("-x LANGUAGE").one_of(&["ir"]),
    ],
};

fn set_file_type(command: &mut Command, name: &str) {
    command.file_type = match name {
        "asm" => FileType::Assembly,
        "obj" => FileType::Object,
        _ => FileType::Null,
    };
}

/// The buffer needs a word for its count, and a 32-bit pointer may have only 25 bits to spare for one buffer.
fn set_printf_buffer(command: &mut Command, bytes: &str) -> Result<(), String> {
    let bytes = number(bytes)?;
    if !(4..=16 << 20).contains(&bytes) {
        return Err("a size from 4 bytes to 16 MiB".to_owned());
    }
    command.options.printf_buffer_bytes = Some(bytes);
    Ok(())
}

fn set_level(command: &mut Command, digit: &str) {
    command.options.opt_level = match digit {
        "0" => OptLevel::O0,
        "1" => OptLevel::O1,
        "2" => OptLevel::O2,
        _ => OptLevel::O3,
    };
}

pub(super) fn allow_unknown_intrinsics(command: &mut Command, prefixes: &str) {
    command.options.unknown_intrinsics.extend(prefixes.split(',').map(str::to_owned));
}

fn set_threads(command: &mut Command, count: &str) -> Result<(), String> {
    let count: NonZero<u8> = count.parse().map_err(|_| "a number from 1 to 255".to_owned())?;
    command.options.threads = Some(count.into());
    Ok(())
}
