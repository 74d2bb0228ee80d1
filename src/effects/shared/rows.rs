//! How `blur.comp` skips rows, and interpolates between those that it keeps.

use glam::Vec4;

use super::weights::Bell;

/// One in every `step` of a picture's rows.
pub struct Rows {
    pub step: i32,
    /// The least sigma at which they are enough.
    pub min_sigma: f32,
    /// The weight of a kept row in each of the picture's, outwards. These were fitted to alias least.
    weights: &'static [f32],
}

impl Rows {
    pub const ALL: Self = Self { step: 1, min_sigma: 0.0, weights: &[1.0] };
    /// Each lies between two of the picture's.
    pub const HALF: Self = Self { step: 2, min_sigma: 2.3, weights: &[0.579, 0.333, 0.088] };
    pub const THIRD: Self =
        Self { step: 3, min_sigma: 3.45, weights: &[0.5662, 0.515, 0.3773, 0.2169, 0.088, 0.0197] };

    /// The filter that gives `wanted` once its rows have been interpolated.
    pub fn before(&self, wanted: Bell) -> Bell {
        let moment = |power| {
            let term = |(tap, weight)| (tap as f32 + self.offset()).powi(power) * weight;
            self.weights.iter().enumerate().map(term).sum::<f32>() * 2.0 / self.step as f32
        };
        let variance = moment(2);
        Bell {
            sigma: (wanted.sigma * wanted.sigma - variance).sqrt(),
            cumulant: wanted.cumulant - (moment(4) - 3.0 * variance * variance),
            between: self.offset() > 0.0,
        }
    }

    /// For the picture's first rows, the weights of four kept ones. A pair shares the same four.
    pub fn between(&self) -> [Vec4; 6] {
        let step = self.step as usize;
        std::array::from_fn(|row| {
            let first = ((row - row % 2) / step * step) as f32 - step as f32 + self.offset();
            Vec4::from(std::array::from_fn(|kept| {
                let distance = (first + (kept * step) as f32 - row as f32).abs();
                self.weights.get(distance as usize).copied().unwrap_or(0.0)
            }))
        })
    }

    /// From a kept row to the nearest of the picture's.
    fn offset(&self) -> f32 {
        if self.step % 2 == 0 { 0.5 } else { 0.0 }
    }
}
