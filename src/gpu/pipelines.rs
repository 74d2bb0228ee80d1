//! Links, specialises and keeps pipelines.

use std::sync::{Arc, Mutex, Weak};

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use vkfx_param::abi::{self, constant};

use super::link::{Placement, link};
use super::{DescriptorLayout, Device, Owned, Rasters, draw, statistics};
use crate::plan::PipelineKey;
use crate::shader::{Group, Kernel};
use crate::threads::{self, lock};
use crate::{Error, Statistic};

/// Locks are never held while a pipeline is built, so no thread stalls another.
pub(crate) struct Pipelines {
    built: Mutex<FxHashMap<PipelineKey, Owned<vk::Pipeline>>>,
    draws: Mutex<FxHashMap<vk::Format, Owned<vk::Pipeline>>>,
    /// Of the shaders in `built` that were loaded at run time.
    owners: Mutex<Vec<Weak<()>>>,
    pub layout: DescriptorLayout,
    pub rasters: Rasters,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self, Error> {
        Ok(Self {
            built: Mutex::default(),
            draws: Mutex::default(),
            owners: Mutex::default(),
            layout: DescriptorLayout::new(device)?,
            rasters: Rasters::new(device)?,
        })
    }

    pub fn count(&self) -> usize {
        lock(&self.built).len() + lock(&self.draws).len() + self.rasters.count()
    }

    /// Frees the pipelines of shaders that no effect, graph or frame in flight holds any more.
    pub fn release_dropped(&self) {
        let is_alive = |owner: &Weak<()>| owner.strong_count() > 0;
        if lock(&self.owners).extract_if(.., |owner| !is_alive(owner)).count() > 0 {
            lock(&self.built).retain(|key, _| key.owners().all(is_alive));
        }
        self.rasters.release_dropped();
    }

    /// All of them, unless one is missing.
    pub fn get_all(
        &self,
        keys: impl Iterator<Item = PipelineKey>,
    ) -> Option<SmallVec<[vk::Pipeline; 32]>> {
        let built = lock(&self.built);
        keys.map(|key| built.get(&key).map(|pipeline| **pipeline)).collect()
    }

    /// The one that draws into this format, built if it is missing.
    pub fn draw(&self, format: vk::Format) -> Result<vk::Pipeline, Error> {
        if let Some(pipeline) = lock(&self.draws).get(&format) {
            return Ok(**pipeline);
        }
        let pipeline =
            draw::pipeline(&self.layout, format)?.named(|| format!("draw out to {format:?}"));
        Ok(**lock(&self.draws).entry(format).or_insert(pipeline))
    }

    /// Builds those that are missing, on all cores.
    pub fn build_all(&self, keys: impl Iterator<Item = PipelineKey>) -> Result<(), Error> {
        let missing: FxHashSet<_> =
            keys.filter(|key| !lock(&self.built).contains_key(key)).collect();
        threads::try_for_each(missing.into_iter(), |key| {
            let pipeline = self.build(&key, Default::default())?;
            lock(&self.owners).extend(key.owners().cloned());
            lock(&self.built).entry(key).or_insert(pipeline);
            Ok(())
        })
    }

    /// From a build of its own, because capturing them may cost a driver time and memory.
    pub fn statistics(&self, key: &PipelineKey) -> Result<Vec<Statistic>, Error> {
        if self.layout.pipeline.device().executables.is_none() {
            return Ok(Vec::new());
        }
        let pipeline = self.build(key, vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)?;
        // SAFETY: it was built for this.
        unsafe { statistics::read(&pipeline) }
    }

