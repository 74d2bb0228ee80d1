//! The wider variants of `blur.comp` compute only every second or third row, and interpolate the others.
//! This module holds the interpolation filters.

use glam::Vec4;

use super::weights::Bell;

/// The filter for a variant that computes, or *keeps*, one in every `step` rows.
pub struct Rows {
    pub step: i32,
    /// The least vertical sigma at which so few rows are enough.
    pub min_sigma: f32,
    /// The weight of a kept row in the output rows near it, nearest first. The weights were fitted to
    /// minimise aliasing.
    weights: &'static [f32],
}

impl Rows {
    const ALL: Self = Self { step: 1, min_sigma: 0.0, weights: &[1.0] };
    /// With a step of 2, each kept row lies halfway between two output rows.
    const HALF: Self = Self { step: 2, min_sigma: 2.3, weights: &[0.579, 0.333, 0.088] };
    const THIRD: Self =
        Self { step: 3, min_sigma: 3.45, weights: &[0.5662, 0.515, 0.3773, 0.2169, 0.088, 0.0197] };

    /// Returns the filter for a `step` of 1, 2 or 3.
    pub fn every(step: i32) -> &'static Self {
        [&Self::ALL, &Self::HALF, &Self::THIRD][step as usize - 1]
    }

    /// Returns the vertical filter to apply before interpolation, so that the two together give `wanted`.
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

    /// For each of the first six output rows, returns the weights of four consecutive kept rows. The
    /// pattern then repeats. Rows 2n and 2n + 1 refer to the same four kept rows.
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

    /// The distance from a kept row to the nearest output row.
    fn offset(&self) -> f32 {
        if self.step % 2 == 0 { 0.5 } else { 0.0 }
    }
}
