//! Converts depth to one form, whether or not the camera uses reversed Z.

use glam::{DMat3, DMat4, DVec4, UVec2, Vec2, Vec4, dvec3, dvec4, vec2};
use vkfx_core::Camera;

/// Transforms that work with *nearness*: depth measured from the far plane (0) to the near plane (1).
/// Positions are relative to the camera. Both choices avoid cancellation between large terms in a shader.
pub struct Nearness {
    /// The scale and offset from depth to nearness. The background has a nearness of 0 or less.
    pub from_depth: Vec2,
    /// Maps (x, y, nearness, 1), with x and y in pixels, to camera-relative world space.
    pub unproject: DMat4,
    /// Maps the same vector to the camera's screen coordinates.
    pub to_screen: DMat4,
    /// Maps the same vector to view space.
    to_view: DMat4,
    size: UVec2,
}

impl Nearness {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let far = camera.far_depth();
        let nearer = 1.0 - 2.0 * far;
        let to_screen = DMat4::from_translation(dvec3(0.0, 0.0, far.into()))
            * DMat4::from_scale(size.as_dvec2().recip().extend(nearer.into()));
        let turn = DMat4::from_mat3(DMat3::from_mat4(camera.view_to_world().as_dmat4()));
        let to_view = camera.screen_to_view().as_dmat4() * to_screen;
        Self { from_depth: vec2(nearer, far), unproject: turn * to_view, to_screen, to_view, size }
    }

    /// Returns two plane equations in (column, row, nearness, 1). The first divided by the second is the
    /// *closeness*: one over the distance ahead of the camera. The first is never negative, and is exact at
    /// an infinite far plane.
    pub fn closeness_planes(&self) -> [Vec4; 2] {
        let to_view = self.to_view * DMat4::from_translation(dvec3(0.5, 0.5, 0.0));
        let middle = 0.5 * self.size.as_dvec2();
        let [further, nearer] =
            [0.25, 0.75].map(|nearness| dvec4(middle.x, middle.y, nearness, 1.0));
        let w = to_view.row(3);
        let z = |point: DVec4| to_view.row(2).dot(point) / w.dot(point);
        let ahead = to_view.row(2) * (z(further) - z(nearer)).signum();
        [w, ahead].map(|plane| (plane * w.dot(nearer).signum()).as_vec4())
    }

    /// Whether the camera is orthographic. Under perspective, the unprojected w is the reciprocal of the
    /// distance, and so depends on nearness.
    pub fn is_orthographic(&self) -> bool {
        self.unproject.z_axis.w.abs() < 1e-6 * self.unproject.w_axis.w.abs()
    }
}
