//! A signed-distance scene: one ray for every pixel, then eight more for those on edges.

mod scene;

use std::f32::consts::TAU;
use std::path::PathBuf;

use glam::{EulerRot, Mat4, Quat, UVec2, Vec3, Vec4, vec3, vec4};

pub use scene::RayMarchScene;

use vkfx_core::shader::{Call, Kernel};
use vkfx_core::{
    Blend, Camera, ClipY, ClipZ, Effect, EffectError, Graph, Layer, Layout, Picture, Scene,
    SceneData,
};
use vkfx_param::Cycle;

use super::RayMarch;
use crate::generated::calls;

/// The cost of a ray apart from its marching steps, in texture taps.
const SHADING_TAPS: u32 = 256;

/// The point about which the camera orbits.
const PIVOT: Vec3 = vec3(0.0, 2.8, 0.0);
/// The camera looks above the pivot by this fraction of half its field of view, which lowers the horizon.
const TILT: f32 = 0.1875;
const MIN_EYE_HEIGHT: f32 = 0.3;
const NEAR: f32 = 0.1;

impl Effect for RayMarch {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let size = input.size();
        let phase = g.settings().phase(self.speed, Cycle::Turns);
        // The scene is modelled with y up, so it is traced in a world that is turned to match.
        let to_y_up = g.settings().up.to_y_up();
        let given = input.scene.camera.map(|camera| camera.in_rotated_world(to_y_up));
        let camera = given.unwrap_or_else(|| self.own_camera(size, phase));
        let (sun, steps) = (self.sun(), self.steps);
        let world_to_screen = camera.world_to_screen();

        let (mut traced, depth) = (g.color_image(size), g.image(size, Layout::DEPTH));
        let first =
            calls::MarchCentres { camera, sun, phase, steps, world_to_screen, traced, depth };
        // Estimates the cost: a step is worth several taps, but few rays use all their steps.
        g.expect_taps(2 * steps as u32 + SHADING_TAPS);
        self.trace(g, "centres", first, size);
        if self.antialias {
            let centres = std::mem::replace(&mut traced, g.color_image(size));
            let second = calls::MarchEdges { camera, sun, phase, steps, centres, traced };
            self.trace(g, "edges", second, size);
        }
        g.expect_taps(1);

        let to_world = to_y_up.transpose();
        let (camera, sun) = (camera.in_rotated_world(to_world), to_world * sun);
        let scene = Scene { depth: Some(depth), camera: Some(camera), sun: Some(sun) };
        let layer = g.step_layer("show", calls::RayMarchShader { params: self, traced });
        // The input's buffers describe other surfaces, but a camera that was given still has its past.
        let previous_camera = given.and(g.scene_data(&input).previous_camera);
        Ok(layer
            .with_scene(scene)
            .with_scene_data(SceneData { previous_camera, ..Default::default() }))
    }

    fn files(&self) -> &[PathBuf] {
        self.scene.as_ref().map_or(&[], |scene| scene.files())
    }
}

impl RayMarch {
    fn trace(&self, g: &mut Graph, part: &str, call: impl Call<Shader = Kernel>, size: UVec2) {
        match &self.scene {
            Some(scene) => scene.compute(g, part, call, size),
            None => g.compute(part, call, size),
        }
    }

    fn sun(&self) -> Vec3 {
        let (azimuth, elevation) = (self.sun_azimuth.to_radians(), self.sun_elevation.to_radians());
        Quat::from_euler(EulerRot::YXZ, -azimuth, elevation, 0.0) * Vec3::NEG_Z
    }

    /// The camera to use when the input has none. It sways from side to side instead of circling, so that
    /// the sun stays in view.
    fn own_camera(&self, size: UVec2, phase: f32) -> Camera {
        let yaw = (self.yaw + self.sway * (TAU * phase).sin()).to_radians();
        let lowest = ((MIN_EYE_HEIGHT - PIVOT.y) / self.distance).max(-1.0).asin();
        let pitch = self.pitch.to_radians().max(lowest);
        let orbit = Quat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0);
        let eye = PIVOT + orbit * Vec3::Z * self.distance;
        let half_fov = 0.5 * self.fov.to_radians();
        let tilt = Quat::from_rotation_x(TILT * half_fov);
        let camera_to_world = Mat4::from_rotation_translation(orbit * tilt, eye);

        // Reversed Z with an infinite far plane, which keeps depth precise out to the horizon.
        let focal = size.min_element() as f32 / size.as_vec2() / half_fov.tan();
        let projection = Mat4::from_cols(
            Vec4::X * focal.x,
            Vec4::Y * focal.y,
            vec4(0.0, 0.0, 0.0, -1.0),
            Vec4::Z * NEAR,
        );
        Camera::new(projection, camera_to_world, ClipY::Up, ClipZ::ZeroToOne)
            .expect("the parameters' ranges keep both matrices invertible")
    }
}
