//! Where the camera and the sun are.

use glam::camera::rh::{proj::vulkan, view::look_at_mat4};
use glam::{Mat4, Quat, UVec2, Vec3, vec3};
use vkfx::assets::CameraError;
use vkfx::{Camera, ClipY, ClipZ};

const FIELD_OF_VIEW: f32 = 0.95;
/// `blocks.glsl` has it too.
const NEAR: f32 = 0.1;

pub struct View {
    pub eye: Vec3,
    pub world_to_camera: Mat4,
    /// Depth is reversed, and 0 at infinity.
    pub projection: Mat4,
    /// The direction towards the sun, in world space.
    pub sun: Vec3,
}

impl View {
    /// The camera sways about the middle of the circle, with the sun always in sight.
    pub fn at(time: f64, size: UVec2) -> Self {
        let sway = 0.3 * (0.2 * time).sin() as f32;
        let eye = Quat::from_rotation_y(sway) * vec3(0.0, 2.2, 9.0);
        let aspect = size.x as f32 / size.y as f32;
        Self {
            eye,
            world_to_camera: look_at_mat4(eye, Vec3::Y * eye.y, Vec3::Y),
            projection: vulkan::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, NEAR),
            sun: vec3(0.185, 0.125, -1.0).normalize(),
        }
    }

    /// The same view from an eye this far to the right.
    pub fn shifted(self, offset: f32) -> Self {
        let world_to_camera = Mat4::from_translation(-offset * Vec3::X) * self.world_to_camera;
        Self { eye: world_to_camera.inverse().w_axis.truncate(), world_to_camera, ..self }
    }

    pub fn camera(&self) -> Result<Camera, CameraError> {
        Camera::new(self.projection, self.world_to_camera.inverse(), ClipY::Down, ClipZ::ZeroToOne)
    }

    pub fn world_to_clip(&self) -> Mat4 {
        self.projection * self.world_to_camera
    }
}
