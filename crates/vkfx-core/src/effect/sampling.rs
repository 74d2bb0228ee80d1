//! How an effect that accumulates frames tells an earlier one, which draws a scene, where to sample it.

use std::mem::replace;

use glam::Vec2;

use super::{Effect, Graph};

/// How to render one frame for an effect that accumulates frames, such as temporal antialiasing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// The offset of the sample in each pixel, as in [`SceneData::jitter`](super::SceneData::jitter).
    pub jitter: Vec2,
    /// Is added to the level of detail of textures.
    pub mip_bias: f32,
}

impl Graph {
    /// Runs `declare`, whose picture will be given to `later`. Effects in it that draw a scene then sample
    /// that as `later` [asks](Effect::sampling). A chain does this for its own stages.
    pub fn feeding<T>(&mut self, later: &dyn Effect, declare: impl FnOnce(&mut Self) -> T) -> T {
        let sampling = later.sampling(self.settings.frame_number().into());
        self.with_sampling(sampling.or(self.sampling), declare)
    }

    /// Runs `declare` with another [`sampling`](Self::sampling).
    pub fn with_sampling<T>(
        &mut self,
        sampling: Option<Sampling>,
        declare: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = replace(&mut self.sampling, sampling);
        let result = declare(self);
        self.sampling = outer;
        result
    }

    /// How a later effect wants a scene to be sampled, if one will antialias it. An effect that follows this
    /// gives the jitter on with [`Layer::with_scene_data`](super::Layer::with_scene_data).
    pub fn sampling(&self) -> Option<Sampling> {
        self.sampling
    }
}
