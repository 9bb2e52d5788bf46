//! The flags of `clspv`, and OpenCL's build options.

use std::ffi::{OsStr, OsString};

use spirv_llc_mir::{Diagnostic, Math};

use super::flag::Action::{Clang, Ignore, Parse, Path, Refuse, Switch, Text, Warn};
use super::flag::{Flag, Section, number, warn};
use super::{Command, FileType};
use crate::OptLevel;

/// The extensions of OpenCL C that need nothing of the device, or whose use shows in the module's needs.
const EXTENSIONS: &str = "-all,+cl_clang_storage_class_specifiers,+cl_khr_byte_addressable_store,\
    +cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,\
    +cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,+__opencl_c_int64,\
    +cl_khr_subgroups,+cl_khr_subgroup_ballot,+cl_khr_subgroup_non_uniform_vote,+cl_khr_subgroup_shuffle,\
    +cl_khr_subgroup_rotate";

/// The macros that declare the dot products of integers. `-cl-ext` would define some only for OpenCL C 3.0.
const DOT_PRODUCTS: [&str; 7] = [
    "cl_khr_integer_dot_product",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "cl_arm_integer_dot_product_int8",
    "cl_arm_integer_dot_product_accumulate_int8",
    "cl_arm_integer_dot_product_accumulate_int16",
    "cl_arm_integer_dot_product_accumulate_saturate_int8",
];

/// The device that clspv assumes: it has every type, and no way to control floats.
const DEVICE: &str = "+shaderInt8,+shaderFloat16,+storageBuffer8BitAccess,+shaderSubgroupExtendedTypes,\
    -shaderIntegerDotProduct,-shaderRoundingModeRTEFloat16,-shaderRoundingModeRTEFloat32,\
    -shaderRoundingModeRTEFloat64,-shaderSignedZeroInfNanPreserveFloat16,\
    -shaderSignedZeroInfNanPreserveFloat32,-shaderSignedZeroInfNanPreserveFloat64";

/// What a command line says about OpenCL C.
#[derive(Debug, Default)]
pub(crate) struct OpenClC {
    /// What `-x` says: whether the inputs are OpenCL C, and not IR.
    pub(super) is_source: Option<bool>,
    has_64_bits: bool,
    lacks_half: bool,
    lacks_double: bool,
    /// The version of OpenCL that the language belongs to, such as 120.
    version: u32,
    has_uniform_groups: bool,
    /// The optional features of OpenCL C 3.0.
    features: Vec<String>,
    /// What clang gets as it is.
    pub(super) clang_flags: Vec<OsString>,
}

impl Command {
    /// Sets clspv's defaults, before any flag.
    pub(super) fn begin_as_clspv(&mut self) {
        self.opencl_c.version = 120;
        self.options.target_env = Some("vulkan1.1".to_owned());
        self.options.vulkan_buffers = Some("descriptors".to_owned());
        self.options.vulkan_features.push(DEVICE.to_owned());
        self.options.driver.promises_relaxed_bounds = true;
        // clspv does not declare these, so clvk refuses a module that does.
        self.options.avoided_capabilities.push("StorageBuffer8BitAccess,StorageBuffer16BitAccess".to_owned());
    }

    /// Settles what depends on several flags.
    pub(super) fn end_as_clspv(&mut self) {
        self.options.splits_launches |= self.opencl_c.version >= 200;
        self.options.splits_launches &= !self.opencl_c.has_uniform_groups;
    }

    /// The flags with which clang compiles OpenCL C for this command.
    pub(crate) fn clang_flags(&self) -> Vec<OsString> {
        let (source, has_images) = (&self.opencl_c, !self.options.no_image_support);
        let mut extensions = format!("-cl-ext={EXTENSIONS}");
        for feature in &source.features {
            extensions += &format!(",+{feature}");
        }
        // clang demands that an extension and the feature for the same thing agree.
        for (names, is_there) in [
            (&["cl_khr_fp16"][..], !source.lacks_half),
            (&["cl_khr_fp64", "__opencl_c_fp64"], !source.lacks_double),
            (&["__opencl_c_images", "cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"], has_images),
        ] {
            for name in names {
                extensions += &format!(",{}{name}", sign(is_there));
            }
        }
        // Kernels count on the body of a function that is only `inline`. clang emits it when it expects to optimise,
        // and keeps it when it expects a link to follow.
        let level: &[_] = match self.options.opt_level {
            OptLevel::O0 => &["-O1", "-Xclang", "-disable-llvm-passes"],
            _ => &["-O2", "-flto"],
        };
        let own = [
            if source.has_64_bits { "--target=spirv64" } else { "--target=spirv32" },
            if has_images { "-D__IMAGE_SUPPORT__=1" } else { "-U__IMAGE_SUPPORT__" },
            "-DVULKAN=100",
            &format!("-D__OPENCL_VERSION__={}", source.version),
            "-Xclang",
            &extensions,
        ];
        level.iter().chain(&own).map(OsString::from).chain(source.clang_flags.iter().cloned()).collect()
    }
}

