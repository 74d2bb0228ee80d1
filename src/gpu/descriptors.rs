//! The one descriptor set layout, and the sets of a frame.

use std::slice;
use std::sync::Arc;

use ash::vk;
use smallvec::SmallVec;
use vkfx_param::abi::{self, binding};

use super::{Device, Owned};
use crate::{Error, ImageState};

const SETS_PER_POOL: u32 = 64;
const SAMPLED: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_IMAGE;

/// The number, type and array length of every binding.
fn bindings() -> impl Iterator<Item = (u32, vk::DescriptorType, usize)> {
    let fixed = [
        (binding::PARAMS, vk::DescriptorType::UNIFORM_BUFFER, 1),
        (binding::LISTS, vk::DescriptorType::STORAGE_BUFFER, 1),
        (binding::FUSED_INPUT, SAMPLED, 1),
        (binding::FUSED_IMAGES, SAMPLED, abi::MAX_FUSED_IMAGES),
        (binding::FUSED_OUTPUT, STORAGE, 1),
    ];
    let images = (binding::KERNEL_IMAGES..).take(abi::MAX_KERNEL_IMAGES).map(|n| (n, SAMPLED, 1));
    let outputs =
        (binding::KERNEL_OUTPUTS..).take(abi::MAX_KERNEL_OUTPUTS).map(|n| (n, STORAGE, 1));
    fixed.into_iter().chain(images).chain(outputs)
}

pub(crate) struct DescriptorLayout {
    pub pipeline: Owned<vk::PipelineLayout>,
    set: Owned<vk::DescriptorSetLayout>,
    _sampler: Owned<vk::Sampler>,
}

impl DescriptorLayout {
    pub fn new(device: &Arc<Device>) -> Result<Self, Error> {
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .unnormalized_coordinates(true);
        // SAFETY: clamped, with one filter and no mipmaps, as pixel coordinates require.
        let sampler = Owned::new(device, |raw| unsafe { raw.create_sampler(&info, None) })?;

        // Immutable, also because lavapipe 22 reads the sampler of a binding that is left unwritten.
        let samplers = [*sampler; abi::MAX_FUSED_IMAGES];
        let describe = |(number, kind, count)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .immutable_samplers(&samplers)
                .descriptor_type(kind)
                .descriptor_count(count as u32)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> = bindings().map(describe).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the counts are within the limits that Vulkan guarantees.
        let set =
            Owned::new(device, |raw| unsafe { raw.create_descriptor_set_layout(&info, None) })?;

        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(slice::from_ref(&set));
        // SAFETY: the set layout was just made.
        let pipeline =
            Owned::new(device, |raw| unsafe { raw.create_pipeline_layout(&info, None) })?;
        Ok(Self { pipeline, set, _sampler: sampler })
    }
}

/// What one dispatch binds. Bindings that its shader does not use stay unwritten.
#[derive(Default)]
pub(crate) struct Bindings {
    pub params: vk::DescriptorBufferInfo,
    pub lists: vk::DescriptorBufferInfo,
    /// Binding numbers and views. Neighbours with one number fill an array.
    pub sampled: SmallVec<[(u32, vk::ImageView); 16]>,
    pub storage: SmallVec<[(u32, vk::ImageView); 4]>,
}

/// The sets of one frame slot.
#[derive(Default)]
pub(crate) struct DescriptorPools {
    pools: Vec<Owned<vk::DescriptorPool>>,
    allocated: u32,
}

impl DescriptorPools {
    /// # Safety
    /// No pending work uses the sets.
    pub unsafe fn reset(&mut self) -> Result<(), Error> {
        for pool in &self.pools {
            // SAFETY: as the caller promises.
            unsafe { pool.device().raw.reset_descriptor_pool(**pool, Default::default()) }?;
        }
        self.allocated = 0;
        Ok(())
    }

    /// # Safety
    /// The views and buffer ranges are valid for their bindings.
    pub unsafe fn create_set(
        &mut self,
        layout: &DescriptorLayout,
        bindings: &Bindings,
    ) -> Result<vk::DescriptorSet, Error> {
        let set = self.allocate(layout)?;
        let write = |number, kind| {
            vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number).descriptor_type(kind)
        };
        let groups = [
            (SAMPLED, ImageState::SAMPLED.layout, &bindings.sampled[..]),
            (STORAGE, ImageState::STORED.layout, &bindings.storage[..]),
        ];
        let infos = groups.map(|(_, image_layout, views)| -> SmallVec<[_; 16]> {
            let sampler = vk::Sampler::null();
            let info =
                |&(_, image_view)| vk::DescriptorImageInfo { sampler, image_view, image_layout };
            views.iter().map(info).collect()
        });

        let (params, lists) = ([bindings.params], [bindings.lists]);
        let mut writes: SmallVec<[_; 12]> = SmallVec::new();
        writes
            .push(write(binding::PARAMS, vk::DescriptorType::UNIFORM_BUFFER).buffer_info(&params));
        writes.push(write(binding::LISTS, vk::DescriptorType::STORAGE_BUFFER).buffer_info(&lists));
        for ((kind, _, views), infos) in groups.into_iter().zip(&infos) {
            let mut start = 0;
            for array in views.chunk_by(|a, b| a.0 == b.0) {
                writes.push(write(array[0].0, kind).image_info(&infos[start..][..array.len()]));
                start += array.len();
            }
        }
        // SAFETY: the set is new, and the caller vouches for what goes into it.
        unsafe { layout.set.device().raw.update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }

    fn allocate(&mut self, layout: &DescriptorLayout) -> Result<vk::DescriptorSet, Error> {
        let device = layout.set.device();
        let index = (self.allocated / SETS_PER_POOL) as usize;
        if index == self.pools.len() {
            let size = |(_, ty, count)| vk::DescriptorPoolSize {
                ty,
                descriptor_count: count as u32 * SETS_PER_POOL,
            };
            let sizes: Vec<_> = bindings().map(size).collect();
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: every count is positive.
            self.pools.push(Owned::new(device, |raw| unsafe {
                raw.create_descriptor_pool(&info, None)
            })?);
        }
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*self.pools[index])
            .set_layouts(slice::from_ref(&layout.set));
        // SAFETY: the pool has room, by the count above.
        let set = unsafe { device.raw.allocate_descriptor_sets(&info) }?[0];
        self.allocated += 1;
        Ok(set)
    }
}
