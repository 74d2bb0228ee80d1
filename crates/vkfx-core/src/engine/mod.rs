//! Records plans into a host's command buffers. The engine never submits and never waits.

mod acquire;
mod bitmaps;
mod builder;
mod download;
mod frame;
mod histories;
mod pool;
mod queues;
mod raster;
mod record;
mod report;
mod resources;
mod ring;
mod sets;
mod slot;
mod spares;
mod turns;

use std::mem::take;
use std::sync::Arc;

use crate::gpu::MappedPool;

pub use builder::PipelineBuilder;
pub use frame::Frame;
pub use report::{Measurement, PassTiming, Report, Timing, Timings};

use crate::Error;
use crate::gpu::{Allocator, BuildQueue, Device, HostDevice, HostServices, Pipelines, Workers};
use bitmaps::Bitmaps;
use histories::Histories;
use pool::Pool;
use slot::Slot;
use spares::Spares;

/// What an engine holds at present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// The device memory that is allocated. With the engine's own allocator, this is the sum of its
    /// `VkDeviceMemory` objects. With a host's, it is the sum of what the engine has asked for.
    pub bytes: u64,
    /// The part of that which images and buffers occupy.
    pub used_bytes: u64,
    /// Live Vulkan objects.
    pub objects: usize,
    /// Vulkan objects created so far. The count stops rising once frames repeat the same work.
    pub objects_created: usize,
    /// Pipelines, which are among the objects. See [`Engine::pipeline_limit`].
    pub pipelines: usize,
    /// Pipelines that jobs have yet to build in the background.
    pub pipelines_pending: usize,
    /// Pipelines that recording has had to wait for so far. It stays 0 if every chain is
    /// [prepared](PipelineBuilder::prepare).
    pub pipelines_waited_for: usize,
}

/// Records graphs on a device that a host owns. Frames go to one queue, in the order recorded.
pub struct Engine {
    /// What to time in the graphs recorded from now on.
    pub timing: Timing,
    /// Whether the first use of an effect also builds the pipelines that its other parameter
    /// values need, so that animating them never stalls. Turn it off to render one picture sooner.
    pub build_ahead: bool,
    /// Whether a [prepared](PipelineBuilder::prepare) graph runs unfused, or in general pipelines, while its
    /// best pipelines are built in the background, which is the default. Those round differently, so turn it
    /// off where the same series of graphs must give the same frames to the last bit.
    pub build_in_background: bool,
    /// How many pipelines to cache; the default is 1,024. Beyond that, the least recently used are freed.
    /// Pipelines of frames in flight and of the last eight frames are always kept, including those built
    /// ahead for other parameter values, and so are the unfused ones that `prepare` builds. The pipelines of
    /// a shader that was loaded at run time are freed when that shader is dropped.
    pub pipeline_limit: usize,
    /// If it is set, and on the same device, downloads stay in its memory and are not copied out.
    pub download_pool: Option<MappedPool>,
    slots: Vec<Slot>,
    pool: Pool,
    histories: Histories,
    bitmaps: Bitmaps,
    spares: Spares,
    pipelines: PipelineBuilder,
    background: BuildQueue,
    pipelines_waited_for: usize,
    frames_begun: u64,
    device: Arc<Device>,
}

impl Engine {
    /// The version of Vulkan with which the instance and the device need no extension. See also
    /// [`Features`](crate::gpu::Features).
    pub const API_VERSION: u32 = ash::vk::API_VERSION_1_3;

    /// The oldest version of Vulkan that works, with [extensions](crate::gpu::Features::extensions).
    pub const MIN_API_VERSION: u32 = ash::vk::API_VERSION_1_1;

    /// An engine with a slot for each frame that the host keeps in flight.
    ///
    /// # Safety
    /// `host` is as [`HostDevice`] describes, and outlives the engine and its pipeline builders.
    /// Every submitted frame has finished when the engine is dropped.
    pub unsafe fn new(host: &HostDevice, frames_in_flight: usize) -> Result<Self, Error> {
        // SAFETY: as the caller promises.
        unsafe { Self::with_services(host, frames_in_flight, &HostServices::default()) }
    }

    /// As [`new`](Self::new), but the engine takes its memory from `allocator` and creates no allocator of
    /// its own.
    ///
    /// # Safety
    /// As for [`new`](Self::new), and the allocator is for the same device.
    pub unsafe fn with_allocator(
        host: &HostDevice,
        frames_in_flight: usize,
        allocator: Arc<dyn Allocator>,
    ) -> Result<Self, Error> {
        let services = HostServices { allocator: Some(allocator), ..HostServices::default() };
        // SAFETY: as the caller promises.
        unsafe { Self::with_services(host, frames_in_flight, &services) }
    }

