//! A host for programs that have no Vulkan of their own.
//!
//! [`Standalone`] renders without a window. A program that presents can build its own host from the same
//! parts: an [`Instance`], a [`Context`] on that, and a [`Submission`] for each frame in flight.

mod context;
mod drivers;
#[cfg(test)]
mod faults;
mod instance;
mod loader;
mod select;
mod spread;
mod submission;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;
use glam::UVec2;

pub use context::Context;
pub use drivers::unload_drivers;
pub use instance::Instance;
pub use select::{DeviceInfo, devices};
pub use submission::Submission;

use vkfx_assets::{Bitmap, Format};
use vkfx_core::Error;
use vkfx_core::effect::{Graph, Picture};
use vkfx_core::engine::{Engine, PipelineBuilder, Report, Timing, Usage};
use vkfx_core::gpu::{Device, MappedPool, Texture};
use vkfx_core::plan::Plan;

/// One frame being recorded, one running and one being read back.
const FRAMES_IN_FLIGHT: usize = 3;

/// How to set up a [`Standalone`].
#[derive(Clone, Debug)]
pub struct Options {
    /// A device's index, or part of its name. Without one, the fastest is chosen.
    pub device: Option<String>,
    /// Turns on Vulkan validation, with synchronization checks. Any message becomes an error.
    pub validate: bool,
    /// See [`Engine::build_ahead`].
    pub build_ahead: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { device: None, validate: false, build_ahead: true }
    }
}

/// An [`Engine`] with a device and a queue of its own.
pub struct Standalone {
    // Dropped in this order: wait for the frames, free what they used, destroy the device.
    submissions: Vec<Submission>,
    engine: Engine,
    /// The device wrapper for objects that are not the engine's: the submissions and the caller's textures.
    objects: Arc<Device>,
    /// Mapped buffers share it, and may outlive this.
    context: Arc<Context>,
    next_slot: usize,
    /// Reports that have been collected from the engine, but not yet returned to the caller.
    finished: Vec<Report>,
}

impl Standalone {
    /// Creates an engine on the device that is likely to be fastest.
    pub fn new() -> Result<Self, Error> {
        Self::with_options(&Options::default())
    }

    /// Creates an engine with a choice of device, validation and building ahead.
    pub fn with_options(options: &Options) -> Result<Self, Error> {
        Self::on(Context::new(options.device.as_deref(), options.validate)?, options)
    }

    /// Creates an engine that can share images with another API. Its device is the one with this
    /// [UUID](DeviceInfo::uuid), in place of [`Options::device`], and has `VK_KHR_external_memory_fd` and
    /// `VK_KHR_external_semaphore_fd` enabled.
    pub fn exporting(uuid: [u8; vk::UUID_SIZE], options: &Options) -> Result<Self, Error> {
        Self::on(Context::exporting(uuid, options.validate)?, options)
    }

    fn on(context: Context, options: &Options) -> Result<Self, Error> {
        // SAFETY: the order of the fields sees to it.
        let (mut engine, objects) = unsafe { context.engine(FRAMES_IN_FLIGHT) }?;
        engine.build_ahead = options.build_ahead;
        // SAFETY: it is the family of the context's queue.
        let submission = |_| unsafe { Submission::new(&objects, context.info.queue_family) };
        let submissions = (0..FRAMES_IN_FLIGHT).map(submission).collect::<Result<_, _>>()?;
        let context = Arc::new(context);
        Ok(Self { submissions, engine, objects, context, next_slot: 0, finished: Vec::new() })
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        &self.context.info
    }

    /// The Vulkan device, for objects of the caller's own. It lives as long as any clone does.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Whether the device takes pictures of this size.
    pub fn check_size(&self, size: UVec2) -> Result<(), Error> {
        Graph::check_size(size)?;
        self.objects.check_size(size)
    }

    /// The most bytes that one image may take.
    pub fn max_image_bytes(&self) -> u64 {
        self.objects.max_allocation_size()
    }

    /// The memory and objects in use.
    pub fn usage(&self) -> Usage {
        self.engine.usage()
    }

    /// For building pipelines ahead, and for the driver's statistics of them.
    pub fn pipeline_builder(&self) -> PipelineBuilder {
        self.engine.pipeline_builder()
    }

    /// Whether it runs under [validation](Options::validate).
    pub fn validates(&self) -> bool {
        self.context.instance.validates()
    }

    /// Whether its timestamps [cannot part passes](Device::has_coarse_timestamps). It then times only whole
    /// graphs, each in a submission of its own.
    pub fn has_coarse_timestamps(&self) -> bool {
        self.objects.has_coarse_timestamps()
    }

    /// Sets what is timed from now on, and returns the previous setting.
    pub fn set_timing(&mut self, timing: Timing) -> Timing {
        std::mem::replace(&mut self.engine.timing, timing)
    }

    /// A new pool of memory from which this device uploads frames with no copy on the CPU.
    pub fn mapped_pool(&self) -> MappedPool {
        // SAFETY: the context owns the device.
        unsafe { MappedPool::new(&self.objects, self.context.clone()) }
    }

    /// Sets [`Engine::download_pool`], and returns the previous setting.
    pub fn set_download_pool(&mut self, pool: Option<MappedPool>) -> Option<MappedPool> {
        std::mem::replace(&mut self.engine.download_pool, pool)
    }

