//! SMAA as one fused kernel, which lists the edges of a tile, and blends across the lines that they lie on.

use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Smaa;
use crate::generated::calls;

impl Effect for Smaa {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let smooth = calls::SmaaShader { params: self, source: input.color };
        Ok(g.compute_layer("", smooth, input.size()))
    }
}
