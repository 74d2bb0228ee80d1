//! Lays out the screens of a halftone.

use glam::Vec2;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Halftone;
use crate::generated::calls;

/// The screen angles of cyan, magenta, yellow and black, in degrees relative to black. These angles give
/// the finest moiré.
const ANGLES: [f32; 4] = [-30.0, 30.0, -45.0, 0.0];
/// The dot spacings, in pixels, at which the dots start to fade in and at which they are fully visible.
const FADE: [f32; 2] = [2.0, 3.0];
/// The perimeter of a mid-tone dot, in units of the dot spacing.
const PERIMETER: f32 = 2.4;

impl Effect for Halftone {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let size = self.size.pixels(input.size().y).max(FADE[0]);
        let halftone = calls::HalftoneShader {
            params: self,
            screens: ANGLES.map(|angle| Vec2::from_angle((self.angle + angle).to_radians()) / size),
            softness: PERIMETER / size,
            shown: ((size - FADE[0]) / (FADE[1] - FADE[0])).min(1.0),
        };
        Ok(g.step_layer("", halftone))
    }
}
