//! What to compile for: pointer width, SPIR-V version, extensions and capabilities.
//!
//! One immutable [`Target`] travels with a module. Lowering asks it which form of an operation to
//! choose, and module analysis checks the result against it.

mod driver;
mod environment;
mod error;
mod extension;
mod options;
mod quirk;
mod vulkan;

pub use driver::Driver;
pub use environment::Environment;
pub use error::TargetError;
pub use extension::{Extension, ExtensionSet};
pub use quirk::Quirk;
pub use spirv_llc_grammar::Version;
pub use vulkan::{Buffers, Feature, Vulkan};

use spirv::Capability;
use spirv_llc_grammar::{self as grammar, Entry};

/// The device and driver that a module must fit.
#[derive(Clone, Debug)]
pub struct Target {
    /// The width of every pointer: 32 or 64.
    pub pointer_bits: u32,
    /// The version that the triple or the environment names, if either does.
    pub fixed_version: Option<Version>,
    /// The extensions that the module may use.
    pub extensions: ExtensionSet,
    /// The largest id bound that the consumer takes.
    pub max_id_bound: u32,
    /// What the host knows of its driver.
    pub driver: Driver,
    /// The extensions that the user enabled one by one, and not as part of a group.
    named_extensions: ExtensionSet,
    environment: Option<Environment>,
    vulkan: Option<Vulkan>,
    has_images: bool,
    avoided: Vec<Capability>,
    /// The workarounds that the user has turned off.
    ignored_quirks: Vec<Quirk>,
}

/// Why a target does not offer a capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The capability belongs to graphics shaders.
    Shader,
    /// The device has no images.
    NoImages,
    /// The environment does not have it.
    Environment(Environment),
    /// The Vulkan device lacks the feature that grants it.
    Feature(Feature),
    /// No Vulkan device has it.
    Vulkan,
}

impl Target {
    /// The id bound that the specification requires every consumer to take.
    pub const UNIVERSAL_ID_BOUND: u32 = 4_194_303;

    /// A target with no extension and no limit on version or capabilities.
    pub fn new(pointer_bits: u32) -> Self {
        Self {
            pointer_bits,
            fixed_version: None,
            extensions: ExtensionSet::default(),
            max_id_bound: Self::UNIVERSAL_ID_BOUND,
            driver: Driver::default(),
            named_extensions: ExtensionSet::default(),
            environment: None,
            vulkan: None,
            has_images: true,
            avoided: Vec::new(),
            ignored_quirks: Vec::new(),
        }
    }

    /// The version whose features lowering may choose freely.
    pub fn version(&self) -> Version {
        self.fixed_version.or(self.environment.map(Environment::version)).unwrap_or(Version::DEFAULT)
    }

    /// The Vulkan device, unless the module is for OpenCL.
    pub fn vulkan(&self) -> Option<Vulkan> {
        self.vulkan
    }

    /// Whether the target is a Vulkan device with `feature`.
    pub fn offers(&self, feature: Feature) -> bool {
        self.vulkan.is_some_and(|vulkan| vulkan.has(feature))
    }

    /// The OpenCL environment, if the user chose one.
    pub fn environment(&self) -> Option<Environment> {
        self.environment
    }

    /// Whether the module may use `extension`.
    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether the user enabled `extension` by its name.
    pub fn names(&self, extension: Extension) -> bool {
        self.named_extensions.contains(extension)
    }

    /// Whether lowering may choose what needs `capability`: the version or an enabled extension has it,
    /// the environment offers it, and the user does not avoid it.
    pub fn allows(&self, capability: Capability) -> bool {
        self.has_feature(grammar::capability(capability))
            && self.obstacle(capability).is_none()
            && !self.avoids(capability)
    }

    /// Whether lowering may choose the instruction or enumerant `entry`.
    pub fn supports(&self, entry: &Entry) -> bool {
        let mut capabilities = entry.capabilities().peekable();
        self.has_feature(entry)
            && (capabilities.peek().is_none() || capabilities.any(|capability| self.allows(capability)))
    }

    /// Whether the device has images.
    pub fn has_images(&self) -> bool {
        self.has_images
    }

    /// Whether one pointer can reach private, local and global memory.
    pub fn has_generic_pointers(&self) -> bool {
        self.vulkan.is_some() || self.allows(Capability::GenericPointer)
    }

    /// Whether the target is a Vulkan device that has a fused multiply-add for floats of `bits` bits.
    pub fn has_fused_fma(&self, bits: u32) -> bool {
        Feature::for_floats(Capability::FMAKHR, bits).is_some_and(|feature| self.offers(feature))
    }

    /// Whether the module must keep clear of the fault `quirk`.
    pub fn works_around(&self, quirk: Quirk) -> bool {
        !self.ignored_quirks.contains(&quirk) && (self.vulkan.is_none() || quirk.concerns_vulkan())
    }

    /// Whether the user prefers any other capability to `capability`.
    pub fn avoids(&self, capability: Capability) -> bool {
        self.avoided.contains(&capability)
    }

    /// What rules out `capability`, whatever the version and the extensions.
    pub fn obstacle(&self, capability: Capability) -> Option<Obstacle> {
        if matches!(capability, Capability::ImageBasic | Capability::LiteralSampler) && !self.has_images {
            return Some(Obstacle::NoImages);
        }
        if let Some(vulkan) = self.vulkan {
            let obstacle = Feature::granting(capability).next().map_or(Obstacle::Vulkan, Obstacle::Feature);
            return Some(obstacle).filter(|_| !vulkan.offers(capability));
        }
        match (capability, self.environment) {
            (Capability::Shader | Capability::Matrix | Capability::VulkanMemoryModel, _) => {
                Some(Obstacle::Shader)
            }
            (_, Some(environment)) if !environment.offers(capability) => {
                Some(Obstacle::Environment(environment))
            }
            _ => grammar::capability(capability).capabilities().find_map(|implied| {
                // An environment judges only the capabilities that a module declares.
                self.obstacle(implied).filter(|obstacle| !matches!(obstacle, Obstacle::Environment(_)))
            }),
        }
    }

    /// Whether the version or an enabled extension has `entry`, leaving its capabilities aside.
    fn has_feature(&self, entry: &Entry) -> bool {
        let in_version = entry.first_version().map_or(entry.extensions().len() == 0, |v| v <= self.version());
        entry.last_version().is_none_or(|last| self.version() <= last)
            && (in_version || entry.extensions().filter_map(Extension::named).any(|e| self.has(e)))
    }
}