    /// Runs effects on a bitmap with the default settings. The result has the same layout.
    pub fn render(
        &mut self,
        input: &Bitmap,
        effects: impl FnOnce(&mut Graph, Picture) -> Picture,
    ) -> Result<Bitmap, Error> {
        let mut g = Graph::default();
        let source = g.load(input);
        let result = effects(&mut g, source);
        g.download(result, input.layout());
        Ok(self.run(&g)?.downloads.pop().expect("the graph has a download"))
    }

    /// Runs a graph and waits for it.
    pub fn run(&mut self, graph: &Graph) -> Result<Report, Error> {
        self.submit_plans(&[Plan::new(graph)?])?;
        self.collect_all()?;
        Ok(self.finished.pop().expect("every graph leaves a report"))
    }

    /// Starts a frame of graphs, and waits only if too many frames are in flight.
    /// Returns the reports of earlier graphs that have finished, in order. After an error the frame
    /// has not started, and no earlier one is lost.
    pub fn submit(&mut self, graphs: &[Graph]) -> Result<Vec<Report>, Error> {
        self.submit_plans(&graphs.iter().map(Plan::new).collect::<Result<Vec<_>, _>>()?)?;
        Ok(self.take_reports())
    }

    /// Waits for every submitted graph, and returns the remaining reports in order.
    pub fn finish(&mut self) -> Result<Vec<Report>, Error> {
        self.collect_all()?;
        Ok(self.take_reports())
    }

    /// An image of the caller's own, to lend to graphs.
    ///
    /// # Safety
    /// It is dropped before `self` is.
    pub unsafe fn texture(&self, size: UVec2, format: Format) -> Result<Texture, Error> {
        Texture::working(&self.objects, size, format)
    }

    /// The reports of the graphs that are known to have finished, in order. It does not wait.
    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.finished)
    }

    /// Whether the next frame would have to wait for its slot.
    pub fn would_wait(&self) -> bool {
        self.submissions[self.next_slot].is_running()
    }

    /// As [`submit`](Self::submit), for graphs that are planned already. It returns how long recording
    /// took, and keeps the reports for [`take_reports`](Self::take_reports) or [`finish`](Self::finish).
    pub fn submit_plans(&mut self, plans: &[Plan]) -> Result<Duration, Error> {
        // SAFETY: there are no semaphores.
        unsafe { self.submit_between(plans, [&[], &[]]) }
    }

    /// As [`submit_plans`](Self::submit_plans), with semaphores to wait for and semaphores to signal.
    ///
    /// # Safety
    /// The semaphores belong to the [context](Self::context), are ready for those uses, and outlive the frame.
    pub unsafe fn submit_between(
        &mut self,
        plans: &[Plan],
        semaphores: [&[vk::SemaphoreSubmitInfo]; 2],
    ) -> Result<Duration, Error> {
        // SAFETY: as the caller promises. A frame that fails to start leaves the semaphores as they were.
        let start = |gpu: &mut Self| unsafe { gpu.try_start(plans, semaphores) };
        match start(self) {
            Err(Error::OutOfMemory) => self.make_room().and_then(|()| start(self)),
            result => result,
        }
    }

    /// Waits for the frames in flight, and frees their memory. Their reports are kept.
    pub fn make_room(&mut self) -> Result<(), Error> {
        self.collect_all()?;
        // SAFETY: every frame has just been waited for.
        unsafe { self.engine.release_frames() }
    }

    /// # Safety
    /// As for [`submit_between`](Self::submit_between).
    unsafe fn try_start(
        &mut self,
        plans: &[Plan],
        semaphores: [&[vk::SemaphoreSubmitInfo]; 2],
    ) -> Result<Duration, Error> {
        let (slot, mut recording) = (self.next_slot, Duration::ZERO);
        self.collect(slot)?;
        let apart = self.engine.timing != Timing::Off && self.has_coarse_timestamps();
        let places = spread::spread(plans.iter().map(Plan::load), apart);
        let count = places.last().map_or(1, |last| last.end);
        // SAFETY: the slot's last frame has just been waited for. Frames go to our one queue in
        // order, and one that fails is discarded. Whoever made a graph's host images vouched for them.
        let submitted = unsafe {
            self.submissions[slot].run_split(self.context.queue, count, semaphores, |commands| {
                let start = Instant::now();
                let mut frame = self.engine.begin_frame(slot)?;
                for (plan, place) in plans.iter().zip(places) {
                    frame.record_across(&commands[place], plan)?;
                }
                recording = start.elapsed();
                Ok(())
            })
        };
        match submitted {
            Ok(()) => self.next_slot = (slot + 1) % FRAMES_IN_FLIGHT,
            Err(_) => self.engine.discard(slot)?,
        }
        submitted.map(|()| recording)
    }

    fn collect_all(&mut self) -> Result<(), Error> {
        (0..FRAMES_IN_FLIGHT)
            .try_for_each(|age| self.collect((self.next_slot + age) % FRAMES_IN_FLIGHT))?;
        self.context.instance.check()
    }

    fn collect(&mut self, slot: usize) -> Result<(), Error> {
        self.submissions[slot].wait()?;
        // SAFETY: the slot's frame has just been waited for.
        self.finished.extend(unsafe { self.engine.collect(slot) }?);
        self.context.instance.check()
    }
}
