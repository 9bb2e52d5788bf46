//! The loader, the validation layers, and what the physical device offers.

use std::ffi::{CStr, c_void};
use std::mem::offset_of;
use std::ptr;

use ash::ext::debug_utils;
use ash::vk;
use spirv_llc_tests::vulkan::{FEATURES, Feature};

use crate::Result;

const VALIDATION: &CStr = c"VK_LAYER_KHRONOS_validation";

/// An instance with its first physical device. Like every object here, it lives until the process ends.
pub(crate) struct Instance {
    pub(crate) api: ash::Instance,
    pub(crate) physical: vk::PhysicalDevice,
    _loader: ash::Entry,
}

impl Instance {
    /// Starts Vulkan 1.`minor` under the validation layers.
    pub(crate) fn new(minor: u32) -> Result<Self> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};

        let application = vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, minor, 0));
        let (layers, extensions) = ([VALIDATION.as_ptr()], [debug_utils::NAME.as_ptr()]);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::GENERAL | Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(fail));
        // SAFETY: the library is Vulkan's loader, and each structure outlives the call that reads it.
        unsafe {
            let loader = ash::Entry::load_from(spirv_llc_toolchain::vulkan_loader()?)?;
            let api = loader.create_instance(&info, None)?;
            debug_utils::Instance::new(&loader, &api).create_debug_utils_messenger(&messenger, None)?;
            let physical = *api.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;
            Ok(Self { api, physical, _loader: loader })
        }
    }

    /// The name of the device, and the version of its driver. It needs Vulkan 1.2.
    pub(crate) fn describe(&self) -> Result<String> {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
        // SAFETY: both structures outlive the call.
        unsafe { self.api.get_physical_device_properties2(self.physical, &mut properties) };
        let device = properties.properties.device_name_as_c_str()?.to_str()?.to_owned();
        Ok(format!("{device} with the driver {}", driver.driver_info_as_c_str()?.to_str()?))
    }

    /// The names of the device's extensions and of those of [`FEATURES`] that it has, and its size of subgroups.
    pub(crate) fn offers(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        // SAFETY: the device belongs to this instance.
        for extension in unsafe { self.api.enumerate_device_extension_properties(self.physical) }? {
            names.push(extension.extension_name_as_c_str()?.to_str()?.to_owned());
        }
        for feature in FEATURES {
            if feature.extension.is_some_and(|extension| !names.iter().any(|name| name == extension)) {
                continue;
            }
            let mut chain = FeatureChain::new();
            *chain.flag(feature) = vk::FALSE;
            // SAFETY: each structure of the chain has room for all its flags.
            unsafe { self.api.get_physical_device_features2(self.physical, &mut *chain.link()) };
            if *chain.flag(feature) == vk::TRUE {
                names.push(feature.name.into());
            }
        }
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        // SAFETY: both structures outlive the call.
        unsafe { self.api.get_physical_device_properties2(self.physical, &mut properties) };
        names.push(format!("subgroupSize={}", subgroups.subgroup_size));
        Ok(names)
    }
}

/// Ends the process at the first message, before the driver sees what the layers object to.
unsafe extern "system" fn fail(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the loader passes a valid structure. `_exit` runs no destructor, which would wait for the
    // locks that the layers hold.
    unsafe {
        let message = (*data).message_as_c_str().unwrap_or_default();
        eprintln!("the validation layers say: {}", message.to_string_lossy());
        libc::_exit(1)
    }
}

/// Any structure of features: they all have this head, and then only flags.
#[repr(C)]
struct FeatureStructure {
    kind: vk::StructureType,
    next: *mut FeatureStructure,
    flags: [vk::Bool32; 64],
}

/// Structures of features, of which the first is `VkPhysicalDeviceFeatures2`.
pub(crate) struct FeatureChain(Vec<FeatureStructure>);

impl FeatureChain {
    pub(crate) fn new() -> Self {
        let mut chain = Self(Vec::new());
        chain.structure(vk::StructureType::PHYSICAL_DEVICE_FEATURES_2);
        chain
    }

    fn structure(&mut self, kind: vk::StructureType) -> &mut FeatureStructure {
        let index = self.0.iter().position(|structure| structure.kind == kind).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(FeatureStructure { kind, next: ptr::null_mut(), flags: [vk::FALSE; _] });
        }
        &mut self.0[index]
    }

    /// The flag of `feature`, whose structure joins the chain.
    pub(crate) fn flag(&mut self, feature: &Feature) -> &mut vk::Bool32 {
        let index = (feature.offset - offset_of!(FeatureStructure, flags)) / size_of::<vk::Bool32>();
        &mut self.structure(feature.structure).flags[index]
    }

    /// Links the structures, and gives the first. The pointer holds until the chain is next used.
    pub(crate) fn link(&mut self) -> *mut vk::PhysicalDeviceFeatures2<'static> {
        let mut next = ptr::null_mut();
        for structure in self.0.iter_mut().rev() {
            structure.next = next;
            next = ptr::from_mut(structure);
        }
        next.cast()
    }
}
