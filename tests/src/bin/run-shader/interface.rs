//! Puts a launch's arguments and sizes, and the module's own data, where the reflection asks for them.

use std::collections::BTreeMap;
use std::ffi::CString;

use ash::vk;
use spirv_llc_tests::{Argument, Binary, Launch, Outcome};

use crate::device::{Buffer, Device, Resource};
use crate::dispatch::{Dispatch, Slot};
use crate::images::{self, DeviceImage};
use crate::reflection::{self, Fact, Kind};
use crate::{Result, printf};

/// The most work-items in a group whose size the launch leaves open.
const LARGEST_CHOSEN_GROUP: u32 = 64;

/// A module on the device.
pub(crate) struct Module<'a> {
    device: &'a Device,
    shader: vk::ShaderModule,
    /// Each fact, with the buffer for its data if it has any. Variables keep their values between launches.
    facts: Vec<(Fact, Option<Buffer>)>,
    /// The buffer of `printf`.
    printed: Option<Buffer>,
}

impl<'a> Module<'a> {
    pub(crate) fn load(device: &'a Device, binary: &Binary) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(&binary.words);
        // SAFETY: the structure outlives the call.
        let shader = unsafe { device.api.create_shader_module(&info, None) }?;
        let (mut facts, mut variables, mut printed) = (Vec::new(), None, None);
        for fact in reflection::read(binary)? {
            let buffer = match fact.kind {
                Kind::ConstantDataStorageBuffer
                | Kind::ConstantDataUniform
                | Kind::ConstantDataPointerPushConstant => Some(device.buffer(&fact.data()?)?),
                Kind::ProgramScopeVariablesStorageBuffer | Kind::ProgramScopeVariablePointerPushConstant => {
                    variables = Some(device.buffer(&fact.data()?)?);
                    variables
                }
                Kind::PrintfBufferStorageBuffer | Kind::PrintfBufferPointerPushConstant => {
                    printed = Some(device.buffer(&vec![0; fact.numbers[2] as usize])?);
                    printed
                }
                _ => None,
            };
            facts.push((fact, buffer));
        }
        for (fact, _) in &facts {
            if let (Kind::ProgramScopeVariablePointerRelocation, &[object, pointer, size]) =
                (fact.kind, &fact.numbers[..])
            {
                let variables = variables.ok_or("a relocation without variables")?;
                let address = device.address(variables)? + u64::from(object);
                variables.write(pointer as usize, &address.to_le_bytes()[..size as usize]);
            }
        }
        Ok(Self { device, shader, facts, printed })
    }

    /// What all launches have printed.
    pub(crate) fn printed(&self) -> Result<String> {
        let facts = self.facts.iter().map(|(fact, _)| fact);
        self.printed.map_or(Ok(String::new()), |buffer| printf::print(facts, &buffer.read()))
    }

    pub(crate) fn run(&self, launch: &Launch) -> Result<Outcome> {
        let applies = |fact: &Fact| fact.kernel.as_ref().is_none_or(|kernel| *kernel == launch.kernel);
        let facts: Vec<_> = self.facts.iter().filter(|(fact, _)| applies(fact)).collect();
        let numbers_of = |kind| Some(&facts.iter().find(|(fact, _)| fact.kind == kind)?.0.numbers[..]);
        numbers_of(Kind::Kernel).ok_or_else(|| format!("the reflection has no kernel {}", launch.kernel))?;

        let range = Range::new(launch, numbers_of(Kind::PropertyRequiredWorkgroupSize))?;
        if range.offset != [0; 3]
            && numbers_of(Kind::PushConstantGlobalOffset)
                .or(numbers_of(Kind::SpecConstantGlobalOffset))
                .is_none()
        {
            return Err("the reflection has no place for a global offset".into());
        }
        let (mut buffers, mut images) = (Vec::new(), BTreeMap::new());
        for (ordinal, argument) in (0..).zip(&launch.arguments) {
            if let Argument::Image(image) = argument {
                images.insert(ordinal, DeviceImage::new(self.device, image)?);
            }
            buffers.push(match argument {
                Argument::Buffer(bytes) => Some(self.device.buffer(bytes)?),
                _ => None,
            });
        }
        let dispatch = Dispatch {
            shader: self.shader,
            entry: CString::new(launch.kernel.as_str())?,
            groups: range.groups,
            repeats: launch.repeats,
            ..Dispatch::default()
        };
        let mut binder = Binder {
            device: self.device,
            launch,
            range,
            buffers: &buffers,
            images: &images,
            normalized: facts
                .iter()
                .filter(|(fact, _)| fact.kind == Kind::NormalizedSamplerMaskPushConstant)
                .map(|(fact, _)| fact.numbers[0])
                .collect(),
            blocks: BTreeMap::new(),
            dispatch,
        };
        for (fact, data) in facts {
            binder.follow(fact, *data)?;
        }
        let nanoseconds = binder.finish()?.run(self.device)?;
        let mut memory: Vec<_> =
            buffers.iter().map(|buffer| buffer.map(Buffer::read).unwrap_or_default()).collect();
        for (ordinal, image) in images {
            memory[ordinal as usize] = image.read(self.device)?;
        }
        Ok(Outcome { memory, nanoseconds, ..Outcome::default() })
    }
}

