//! Links, specialises and keeps pipelines.

use std::sync::{Arc, Mutex};

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};
use vkfx_param::abi::{self, constant};

use super::kept::{Dispatches, Family, Kept};
use super::link::{Placement, link};
use super::{DescriptorLayout, Device, Owned, Rasters, draw, statistics};
use crate::plan::PipelineKey;
use crate::shader::{Group, Kernel};
use crate::threads::{self, lock};
use crate::{Error, Plan, Statistic};

/// Locks are never held while a pipeline is built, so no thread stalls another.
pub(crate) struct Pipelines {
    kept: Mutex<Kept>,
    draws: Mutex<FxHashMap<vk::Format, Owned<vk::Pipeline>>>,
    pub layout: DescriptorLayout,
    pub rasters: Rasters,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self, Error> {
        Ok(Self {
            kept: Mutex::default(),
            draws: Mutex::default(),
            layout: DescriptorLayout::new(device)?,
            rasters: Rasters::new(device)?,
        })
    }

    pub fn count(&self) -> usize {
        lock(&self.kept).count() + lock(&self.draws).len() + self.rasters.count()
    }

    /// Frees those whose shaders are gone, and the least recently used beyond `limit`.
    pub fn begin_frame(&self, frame: u64, limit: usize) {
        lock(&self.kept).begin_frame(frame, limit);
        self.rasters.release_dropped();
    }

    /// All of a plan's, unless one is missing. They last as long as the family.
    pub fn take_up(&self, plan: &Plan) -> Option<(Dispatches, Family)> {
        lock(&self.kept).take_up(plan.pipelines(), || plan.standby())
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
        let missing: FxHashSet<_> = keys.filter(|key| !lock(&self.kept).renew(key)).collect();
        threads::try_for_each(missing.into_iter(), |key| {
            let pipeline = self.build(&key, Default::default())?;
            lock(&self.kept).insert(key, pipeline);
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
