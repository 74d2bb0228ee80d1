//! Where in the picture the light is.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles, vec2};

use crate::effects::LightRays;
use crate::{Camera, EffectError, Picture};

/// Where the light is if nothing says otherwise.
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
    /// A world position (w = 1) or direction (w = 0).
    fn seen(camera: &Camera, world: Vec4) -> Self {
        /// Half-pictures from the centre at which rays have faded out.
        const OUT_OF_SIGHT: f32 = 8.0;
        let screen = camera.project(world);
        // Unlike the sign of w, the near plane is safe from rounding for a light at the eye.
        let past_near = if camera.far_depth() == 0.0 { screen.w - screen.z } else { screen.z };
        let at = screen.xy() / screen.w;
        if !(screen.w > 0.0 && past_near > 0.0 && at.is_finite()) {
            return Self { at: DEFAULT_LIGHT, visibility: 0.0 };
        }
        // The position runs away as the light turns aside. Its inverse changes at an even pace.
        let fade = |u: f32| {
            let closeness = OUT_OF_SIGHT / (2.0 * u - 1.0).abs();
            let t = ((closeness - 1.0) / (OUT_OF_SIGHT - 1.0)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        };
        Self { at, visibility: fade(at.x) * fade(at.y) }
    }
}
