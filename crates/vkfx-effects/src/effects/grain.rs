//! Chooses each frame's pattern of grain.

use vkfx_core::shader::Rare;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture, Settings};

use super::Grain;
use crate::generated::calls;

/// The offsets in the hash's input from one pattern to the next, and from one seed to the next. They are
/// the constants of the R2 low-discrepancy sequence, so their small multiples stay far apart.
const STRIDES: [u32; 2] = [3_242_174_889, 2_447_445_414];

impl Effect for Grain {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let pattern = (self.patterns_so_far(g.settings()).wrapping_mul(STRIDES[0]))
            .wrapping_add(self.seed.cast_unsigned().wrapping_mul(STRIDES[1]));
        let cell = self.size.pixels(input.size().y).round().max(1.0) as i32;
        let (pattern, coarse) = (pattern.cast_signed(), Rare(cell > 2));
        let grain = calls::GrainShader { params: self, pattern, cell, coarse };
        Ok(g.step_layer("", grain))
    }
}

impl Grain {
    fn patterns_so_far(&self, &Settings { time, loop_period, .. }: &Settings) -> u32 {
        // When the pattern changes exactly on a frame, rounding may put the frame's time just before the
        // change.
        let time = time + 1e-7;
        let time = loop_period.map_or(time, |period| time.rem_euclid(period));
        (time * f64::from(self.rate)).floor() as i64 as u32
    }
}
