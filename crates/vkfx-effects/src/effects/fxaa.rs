//! FXAA as one fused kernel, which lists the edge pixels of a tile and then smooths them.

use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Fxaa;
use crate::generated::calls;

impl Effect for Fxaa {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let smooth = calls::FxaaShader { params: self, source: input.color };
        Ok(g.compute_layer("", smooth, input.size()))
    }
}
