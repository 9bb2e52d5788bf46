//! The logical device and its buffers.

use std::ffi::CString;
use std::slice;

use ash::khr::buffer_device_address;
use ash::vk;
use spirv_llc_tests::vulkan::FEATURES;

use crate::Result;
use crate::clock::Clock;
use crate::instance::{FeatureChain, Instance};

/// A device with one queue for compute work.
pub(crate) struct Device {
    pub(crate) api: ash::Device,
    /// Nothing if the queue has no timestamps.
    pub(crate) clock: Option<Clock>,
    queue: vk::Queue,
    pool: vk::CommandPool,
    memory: vk::PhysicalDeviceMemoryProperties,
    /// The way to a buffer's address, if the module uses addresses.
    addresses: Option<buffer_device_address::Device>,
}

/// A buffer that the host sees all the time.
#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    pub(crate) handle: vk::Buffer,
    mapped: *mut u8,
    size: usize,
}

/// What a descriptor names.
#[derive(Clone, Copy)]
pub(crate) enum Resource {
    Buffer(Buffer),
    Image(vk::ImageView),
    Texels(vk::BufferView),
    Sampler(vk::Sampler),
}

impl Device {
    /// Opens the device with the features and extensions that `needs` names, and no others.
    pub(crate) fn new(instance: &Instance, needs: &[String]) -> Result<Self> {
        let is_needed = |name: &str| needs.iter().any(|need| need == name);
        let mut features = FeatureChain::new();
        for feature in FEATURES.iter().filter(|feature| is_needed(feature.name)) {
            *features.flag(feature) = vk::TRUE;
        }
        let extensions = needs.iter().filter(|need| need.starts_with("VK_"));
        let extensions =
            extensions.map(|name| Ok(CString::new(name.as_str())?)).collect::<Result<Vec<_>>>()?;
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();

        let Instance { api: instance, physical, .. } = instance;
        // SAFETY: each structure outlives the call that reads it.
        unsafe {
            let families = instance.get_physical_device_queue_family_properties(*physical);
            let family =
                families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.ok_or("the device has no compute queue")? as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let mut info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            info.p_next = features.link().cast();
            let api = instance.create_device(*physical, &info, None)?;
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let clock = Clock {
                bits: families[family as usize].timestamp_valid_bits,
                nanoseconds_per_tick: instance
                    .get_physical_device_properties(*physical)
                    .limits
                    .timestamp_period,
            };
            Ok(Self {
                clock: (clock.bits > 0).then_some(clock),
                queue: api.get_device_queue(family, 0),
                pool: api.create_command_pool(&pool, None)?,
                memory: instance.get_physical_device_memory_properties(*physical),
                addresses: is_needed("bufferDeviceAddress")
                    .then(|| buffer_device_address::Device::new(instance, &api)),
                api,
            })
        }
    }

    /// A buffer that holds `bytes`. Its size is rounded up to whole words, which a module without narrow
    /// types reads.
    pub(crate) fn buffer(&self, bytes: &[u8]) -> Result<Buffer> {
        let mut usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER
            | vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER
            | vk::BufferUsageFlags::TRANSFER_SRC
            | vk::BufferUsageFlags::TRANSFER_DST;
        let mut allocation = vk::MemoryAllocateFlagsInfo::default();
        if self.addresses.is_some() {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
            allocation.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let size = bytes.len().max(1).next_multiple_of(4) as u64;
        // SAFETY: each structure outlives the call that reads it.
        let buffer = unsafe {
            let handle =
                self.api.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let required = self.api.get_buffer_memory_requirements(handle);
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(required.size)
                .memory_type_index(self.shared_memory_type(required.memory_type_bits)?)
                .push_next(&mut allocation);
            let memory = self.api.allocate_memory(&info, None)?;
            self.api.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.api.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            Buffer { handle, mapped: mapped.cast(), size: bytes.len() }
        };
        buffer.write(0, bytes);
        Ok(buffer)
    }

    /// Runs the commands that `record` gives, and waits until the host and later commands can see what they wrote.
    pub(crate) fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result {
        let allocation =
            vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        // SAFETY: every object belongs to the device, and is never destroyed.
        unsafe {
            let commands = self.api.allocate_command_buffers(&allocation)?;
            self.api.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            record(commands[0]);
            self.barrier(commands[0]);
            self.api.end_command_buffer(commands[0])?;
            let work = vk::SubmitInfo::default().command_buffers(&commands);
            self.api.queue_submit(self.queue, &[work], vk::Fence::null())?;
            Ok(self.api.queue_wait_idle(self.queue)?)
        }
    }

    /// Lets all that comes after this point of `commands` see what was written before it.
    pub(crate) fn barrier(&self, commands: vk::CommandBuffer) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        let later = all | vk::PipelineStageFlags::HOST;
        // SAFETY: the structure outlives the call.
        unsafe { self.api.cmd_pipeline_barrier(commands, all, later, flags, &[barrier], &[], &[]) };
    }

    /// One of the `allowed` types of memory that host and device share without flushes. The device's own comes
    /// first, because a kernel's time would otherwise be that of the bus.
    fn shared_memory_type(&self, allowed: u32) -> Result<u32> {
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let first_with = |wanted| {
            let mut types = (0..).zip(self.memory.memory_types_as_slice());
            types.find(|(index, kind)| allowed >> index & 1 == 1 && kind.property_flags.contains(wanted))
        };
        let found = first_with(shared | vk::MemoryPropertyFlags::DEVICE_LOCAL).or_else(|| first_with(shared));
        Ok(found.ok_or("the device shares no memory with the host")?.0)
    }

    pub(crate) fn address(&self, buffer: Buffer) -> Result<u64> {
        let addresses =
            self.addresses.as_ref().ok_or("the reflection asks for an address, but no capability does")?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
        // SAFETY: the buffer was made for this use.
        Ok(unsafe { addresses.get_buffer_device_address(&info) })
    }
}

impl Buffer {
    pub(crate) fn write(self, offset: usize, bytes: &[u8]) {
        // SAFETY: the memory is never unmapped, and the device is idle whenever the host runs.
        let contents = unsafe { slice::from_raw_parts_mut(self.mapped, self.size) };
        contents[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    pub(crate) fn read(self) -> Vec<u8> {
        // SAFETY: as for `write`.
        unsafe { slice::from_raw_parts(self.mapped, self.size) }.to_vec()
    }
}
