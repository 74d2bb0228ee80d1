//! A device that lasts from call to call, with its pipelines and its memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

use pyo3::prelude::*;
use vkfx::engine::Report;
use vkfx::gpu::MappedPool;
use vkfx::{Options, Plan, Standalone, Timing, Timings};
use vkfx_core::threads::lock;

use crate::array::{Array, Place};
use crate::cuda::{self, Link, Stream};
use crate::error::{device_error, value_error};
use crate::job::Job;
use crate::transfer::{Loans, Transfers};

/// A batch is split into frames of at most this many pictures, or about this many bytes. Memory then does not
/// grow with the batch, and the host's copies overlap with the device's work.
const FRAME_PICTURES: usize = 64;
const FRAME_BYTES: usize = 64 << 20;

/// The microseconds of one picture, then the name and microseconds of each pass.
type Times = (f64, Vec<(String, f64)>);

/// The names of the Vulkan devices, in order.
#[pyfunction]
pub fn devices(py: Python) -> PyResult<Vec<String>> {
    let devices = py.detach(vkfx::devices).map_err(device_error)?;
    Ok(devices.into_iter().map(|device| device.name).collect())
}

/// Unloads the drivers, if every device is closed.
#[pyfunction]
pub fn unload_drivers(py: Python) {
    py.detach(vkfx::standalone::unload_drivers);
}

#[pyclass(frozen, module = "vkfx._native")]
pub struct Device {
    options: Options,
    /// The ordinal of the CUDA device that it works with, if any.
    cuda: Option<i32>,
    /// Empty until the first call, and after a failure that may have left it unusable.
    session: Mutex<Option<Session>>,
}

#[pymethods]
impl Device {
    #[new]
    fn new(name: Option<String>, cuda: Option<i32>, validate: bool) -> Self {
        // No call has a deadline, so it builds only the pipelines that it uses.
        let options = Options { device: name, validate, build_ahead: false };
        Self { options, cuda, session: Mutex::default() }
    }

    /// Its name, and whether it is a software driver.
    fn describe(&self, py: Python) -> PyResult<(String, bool)> {
        self.with_session(py, |Session { gpu, .. }| {
            Ok((gpu.device().name.clone(), gpu.device().is_software()))
        })
    }

    /// Runs a job into `result`, a new array of the job's shape. With a CUDA tensor, the work is queued on
    /// `stream`, and has finished on return only if `wait` or `timed` is set.
    fn run(
        &self,
        py: Python,
        job: &Job,
        result: &Array,
        stream: usize,
        wait: bool,
        timed: bool,
    ) -> PyResult<Vec<Times>> {
        let is_dense = result.count() == 0 || result.span(0).length == result.picture_bytes();
        if result.count() != job.image().count() || !is_dense {
            return Err(value_error("the array for the result does not fit it"));
        }
        // This is no failure to recover from: waiting for CUDA would spoil the caller's capture.
        // SAFETY: the package gives a stream of the tensor's device.
        let check = |link: &Link| unsafe { link.check_stream(Stream(stream)) };
        let timings = self.with_session(py, |session| {
            if let Some(Err(refusal)) = session.cuda.as_ref().map(check) {
                return Ok(Err(refusal));
            }
            session.gpu.set_timing(if timed { Timing::Passes } else { Timing::Off });
            let mut timings = session.submit(job, result, Stream(stream))?;
            if wait || timed || result.place == Place::Host {
                timings.extend(session.finish()?);
            }
            if timed && timings.len() < result.count() {
                return Err(device_error(vkfx::Error::NoTimestamps));
            }
            Ok(Ok(timings))
        })??;
        let times = |Timings { total_us, passes, .. }| {
            (total_us, passes.into_iter().map(|pass| (pass.name, pass.time_us)).collect())
        };
        Ok(timings.into_iter().map(times).collect())
    }

    /// Waits for its work, and frees all that it holds. The next call opens it again.
    fn close(&self, py: Python) {
        py.detach(|| *lock(&self.session) = None);
    }
}

impl Device {
    /// Runs `work` on the open device, without the GIL.
    fn with_session<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Session) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let mut slot = lock(&self.session);
            // While it is out of its slot, a panic closes it.
            let open = || Session::open(&self.options, self.cuda);
            let mut session = slot.take().map_or_else(open, Ok)?;
            let result = work(&mut session);
            if result.is_ok() || session.recover() {
                *slot = Some(session);
            }
            result
        })
    }
}

