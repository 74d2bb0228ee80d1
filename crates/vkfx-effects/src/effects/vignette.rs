//! Folds a vignette's shape into two scales and offsets.

use glam::{Vec2, Vec4, vec2};
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Vignette;
use crate::generated::calls;

impl Effect for Vignette {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let size = input.size().as_vec2();
        // The weight of each axis in the distance from the centre, scaled so that a corner is at distance
        // 1.
        let corner = Vec2::ONE.normalize().lerp(size.normalize(), self.roundness).normalize();
        let scale = 2.0 * corner / size;
        // Even a hard edge fades over a pixel.
        let softness = self.softness.max(scale.min_element());
        let vignette = calls::VignetteShader {
            params: self,
            to_ellipse: Vec4::from((scale, -2.0 * corner * self.center)),
            to_fade: vec2(1.0, -self.radius) / softness,
            shade: g.settings().space.working_color(self.color) * self.intensity,
        };
        Ok(g.step_layer("", vignette))
    }
}
