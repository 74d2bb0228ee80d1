//! Ray marching: rays as a sum of texture samples.

use glam::{DVec4, Vec2, Vec3, Vec4, dvec4};
use vkfx_core::{Graph, Image, Layer};

use super::ray::{Ray, mean_weight};
use crate::effects::LightRays;
use crate::generated::calls;

/// The indices of the four taps of `rays_lengthen.glsl`.
const TAPS: DVec4 = dvec4(0.0, 1.0, 2.0, 3.0);

/// Evenly spaced taps. `first` and `step` are fractions of the way from the pixel to the light.
#[derive(Default)]
pub struct Taps {
    count: i32,
    first: f32,
    step: f32,
    first_weight: f32,
    decay: f32,
    /// Taps after the first `count`, each of an image in which one tap stands for four.
    far: Option<(Image, i32)>,
}

impl Taps {
    pub fn literal(effect: &LightRays) -> Self {
        let step = effect.density / effect.samples as f32;
        let (count, decay) = (effect.samples, effect.decay);
        Self { count, first: step, step, first_weight: 1.0, decay, far: None }
    }

    /// Returns taps that compute the weighted mean along `ray`, one for each of `count` equal parts.
    ///
    /// Each part is divided into `pieces`, and its tap lies at the centre of weight of the first piece. The
    /// passes of `rays_lengthen.glsl` must already have folded the other pieces into the source.
    fn covering(ray: &Ray, count: f64, pieces: f64) -> Self {
        let (step, drop) = (ray.length / count, ray.drop / count);
        Self {
            count: count as i32,
            first: (ray.start + centre_of_weight(drop / pieces) * step / pieces) as f32,
            step: step as f32,
            first_weight: (mean_weight(drop) / mean_weight(ray.drop) / count) as f32,
            decay: (-drop).exp() as f32,
            far: None,
        }
    }

    pub fn march(self, g: &mut Graph, source: Image, origin: Vec2, gain: Vec4) -> Layer {
        let Self { count: taps, first, step, first_weight, decay, far } = self;
        let (lengthened, far_taps) = (far.map(|far| far.0), far.map_or(0, |far| far.1));
        let gain = gain * Vec3::splat(first_weight).extend(1.0);
        g.expect_taps((taps + far_taps) as u32);
        let march = calls::RaysMarch {
            origin,
            taps,
            first,
            step,
            decay,
            far_taps,
            gain,
            source,
            lengthened,
        };
        g.step_layer("march", march)
    }
}

/// Computes the weighted mean along `ray` by marching. For a short ray, passes of `rays_lengthen.glsl` come
/// first. Each makes a tap cover four times as much of the ray, so the cost hardly grows with its length.
///
/// The longest strides come last. Each intermediate image loses sub-pixel detail, and that matters least
/// while the content has hardly moved.
pub fn march_ray(g: &mut Graph, ray: &Ray, source: Image, origin: Vec2, gain: Vec4) -> Layer {
    const MAX_TAPS: f64 = 2048.0;
    const MIN_TAPS: f64 = 16.0;
    /// The lengthening passes treat one part of a ray as a magnified copy of another. That holds only for
    /// rays that cover at most this fraction of the way to the light.
    const MAX_SHARE: f64 = 0.3;
    /// The taps that a ray gets beyond one for each pixel of its length.
    const SPARE_TAPS: f64 = 3.0;
    /// Once the weight has fallen by exp(`SHARP_DROP`), the rest of the ray may be less sharp.
    const SHARP_DROP: f64 = 2.0;
    /// A lengthening pass takes about as long as this many taps.
    const TAPS_A_PASS: i32 = 8;

    let size = source.size();
    let farthest = (origin.abs().max((1.0 - origin).abs()) * size.as_vec2()).length();
    let pixels = (ray.length * f64::from(farthest)).min(MAX_TAPS);
    if !ray.is_short() || ray.length > MAX_SHARE * (1.0 - ray.start) {
        let count = (2.0 * pixels).ceil().clamp(MIN_TAPS, MAX_TAPS);
        return Taps::covering(ray, count, 1.0).march(g, source, origin, gain);
    }

    // With fewer taps, thin occluders widen by more than the 40 dB target allows. A steep decay needs extra
    // taps, because only a few of them carry much weight.
    let last_taps = (MIN_TAPS + 5.0 * ray.drop.abs()).ceil();
    let last_taps = last_taps.min(pixels.ceil() + SPARE_TAPS);
    let passes = (pixels / (1.5 * last_taps)).log(4.0).ceil().max(0.0) as i32;
    let count = (pixels / 4_f64.powi(passes)).ceil().max(last_taps);
    let to_light = 1.0 - ray.start - centre_of_weight(ray.drop) * ray.length;
    let mut lengthen = |source, pass| {
        let share = 4_f64.powi(pass - passes) / count;
        let (logs, drops) = (share * ray.length / to_light * TAPS, share * ray.drop * TAPS);
        let (shares, weights) = (1.0 - (-logs).exp(), (-drops).exp());
        let (shares, weights) = (shares.as_vec4(), (weights / weights.element_sum()).as_vec4());
        let layer =
            g.step_layer("lengthen", calls::RaysLengthen { origin, shares, weights, source });
        g.draw(layer, size)
    };
    let source = (0..passes).fold(source, &mut lengthen);
    let mut taps = Taps::covering(ray, count, 4_f64.powi(passes));

    // One more pass can stand in for three of every four taps at the faint end of the ray.
    let far_taps = (count * (1.0 - SHARP_DROP / ray.drop.max(SHARP_DROP)) / 4.0) as i32;
    if 3 * far_taps > TAPS_A_PASS {
        taps.far = Some((lengthen(source, passes), far_taps));
        taps.count -= 4 * far_taps;
    }
    taps.march(g, source, origin, gain)
}

/// The centroid of exp(−`drop` · x) for x from 0 to 1.
fn centre_of_weight(drop: f64) -> f64 {
    if drop.abs() < 1e-3 { 0.5 } else { drop.recip() - drop.exp_m1().recip() }
}
