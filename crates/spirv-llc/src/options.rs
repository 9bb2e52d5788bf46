//! What to compile for, and how.

use std::num::NonZero;

use spirv_llc_passes::Undefined;
use spirv_llc_target::{Driver, Version};

/// How much the module is rewritten. Every level above [`O0`](Self::O0) is the same today.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// Keep every instruction, in order.
    O0,
    /// `-O1`.
    O1,
    /// Remove dead code, and run the rewrites that slow no kernel.
    #[default]
    O2,
    /// `-O3`.
    O3,
}

/// How buffers reach a kernel on Vulkan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VulkanBuffers {
    /// As buffer device addresses, which is the default from Vulkan 1.2.
    Addresses,
    /// As storage buffers in a descriptor set.
    Descriptors,
}

/// The settings of a compilation. The defaults are the program's.
///
/// The common settings have methods, and [`from_args`](Self::from_args) reaches all of them.
/// A wrong value is an error of the compilation that uses it.
///
/// ```
/// let options = spirv_llc::Options::new().target_env("opencl2.2").extensions("+SPV_KHR_linkonce_odr");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) input_name: Option<String>,
    pub(crate) triple: Option<String>,
    pub(crate) max_version: Option<Version>,
    pub(crate) target_env: Option<String>,
    pub(crate) vulkan_buffers: Option<String>,
    pub(crate) vulkan_features: Vec<String>,
    pub(crate) driver: Driver,
    pub(crate) splits_launches: bool,
    pub(crate) printf_buffer_bytes: Option<u32>,
    pub(crate) extensions: Vec<String>,
    pub(crate) avoided_capabilities: Vec<String>,
    pub(crate) ignored_quirks: Vec<String>,
    pub(crate) no_image_support: bool,
    pub(crate) max_id_bound: Option<u32>,
    pub(crate) opt_level: OptLevel,
    pub(crate) rewrites: Vec<String>,
    pub(crate) phi_threshold: Option<u32>,
    pub(crate) fp_accuracy: spirv_llc_prepare::FpAccuracy,
    pub(crate) keep_kernels_only: bool,
    pub(crate) kernels: Vec<String>,
    pub(crate) undefined: Undefined,
    pub(crate) remarks: bool,
    pub(crate) print_requirements: bool,
    pub(crate) nonsemantic_debug_info: bool,
    /// The prefixes of the unknown intrinsics that become imports. The empty prefix admits all.
    pub(crate) unknown_intrinsics: Vec<String>,
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) skip_ir_verifier: bool,
    pub(crate) verify_mir: bool,
}

impl Options {
    /// The module's own triple, `-O2` and no extensions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles for `triple` whatever the module says, as `-mtriple` does.
    pub fn triple(self, triple: impl Into<String>) -> Self {
        Self { triple: Some(triple.into()), ..self }
    }

    /// Keeps to what an OpenCL or Vulkan environment offers, as `--target-env` does.
    pub fn target_env(self, name: impl Into<String>) -> Self {
        Self { target_env: Some(name.into()), ..self }
    }

    /// Chooses how buffers reach a kernel, as `--vulkan-buffers` does.
    pub fn vulkan_buffers(self, buffers: VulkanBuffers) -> Self {
        let name = match buffers {
            VulkanBuffers::Addresses => "addresses",
            VulkanBuffers::Descriptors => "descriptors",
        };
        Self { vulkan_buffers: Some(name.to_owned()), ..self }
    }

    /// Says which features the device has or lacks, as `--vulkan-features` does: `+A,-B`. Calls add up.
    pub fn vulkan_features(mut self, list: impl Into<String>) -> Self {
        self.vulkan_features.push(list.into());
        self
    }

    /// Enables or disables extensions, as `--spirv-ext` does: `+A,-B`, `KHR` or `all`. Calls add up.
    pub fn extensions(mut self, list: impl Into<String>) -> Self {
        self.extensions.push(list.into());
        self
    }

    /// Makes the function `name` a kernel, as `--kernel` does. Calls add up.
    ///
    /// ```
    /// let ir = b"declare void @missing()  define void @scale() { call void @missing()  ret void }";
    /// let options = spirv_llc::Options::new().triple("spirv64").kernel("scale");
    /// assert!(spirv_llc::compile(ir, &options)?.diagnostics()[0].to_string().contains("'missing'"));
    ///
    /// let strict = spirv_llc::Options::from_args(["-mtriple=spirv64", "--kernel=scale", "--no-undefined"])?;
    /// assert!(spirv_llc::compile(ir, &strict).is_err());
    /// # Ok::<(), spirv_llc::Error>(())
    /// ```
    pub fn kernel(mut self, name: impl Into<String>) -> Self {
        self.kernels.push(name.into());
        self
    }

    /// Sets the optimisation level.
    pub fn opt_level(self, opt_level: OptLevel) -> Self {
        Self { opt_level, ..self }
    }

    /// Reads bitcode one function at a time on `count` threads, as `--threads` does. The module is the same.
    pub fn threads(self, count: NonZero<u8>) -> Self {
        Self { threads: Some(count.into()), ..self }
    }

    /// Sets what diagnostics call the input, which is `<input>` otherwise.
    pub fn input_name(self, name: impl Into<String>) -> Self {
        Self { input_name: Some(name.into()), ..self }
    }

    pub(crate) fn subject(&self) -> &str {
        self.input_name.as_deref().unwrap_or("<input>")
    }
}
