//! The layout, samplers and pipelines of raster passes.

use std::slice;
use std::sync::{Arc, Mutex, Weak};

use ash::vk;
use rustc_hash::FxHashMap;

use super::{BufferRange, DescriptorPools, Device, Owned, draw};
use crate::graph::{Modules, RasterShader, Sampling, Wrap};
use crate::threads::lock;
use crate::{Error, ImageState};

const UNIFORMS: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER;
const SAMPLED: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

/// The number, type and array length of every binding.
fn bindings() -> impl Iterator<Item = (u32, vk::DescriptorType, usize)> {
    let images = (1..).take(RasterShader::MAX_IMAGES).map(|number| (number, SAMPLED, 1));
    [(0, UNIFORMS, 1)].into_iter().chain(images)
}

/// A frame that draws with it keeps a clone.
pub(crate) type SharedPipeline = Arc<Owned<vk::Pipeline>>;

struct Built {
    pipeline: SharedPipeline,
    shader: Weak<Modules>,
}

pub(crate) struct Rasters {
    pub layout: Owned<vk::PipelineLayout>,
    set: Owned<vk::DescriptorSetLayout>,
    samplers: Mutex<FxHashMap<Sampling, Owned<vk::Sampler>>>,
    /// By the shader's identity and the target's format.
    built: Mutex<FxHashMap<(usize, vk::Format), Built>>,
}

impl Rasters {
    pub fn new(device: &Arc<Device>) -> Result<Self, Error> {
        let describe = |(number, kind, _)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        };
        let bindings: Vec<_> = bindings().map(describe).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the counts are within the limits that Vulkan guarantees.
        let set =
            Owned::new(device, |raw| unsafe { raw.create_descriptor_set_layout(&info, None) })?;
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(slice::from_ref(&set));
        // SAFETY: the set layout was just made.
        let layout = Owned::new(device, |raw| unsafe { raw.create_pipeline_layout(&info, None) })?;
        Ok(Self { layout, set, samplers: Mutex::default(), built: Mutex::default() })
    }

    pub fn count(&self) -> usize {
        lock(&self.built).len()
    }

    /// Lets go of the pipelines whose shaders are gone.
    pub fn release_dropped(&self) {
        lock(&self.built).retain(|_, built| built.shader.strong_count() > 0);
    }

    /// The one that draws into this format, built if it is missing.
    pub fn pipeline(
        &self,
        shader: &RasterShader,
        format: vk::Format,
    ) -> Result<SharedPipeline, Error> {
        let key = (shader.identity(), format);
        if let Some(built) = lock(&self.built).get(&key) {
            return Ok(built.pipeline.clone());
        }
        let modules = [&shader.0.vertex[..], &shader.0.fragment];
        // SAFETY: whoever made the shader vouched that it fits this layout.
        let pipeline = unsafe { draw::triangles_pipeline(&self.layout, modules, format) }?;
        let pipeline = pipeline.named(|| format!("raster shader to {format:?}"));
        let built = Built { pipeline: Arc::new(pipeline), shader: shader.watch() };
        Ok(lock(&self.built).entry(key).or_insert(built).pipeline.clone())
    }

    /// # Safety
    /// The range holds the largest uniform block, and the views can be sampled in these ways.
    pub unsafe fn create_set(
        &self,
        pools: &mut DescriptorPools,
        BufferRange { buffer, offset, range }: BufferRange,
        images: [(vk::ImageView, Sampling); RasterShader::MAX_IMAGES],
    ) -> Result<vk::DescriptorSet, Error> {
        let mut sampled = [vk::DescriptorImageInfo::default(); RasterShader::MAX_IMAGES];
        for (info, (image_view, sampling)) in sampled.iter_mut().zip(images) {
            let (sampler, image_layout) = (self.sampler(sampling)?, ImageState::SAMPLED.layout);
            *info = vk::DescriptorImageInfo { sampler, image_view, image_layout };
        }
        let set = pools.allocate(&self.set, bindings())?;
        let write = |number, kind| {
            vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number).descriptor_type(kind)
        };
        let uniforms = [vk::DescriptorBufferInfo { buffer, offset, range }];
        // The second runs on into the following bindings.
        let writes =
            [write(0, UNIFORMS).buffer_info(&uniforms), write(1, SAMPLED).image_info(&sampled)];
        // SAFETY: the set is new, and the caller vouches for what goes into it.
        unsafe { self.set.device().raw.update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }

    fn sampler(&self, sampling: Sampling) -> Result<vk::Sampler, Error> {
        let mut samplers = lock(&self.samplers);
        if let Some(sampler) = samplers.get(&sampling) {
            return Ok(**sampler);
        }
        let filter = if sampling.smooth { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let (between_levels, last_level) = match sampling.mipmaps {
            true => (vk::SamplerMipmapMode::LINEAR, vk::LOD_CLAMP_NONE),
            false => (vk::SamplerMipmapMode::NEAREST, 0.0),
        };
        let wrap = match sampling.wrap {
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_levels)
            .address_mode_u(wrap)
            .address_mode_v(wrap)
            .max_lod(last_level);
        // SAFETY: it needs no optional feature.
        let sampler =
            Owned::new(self.set.device(), |raw| unsafe { raw.create_sampler(&info, None) })?;
        Ok(**samplers.entry(sampling).or_insert(sampler))
    }
}
