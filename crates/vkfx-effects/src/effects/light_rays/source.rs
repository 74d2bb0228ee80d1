//! Selects the light that casts rays: what exceeds the threshold and, with depth, only the background.

use vkfx_core::{EffectError, Graph, Image, Picture};

use crate::effects::{LightRays, LightRaysOcclusion};
use crate::generated::calls;

impl LightRays {
    pub(super) fn source(&self, g: &Graph, input: Picture) -> Result<Emitter, EffectError> {
        let occluders = match self.occlusion {
            LightRaysOcclusion::Auto => input.scene.depth.zip(input.scene.camera),
            LightRaysOcclusion::Depth => Some((input.require_depth()?, input.require_camera()?)),
            LightRaysOcclusion::None => None,
        };
        Ok(Emitter {
            color: if occluders.is_some() { g.background_of(&input) } else { input.color },
            threshold: self.threshold,
            depth: occluders.map(|(depth, _)| depth),
            far_depth: occluders.map_or(1.0, |(_, camera)| camera.far_depth()),
        })
    }
}

/// The picture, and which parts of it cast rays.
pub struct Emitter {
    pub color: Image,
    pub threshold: f32,
    pub depth: Option<Image>,
    pub far_depth: f32,
}

impl Emitter {
    pub fn emission(&self, g: &mut Graph) -> Image {
        let &Self { color, threshold, depth, far_depth } = self;
        let has_depth = depth.is_some();
        let call = calls::RaysEmit { threshold, has_depth, far_depth, source: color, depth };
        let layer = g.step_layer("emit", call);
        g.draw(layer, color.size())
    }
}
