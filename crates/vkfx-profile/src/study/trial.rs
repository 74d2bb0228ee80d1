//! One chain of a study, prepared for a particular input and format.

use glam::UVec2;
use vkfx_core::graph::GraphError;
use vkfx_core::{Bitmap, EffectError, Error, Format, Graph, Image, Picture, SceneData, Settings};
use vkfx_render::Render;

use crate::{Pixels, Profiler, Row, TestScene};

pub(super) struct Trial {
    /// The index of this chain among the study's cases.
    pub case: usize,
    pub render: Render,
    pub settings: Settings,
    pub scene: Option<TestScene>,
    pub output_size: UVec2,
    /// The chain's graph, ending in a download. It serves for checks, building pipelines and comparing
    /// pictures, and is not the graph that is timed.
    pub graph: Graph,
}

impl Trial {
    pub fn new(
        case: usize,
        mut render: Render,
        scene: Option<TestScene>,
        input: &Bitmap,
        stored: Format,
        format: Pixels,
    ) -> Self {
        if let Some(scene) = &scene {
            (render.depth, render.camera) = (Some(scene.depth.clone()), Some(scene.camera));
        }
        let settings = render.settings(stored);
        let mut graph = Graph::new(settings);
        let start = graph.load(input);
        let result = apply(&mut graph, &render, scene.as_ref(), start);
        graph.download(result, format.layout());
        Self { case, render, settings, scene, output_size: result.size(), graph }
    }

    pub fn work(&self) -> impl Fn(&mut Graph, Image, Image) {
        |g, source, target| {
            let start = g.import(source);
            let result = apply(g, &self.render, self.scene.as_ref(), start);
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
        use EffectError::{NeedsCamera, NeedsDepth, NeedsMotion, NeedsPreviousCamera};
        matches!(
            self.graph.check(),
            Err(GraphError::Effect {
                error: NeedsDepth | NeedsCamera | NeedsMotion | NeedsPreviousCamera,
                ..
            })
        )
    }
}

/// Applies the chain, with the test scene's motion and the jitter that a game would give that chain.
fn apply(g: &mut Graph, render: &Render, scene: Option<&TestScene>, start: Picture) -> Picture {
    if let Some(scene) = scene {
        let [previous_jitter, jitter] =
            [g.settings().previous_frame(), *g.settings()].map(|frame| {
                let sampling = render.preset.chain.sampling(&frame, start.size().y);
                sampling.map(|sampling| sampling.jitter).unwrap_or_default()
            });
        let data = SceneData { jitter, previous_jitter, ..scene.data(g) };
        g.set_scene_data(&start, data);
    }
    render.apply(g, start)
}
