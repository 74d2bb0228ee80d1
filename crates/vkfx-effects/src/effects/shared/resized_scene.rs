//! What every effect that changes the picture's size does beside resampling its colour.

use glam::UVec2;
use vkfx_core::{EffectError, Graph, Picture, Scene};

/// The largest output, 16,384 by 16,384 pixels, so that a mistyped size does not exhaust memory.
const MAX_PIXELS: u32 = 1 << 28;

/// Returns `scene` for a picture that is resized to `size`, or an error if that size is too large.
///
/// The camera does not depend on the resolution, so it is kept.
pub fn resized_scene(g: &mut Graph, scene: Scene, size: UVec2) -> Result<Scene, EffectError> {
    if Graph::check_size(size).is_err() || size.element_product() > MAX_PIXELS {
        return Err(EffectError::Invalid(format!(
            "{}x{} is too large: the limit is {} pixels a side, and {MAX_PIXELS} in all",
            size.x,
            size.y,
            Graph::MAX_SIDE,
        )));
    }
    let depth = scene.depth.map(|depth| g.fit_depth(depth, size));
    Ok(Scene { depth, ..scene })
}

/// As [`resized_scene`], for an effect that cannot shrink its input.
pub fn enlarged_scene(g: &mut Graph, input: &Picture, size: UVec2) -> Result<Scene, EffectError> {
    let from = input.size();
    if size.cmplt(from).any() {
        return Err(EffectError::Invalid(format!(
            "{}x{} is smaller than the picture, which is {}x{}: use `resize` to shrink it",
            size.x, size.y, from.x, from.y,
        )));
    }
    resized_scene(g, input.scene, size)
}