/// A launch's work-items, in all three dimensions.
#[derive(Clone, Copy)]
struct Range {
    global: [u32; 3],
    group: [u32; 3],
    groups: [u32; 3],
    offset: [u32; 3],
}

impl Range {
    fn new(launch: &Launch, required_group: Option<&[u32]>) -> Result<Self> {
        let padded =
            |sizes: &[usize], rest| [0, 1, 2].map(|axis| sizes.get(axis).map_or(rest, |&size| size as u32));
        let global = padded(&launch.global, 1);
        let group = if !launch.group.is_empty() {
            padded(&launch.group, 1)
        } else if let Some(required) = required_group {
            required.try_into()?
        } else {
            [(1..=LARGEST_CHOSEN_GROUP).rfind(|&size| global[0].is_multiple_of(size)).unwrap_or(1), 1, 1]
        };
        if (0..3).any(|axis| !global[axis].is_multiple_of(group[axis])) {
            return Err(format!("groups of {group:?} do not fill {global:?}").into());
        }
        let groups = [0, 1, 2].map(|axis| global[axis] / group[axis]);
        Ok(Self { global, group, groups, offset: padded(&launch.offset, 0) })
    }
}

/// A dispatch in the making.
struct Binder<'a> {
    device: &'a Device,
    launch: &'a Launch,
    range: Range,
    /// The buffer of each argument that has one.
    buffers: &'a [Option<Buffer>],
    images: &'a BTreeMap<u32, DeviceImage>,
    /// The samplers that are bound with normalised coordinates, whatever the launch says.
    normalized: Vec<u32>,
    /// The contents of the buffers that hold values.
    blocks: BTreeMap<Slot, Vec<u8>>,
    dispatch: Dispatch,
}

