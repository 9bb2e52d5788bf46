//! The least of Vulkan that runs a compute shader. Every object lives until the process ends.
#![expect(unsafe_code, reason = "ash is Vulkan's C interface")]

use std::ffi::CStr;
use std::{mem, slice};

use ash::vk;

use crate::Result;

/// The first device, and a queue of it that can compute.
pub(crate) struct Gpu {
    device: ash::Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

/// Floats that both the device and the host can reach.
pub(crate) struct Buffer {
    pub(crate) address: vk::DeviceAddress,
    mapped: *mut f32,
    length: usize,
}

impl Buffer {
    pub(crate) fn read(&self) -> Vec<f32> {
        // SAFETY: the memory stays mapped, and the device is idle outside `Gpu::run`.
        unsafe { slice::from_raw_parts(self.mapped, self.length) }.to_vec()
    }
}

impl Gpu {
    pub(crate) fn open() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        // SAFETY: the loader is never unloaded, and each structure outlives the call that reads it.
        unsafe {
            let loader = mem::ManuallyDrop::new(ash::Entry::load()?);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = loader.create_instance(&info, None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|each| each.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.ok_or("the device cannot compute")? as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];

            // These are the features that the reflection of each saxpy lists.
            let core = vk::PhysicalDeviceFeatures::default().shader_int64(true);
            let mut later = vk::PhysicalDeviceVulkan12Features::default().buffer_device_address(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
            let device = instance.create_device(physical, &info.push_next(&mut later), None)?;
            Ok(Self { device, family, memory: instance.get_physical_device_memory_properties(physical) })
        }
    }

    pub(crate) fn buffer(&self, contents: &[f32]) -> Result<Buffer> {
        let (device, size) = (&self.device, size_of_val(contents) as u64);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let info =
            vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        // SAFETY: the memory is of a type and a size that the buffer takes.
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let fits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && self.memory.memory_types[index as usize].property_flags.contains(shared)
            };
            let kind = (0..self.memory.memory_type_count).find(fits).ok_or("no memory is shared")?;
            let mut flags =
                vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let memory = device.allocate_memory(&info.push_next(&mut flags), None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<f32>();
            mapped.copy_from(contents.as_ptr(), contents.len());
            let address =
                device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
            Ok(Buffer { address, mapped, length: contents.len() })
        }
    }

    /// Runs `kernel` with the specialisation constants, each an id and a value, and waits for its results.
    pub(crate) fn run(
        &self,
        module: &[u32],
        kernel: &CStr,
        constants: &[(u32, u32)],
        push_constants: &[u8],
        [x, y, z]: [u32; 3],
    ) -> Result {
        let (device, stage) = (&self.device, vk::ShaderStageFlags::COMPUTE);
        let entry = |(index, &(constant_id, _)): (u32, _)| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * index,
            size: 4,
        };
        let entries: Vec<_> = (0..).zip(constants).map(entry).collect();
        let values: Vec<_> = constants.iter().flat_map(|(_, value)| value.to_ne_bytes()).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let ranges = [vk::PushConstantRange::default().stage_flags(stage).size(push_constants.len() as u32)];
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        // SAFETY: every object belongs to the device, and each structure outlives the call that reads it.
        unsafe {
            let module =
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None)?;
            let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None)?;
            let shader =
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(kernel);
            let info = vk::ComputePipelineCreateInfo::default().stage(shader.specialization_info(&constants));
            let pipelines =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[info.layout(layout)], None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&info, None)?);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_push_constants(commands, layout, stage, 0, push_constants);
            device.cmd_dispatch(commands, x, y, z);
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[to_host], &[], &[]);
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(self.family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}