    fn build(
        &self,
        key: &PipelineKey,
        flags: vk::PipelineCreateFlags,
    ) -> Result<Owned<vk::Pipeline>, Error> {
        let device = self.layout.pipeline.device();
        check_group(&key.kernel, &device.limits)?;
        // SAFETY: each module is vouched for, and linking keeps them valid.
        let module = unsafe { Owned::shader(device, &linked(key)) }?;
        let values = specialization(key, device);
        let entries: [_; constant::COUNT] = std::array::from_fn(|id| vk::SpecializationMapEntry {
            constant_id: id as u32,
            offset: (id * size_of::<i32>()) as u32,
            size: size_of::<i32>(),
        });
        let specialization = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(&values));
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*module)
            .name(c"main")
            .specialization_info(&specialization);
        let info = [vk::ComputePipelineCreateInfo::default()
            .flags(flags | vk::PipelineCreateFlags::DISPATCH_BASE)
            .stage(stage)
            .layout(*self.layout.pipeline)];
        Owned::new(device, |raw| {
            // SAFETY: the module was written for this layout.
            let built = unsafe { raw.create_compute_pipelines(device.pipeline_cache, &info, None) };
            built.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
        })
        .map(|pipeline| pipeline.named(|| key))
    }
}

/// The kernel's module with its steps in it. Their parameters and images lie in the same order.
fn linked(key: &PipelineKey) -> Vec<u32> {
    let (mut vector, mut image) = (abi::HEADER_VECTORS + key.kernel.vectors, 0);
    let steps = key.steps.iter().map(|step| {
        let (first_vector, first_image) = (vector, image);
        (vector, image) = (vector + step.vectors, image + step.images);
        Placement { module: bytemuck::pod_collect_to_vec(&step.spirv), first_vector, first_image }
    });
    link(&bytemuck::pod_collect_to_vec(&key.kernel.spirv), steps)
}

fn check_group(kernel: &Kernel, limits: &vk::PhysicalDeviceLimits) -> Result<(), Error> {
    let Group { size, shared_bytes } = kernel.group;
    let threads = size.into_iter().fold(1, u32::saturating_mul);
    let along = size.into_iter().zip(limits.max_compute_work_group_size);
    let mut needs = [
        ("threads", (threads, limits.max_compute_work_group_invocations)),
        ("bytes of shared memory", (shared_bytes, limits.max_compute_shared_memory_size)),
    ]
    .into_iter()
    .chain(along.map(|need| ("threads along an axis", need)));
    match needs.find(|(_, (count, limit))| count > limit) {
        Some((what, (count, limit))) => {
            Err(Error::GroupTooLarge { kernel: kernel.name.to_string(), what, count, limit })
        }
        None => Ok(()),
    }
}

fn specialization(key: &PipelineKey, device: &Device) -> [i32; constant::COUNT] {
    let mut values = [0; constant::COUNT];
    values[constant::SOFTWARE] = device.is_software.into();
    values[..key.constants.len()].copy_from_slice(&key.constants);
    values[constant::HALF_OUTPUT] = key.traits.half_output.into();
    values[constant::HAS_INPUT] = key.traits.has_input.into();
    values[constant::USUAL] = key.traits.usual.into();
    values[constant::LINEAR_SPACE] = key.traits.linear_space.into();
    values[constant::DEPTH_IMAGE] = key.traits.depth_image.map_or(-1, i32::from);
    let copies = copies_steps(key, device);
    values[constant::COPIES_STEPS] = copies.into();
    // Steps that sample are slower for it, and passes that are not usual gain little.
    let only_computes = key.traits.has_input && key.steps.iter().all(|step| step.images == 0);
    values[constant::FAVOURS_OPAQUE] = (key.traits.usual && only_computes && copies).into();
    values[constant::PACKING_ROUNDS] = device.packing_rounds.into();
    values[constant::GUARDS_FETCHES] = (!device.robust_images).into();
    values
}

/// Copies let a thread's pixels overlap, but the driver compiles each. That gains a software driver
/// nothing, and a long shader little, whose author is waiting for the picture.
fn copies_steps(key: &PipelineKey, device: &Device) -> bool {
    const LONG_MODULE_BYTES: usize = 14 << 10;
    let mut loaded = key.steps.iter().filter(|step| step.owner().is_some());
    !device.is_software && loaded.all(|step| step.spirv.len() < LONG_MODULE_BYTES)
}
