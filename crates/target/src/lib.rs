//! What to compile for: pointer width, SPIR-V version, extensions and capabilities.
//!
//! One immutable [`Target`] travels with a module. Lowering asks it which form of an operation to
//! choose, and module analysis checks the result against it.

mod extension;
mod version;

pub use extension::{Extension, ExtensionSet};
pub use version::Version;

use spirv::Capability;

/// The device and driver that a module must fit.
#[derive(Clone, Debug)]
pub struct Target {
    /// The width of every pointer: 32 or 64.
    pub pointer_bits: u32,
    /// The version that the triple or the environment names, if either does.
    pub fixed_version: Option<Version>,
    /// The extensions that the module may use.
    pub extensions: ExtensionSet,
}

impl Target {
    /// A target with no extension and no limit on version or capabilities.
    pub fn new(pointer_bits: u32) -> Self {
        Self { pointer_bits, fixed_version: None, extensions: ExtensionSet::default() }
    }

    /// The version whose features lowering may choose freely.
    pub fn version(&self) -> Version {
        self.fixed_version.unwrap_or(Version::DEFAULT)
    }

    /// Whether the module may use `extension`.
    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether the environment offers `capability`.
    pub fn allows(&self, _capability: Capability) -> bool {
        true
    }
}
