//! Light rays, as their sum of samples and as its continuous limit.

use rayon::prelude::*;
use vkfx::Bitmap;
use vkfx::effects::LightRays;
use vkfx::glam::{DVec2, DVec4, UVec2, dvec2};

use super::{Accuracy, Plane};

/// The rays of one picture, before their colour.
pub struct Rays<'a> {
    effect: &'a LightRays,
    source: Plane,
    /// In pixels.
    light: DVec2,
}

impl<'a> Rays<'a> {
    /// The effect must name its `light`.
    pub fn new(effect: &'a LightRays, picture: &Bitmap) -> Self {
        let mut source = Plane::of(picture);
        for pixel in &mut source.pixels {
            *pixel = (*pixel - f64::from(effect.threshold)).max(DVec4::ZERO).with_w(0.0);
        }
        let light = effect.light.unwrap().as_dvec2() * source.size.as_dvec2();
        Self { effect, source, light }
    }

    /// The sum over k from 1 to N.
    pub fn sum(&self, pixel: UVec2) -> DVec4 {
        (1..=self.effect.samples).map(|k| self.term(pixel, k.into())).sum()
    }

    /// The integral over k from ½ to N + ½.
    ///
    /// Between rows and columns of texel centres the source is quadratic in k. Cut there, and
    /// often enough for the decay, each piece is all but exact under the two-point Gauss rule.
    pub fn integral(&self, pixel: UVec2) -> DVec4 {
        const EVEN_CUTS: u32 = 100;
        // Past this the weight is below e^-40 of its start.
        let felt = 40.0 / f64::from(self.effect.decay.min(1.0)).ln().abs();
        let span = f64::from(self.effect.samples).min(felt);
        let mut cuts: Vec<f64> =
            (0..=EVEN_CUTS).map(|i| 0.5 + span * f64::from(i) / f64::from(EVEN_CUTS)).collect();
        let (start, step) = self.path(pixel);
        for axis in 0..2 {
            let centres = (0..self.source.size[axis]).map(|i| f64::from(i) + 0.5);
            let crossings = centres.map(|centre| (centre - start[axis]) / step[axis]);
            cuts.extend(crossings.filter(|k| (0.5..0.5 + span).contains(k)));
        }
        cuts.sort_by(f64::total_cmp);

        let piece = |ends: &[f64]| {
            let (middle, half) = (0.5 * (ends[0] + ends[1]), 0.5 * (ends[1] - ends[0]));
            let offset = half / 3_f64.sqrt();
            half * (self.term(pixel, middle - offset) + self.term(pixel, middle + offset))
        };
        cuts.windows(2).map(piece).sum()
    }

    /// The integral at about `count` pixels, spread evenly over the picture.
    pub fn expected(&self, count: u32) -> Expected {
        // The R2 sequence lines up with no row, column or ray.
        const STEP: DVec2 = dvec2(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
        let size = self.source.size;
        let pixels = (0..count.min(4 * size.element_product())).into_par_iter();
        let pixels = pixels.map(|i| ((f64::from(i) * STEP).fract() * size.as_dvec2()).as_uvec2());
        Expected(pixels.map(|pixel| (pixel, self.integral(pixel))).collect())
    }

    /// The position at k = 0, and its change with k.
    fn path(&self, pixel: UVec2) -> (DVec2, DVec2) {
        let start = pixel.as_dvec2() + 0.5;
        let share = f64::from(self.effect.density) / f64::from(self.effect.samples);
        (start, share * (self.light - start))
    }

    fn term(&self, pixel: UVec2, k: f64) -> DVec4 {
        let (start, step) = self.path(pixel);
        let gain = f64::from(self.effect.exposure) * f64::from(self.effect.weight);
        gain * f64::from(self.effect.decay).powf(k - 1.0) * self.bilinear(start + k * step)
    }

    fn bilinear(&self, position: DVec2) -> DVec4 {
        let last = self.source.size - 1;
        let position = (position - 0.5).clamp(DVec2::ZERO, last.as_dvec2());
        let (low, share) = (position.as_uvec2(), position.fract());
        let high = (low + 1).min(last);
        let [top, bottom] = [low.y, high.y].map(|y| {
            let row = self.source.row(y as usize);
            row[low.x as usize].lerp(row[high.x as usize], share.x)
        });
        top.lerp(bottom, share.y)
    }
}

/// The right rays at some pixels.
pub struct Expected(Vec<(UVec2, DVec4)>);

impl Expected {
    /// Of opaque rays, with each channel relative to its own brightest value.
    pub fn accuracy(&self, actual: &Bitmap) -> Accuracy {
        let peak = self.0.iter().fold(DVec4::splat(1e-3), |peak, (_, value)| peak.max(*value));
        let scaled = |value: DVec4| value / peak.with_w(1.0);
        Accuracy::of(self.0.iter().map(|&(pixel, value)| {
            (scaled(actual.get(pixel).as_dvec4()), scaled(value.with_w(1.0)))
        }))
    }
}
