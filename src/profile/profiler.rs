//! Times graphs in a way that a GPU cannot flatter.

use std::time::Instant;

use glam::UVec2;

use super::pictures::noise;
use super::sampling::Sampler;
use super::{ClockCheck, Profile, Summary};
use crate::generated::calls;
use crate::gpu::Texture;
use crate::shader::groups;
use crate::{
    Bitmap, Error, Graph, HostImage, Image, ImageState, Layout, Plan, Settings, Standalone, Timing,
    Timings,
};

/// Inputs and outputs rotate through this much memory, which no cache holds.
const ROTATION_BYTES: usize = 512 << 20;
const MAX_COPIES: usize = 16;
/// The columns and rows that one group of `copy.comp` covers with one pixel a thread.
const COPY_GROUP: UVec2 = UVec2::new(16, 8);
/// The pixels a thread, across and down, of the copies that compete to be the floor.
const COPY_SHAPES: [UVec2; 4] =
    [UVec2::new(1, 1), UVec2::new(2, 1), UVec2::new(2, 2), UVec2::new(4, 2)];

/// Declares passes from a source image to a target image.
pub type Work<'a> = &'a dyn Fn(&mut Graph, Image, Image);

/// Times [`Work`] from one picture to another, both on the device.
///
/// It warms the GPU up before a measurement, unless that follows the last without a pause.
pub struct Profiler<'a> {
    gpu: &'a mut Standalone,
    sampler: Sampler,
    inputs: Vec<Bitmap>,
    /// One for each input.
    targets: Vec<Texture>,
    output: Layout,
    on_noise: bool,
    /// The settings of the graphs to time.
    pub settings: Settings,
    /// How many runs are timed. At least one is.
    pub runs: usize,
}

impl<'a> Profiler<'a> {
    /// Opaque white noise. A GPU copies smooth pictures faster, because it compresses them.
    pub fn noise(size: UVec2) -> Bitmap {
        noise(size, Layout::HALF)
    }

    /// A profiler for work from this picture to an RGBA16F image of its size.
    pub fn new(gpu: &'a mut Standalone, input: &Bitmap) -> Result<Self, Error> {
        gpu.check_size(input.size())?;
        let software = gpu.device().is_software();
        let count = if software { 1 } else { ROTATION_BYTES.div_ceil(2 * input.bytes().len()) };
        // A clone would share its image on the device.
        let copy = |_| Bitmap::new(input.size(), input.layout(), input.bytes().to_vec());
        let others = (1..count.min(MAX_COPIES)).flat_map(copy);
        let mut profiler = Self {
            gpu,
            sampler: Sampler::default(),
            inputs: others.chain([input.clone()]).collect(),
            targets: Vec::new(),
            output: Layout::HALF,
            on_noise: false,
            settings: Settings::default(),
            runs: if software { 5 } else { 100 },
        };
        profiler.set_output(input.size(), Layout::HALF)?;
        Ok(profiler)
    }

    /// A profiler for work from noise in this layout to an image like it.
    pub fn on_noise(gpu: &'a mut Standalone, size: UVec2, layout: Layout) -> Result<Self, Error> {
        gpu.check_size(size)?;
        let mut profiler = Self::new(gpu, &noise(size, layout))?;
        profiler.on_noise = true;
        profiler.set_output(size, layout)?;
        Ok(profiler)
    }

    /// Gives the target image another size or layout.
    pub fn set_output(&mut self, size: UVec2, layout: Layout) -> Result<(), Error> {
        if self.targets.first().is_some_and(|old| (old.size, self.output) == (size, layout)) {
            return Ok(());
        }
        self.gpu.check_size(size)?;
        self.gpu.finish()?;
        let target = |_| self.gpu.texture(size, layout.format);
        self.targets = self.inputs.iter().map(target).collect::<Result<_, _>>()?;
        self.output = layout;
        Ok(())
    }

    /// The picture that work starts from.
    pub fn input(&self) -> &Bitmap {
        &self.inputs[0]
    }

    /// The device, for other work between measurements.
    pub fn gpu(&mut self) -> &mut Standalone {
        self.gpu
    }

    /// The cost of the work as a whole, and of each pass and effect.
    pub fn profile(&mut self, work: impl Fn(&mut Graph, Image, Image)) -> Result<Profile, Error> {
        Ok(self.alternate(&[(self.settings, &work)], Timing::Passes)?.remove(0))
    }

    /// The cost of the work as a whole.
    pub fn total(&mut self, work: impl Fn(&mut Graph, Image, Image)) -> Result<Summary, Error> {
        Ok(self.alternate(&[(self.settings, &work)], Timing::Total)?[0].total)
    }

