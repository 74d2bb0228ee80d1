//! Sharpening as one fused kernel, which loads each texel about once.

use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Sharpen;
use crate::generated::calls;

impl Effect for Sharpen {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let sharpen = calls::SharpenShader { params: self, source: input.color };
        Ok(g.compute_layer("", sharpen, input.size()))
    }
}