impl Binder<'_> {
    /// Does what `fact` asks of a host. `data` is the buffer with the fact's data.
    fn follow(&mut self, fact: &Fact, data: Option<Buffer>) -> Result {
        let slot = |set, binding| Slot { set, binding, kind: descriptor_type(fact.kind) };
        let Range { global, group, groups, offset } = self.range;
        match (fact.kind, &fact.numbers[..], data) {
            (Kind::ArgumentStorageBuffer | Kind::ArgumentUniform, &[ordinal, set, binding], _) => {
                self.dispatch.descriptors.insert(slot(set, binding), Resource::Buffer(self.buffer(ordinal)?));
            }
            (Kind::ArgumentPodPushConstant | Kind::ArgumentPointerPushConstant, &[ordinal, at, size], _) => {
                let bytes = self.value(ordinal, size)?;
                put(&mut self.dispatch.push_constants, at, &bytes);
            }
            (
                Kind::ArgumentPodStorageBuffer | Kind::ArgumentPodUniform | Kind::ArgumentPointerUniform,
                &[ordinal, set, binding, at, size],
                _,
            ) => {
                let bytes = self.value(ordinal, size)?;
                put(self.blocks.entry(slot(set, binding)).or_default(), at, &bytes);
            }
            (Kind::ArgumentWorkgroup, &[ordinal, id, element_size], _) => {
                let Some(&Argument::Local(bytes)) = self.launch.arguments.get(ordinal as usize) else {
                    return Err(format!("argument {ordinal} is not local memory").into());
                };
                self.specialise(&[id], &[(bytes as u32).div_ceil(element_size)]);
            }

            (
                Kind::ArgumentSampledImage
                | Kind::ArgumentStorageImage
                | Kind::ArgumentUniformTexelBuffer
                | Kind::ArgumentStorageTexelBuffer,
                &[ordinal, set, binding],
                _,
            ) => {
                let image =
                    self.images.get(&ordinal).ok_or_else(|| format!("argument {ordinal} is not an image"))?;
                self.dispatch.descriptors.insert(slot(set, binding), image.view);
            }
            (Kind::ArgumentSampler, &[ordinal, set, binding], _) => {
                let forced = if self.normalized.contains(&ordinal) { images::NORMALIZED } else { 0 };
                let sampler = images::sampler(self.device, self.detail(fact.kind, ordinal)? | forced)?;
                self.dispatch.descriptors.insert(slot(set, binding), sampler);
            }
            (Kind::LiteralSampler, &[set, binding, flags], _) => {
                self.dispatch.descriptors.insert(slot(set, binding), images::sampler(self.device, flags)?);
            }
            (
                Kind::ImageArgumentInfoChannelOrderPushConstant
                | Kind::ImageArgumentInfoChannelDataTypePushConstant
                | Kind::NormalizedSamplerMaskPushConstant,
                &[ordinal, at, _],
                _,
            ) => {
                let detail = self.detail(fact.kind, ordinal)?;
                put(&mut self.dispatch.push_constants, at, &detail.to_le_bytes());
            }

            (Kind::SpecConstantWorkgroupSize, ids, _) => self.specialise(ids, &group),
            (Kind::SpecConstantGlobalOffset, ids, _) => self.specialise(ids, &offset),
            (Kind::SpecConstantWorkDim, id, _) => self.specialise(id, &[self.launch.global.len() as u32]),
            // The whole range is one region, which starts at the global offset and with the first group.
            (Kind::PushConstantGlobalOffset | Kind::PushConstantRegionOffset, &[at, _], _) => {
                self.push(at, offset)
            }
            (Kind::PushConstantRegionGroupOffset, &[at, _], _) => self.push(at, [0; 3]),
            (Kind::PushConstantEnqueuedLocalSize, &[at, _], _) => self.push(at, group),
            (Kind::PushConstantGlobalSize, &[at, _], _) => self.push(at, global),
            (Kind::PushConstantNumWorkgroups, &[at, _], _) => self.push(at, groups),

            (
                Kind::ConstantDataPointerPushConstant
                | Kind::ProgramScopeVariablePointerPushConstant
                | Kind::PrintfBufferPointerPushConstant,
                &[at, ..],
                Some(data),
            ) => put(&mut self.dispatch.push_constants, at, &self.device.address(data)?.to_le_bytes()),
            (_, &[set, binding, ..], Some(data)) => {
                self.dispatch.descriptors.insert(slot(set, binding), Resource::Buffer(data));
            }

            (
                Kind::Kernel
                | Kind::ArgumentInfo
                | Kind::PrintfInfo
                | Kind::PropertyRequiredWorkgroupSize
                | Kind::ProgramScopeVariablePointerRelocation
                | Kind::WorkgroupVariableSize,
                ..,
            ) => {}
            (kind, numbers, _) => return Err(format!("this host cannot follow {kind:?} {numbers:?}").into()),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Dispatch> {
        for (slot, bytes) in self.blocks {
            self.dispatch.descriptors.insert(slot, Resource::Buffer(self.device.buffer(&bytes)?));
        }
        Ok(self.dispatch)
    }

    fn buffer(&self, ordinal: u32) -> Result<Buffer> {
        let buffer = self.buffers.get(ordinal as usize).copied().flatten();
        Ok(buffer.ok_or_else(|| format!("argument {ordinal} is not a buffer"))?)
    }

    /// What a fact of `kind` wants to know about an image or a sampler.
    fn detail(&self, kind: Kind, ordinal: u32) -> Result<u32> {
        match (kind, self.launch.arguments.get(ordinal as usize)) {
            (Kind::ImageArgumentInfoChannelOrderPushConstant, Some(Argument::Image(image))) => {
                Ok(image.order)
            }
            (Kind::ImageArgumentInfoChannelDataTypePushConstant, Some(Argument::Image(image))) => {
                Ok(image.channel)
            }
            (
                Kind::ArgumentSampler | Kind::NormalizedSamplerMaskPushConstant,
                Some(&Argument::Sampler(sampler)),
            ) => images::sampler_flags(sampler),
            _ => Err(format!("argument {ordinal} does not suit {kind:?}").into()),
        }
    }

    /// The bytes of a value, or the address of a buffer.
    fn value(&self, ordinal: u32, size: u32) -> Result<Vec<u8>> {
        let bytes = match self.launch.arguments.get(ordinal as usize) {
            Some(Argument::Value(bytes)) => bytes.clone(),
            _ => self.device.address(self.buffer(ordinal)?)?.to_le_bytes().into(),
        };
        if bytes.len() != size as usize {
            return Err(format!(
                "argument {ordinal} has {} bytes, and the reflection says {size}",
                bytes.len()
            )
            .into());
        }
        Ok(bytes)
    }

    fn specialise(&mut self, ids: &[u32], values: &[u32]) {
        self.dispatch.constants.extend(ids.iter().zip(values));
    }

    fn push(&mut self, offset: u32, values: [u32; 3]) {
        put(&mut self.dispatch.push_constants, offset, bytemuck::bytes_of(&values));
    }
}

fn descriptor_type(kind: Kind) -> vk::DescriptorType {
    match kind {
        Kind::ArgumentUniform
        | Kind::ArgumentPodUniform
        | Kind::ArgumentPointerUniform
        | Kind::ConstantDataUniform => vk::DescriptorType::UNIFORM_BUFFER,
        Kind::ArgumentSampledImage => vk::DescriptorType::SAMPLED_IMAGE,
        Kind::ArgumentStorageImage => vk::DescriptorType::STORAGE_IMAGE,
        Kind::ArgumentUniformTexelBuffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        Kind::ArgumentStorageTexelBuffer => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        Kind::ArgumentSampler | Kind::LiteralSampler => vk::DescriptorType::SAMPLER,
        _ => vk::DescriptorType::STORAGE_BUFFER,
    }
}

/// Writes `bytes` into `block`, which grows by whole words to hold them.
fn put(block: &mut Vec<u8>, offset: u32, bytes: &[u8]) {
    let place = offset as usize..offset as usize + bytes.len();
    block.resize(block.len().max(place.end.next_multiple_of(4)), 0);
    block[place].copy_from_slice(bytes);
}