    /// The cost of each rival. They take turns, so that a drifting clock rate favours none.
    /// Under [`Timing::Passes`], further runs time each pass.
    pub fn alternate(
        &mut self,
        rivals: &[(Settings, Work)],
        timing: Timing,
    ) -> Result<Vec<Profile>, Error> {
        let graphs: Vec<_> =
            rivals.iter().map(|&(settings, work)| self.rotation(settings, work)).collect();
        let mut sample = |timing| self.sampler.sample(self.gpu, &graphs, timing, self.runs.max(1));
        let whole = sample(Timing::Total)?;
        let frames = if timing == Timing::Passes { sample(timing)? } else { whole.clone() };
        let profile = |((graphs, whole), frames): ((&Vec<Graph>, Vec<Timings>), _)| {
            let total = Summary::of(whole.iter().map(|frame| frame.total_us));
            let footprint = Plan::new(&graphs[0])?.footprint();
            Ok(Profile { total: total.expect("there is a run"), footprint, frames })
        };
        graphs.iter().zip(whole).zip(frames).map(profile).collect()
    }

    /// How the timestamps agree with the wall clock, over a long batch of the work.
    pub fn check_clock(
        &mut self,
        work: impl Fn(&mut Graph, Image, Image),
    ) -> Result<ClockCheck, Error> {
        let graphs = self.rotation(self.settings, &work);
        self.sampler.check_clock(self.gpu, graphs)
    }

    /// The host's time to declare, plan and record the work in a steady frame, without submitting.
    pub fn recording(&mut self, work: impl Fn(&mut Graph, Image, Image)) -> Result<Summary, Error> {
        /// Enough for every frame slot to have made its pools.
        const WARM_UP_FRAMES: usize = 8;
        let frames = WARM_UP_FRAMES + self.runs.max(1);
        let frame = |_| {
            // A thread that sleeps on the device may wake on another core, or with empty caches.
            while !self.gpu.device().is_software() && self.gpu.would_wait() {
                std::hint::spin_loop();
            }
            let start = Instant::now();
            let g = self.graph(0, self.settings, &work);
            let plan = Plan::new(&g)?;
            let planning = start.elapsed();
            let recording = self.gpu.start(&[plan])?;
            self.gpu.forget_reports();
            Ok((planning + recording).as_secs_f64() * 1e6)
        };
        let times: Vec<f64> = (0..frames).map(frame).collect::<Result<_, Error>>()?;
        self.gpu.finish()?;
        Ok(Summary::of(times.into_iter().skip(WARM_UP_FRAMES)).expect("there is a run"))
    }

    /// F: the median time, in microseconds, of the fastest plain copy of RGBA16F noise of the
    /// input's size.
    pub fn copy_floor(&mut self) -> Result<f64, Error> {
        let size = self.input().size();
        let pictures = [self.input().layout(), self.output];
        if !self.on_noise || pictures != [Layout::HALF; 2] || self.targets[0].size != size {
            let mut profiler = Profiler::on_noise(self.gpu, size, Layout::HALF)?;
            profiler.runs = self.runs;
            return profiler.copy_floor();
        }
        let copies = COPY_SHAPES.map(|shape| {
            let groups = groups(size, COPY_GROUP * shape);
            let [across, down] = shape.as_ivec2().into();
            move |g: &mut Graph, source, target| {
                g.dispatch("copy", calls::Copy { source, target, across, down }, groups);
            }
        });
        let rivals = copies.each_ref().map(|copy| (Settings::default(), copy as Work));
        let profiles = self.alternate(&rivals, Timing::Total)?;
        Ok(profiles.iter().map(|copy| copy.total.median_us).fold(f64::INFINITY, f64::min))
    }

    /// The work's graph for each input and its target.
    fn rotation(&self, settings: Settings, work: Work) -> Vec<Graph> {
        (0..self.inputs.len()).map(|copy| self.graph(copy, settings, work)).collect()
    }

    fn graph(&self, copy: usize, settings: Settings, work: Work) -> Graph {
        let (mut g, output) = (Graph::new(settings), &self.targets[copy]);
        let (source, target) = (g.bitmap(&self.inputs[copy]), g.image(output.size, self.output));
        work(&mut g, source, target);
        let output = output.describe([ImageState::STORED.discarded(), ImageState::STORED]);
        // SAFETY: the texture is the profiler's, and outlives every submission. Its handles go in
        // last, so that `work` cannot keep them.
        g.redirect(target, unsafe { HostImage::new(output) });
        g
    }
}

impl Drop for Profiler<'_> {
    fn drop(&mut self) {
        // After an error, frames that write the targets may still be running.
        let _ = self.gpu.finish();
    }
}
