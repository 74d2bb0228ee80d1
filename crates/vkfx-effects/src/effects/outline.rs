//! Turns an outline's threshold into steps of depth, for either kind of camera.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DMat4, dvec2, vec2};
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Outline;
use super::shared::Nearness;
use crate::generated::calls;

impl Effect for Outline {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let nearness = Nearness::new(&camera, input.size());
        let DMat4 { y_axis, z_axis, w_axis, .. } = nearness.unproject;
        let threshold = f64::from(self.threshold);
        let least_step = if nearness.is_orthographic() {
            let view_height = y_axis.truncate().length() * f64::from(input.size().y);
            dvec2(0.0, threshold * view_height / z_axis.truncate().length())
        } else {
            // Nearness plus this offset is inversely proportional to distance.
            dvec2(1.0, w_axis.w / z_axis.w) * threshold / (1.0 + threshold)
        };
        let width = self.width.pixels(input.size().y);
        let outline = calls::OutlineShader {
            params: self,
            to_nearness: nearness.from_depth,
            least_step: least_step.as_vec2(),
            reach: (vec2(1.0, FRAC_1_SQRT_2) * width.max(1.0).round()).round().as_ivec2(),
            ink: g.settings().space.working_color(self.color) * width.min(1.0),
            depth,
        };
        Ok(g.step_layer("", outline).sparing_background())
    }
}
