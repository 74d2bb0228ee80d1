//! The images that timed work reads and writes, and the graph of each run between them.

use vkfx_core::gpu::Texture;
use vkfx_core::{Bitmap, Graph, HostImage, ImageDesc, ImageState, Layout, Settings};

use super::Work;
use super::sampling::Workload;

/// In seconds. A history advances only if the time does. But a warm-up is thousands of frames, and at their
/// real length an animation would be far from the moment that was to be timed.
const TICK: f64 = 1e-6;

pub(super) struct Images {
    pub inputs: Vec<Bitmap>,
    /// One target image for each copy of the input.
    pub targets: Vec<Texture>,
    pub output: Layout,
}

impl Images {
    /// Builds the work's graph once for each pair of input and target images.
    pub fn workload<'a>(&'a self, settings: Settings, work: Work<'a>) -> Workload<'a> {
        let rotation =
            (0..self.inputs.len()).map(|copy| self.graph(copy, settings, work)).collect();
        let later = Box::new(move |frames| self.later(frames, settings, work));
        Workload { rotation, later, before_each: Vec::new() }
    }

    /// The graph of the run that comes this many frames after `settings`.
    pub fn later(&self, frames: u32, settings: Settings, work: Work) -> Graph {
        let time = settings.time + TICK * f64::from(frames);
        let frame = Some(settings.frame_number().wrapping_add(frames));
        self.graph(frames as usize % self.inputs.len(), Settings { time, frame, ..settings }, work)
    }

    fn graph(&self, copy: usize, settings: Settings, work: Work) -> Graph {
        let (mut g, output) = (Graph::new(settings), &self.targets[copy]);
        let (source, target) = (g.bitmap(&self.inputs[copy]), g.image(output.size(), self.output));
        work(&mut g, source, target);
        let Layout { color_space, alpha, .. } = self.output;
        let states = [ImageState::STORED.discarded(), ImageState::STORED];
        let output = ImageDesc { color_space, alpha, ..output.describe(states) };
        // SAFETY: the profiler owns the texture, which outlives every submission. Its handles are only added
        // after `work` has returned, so `work` cannot keep them.
        g.redirect(target, unsafe { HostImage::new(output) });
        g
    }
}
