//! Finds the light's position in the picture, from the parameters or from the scene's sun.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles, vec2};
use vkfx_core::{Camera, EffectError, Picture};

use crate::effects::LightRays;

/// The light's position when neither the parameters nor the scene give one.
const DEFAULT_LIGHT: Vec2 = vec2(0.5, 0.25);

impl LightRays {
    pub(super) fn find_light(&self, input: Picture) -> Result<Light, EffectError> {
        let invalid = |why: &str| EffectError::Invalid(why.into());
        Ok(match (self.light, self.light_position, self.light_direction) {
            (Some(at), None, None) => Light { at, visibility: 1.0 },
            (None, Some(place), None) => Light::seen(&input.require_camera()?, place.extend(1.0)),
            (None, None, Some(Vec3::ZERO)) => return Err(invalid("`light_direction` is zero")),
            (None, None, Some(towards)) => {
                Light::seen(&input.require_camera()?, towards.extend(0.0))
            }
            (None, None, None) => match input.scene.camera.zip(input.scene.sun) {
                Some((camera, sun)) => Light::seen(&camera, sun.extend(0.0)),
                None => Light { at: DEFAULT_LIGHT, visibility: 1.0 },
            },
            _ => {
                return Err(invalid(
                    "give only one of `light`, `light_position` and `light_direction`",
                ));
            }
        })
    }
}

/// Where rays come from, from 0 to 1 across the picture, and how much of them shows.
pub struct Light {
    pub at: Vec2,
    pub visibility: f32,
}

impl Light {
    /// Projects a world position (w = 1) or direction (w = 0) through the camera.
    fn seen(camera: &Camera, world: Vec4) -> Self {
        /// The distance from the centre, in half-widths or half-heights, at which the rays have faded out.
        const OUT_OF_SIGHT: f32 = 8.0;
        let screen = camera.project(world);
        // Test against the near plane too: for a light at the eye, rounding makes the sign of w unreliable.
        let past_near = if camera.far_depth() == 0.0 { screen.w - screen.z } else { screen.z };
        let at = screen.xy() / screen.w;
        if !(screen.w > 0.0 && past_near > 0.0 && at.is_finite()) {
            return Self { at: DEFAULT_LIGHT, visibility: 0.0 };
        }
        // The projected position tends to infinity as the camera turns away from the light. Its reciprocal
        // changes at an even pace, so the fade uses that.
        let fade = |u: f32| {
            let closeness = OUT_OF_SIGHT / (2.0 * u - 1.0).abs();
            let t = ((closeness - 1.0) / (OUT_OF_SIGHT - 1.0)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        };
        Self { at, visibility: fade(at.x) * fade(at.y) }
    }
}