pub(super) const CLSPV: Section = Section {
    title: "As clspv",
    flags: &[
        Flag::new(
            "-x LANGUAGE",
            "The inputs are OpenCL C or LLVM IR. By default, only .ll and .bc files are IR",
            Text(|c, language| c.opencl_c.is_source = Some(language == "cl")),
        )
        .one_of(&["cl", "ir"]),
        Flag::new("--output-format=FORMAT", "Write a module, or the linked LLVM IR", Text(set_format))
            .one_of(&["spv", "bc", "ll"]),
        Flag::new("-O LEVEL", "0 turns off optimisation, in clang too", Text(set_level))
            .one_of(&["0", "1", "2", "3", "s", "z"]),
        Flag::new(
            "-arch=ARCH",
            "Compile OpenCL C with pointers of 32 bits (the default) or of 64",
            Text(|c, arch| c.opencl_c.has_64_bits = arch == "spir64"),
        )
        .one_of(&["spir", "spir64"]),
        Flag::new(
            "-spv-version=VERSION",
            "Use no later SPIR-V; 1.0 is a warning, and gives 1.3",
            Text(set_version),
        )
        .one_of(&["1.0", "1.3", "1.4", "1.5", "1.6"]),
        Flag::new(
            "-physical-storage-buffers",
            "The same as --vulkan-buffers=addresses",
            Switch(|c, on| {
                c.options.vulkan_buffers = Some(if on { "addresses" } else { "descriptors" }.into())
            }),
        ),
        Flag::new(
            "-cl-arm-non-uniform-work-group-size",
            "The same as --vulkan-split-launches, which OpenCL C 2.0 and later imply",
            Switch(|c, on| c.options.splits_launches = on),
        ),
        Flag::new("-uniform-workgroup-size", "The same as -cl-uniform-work-group-size", Switch(set_uniform)),
        Flag::new(
            "-enable-feature-macros=LIST",
            "Enable these optional features of OpenCL C 3.0",
            Text(|c, list| c.opencl_c.features.extend(items(list).map(str::to_owned))),
        ),
        Flag::new(
            "-images",
            "With =0, the device has no images",
            Switch(|c, on| c.options.no_image_support = !on),
        ),
        Flag::new("-int8", "With =0, the device has no 8-bit integers", Switch(set_bytes)),
        Flag::new("-fp16", "With =0, the device lacks shaderFloat16", Switch(set_half)),
        Flag::new("-fp64", "With =0, the device lacks shaderFloat64", Switch(set_double)),
        Flag::new(
            "-no-8bit-storage=LIST",
            "With ssbo, the device lacks storageBuffer8BitAccess. No module needs ubo or pushconstant",
            Parse(|c, list| forbid_storage(c, "storageBuffer8BitAccess", list)),
        ),
        Flag::new(
            "-no-16bit-storage=LIST",
            "The same for storageBuffer16BitAccess",
            Parse(|c, list| forbid_storage(c, "storageBuffer16BitAccess", list)),
        ),
        Flag::new(
            "-rounding-mode-rte=WIDTHS",
            "Round floats of these widths to nearest even",
            Parse(|c, widths| control_floats(c, "shaderRoundingModeRTEFloat", widths)),
        ),
        Flag::new(
            "-denorm-preserve=WIDTHS",
            "Keep the subnormal numbers of these widths",
            Parse(|c, widths| control_floats(c, "shaderDenormPreserveFloat", widths)),
        ),
        Flag::new(
            "-denorm-flush-to-zero=WIDTHS",
            "Flush the subnormal numbers of these widths",
            Parse(flush),
        ),
        Flag::new(
            "--use-native-builtins=LIST",
            "Compute these functions of float as if they had afn: fma and some others with the device's instruction",
            Text(|c, list| c.options.driver.native_functions.extend(items(list).map(str::to_owned))),
        ),
        Flag::new(
            "-cl-native-math",
            "The same for every function, and -cl-fast-relaxed-math",
            Switch(set_native_math),
        ),
        Flag::new(
            "-hack-mul-extended",
            "Use neither OpSMulExtended nor OpUMulExtended for mul_hi and wide products",
            Switch(|c, on| c.options.driver.lacks_extended_products = on),
        ),
        Flag::new(
            "-hack-image1d-buffer-bgra",
            "Swap red and blue in a buffer image whose order is CL_BGRA",
            Switch(|c, on| c.options.driver.lacks_bgra_buffers = on),
        ),
        Flag::new(
            "-cl-arm-integer-dot-product",
            "Declare arm_dot, the integer dot and their relatives; the device has shaderIntegerDotProduct",
            Switch(set_dot_products),
        ),
        Flag::new(
            "-max-pushconstant-size=BYTES",
            "The device's limit. No module passes 128",
            Parse(|_, bytes| check_limit(bytes, 128)),
        ),
        Flag::new(
            "-max-ubo-size=BYTES",
            "The device's limit. No module passes 16384",
            Parse(|_, bytes| check_limit(bytes, 16_384)),
        ),
        Flag::new("-hack-convert-to-float", "A driver is never free to drop a conversion to a float", Ignore),
        Flag::new("-enable-printf", "printf needs no option", Ignore),
        Flag::new("-global-offset", "The global offset always counts", Ignore),
        Flag::new("-work-dim", "The number of dimensions always comes from the host", Ignore),
        Flag::new("-long-vector", "Vectors of 8 and 16 lanes always work", Ignore),
        Flag::new("-rewrite-packed-structs", "Packed structures always work", Ignore),
        Flag::new("-inline-entry-points", "Generic pointers work without inlining", Ignore),
        Flag::new("-module-constants-in-storage-buffer", "Constants are always in a buffer", Ignore),
        Flag::new("-pod-pushconstant", "Values are push constants whenever they fit", Ignore),
        Flag::new("-std430-ubo-layout", "Uniform buffers suit every layout", Ignore),
        Flag::new("-decorate-nonuniform", "No access chooses among descriptors", Ignore),
    ],
};

