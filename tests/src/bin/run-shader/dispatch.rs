//! Builds the pipeline of one kernel and runs it.

use std::collections::BTreeMap;
use std::ffi::CString;

use ash::vk;

use crate::device::{Device, Resource};
use crate::{Result, clock, images};

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const BIND_POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

/// Where a resource is bound, and as what.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub(crate) set: u32,
    pub(crate) binding: u32,
    pub(crate) kind: vk::DescriptorType,
}

/// One run of a kernel, in Vulkan's terms.
#[derive(Default)]
pub(crate) struct Dispatch {
    pub(crate) shader: vk::ShaderModule,
    pub(crate) entry: CString,
    /// The value of each specialisation constant, by its id.
    pub(crate) constants: BTreeMap<u32, u32>,
    pub(crate) push_constants: Vec<u8>,
    pub(crate) descriptors: BTreeMap<Slot, Resource>,
    pub(crate) groups: [u32; 3],
    pub(crate) repeats: u32,
}

impl Dispatch {
    /// Runs the kernel, and waits until the host can see what it wrote. Gives its time in nanoseconds.
    pub(crate) fn run(&self, device: &Device) -> Result<u64> {
        let api = &device.api;
        let set_layouts = self.set_layouts(api)?;
        let layout = self.layout(api, &set_layouts)?;
        let (pipeline, sets) = (self.pipeline(api, layout)?, self.sets(api, &set_layouts)?);
        // SAFETY: every object belongs to the device, and is never destroyed.
        clock::shortest_run(device, self.repeats, |commands| unsafe {
            api.cmd_bind_pipeline(commands, BIND_POINT, pipeline);
            if !sets.is_empty() {
                api.cmd_bind_descriptor_sets(commands, BIND_POINT, layout, 0, &sets, &[]);
            }
            if !self.push_constants.is_empty() {
                api.cmd_push_constants(commands, layout, STAGE, 0, &self.push_constants);
            }
            let [x, y, z] = self.groups;
            api.cmd_dispatch(commands, x, y, z);
        })
    }

    /// A layout for each set up to the last one in use.
    fn set_layouts(&self, api: &ash::Device) -> Result<Vec<vk::DescriptorSetLayout>> {
        let count = self.descriptors.keys().last().map_or(0, |slot| slot.set + 1);
        let mut layouts = Vec::new();
        for set in 0..count {
            let describe = |slot: &Slot| {
                let binding = vk::DescriptorSetLayoutBinding::default().binding(slot.binding);
                binding.descriptor_type(slot.kind).descriptor_count(1).stage_flags(STAGE)
            };
            let bindings: Vec<_> =
                self.descriptors.keys().filter(|slot| slot.set == set).map(describe).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the structure outlives the call.
            layouts.push(unsafe { api.create_descriptor_set_layout(&info, None) }?);
        }
        Ok(layouts)
    }

    fn layout(&self, api: &ash::Device, sets: &[vk::DescriptorSetLayout]) -> Result<vk::PipelineLayout> {
        let range =
            [vk::PushConstantRange::default().stage_flags(STAGE).size(self.push_constants.len() as u32)];
        let mut info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets);
        if !self.push_constants.is_empty() {
            info = info.push_constant_ranges(&range);
        }
        // SAFETY: the structure outlives the call.
        Ok(unsafe { api.create_pipeline_layout(&info, None) }?)
    }

    fn pipeline(&self, api: &ash::Device, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        for (&constant_id, value) in &self.constants {
            entries.push(vk::SpecializationMapEntry { constant_id, offset: values.len() as u32, size: 4 });
            values.extend(value.to_le_bytes());
        }
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(STAGE)
            .module(self.shader)
            .name(&self.entry)
            .specialization_info(&constants);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the structures outlive the call.
        let pipelines = unsafe { api.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }

    /// The descriptor sets, with the resources in them.
    fn sets(&self, api: &ash::Device, layouts: &[vk::DescriptorSetLayout]) -> Result<Vec<vk::DescriptorSet>> {
        if layouts.is_empty() {
            return Ok(Vec::new());
        }
        let one = |slot: &Slot| vk::DescriptorPoolSize { ty: slot.kind, descriptor_count: 1 };
        let sizes: Vec<_> = self.descriptors.keys().map(one).collect();
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
        // SAFETY: each structure outlives the call that reads it.
        unsafe {
            let pool = api.create_descriptor_pool(&pool, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
            let sets = api.allocate_descriptor_sets(&info)?;
            for (slot, &resource) in &self.descriptors {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[slot.set as usize])
                    .dst_binding(slot.binding)
                    .descriptor_type(slot.kind);
                let image = vk::DescriptorImageInfo::default().image_layout(images::LAYOUT);
                let whole = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
                let update = |write: vk::WriteDescriptorSet<'_>| api.update_descriptor_sets(&[write], &[]);
                match resource {
                    Resource::Buffer(buffer) => update(write.buffer_info(&[whole.buffer(buffer.handle)])),
                    Resource::Image(view) => update(write.image_info(&[image.image_view(view)])),
                    Resource::Sampler(sampler) => update(write.image_info(&[image.sampler(sampler)])),
                    Resource::Texels(view) => update(write.texel_buffer_view(&[view])),
                }
            }
            Ok(sets)
        }
    }
}
