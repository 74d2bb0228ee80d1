//! Rays as a sum of samples.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::ray::{Ray, mean_weight};
use crate::effects::LightRays;
use crate::generated::calls;
use crate::{Graph, Image, Layer};

/// Evenly spaced taps, placed by their share of the way from the pixel to the light.
#[derive(Default)]
pub struct Taps {
    count: i32,
    first: f32,
    step: f32,
    first_weight: f32,
    decay: f32,
}

impl Taps {
    pub fn literal(effect: &LightRays) -> Self {
        let step = effect.density / effect.samples as f32;
        Self { count: effect.samples, first: step, step, first_weight: 1.0, decay: effect.decay }
    }

    /// The mean along a ray, by the midpoint rule.
    pub fn covering(ray: &Ray, light: Vec2, size: UVec2) -> Self {
        const PIXELS_APART: f64 = 0.5;
        const MIN_COUNT: f64 = 16.0;
        let max_count = if ray.is_short() { 256.0 } else { 2048.0 };
        let farthest = (light.abs().max((1.0 - light).abs()) * size.as_vec2()).length();
        let wanted = (ray.length * f64::from(farthest) / PIXELS_APART).ceil();
        let count = wanted.clamp(MIN_COUNT, max_count);
        Self {
            count: count as i32,
            first: (ray.start + 0.5 * ray.length / count) as f32,
            step: (ray.length / count) as f32,
            first_weight: (mean_weight(ray.drop / count) / mean_weight(ray.drop) / count) as f32,
            decay: (-ray.drop / count).exp() as f32,
        }
    }

    pub fn march(self, g: &mut Graph, source: Image, origin: Vec2, gain: Vec4) -> Layer {
        let Self { count: taps, first, step, first_weight, decay } = self;
        let gain = gain * Vec3::splat(first_weight).extend(1.0);
        g.expect_taps(taps as u32);
        g.step_layer("march", calls::RaysMarch { origin, taps, first, step, decay, gain, source })
    }
}
