//! Draws a picture's depth, normals and motion as effects receive them.

use vkfx_core::{
    Blend, Effect, EffectError, Format, Graph, Layer, NormalSpace, Picture, SceneData,
};

use super::DebugView;
use crate::generated::calls;

impl Effect for DebugView {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let SceneData { motion: vectors, jitter, previous_jitter, .. } = g.scene_data(&input);
        // Every buffer is bound whatever is shown, so that switching between them needs no other pipeline.
        let normals = g.normals(&input, NormalSpace::World).ok();
        let (motion, camera_motion) = (g.motion(&input).ok(), g.camera_motion(&input).ok());
        let reactive = g.reactive(&input);

        let [previous, next] = g.effect_history(&self.cache, input.size(), Format::RgbaF16.into());
        let remember = g.step_layer("remember", calls::DebugRemember { source: input.color });
        g.draw_into(remember, next);

        let view = calls::DebugViewShader {
            params: self,
            camera,
            jitter,
            previous_jitter,
            has_normals: normals.is_some(),
            has_motion: motion.is_some(),
            has_both_motions: vectors.is_some() && camera_motion.is_some(),
            has_reactive: reactive.is_some(),
            depth,
            normals,
            motion,
            camera_motion,
            reactive,
            previous,
        };
        Ok(g.step_layer("", view))
    }
}
