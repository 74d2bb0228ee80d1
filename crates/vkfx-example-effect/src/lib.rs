//! Effects for vkfx: [`Duotone`] is a per-pixel step, [`Afterimage`] has a pass in its header, and
//! [`Mosaic`] is a pair of kernels that Rust arranges.

use vkfx::glam::UVec2;
use vkfx::shader::groups;
use vkfx::{Blend, Effect, EffectError, Graph, Layer, Picture};

use generated::calls;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use generated::effects::*;

/// The group size of both kernels.
const GROUP: UVec2 = UVec2::new(16, 8);

impl Effect for Mosaic {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (source, size) = (input.color, input.size());
        let count = groups(size, UVec2::splat(self.side as u32));
        let means = g.color_image(count);
        let average = calls::MosaicMeans { side: self.side, size: size.as_ivec2(), source, means };
        g.dispatch("means", average, groups(count, GROUP));
        Ok(g.kernel_layer("", calls::MosaicShader { params: self, means }, groups(size, GROUP)))
    }
}
