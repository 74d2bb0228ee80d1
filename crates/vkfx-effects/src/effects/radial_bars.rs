//! A ring of bars. The values that are the same for every pixel are computed here, once per frame.

use glam::{Vec2, vec2};
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::{RadialBars, RadialBarsFit};
use crate::generated::calls;

impl Effect for RadialBars {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let size = input.size().as_vec2();
        let scale = match self.fit {
            RadialBarsFit::Contain => Vec2::splat(size.min_element()).recip(),
            RadialBarsFit::Stretch => size.recip(),
        };
        let pixel = scale.max_element();
        let longest = self.min_length.max(self.max_length) + self.pulsate_strength;
        let bounds = vec2((self.inner_radius - pixel).max(0.0), longest + pixel);
        let distinct = self.distinct_bars();
        let listed = self.values.as_ref().map_or(1, |values| values.len().max(1));
        let with_reciprocal = |count: f32| vec2(count, count.recip());
        let bars = calls::RadialBarsShader {
            params: self,
            origin: self.center * size,
            scale,
            footprint: if self.antialias { scale } else { Vec2::ZERO },
            squared_bounds: bounds * bounds,
            distinct: with_reciprocal(distinct as f32),
            listed: with_reciprocal(listed as f32),
        };
        Ok(g.step_layer("", bars))
    }

    fn list_length(&self, _: usize) -> Option<usize> {
        Some(self.distinct_bars() as usize)
    }
}

impl RadialBars {
    /// How many bars there are before their heights repeat.
    fn distinct_bars(&self) -> u32 {
        self.bars.unsigned_abs().div_ceil(self.symmetry.unsigned_abs().max(1)).max(1)
    }
}
