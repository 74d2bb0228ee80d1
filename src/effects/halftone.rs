//! Lays out the screens of a halftone.

use glam::Vec2;

use super::Halftone;
use crate::generated::calls;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture};

/// Of cyan, magenta, yellow and black, in degrees from black. At these, their moiré is finest.
const ANGLES: [f32; 4] = [-30.0, 30.0, -45.0, 0.0];
/// The sizes in pixels at which dots start to show, and show in full.
const FADE: [f32; 2] = [2.0, 3.0];
/// The perimeter of a middling dot, in cells.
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
