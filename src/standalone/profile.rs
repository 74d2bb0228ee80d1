//! Times graphs in a way that a GPU cannot flatter.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec4};

use super::Standalone;
use crate::generated::calls;
use crate::gpu::Texture;
use crate::{
    Bitmap, Error, Graph, HostImage, Image, ImageState, Layout, Plan, Settings, Timing, Timings,
};

/// An idle GPU drops its clocks severalfold, and needs about this long under load to raise them.
const WARM_UP: Duration = Duration::from_millis(400);
/// A pause too short for the clocks to drop.
const STAYS_WARM: Duration = Duration::from_millis(15);
/// Inputs and outputs rotate through this much memory, which no cache holds.
const ROTATION_BYTES: usize = 512 << 20;
const MAX_COPIES: usize = 16;
/// Enough work in one submission that the GPU never waits for the host.
const RUNS_PER_SUBMISSION: usize = 16;
/// The columns and rows that one group of `copy.comp` covers with one pixel a thread.
const COPY_GROUP: UVec2 = UVec2::new(16, 8);
/// The pixels a thread, across and down, of the copies that compete to be the floor.
const COPY_SHAPES: [UVec2; 4] =
    [UVec2::new(1, 1), UVec2::new(2, 1), UVec2::new(2, 2), UVec2::new(4, 2)];

/// The spread of one measurement over many runs, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The median.
    pub median_us: f64,
    /// The fastest run.
    pub min_us: f64,
    /// The 95th percentile.
    pub p95_us: f64,
}

impl Summary {
    /// Percentiles by nearest rank, of at least one time.
    fn of(times: impl Iterator<Item = f64>) -> Self {
        let mut times: Vec<f64> = times.collect();
        times.sort_by(f64::total_cmp);
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Self { median_us: percentile(50), min_us: times[0], p95_us: percentile(95) }
    }
}

/// What a graph costs.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The whole graph, between two timestamps.
    pub total: Summary,
    /// Each pass, from further runs with a timestamp after every one.
    pub passes: Vec<(String, Summary)>,
}

/// Times work from one picture to an RGBA16F image of its size, both on the device.
///
/// Work is a function that declares passes from a source image to a target image.
pub struct Profiler<'a> {
    gpu: &'a mut Standalone,
    copies: Vec<(Bitmap, Texture)>,
    /// When the GPU last finished timed work.
    busy_until: Option<Instant>,
    /// The settings of the graphs to time.
    pub settings: Settings,
    /// How many runs are timed. At least one is.
    pub runs: usize,
}

impl<'a> Profiler<'a> {
    /// Opaque white noise. A GPU copies smooth pictures faster, because it compresses them.
    pub fn noise(size: UVec2) -> Bitmap {
        let mut random = fastrand::Rng::with_seed(1);
        Bitmap::from_fn(size, Layout::HALF, |_| {
            Vec4::new(random.f32(), random.f32(), random.f32(), 1.0)
        })
    }

    /// A profiler for work on this picture.
    pub fn new(gpu: &'a mut Standalone, input: &Bitmap) -> Result<Self, Error> {
        gpu.check_size(input.size())?;
        let software = gpu.device().is_software();
        let count = if software { 1 } else { ROTATION_BYTES.div_ceil(2 * input.bytes().len()) };
        let copy = |_| {
            let target = Texture::working(&gpu.engine.device, input.size(), Layout::HALF.format)?;
            Ok((input.duplicate(), target))
        };
        let copies = (0..count.min(MAX_COPIES)).map(copy).collect::<Result<_, Error>>()?;
        Ok(Self {
            gpu,
            copies,
            busy_until: None,
            settings: Settings::default(),
            runs: if software { 5 } else { 100 },
        })
    }

    /// The device, for other work between measurements.
    pub fn gpu(&mut self) -> &mut Standalone {
        self.gpu
    }

    /// The cost of the work as a whole, and of each pass.
    pub fn profile(&mut self, work: impl Fn(&mut Graph, Image, Image)) -> Result<Profile, Error> {
        let total = self.total(&work)?;
        let runs = self.sample(Timing::Passes, &work)?;
        let passes = runs[0].passes.iter().enumerate().map(|(index, pass)| {
            (pass.name.clone(), Summary::of(runs.iter().map(|run| run.passes[index].time_us)))
        });
        Ok(Profile { total, passes: passes.collect() })
    }

