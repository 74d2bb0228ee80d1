//! Motion blur in two passes: sum up the motion of each tile, and then blur.

use vkfx_core::shader::groups;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Layout, Picture};

use super::MotionBlur;
use crate::generated::calls;

/// The texture reads of a pixel among silhouettes, with the longest streaks.
const MOST_TAPS: u32 = 512;

impl Effect for MotionBlur {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let scaled = g.scaled_motion(&input)?;
        // Motion across a cut is not motion that a shutter would see.
        let shutter = if g.settings().reset_history { 0.0 } else { self.shutter };
        let (motion, transform) = (scaled.image, scaled.transform() * shutter);
        let (size, depth) = (input.size(), input.scene.depth);
        let nearer = match depth {
            Some(_) => 1.0 - 2.0 * input.require_camera()?.far_depth(),
            None => 0.0,
        };

        let tiles = g.image(groups(size, [calls::MotionTiles::SIDE; 2].into()), Layout::HALF);
        let sum_up = calls::MotionTiles { size: size.as_ivec2(), transform, motion, tiles };
        g.compute("tiles", sum_up, size);

        let (params, source) = (self, input.color);
        let blur =
            calls::MotionBlurShader { params, transform, nearer, source, motion, depth, tiles };
        g.expect_taps(MOST_TAPS);
        Ok(g.compute_layer("", blur, size))
    }
}
