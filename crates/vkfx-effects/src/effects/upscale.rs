//! Edge-adaptive enlargement as one fused kernel. Sizes are only data to it, so one pipeline serves every
//! ratio, and follows dynamic resolution.

use glam::{UVec2, Vec2, uvec2};
use vkfx_core::effect::Transition;
use vkfx_core::shader::groups;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::shared::enlarged_scene;
use super::{Resize, Upscale};
use crate::generated::calls::UpscaleShader;

/// Taller tiles would leave too few workgroups to fill a GPU at 1080p.
const MAX_TILE_ROWS: u32 = 32;
/// The width of the 4x4 source pixels that one output pixel depends on.
const SUPPORT: u32 = 4;
/// The most that rounding can move two positions apart in the largest picture, in pixels.
const ROUNDING: f32 = 0.02;

impl Effect for Upscale {
    fn transition(&self, _: &str) -> Transition {
        Transition::Switch
    }

    fn can_fade(&self) -> bool {
        false
    }

    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (from, size) = (input.size(), self.size_for(input.size()));
        let scene = enlarged_scene(g, &input, size)?;
        let scale = from.as_vec2() / size.as_vec2();
        let tile = tallest_tile(scale);
        let enlarge = UpscaleShader {
            params: self,
            source: input.color,
            source_size: from.as_ivec2(),
            scale,
            tile_rows: tile.y as i32,
            window_columns: window(tile, scale).x as i32,
        };
        Ok(g.kernel_layer("", enlarge, groups(size, tile)).with_size(size).with_scene(scene))
    }
}

impl Upscale {
    /// Returns the output size for an input of this size.
    pub fn size_for(&self, input: UVec2) -> UVec2 {
        let Self { width, height, factor } = *self;
        Resize { width, height, factor, ..Resize::default() }.size_for(input)
    }
}

/// The most source pixels that a tile of the output can depend on.
fn window(tile: UVec2, scale: Vec2) -> UVec2 {
    ((tile - 1).as_vec2() * scale + ROUNDING).ceil().as_uvec2() + SUPPORT
}

/// The tallest tile whose window fits in the kernel's shared memory.
fn tallest_tile(scale: Vec2) -> UVec2 {
    let mut tile = uvec2(UpscaleShader::TILE_COLUMNS, MAX_TILE_ROWS);
    while window(tile, scale).element_product() > UpscaleShader::WINDOW_PIXELS {
        tile.y -= UpscaleShader::ROWS_AT_ONCE;
    }
    tile
}