    /// The cost of the work as a whole.
    pub fn total(&mut self, work: impl Fn(&mut Graph, Image, Image)) -> Result<Summary, Error> {
        Ok(Summary::of(self.sample(Timing::Total, &work)?.iter().map(|run| run.total_us)))
    }

    /// The host's time to declare, plan and record the work in a steady frame, without submitting.
    pub fn recording(&mut self, work: impl Fn(&mut Graph, Image, Image)) -> Result<Summary, Error> {
        /// Enough for every frame slot to have made its pools.
        const WARM_UP_FRAMES: usize = 8;
        let frame = |_| {
            let start = Instant::now();
            let g = graph(self.settings, &self.copies[0], &work);
            let plan = Plan::new(&g)?;
            let planning = start.elapsed();
            let recording = self.gpu.start(&[plan])?;
            self.gpu.finished.clear();
            Ok((planning + recording).as_secs_f64() * 1e6)
        };
        let times: Vec<f64> =
            (0..WARM_UP_FRAMES + self.runs.max(1)).map(frame).collect::<Result<_, Error>>()?;
        self.gpu.finish()?;
        Ok(Summary::of(times.into_iter().skip(WARM_UP_FRAMES)))
    }

    /// F: the median time, in microseconds, of the fastest plain copy of noise at this size.
    pub fn copy_floor(&mut self) -> Result<f64, Error> {
        let size = self.copies[0].0.size();
        let mut profiler = Profiler::new(self.gpu, &Self::noise(size))?;
        profiler.runs = self.runs;
        COPY_SHAPES.into_iter().try_fold(f64::INFINITY, |fastest, shape| {
            let groups = (size + COPY_GROUP * shape - 1) / (COPY_GROUP * shape);
            let [across, down] = shape.as_ivec2().into();
            let time = profiler.total(|g, source, target| {
                g.dispatch("copy", calls::Copy { source, target, across, down }, groups);
            })?;
            Ok(fastest.min(time.median_us))
        })
    }

    fn sample(
        &mut self,
        timing: Timing,
        work: &dyn Fn(&mut Graph, Image, Image),
    ) -> Result<Vec<Timings>, Error> {
        let Self { gpu, copies, busy_until, settings, runs } = self;
        let software = gpu.device().is_software();
        let batch = if software { 1 } else { RUNS_PER_SUBMISSION };
        let graphs: Vec<Graph> =
            copies.iter().cycle().take(batch).map(|copy| graph(*settings, copy, work)).collect();

        let before = std::mem::replace(&mut gpu.engine.timing, timing);
        let reports = (|| {
            // Pipelines are built here, while the GPU idles, so the warm-up starts after.
            gpu.submit(&graphs)?;
            gpu.finish()?;
            let warm = software || busy_until.is_some_and(|then| then.elapsed() < STAYS_WARM);
            let start = Instant::now();
            while !warm && start.elapsed() < WARM_UP {
                gpu.submit(&graphs)?;
            }
            let mut reports = Vec::new();
            for _ in 0..runs.div_ceil(batch).max(1) {
                reports.extend(gpu.submit(&graphs)?);
            }
            reports.extend(gpu.finish()?);
            *busy_until = Some(Instant::now());
            Ok::<_, Error>(reports)
        })();
        gpu.engine.timing = before;
        let timed = reports?.into_iter().rev().take((*runs).max(1));
        timed.map(|report| report.timings.ok_or(Error::NoTimestamps)).collect()
    }
}

fn graph(
    settings: Settings,
    (input, output): &(Bitmap, Texture),
    work: &dyn Fn(&mut Graph, Image, Image),
) -> Graph {
    let mut g = Graph::new(settings);
    let (source, target) = (g.bitmap(input), g.image(output.size, Layout::HALF));
    work(&mut g, source, target);
    let output = output.describe([ImageState::STORED.discarded(), ImageState::STORED]);
    // SAFETY: the texture is the profiler's, and outlives every submission. Its handles go in last,
    // so that `work` cannot keep them.
    g.redirect(target, unsafe { HostImage::new(output) });
    g
}

impl Drop for Profiler<'_> {
    fn drop(&mut self) {
        // After an error, frames that write the targets may still be running.
        let _ = self.gpu.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let summary = Summary::of((1..=100).rev().map(f64::from));
        assert_eq!(summary, Summary { median_us: 50.0, min_us: 1.0, p95_us: 95.0 });
        assert_eq!(Summary::of([7.0].into_iter()).p95_us, 7.0);
    }
}
