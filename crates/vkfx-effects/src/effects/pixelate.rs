//! Averages columns, then rows, and looks each pixel up in the result.

use glam::{UVec2, uvec2};
use vkfx_core::shader::groups;
use vkfx_core::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

use super::Pixelate;
use crate::generated::calls;

impl Effect for Pixelate {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let side = self.size.pixels(input.size().y).round().max(1.0);
        let columns = mean(g, "columns", input.color, uvec2(1, side as u32));
        let means = mean(g, "rows", columns, uvec2(side as u32, 1));
        Ok(g.step_layer("", calls::PixelateShader { params: self, to_square: side.recip(), means }))
    }
}

fn mean(g: &mut Graph, part: &'static str, source: Image, run: UVec2) -> Image {
    let means = g.color_image(groups(source.size(), run));
    let (size, run) = (source.size().as_ivec2(), run.as_ivec2());
    g.compute(part, calls::PixelateMean { size, run, source, means }, means.size());
    means
}
