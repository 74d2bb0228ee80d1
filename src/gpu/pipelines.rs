//! Links, specialises and keeps pipelines.

use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{iter, thread};

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use vkfx_param::abi::{self, constant};

use super::{DescriptorLayout, Device, Owned, Rasters, draw};
use crate::Error;
use crate::plan::PipelineKey;

/// Locks are never held while a pipeline is built, so no thread stalls another.
pub(crate) struct Pipelines {
    built: Mutex<FxHashMap<PipelineKey, Owned<vk::Pipeline>>>,
    draws: Mutex<FxHashMap<vk::Format, Owned<vk::Pipeline>>>,
    pub layout: DescriptorLayout,
    pub rasters: Rasters,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self, Error> {
        Ok(Self {
            built: Mutex::default(),
            draws: Mutex::default(),
            layout: DescriptorLayout::new(device)?,
            rasters: Rasters::new(device)?,
        })
    }

    pub fn count(&self) -> usize {
        lock(&self.built).len() + lock(&self.draws).len() + self.rasters.count()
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
        let pipeline = draw::pipeline(&self.layout, format)?;
        Ok(**lock(&self.draws).entry(format).or_insert(pipeline))
    }

    /// Builds those that are missing, on all cores.
    pub fn build_all(&self, keys: impl Iterator<Item = PipelineKey>) -> Result<(), Error> {
        let missing: FxHashSet<_> =
            keys.filter(|key| !lock(&self.built).contains_key(key)).collect();
        let count = missing.len();
        let queue = Mutex::new(missing.into_iter());
        let work = || {
            iter::from_fn(|| lock(&queue).next()).try_for_each(|key| {
                let pipeline = self.build(&key)?;
                lock(&self.built).entry(key).or_insert(pipeline);
                Ok::<_, Error>(())
            })
        };
        thread::scope(|scope| {
            let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(count));
            // Where no thread can be had, this one does its share too.
            let others: Vec<_> = (1..threads)
                .flat_map(|_| thread::Builder::new().spawn_scoped(scope, work))
                .collect();
            work()?;
            others
                .into_iter()
                .try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }

    fn build(&self, key: &PipelineKey) -> Result<Owned<vk::Pipeline>, Error> {
        let device = self.layout.pipeline.device();
        // SAFETY: `Call` vouches for the code, and linking swaps functions of one signature.
        let module = unsafe { Owned::shader(device, &link(key)) }?;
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
            .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
            .stage(stage)
            .layout(*self.layout.pipeline)];
        Owned::new(device, |raw| {
            // SAFETY: the module was written for this layout.
            let built = unsafe { raw.create_compute_pipelines(device.pipeline_cache, &info, None) };
            built.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
        })
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The kernel's module, with each slot calling its step.
fn link(key: &PipelineKey) -> Vec<u32> {
    let kernel = key.kernel.0.holding(key.steps.iter().map(|step| step.0)).unwrap_or(key.kernel.0);
    let mut code: Vec<u32> = bytemuck::pod_collect_to_vec(kernel.spirv);
    if let Some(slots) = &kernel.slots {
        for (slot, &word) in slots.callees.iter().enumerate() {
            let function = key.steps.get(slot).and_then(|step| kernel.function_of(step.0));
            code[word] = function.unwrap_or(slots.skip);
        }
    }
    code
}

/// Parameters and images lie in the order of the shaders, so the key says where each starts.
fn specialization(key: &PipelineKey, device: &Device) -> [i32; constant::COUNT] {
    let mut values = [0; constant::COUNT];
    values[constant::HIDES_PARAMS] = device.is_software.into();
    values[..key.constants.len()].copy_from_slice(&key.constants);
    values[constant::HALF_OUTPUT] = key.half_output.into();
    values[constant::HAS_INPUT] = key.has_input.into();
    values[constant::PACKING_ROUNDS] = device.packing_rounds.into();
    let (mut vector, mut image) = (abi::HEADER_VECTORS + key.kernel.0.vectors, 0);
    for (slot, step) in key.steps.iter().take(abi::STEP_SLOTS).enumerate() {
        values[constant::first_vector(slot)] = vector as i32;
        values[constant::first_image(slot)] = image as i32;
        vector += step.0.vectors;
        image += step.0.images;
    }
    values
}
