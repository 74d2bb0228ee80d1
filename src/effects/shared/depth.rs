//! Depth in one form, whatever its convention.

use glam::{DMat3, DMat4, UVec2, Vec2, dvec3, vec2};

use crate::Camera;

/// Measures depth from the far plane, as *nearness*, and positions from the camera. That keeps large
/// terms from cancelling in a shader's floats.
pub(super) struct Nearness {
    /// Scales and offsets depth, so that the background is 0 or less and the near plane 1.
    pub from_depth: Vec2,
    /// From (x, y, nearness, 1), with x and y in pixels, to the world about the camera.
    pub unproject: DMat4,
}

impl Nearness {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let far = camera.far_depth();
        let nearer = 1.0 - 2.0 * far;
        let to_screen = DMat4::from_translation(dvec3(0.0, 0.0, far.into()))
            * DMat4::from_scale(size.as_dvec2().recip().extend(nearer.into()));
        let turn = DMat4::from_mat3(DMat3::from_mat4(camera.view_to_world().as_dmat4()));
        let unproject = turn * camera.screen_to_view().as_dmat4() * to_screen;
        Self { from_depth: vec2(nearer, far), unproject }
    }

    /// In perspective, w is the inverse of the distance, and so changes with nearness.
    pub fn is_orthographic(&self) -> bool {
        self.unproject.z_axis.w.abs() < 1e-6 * self.unproject.w_axis.w.abs()
    }
}
