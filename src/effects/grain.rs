//! Chooses each frame's pattern of grain.

use super::Grain;
use crate::generated::calls;
use crate::shader::Rare;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture, Settings};

/// How far along the hash's inputs the next pattern and the next seed start. As in the R2 sequence,
/// small multiples of them stay far apart.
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
        // A frame's time may be rounded to just short of the change that falls on it.
        let time = time + 1e-7;
        let time = loop_period.map_or(time, |period| time.rem_euclid(period));
        (time * f64::from(self.rate)).floor() as i64 as u32
    }
}
