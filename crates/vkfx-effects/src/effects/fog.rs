//! Prepares the transforms with which the fog shader finds each pixel's view ray, for a perspective or an
//! orthographic camera.

use glam::{DMat3, DMat4, DVec3, dvec3};
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Fog;
use super::shared::Nearness;
use crate::generated::calls;

impl Effect for Fog {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let camera = camera.in_rotated_world(g.settings().up.to_y_up());
        let nearness = Nearness::new(&camera, input.size());
        let (mut to_ray, mut nearest) = (nearness.unproject, 1.0);
        let mut eye_height = DVec3::Z * f64::from(camera.view_to_world().w_axis.y - self.height);
        if nearness.is_orthographic() {
            // Parallel lines of sight start on the camera's plane, and behind that there is no fog.
            let DMat4 { x_axis, y_axis, z_axis, w_axis } = to_ray;
            let back = z_axis.truncate().normalize();
            let along_sight = DMat3::from_cols(back * back.x, back * back.y, back * back.z);
            to_ray = DMat4::from_mat3(along_sight) * to_ray;
            let aside = dvec3(x_axis.y, y_axis.y, w_axis.y)
                - dvec3(to_ray.x_axis.y, to_ray.y_axis.y, to_ray.w_axis.y);
            eye_height += aside / w_axis.w;
            nearest = (-w_axis.truncate().dot(back) / z_axis.truncate().length()).clamp(0.0, 1.0);
        }
        let fog = calls::FogShader {
            params: self,
            to_nearness: nearness.from_depth.extend(nearest as f32),
            to_ray: to_ray.as_mat4(),
            eye_height: eye_height.as_vec3(),
            depth,
        };
        Ok(g.step_layer("", fog))
    }
}