struct Session {
    /// What each graph that has yet to report has borrowed, oldest first.
    in_flight: VecDeque<Loans>,
    cuda: Option<Link>,
    pool: MappedPool,
    gpu: Standalone,
}

impl Session {
    fn open(options: &Options, cuda: Option<i32>) -> PyResult<Self> {
        let (mut gpu, cuda) = match cuda {
            Some(ordinal) => cuda::open(ordinal, options).map(|(gpu, link)| (gpu, Some(link)))?,
            None => (Standalone::with_options(options).map_err(device_error)?, None),
        };
        let pool = gpu.mapped_pool();
        gpu.set_download_pool(Some(pool.clone()));
        Ok(Self { in_flight: VecDeque::new(), cuda, pool, gpu })
    }

    /// Starts every picture of a job. Returns the timings of those that have finished meanwhile.
    fn submit(&mut self, job: &Job, result: &Array, stream: Stream) -> PyResult<Vec<Timings>> {
        let bytes = job.image().picture_bytes().max(result.picture_bytes());
        let per_frame = (FRAME_BYTES / bytes).clamp(1, FRAME_PICTURES);
        let mut timings = Vec::new();
        for first in (0..result.count()).step_by(per_frame) {
            let indices = first..result.count().min(first + per_frame);
            // SAFETY: the package gives a stream of the tensor's device, and even a frame that fails is ended.
            unsafe {
                self.cuda.iter_mut().try_for_each(|link| link.begin_frame(&self.gpu, stream))?;
                let submitted = self.submit_frame(job, result, indices);
                submitted.and(self.cuda.iter().try_for_each(|link| link.end_frame()))?;
            }
            let reports = self.gpu.take_reports();
            timings.extend(self.deliver(reports));
        }
        Ok(timings)
    }

    /// # Safety
    /// If there is a link, its frame has begun.
    unsafe fn submit_frame(
        &mut self,
        job: &Job,
        result: &Array,
        indices: Range<usize>,
    ) -> PyResult<()> {
        let Self { gpu, pool, cuda, in_flight } = self;
        let (mut graphs, mut loans) = (Vec::new(), Vec::new());
        for index in indices {
            let mut transfers =
                Transfers { gpu, pool, cuda: cuda.as_mut(), loans: Loans::default() };
            graphs.push(job.graph(&mut transfers, result, index)?);
            loans.push(transfers.loans);
        }
        let plans = graphs.iter().map(Plan::new).collect::<Result<Vec<_>, _>>();
        let plans = plans.map_err(device_error)?;
        let submitted = match cuda {
            // SAFETY: the loans stay in flight until their graphs report, and the link is closed last.
            Some(link) => unsafe { link.submit(gpu, &plans, &loans) },
            None => gpu.submit_plans(&plans).map(drop).map_err(device_error),
        };
        in_flight.extend(loans);
        submitted
    }

    /// Waits for all that was started, and returns the remaining timings.
    fn finish(&mut self) -> PyResult<Vec<Timings>> {
        self.cuda.as_ref().map(Link::wait).transpose()?;
        let reports = self.gpu.finish().map_err(device_error)?;
        Ok(self.deliver(reports))
    }

    fn deliver(&mut self, reports: Vec<Report>) -> Vec<Timings> {
        let finished = self.in_flight.drain(..reports.len());
        let deliver = |(loans, report): (Loans, Report)| {
            // SAFETY: a call with a download ends only when it has been delivered or abandoned.
            unsafe { loans.deliver(&report.downloads) };
            report.timings
        };
        finished.zip(reports).filter_map(deliver).collect()
    }

    /// Waits for the work in flight, abandons its downloads, and frees the engine's memory in case that ran
    /// out. Returns whether the device is still good.
    fn recover(&mut self) -> bool {
        let cuda_works = self.cuda.as_ref().is_none_or(|link| link.wait().is_ok());
        let vulkan_works = self.gpu.finish().is_ok() && self.gpu.make_room().is_ok();
        if vulkan_works {
            self.in_flight.clear();
        }
        cuda_works && vulkan_works
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.recover();
    }
}
