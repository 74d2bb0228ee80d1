//! One chain of a study, prepared for a particular input and format.

use glam::UVec2;
use vkfx_core::graph::GraphError;
use vkfx_core::{Bitmap, EffectError, Error, Format, Graph, Image, Settings};
use vkfx_render::Render;

use crate::{Pixels, Profiler, Row};

pub(super) struct Trial {
    /// The index of this chain among the study's cases.
    pub case: usize,
    pub render: Render,
    pub settings: Settings,
    pub in_test_scene: bool,
    pub output_size: UVec2,
    /// The chain's graph, ending in a download. It serves for checks, building pipelines and comparing
    /// pictures, and is not the graph that is timed.
    pub graph: Graph,
}

impl Trial {
    pub fn new(
        case: usize,
        render: Render,
        input: &Bitmap,
        stored: Format,
        format: Pixels,
    ) -> Self {
        let settings = render.settings(stored);
        let mut graph = Graph::new(settings);
        let start = graph.load(input);
        let result = render.apply(&mut graph, start);
        graph.download(result, format.layout());
        Self { case, render, settings, in_test_scene: false, output_size: result.size(), graph }
    }

    pub fn work(&self) -> impl Fn(&mut Graph, Image, Image) {
        |g, source, target| {
            let start = g.import(source);
            let result = self.render.apply(g, start);
            g.export(result, target);
        }
    }

    pub fn add_details(&self, profiler: &mut Profiler, row: &mut Row) -> Result<(), Error> {
        profiler.settings = self.settings;
        row.clock = Some(profiler.check_clock(self.work())?);
        row.recording = Some(profiler.recording(self.work())?);
        let described = profiler.gpu().pipeline_builder().footprint(&self.graph)?;
        for (pass, described) in row.profile.footprint.passes.iter_mut().zip(described.passes) {
            pass.statistics = described.statistics;
        }
        Ok(())
    }

    pub fn needs_scene(&self) -> bool {
        use EffectError::{NeedsCamera, NeedsDepth};
        matches!(
            self.graph.check(),
            Err(GraphError::Effect { error: NeedsDepth | NeedsCamera, .. })
        )
    }
}
