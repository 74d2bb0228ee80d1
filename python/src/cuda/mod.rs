//! Runs frames on CUDA tensors, in order with a stream.
//!
//! Vulkan cannot see the memory of a framework's allocator, so the stream copies each tensor to memory that
//! both share, and copies the result back. The host only queues the work:
//!
//! ```text
//! stream   copy in, signal `filled`                         wait for `drawn`, copy out, record `done`
//! Vulkan                  wait for `filled`, run the frame, signal `drawn`
//! ```

mod context;
mod driver;
mod memory;
mod timeline;

use std::sync::Arc;
use std::thread;

use pyo3::PyResult;
use pyo3::exceptions::PyRuntimeError;
use vkfx::glam::UVec2;
use vkfx::{Layout, Options, Plan, Standalone};

pub use driver::Stream;
pub use memory::SharedImage;

use crate::array::{Place, Span};
use crate::error::device_error;
use crate::transfer::Loans;
use context::Context;
use driver::{Driver, ERROR_NOT_READY, EVENT_DISABLE_TIMING, Handle, STREAM_CAPTURE_STATUS_NONE};
use memory::Pool;
use timeline::Timeline;

/// Opens the Vulkan device that is the CUDA device with this ordinal, and links the two.
pub fn open(ordinal: i32, options: &Options) -> PyResult<(Standalone, Link)> {
    let (gpu, context) = Context::open(ordinal, options)?;
    let context = Arc::new(context);
    let (filled, drawn) = (Timeline::new(&context)?, Timeline::new(&context)?);
    let mut done = Handle::NULL;
    context.current(|driver| {
        // SAFETY: it only writes to its first argument.
        unsafe { (driver.create_event)(&mut done, EVENT_DISABLE_TIMING) }.check("create an event")
    })?;
    let (pool, stream) = (Pool::new(&context), Stream(0));
    Ok((gpu, Link { ordinal, pool, filled, drawn, done, frames: 0, stream, context }))
}

pub struct Link {
    ordinal: i32,
    pool: Pool,
    filled: Timeline,
    drawn: Timeline,
    /// Follows the last frame's copies. The next frame reuses their memory, and may be on another stream.
    done: Handle,
    /// How many frames have been started. The last one signals this value on both semaphores.
    frames: u64,
    /// The stream of the frame that is being declared.
    stream: Stream,
    context: Arc<Context>,
}

impl Link {
    pub fn place(&self) -> Place {
        Place::Cuda(self.ordinal)
    }

    /// Refuses a stream that is recording a CUDA graph, which could not replay Vulkan's part.
    ///
    /// # Safety
    /// `stream` is on the link's device.
    pub unsafe fn check_stream(&self, stream: Stream) -> PyResult<()> {
        let mut capture = STREAM_CAPTURE_STATUS_NONE;
        self.context.current(|driver| {
            // SAFETY: as the caller promises.
            unsafe { (driver.capture_status)(stream, &mut capture) }.check("use the stream")
        })?;
        let refusal = || PyRuntimeError::new_err("vkfx cannot be captured in a CUDA graph");
        (capture == STREAM_CAPTURE_STATUS_NONE).then_some(()).ok_or_else(refusal)
    }

    /// Starts to declare a frame, whose copies go to `stream`.
    ///
    /// # Safety
    /// `gpu` was opened with the link, and `stream` is on that device. [`end_frame`](Self::end_frame) follows.
    pub unsafe fn begin_frame(&mut self, gpu: &Standalone, stream: Stream) -> PyResult<()> {
        self.pool.begin_frame();
        self.stream = stream;
        self.context.current(|driver| {
            self.wait_for_slot(driver, gpu)?;
            // SAFETY: as the caller promises.
            unsafe { (driver.stream_wait_event)(stream, self.done, 0) }
                .check("wait for the last call")
        })
    }

    /// An image for that frame.
    pub fn image(&mut self, size: UVec2, layout: Layout) -> PyResult<Arc<SharedImage>> {
        self.pool.image(size, layout)
    }

    /// Queues the copy of an input. The card makes it while the host plans and records the frame.
    ///
    /// # Safety
    /// A frame has begun. The image has room for the span, which stays allocated in the stream's order.
    pub unsafe fn fill(&self, image: &SharedImage, span: Span) -> PyResult<()> {
        self.context.current(|driver| {
            // SAFETY: as the caller promises.
            unsafe { (driver.copy)(image.address, span.address as u64, span.length, self.stream) }
                .check("copy")
        })
    }

    /// Queues the frame, and the copies of its results.
    ///
    /// # Safety
    /// The frame has begun, on this `gpu`. The link and the loans outlive it, and the loans' spans stay
    /// allocated in the stream's order.
    pub unsafe fn submit(
        &mut self,
        gpu: &mut Standalone,
        plans: &[Plan],
        loans: &[Loans],
    ) -> PyResult<()> {
        self.frames += 1;
        let Self { filled, drawn, frames, stream, .. } = self;
        // SAFETY: each image has room for its span, each wait follows its signal, and the caller promises
        // the rest.
        self.context.current(|driver| unsafe {
            filled.signal(*frames, *stream)?;
            let (waits, signals) = (filled.at(*frames), drawn.at(*frames));
            gpu.submit_between(plans, [&waits, &signals]).map_err(device_error)?;
            drawn.wait(*frames, *stream)?;
            for (image, span) in loans.iter().flat_map(|loans| &loans.output) {
                (driver.copy)(span.address as u64, image.address, span.length, *stream)
                    .check("copy")?;
            }
            Ok(())
        })
    }

    /// Marks the end of the frame's copies. Even a frame that failed may have some pending.
    ///
    /// # Safety
    /// A frame has begun.
    pub unsafe fn end_frame(&self) -> PyResult<()> {
        self.context.current(|driver| {
            // SAFETY: as the caller promises.
            unsafe { (driver.record_event)(self.done, self.stream) }.check("record an event")
        })
    }

    /// Waits until `gpu` can start a frame. Its own wait would never end if a fault in one of the caller's
    /// kernels stopped the stream.
    fn wait_for_slot(&self, driver: &Driver, gpu: &Standalone) -> PyResult<()> {
        while gpu.would_wait() {
            // SAFETY: the event is alive.
            match unsafe { (driver.query_event)(self.done) } {
                ERROR_NOT_READY => thread::yield_now(),
                status => return status.check("finish earlier work"),
            }
        }
        Ok(())
    }

    /// Waits for the last frame's copies. Even if that fails, no frame is left waiting for CUDA.
    pub fn wait(&self) -> PyResult<()> {
        let finished = self.context.current(|driver| {
            // SAFETY: the event is alive.
            unsafe { (driver.synchronize_event)(self.done) }.check("finish its work")
        });
        // SAFETY: after such an error, a context runs nothing more.
        finished.inspect_err(|_| unsafe { self.filled.force(self.frames) })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // SAFETY: nothing uses the event after this.
        let _ = self.context.current(|driver| Ok(unsafe { (driver.destroy_event)(self.done) }));
    }
}
