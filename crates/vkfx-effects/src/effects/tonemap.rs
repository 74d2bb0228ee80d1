//! Tells the shader which of its curves it needs.

use vkfx_core::shader::Rare;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::{Tonemap, TonemapOperator};
use crate::generated::calls;

impl Effect for Tonemap {
    fn layer(&self, g: &mut Graph, _: Picture, _: Blend) -> Result<Layer, EffectError> {
        let tonemap = calls::TonemapShader {
            params: self,
            gain: self.exposure.exp2(),
            other_curve: Rare(self.operator != TonemapOperator::Agx),
            has_room: Rare(self.peak > 1.0),
        };
        Ok(g.step_layer("", tonemap))
    }
}
