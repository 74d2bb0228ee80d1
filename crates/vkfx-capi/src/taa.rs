//! What a renderer needs to draw its scene for `taa`.

use vkfx::effects::Taa;

/// An offset from a pixel's centre, in pixels, with x right and y down.
#[repr(C)]
pub struct VkfxJitter {
    /// From -0.5 to 0.5.
    pub x: f32,
    /// From -0.5 to 0.5.
    pub y: f32,
}

/// Where to sample each pixel in this frame, for a `taa` with this `factor`. Draw the scene with it,
/// and give it as `jitter` in `VkfxSceneData`.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_taa_jitter(factor: f32, frame: u64) -> VkfxJitter {
    let [x, y] = Taa { factor, ..Taa::default() }.jitter(frame).to_array();
    VkfxJitter { x, y }
}

/// What to add to the level of detail of the scene's textures, for a `taa` with this `factor`.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_taa_mip_bias(factor: f32) -> f32 {
    Taa { factor, ..Taa::default() }.mip_bias()
}
