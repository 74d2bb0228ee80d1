//! Rays as a sum of samples.

use glam::{Vec2, Vec3, Vec4};

use super::ray::{Quarters, Ray, mean_weight};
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

    /// The mean along a ray, with a tap at the centre of weight of each of `count` equal parts.
    fn covering(ray: &Ray, count: f64) -> Self {
        let (step, drop) = (ray.length / count, ray.drop / count);
        let centre = if drop < 1e-3 { 0.5 } else { drop.recip() - drop.exp_m1().recip() };
        Self {
            count: count as i32,
            first: (ray.start + centre * step) as f32,
            step: step as f32,
            first_weight: (mean_weight(drop) / mean_weight(ray.drop) / count) as f32,
            decay: (-drop).exp() as f32,
        }
    }

    pub fn march(self, g: &mut Graph, source: Image, origin: Vec2, gain: Vec4) -> Layer {
        let Self { count: taps, first, step, first_weight, decay } = self;
        let gain = gain * Vec3::splat(first_weight).extend(1.0);
        g.expect_taps(taps as u32);
        g.step_layer("march", calls::RaysMarch { origin, taps, first, step, decay, gain, source })
    }
}

/// The mean along a ray. Each pass before the last leaves a quarter of it to be marched, so the cost
/// grows with the logarithm of its length.
pub fn march_ray(
    g: &mut Graph,
    mut ray: Ray,
    mut source: Image,
    origin: Vec2,
    gain: Vec4,
) -> Layer {
    const PIXELS_APART: f64 = 1.0;
    const MAX_TAPS: f64 = 2048.0;
    /// Up to here, more taps cost less than another pass.
    const FEW_TAPS: f64 = 10.0;
    const MIN_TAPS: f64 = 3.0;

    let size = source.size();
    let farthest = (origin.abs().max((1.0 - origin).abs()) * size.as_vec2()).length();
    let mut count = (ray.length * f64::from(farthest) / PIXELS_APART).min(MAX_TAPS);
    while let Some(Quarters { first, shares, weights }) =
        ray.quarters().filter(|_| count > FEW_TAPS)
    {
        let layer =
            g.step_layer("lengthen", calls::RaysLengthen { origin, shares, weights, source });
        (ray, source, count) = (first, g.draw(layer, size), count / 4.0);
    }
    // Any other ray may pass through the light, and is held to more.
    let count = if ray.quarters().is_some() { count } else { (2.0 * count).clamp(16.0, MAX_TAPS) };
    Taps::covering(&ray, count.ceil().max(MIN_TAPS)).march(g, source, origin, gain)
}