pub(super) const BUILD_OPTIONS: Section = Section {
    title: "OpenCL's build options, as clspv",
    flags: &[
        Flag::new("-D MACRO", "Define NAME or NAME=VALUE", Path(|c, name| pass_joined(c, "-D", name))),
        Flag::new("-U MACRO", "Undefine a macro", Path(|c, name| pass_joined(c, "-U", name))),
        Flag::new("-I DIRECTORY", "Look for headers there", Path(|c, path| pass_joined(c, "-I", path))),
        Flag::new("-cl-std=VERSION", "The language; CL1.2 by default", Text(set_language)).one_of(&[
            "CL1.0",
            "CL1.1",
            "CL1.2",
            "CL2.0",
            "CL3.0",
            "CLC++",
            "CLC++1.0",
            "CLC++2021",
        ]),
        Flag::new(
            "-cl-opt-disable",
            "The same as -O0",
            Switch(|c, on| set_level(c, if on { "0" } else { "2" })),
        ),
        Flag::new("-cl-uniform-work-group-size", "The host never splits a launch", Switch(set_uniform)),
        Flag::new("-g", "Keep source lines", Switch(keep_lines)),
        Flag::new("-w", "Print no warnings", Switch(silence)),
        Flag::new("-Werror", "Make errors of clang's warnings", Clang),
        Flag::new(
            "-cl-kernel-arg-info",
            "Put the types and qualifiers of arguments in the reflection",
            Clang,
        ),
        Flag::new("-cl-single-precision-constant", "Goes to clang", Clang),
        Flag::new("-cl-denorms-are-zero", "Goes to clang", Clang),
        Flag::new("-cl-fp32-correctly-rounded-divide-sqrt", "Goes to clang", Clang),
        Flag::new("-cl-strict-aliasing", "Goes to clang", Clang),
        Flag::new("-cl-mad-enable", "Goes to clang", Clang),
        Flag::new("-cl-no-signed-zeros", "Goes to clang", Clang),
        Flag::new("-cl-unsafe-math-optimizations", "Goes to clang", Clang),
        Flag::new("-cl-finite-math-only", "Goes to clang", Clang),
        Flag::new("-cl-fast-relaxed-math", "Goes to clang", Clang),
        Flag::new("-cl-no-subgroup-ifp", "Sub-groups are never promised independent progress", Ignore),
        Flag::new(
            "-enable-link-options",
            "A library always keeps the options of its own compilation",
            Ignore,
        ),
    ],
};

const FIXED_INTERFACE: &str = "there is one way to pass arguments, which the reflection describes";

pub(super) const UNPROVIDED: Section = Section {
    title: "Of clspv, but a warning or an error here",
    flags: &[
        Flag::new("-pod-ubo", FIXED_INTERFACE, Warn),
        Flag::new("-constant-args-ubo", FIXED_INTERFACE, Warn),
        Flag::new("-cluster-pod-kernel-args[=BOOL]", FIXED_INTERFACE, Warn),
        Flag::new("-distinct-kernel-descriptor-sets", FIXED_INTERFACE, Warn),
        Flag::new("-global-offset-push-constant", FIXED_INTERFACE, Warn),
        Flag::new("-vulkan-memory-model", "modules use the GLSL450 memory model", Refuse),
        Flag::new("-mfmt=FORMAT", "the module is written as binary; xxd -i makes C of it", Refuse),
    ],
};

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').filter(|item| !item.is_empty())
}

