//! One fused kernel, which lists a tile's edge pixels before it smooths them.

use glam::UVec2;

use super::Fxaa;
use crate::generated::calls;
use crate::shader::groups;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture};

/// The pixels of one group.
const TILE: UVec2 = UVec2::new(32, 16);

impl Effect for Fxaa {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let smooth = calls::FxaaShader { params: self, source: input.color };
        Ok(g.kernel_layer("", smooth, groups(input.size(), TILE)))
    }
}