    /// As [`new`](Self::new), with the host's own memory, jobs or log.
    ///
    /// # Safety
    /// As for [`with_allocator`](Self::with_allocator). Any thread may call the allocation callbacks, for as
    /// long as the engine or one of its pipeline builders lives.
    pub unsafe fn with_services(
        host: &HostDevice,
        frames_in_flight: usize,
        services: &HostServices,
    ) -> Result<Self, Error> {
        // SAFETY: as the caller promises.
        let device = unsafe { Device::new(host, services) }?;
        let pipelines = Arc::new(Pipelines::new(&device, Workers::new(services))?);
        Ok(Self {
            timing: Timing::Off,
            build_ahead: true,
            build_in_background: true,
            pipeline_limit: 1024,
            download_pool: None,
            slots: (0..frames_in_flight).map(|_| Slot::default()).collect(),
            pool: Pool::default(),
            histories: Histories::default(),
            bitmaps: Bitmaps::new(),
            spares: Spares::default(),
            background: BuildQueue::new(&pipelines),
            pipelines: PipelineBuilder(pipelines),
            pipelines_waited_for: 0,
            frames_begun: 0,
            device,
        })
    }

    /// Starts a frame in a slot. Reports that were not collected from the slot are dropped.
    ///
    /// # Safety
    /// The slot's last frame has finished on the device, or was discarded.
    pub unsafe fn begin_frame(&mut self, slot: usize) -> Result<Frame<'_>, Error> {
        let finished = self.slot(slot)?;
        // SAFETY: as the caller promises.
        unsafe { finished.reset() }?;
        (self.spares.uploads, self.spares.downloads) =
            (take(&mut finished.staging), take(&mut finished.collected));
        let number = self.frames_begun;
        self.frames_begun += 1;
        self.spares.begin_frame(number, self.bitmaps.release_dropped());
        self.pool.begin_frame(number);
        self.histories.release_dropped();
        self.pipelines.0.begin_frame(number, self.pipeline_limit);
        Ok(Frame::new(self, slot, number))
    }

    /// Returns the timings and downloads of each graph in the slot's last frame. This never waits. If it
    /// fails, the reports stay in the slot, and the call can be repeated.
    ///
    /// # Safety
    /// That frame has finished on the device, or was discarded.
    pub unsafe fn collect(&mut self, slot: usize) -> Result<Vec<Report>, Error> {
        self.slot(slot)?;
        // SAFETY: the frame has run; a discarded one leaves nothing pending.
        unsafe { self.slots[slot].collect(&self.device) }
    }

    /// Forgets a frame that was recorded and will not be submitted. Call it before the next begins.
    pub fn discard(&mut self, slot: usize) -> Result<(), Error> {
        let slot = self.slot(slot)?;
        slot.pending.clear();
        let (uploads, changes) = (take(&mut slot.uploads), take(&mut slot.history_changes));
        self.histories.undo(changes);
        uploads.into_iter().for_each(|identity| self.bitmaps.forget(identity));
        Ok(())
    }

    /// For building pipelines at load time, or on another thread.
    pub fn pipeline_builder(&self) -> PipelineBuilder {
        self.pipelines.clone()
    }

    /// The memory and objects that the engine holds.
    pub fn usage(&self) -> Usage {
        let (objects_created, objects) = self.device.objects();
        let used_bytes = self.device.used_bytes();
        Usage {
            bytes: self.device.allocator.allocated_bytes().unwrap_or(used_bytes),
            used_bytes,
            objects,
            objects_created,
            pipelines: self.pipelines.0.count(),
            pipelines_pending: self.background.pending(),
            pipelines_waited_for: self.pipelines_waited_for,
        }
    }

    /// Frees the memory that is kept only in case a later frame wants it, such as after a level has been
    /// unloaded. It may be called while frames are in flight, and leaves what the last frame of each slot
    /// uses. [`release_frames`](Self::release_frames) frees that too. Histories are kept.
    pub fn trim(&mut self) {
        self.bitmaps.release_dropped();
        self.histories.release_dropped();
        self.release_idle();
    }

    /// Frees everything that finished frames still hold. Call it before retrying after
    /// [`Error::OutOfMemory`].
    ///
    /// # Safety
    /// Every frame has finished on the device, or was discarded.
    pub unsafe fn release_frames(&mut self) -> Result<(), Error> {
        for slot in &mut self.slots {
            // SAFETY: as the caller promises.
            unsafe { slot.reset() }?;
            slot.staging.clear();
            slot.collected.clear();
        }
        self.trim();
        Ok(())
    }

    /// Frees idle pooled resources and spares, and any bitmaps and histories that were created for a graph that
    /// failed.
    fn release_idle(&mut self) {
        self.pool.release_idle();
        self.spares = Spares::default();
        self.bitmaps.release_unsent();
        self.histories.release_blank();
    }

    fn slot(&mut self, slot: usize) -> Result<&mut Slot, Error> {
        let count = self.slots.len();
        self.slots.get_mut(slot).ok_or(Error::Slot { slot, count })
    }
}