fn sign(is_there: bool) -> char {
    if is_there { '+' } else { '-' }
}

/// As one argument, a value cannot be taken for an option or a response file.
fn pass_joined(command: &mut Command, flag: &str, value: &OsStr) {
    if value.is_empty() {
        return warn(command, Diagnostic::error(format!("{flag} has no effect with an empty value")));
    }
    let mut joined = OsString::from(flag);
    joined.push(value);
    command.opencl_c.clang_flags.push(joined);
}

fn set_format(command: &mut Command, format: &str) {
    command.file_type = match format {
        "bc" => FileType::Bitcode,
        "ll" => FileType::LlvmText,
        _ => FileType::Object,
    };
}

fn set_level(command: &mut Command, level: &str) {
    command.options.opt_level = if level == "0" { OptLevel::O0 } else { OptLevel::O2 };
}

fn set_version(command: &mut Command, version: &str) {
    let environment = match version {
        "1.6" => "vulkan1.3",
        "1.5" => "vulkan1.2",
        _ => "vulkan1.1",
    };
    command.options.target_env = Some(environment.to_owned());
    if version == "1.0" {
        warn(command, Diagnostic::error("-spv-version=1.0 gives SPIR-V 1.3, which needs Vulkan 1.1"));
    }
}

fn set_language(command: &mut Command, version: &str) {
    command.opencl_c.version = match version {
        "CL3.0" | "CLC++2021" => 300,
        "CL2.0" | "CLC++" | "CLC++1.0" => 200,
        _ => 120,
    };
    pass_joined(command, "-cl-std=", version.as_ref());
}

fn set_uniform(command: &mut Command, on: bool) {
    command.opencl_c.has_uniform_groups = on;
}

fn keep_lines(command: &mut Command, on: bool) {
    command.opencl_c.clang_flags.push(if on { "-gline-tables-only" } else { "-g0" }.into());
}

fn silence(command: &mut Command, on: bool) {
    command.no_warnings = on;
    if on {
        command.opencl_c.clang_flags.push("-w".into());
    }
}

fn set_feature(command: &mut Command, name: &str, is_there: bool) {
    command.options.vulkan_features.push(format!("{}{name}", sign(is_there)));
}

fn set_bytes(command: &mut Command, is_there: bool) {
    set_feature(command, "shaderInt8", is_there);
    if !is_there {
        set_feature(command, "storageBuffer8BitAccess", false);
    }
}

fn set_dot_products(command: &mut Command, is_there: bool) {
    set_feature(command, "shaderIntegerDotProduct", is_there);
    if is_there {
        let macros = DOT_PRODUCTS.map(|name| format!("-D{name}=1").into());
        command.opencl_c.clang_flags.extend(macros);
    }
}

fn set_half(command: &mut Command, is_there: bool) {
    command.opencl_c.lacks_half = !is_there;
    set_feature(command, "shaderFloat16", is_there);
}

fn set_double(command: &mut Command, is_there: bool) {
    command.opencl_c.lacks_double = !is_there;
    set_feature(command, "shaderFloat64", is_there);
}

fn forbid_storage(command: &mut Command, feature: &str, classes: &str) -> Result<(), String> {
    for class in items(classes) {
        match class {
            "ssbo" => set_feature(command, feature, false),
            "ubo" | "pushconstant" => {}
            _ => return Err("a list of ssbo, ubo and pushconstant".to_owned()),
        }
    }
    Ok(())
}

fn control_floats(command: &mut Command, property: &str, widths: &str) -> Result<(), String> {
    for width in items(widths) {
        if !matches!(width, "16" | "32" | "64") {
            return Err("a list of 16, 32 and 64".to_owned());
        }
        set_feature(command, &format!("{property}{width}"), true);
    }
    Ok(())
}

fn flush(command: &mut Command, widths: &str) -> Result<(), String> {
    command.options.driver.flushed_widths.extend(items(widths).flat_map(str::parse::<u32>));
    control_floats(command, "shaderDenormFlushToZeroFloat", widths)
}

fn set_native_math(command: &mut Command, on: bool) {
    if on {
        command.options.driver.native_functions.extend(Math::ALL.iter().map(|op| op.name().to_owned()));
        command.opencl_c.clang_flags.push("-cl-fast-relaxed-math".into());
    }
}

fn check_limit(bytes: &str, least: u64) -> Result<(), String> {
    if number::<u64>(bytes)? < least {
        return Err(format!("at least {least}, which every Vulkan device has"));
    }
    Ok(())
}
