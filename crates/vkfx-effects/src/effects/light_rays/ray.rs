//! The exponential weight along a ray, and its approximation by a sum of powers of the distance from the
//! light. `rays_sweep.comp` can integrate such powers with running sums.

use std::f64::consts::PI;

use glam::{DMat4, DVec4, FloatExt, dvec4};
use smallvec::SmallVec;

use crate::effects::LightRays;

/// `fast` ignores the part of a ray whose weight is below exp(−`MAX_DROP`) times the greatest weight.
const MAX_DROP: f64 = 10.0;

/// The integral that `fast` computes. `start` and `length` are fractions of the way from the pixel to the
/// light.
pub struct Ray {
    pub start: f64,
    pub length: f64,
    /// The weight falls by a factor of exp(`drop`) over the ray's length. Negative if the weight grows.
    pub drop: f64,
    /// The integral of the weight, which corresponds to the sum of the samples' weights.
    pub total: f64,
}

/// The mean of exp(−`drop` · x) for x from 0 to 1.
pub fn mean_weight(drop: f64) -> f64 {
    if drop == 0.0 { 1.0 } else { -(-drop).exp_m1() / drop }
}

impl Ray {
    pub fn of(effect: &LightRays) -> Self {
        let (samples, decay) = (f64::from(effect.samples), f64::from(effect.decay));
        let (step, rate) = (f64::from(effect.density) / samples, -decay.ln());
        let counted = samples.min(MAX_DROP / rate.abs());
        let skipped = if rate < 0.0 { samples - counted } else { 0.0 };
        Self {
            start: (0.5 + skipped) * step,
            length: counted * step,
            drop: counted * rate,
            total: samples * mean_weight(samples * rate) / decay.sqrt(),
        }
    }

    /// Whether the ray counts as short. The accuracy target is 40 dB for short rays and 50 dB for others.
    pub fn is_short(&self) -> bool {
        self.length / self.drop.abs().max(1.0) < 0.25
    }

    /// The length of a uniformly weighted ray that would smooth the picture as much as this one.
    pub fn spread(&self) -> f64 {
        self.length * mean_weight(self.drop).powi(2) / mean_weight(2.0 * self.drop)
    }

    /// Splits the ray into stretches, starting at the pixel, so that four powers fit the weight of each.
    /// Most rays need one stretch up to the light, and one for any part beyond it. A weight that grows
    /// steeply needs more. Returns `None` if the ray starts beyond the light, or no fit is accurate enough.
    pub fn stretches(&self) -> Option<SmallVec<[Stretch; 4]>> {
        const MAX_PIECES: u32 = 3;
        let (head, tail) = (1.0 - self.start, 1.0 - self.start - self.length);
        if head <= 0.0 {
            return None;
        }
        let rate = self.drop / self.length;
        let mass = |from: f64, to: f64| {
            (rate * (from - head)).exp() * (from - to) * mean_weight(rate * (from - to))
        };
        let share = |from, to| mass(from, to) / mass(head, tail);
        let in_pieces = |pieces: u32| {
            let cut = |index: u32| head.lerp(tail.max(0.0), f64::from(index) / f64::from(pieces));
            let fit = |index| {
                let (outer, inner) = (cut(index), cut(index + 1).max(0.0));
                Stretch::fit(outer, inner / outer, rate, share(outer, inner))
            };
            (0..pieces).map(fit).collect::<Option<SmallVec<_>>>()
        };
        let most = if rate < 0.0 { MAX_PIECES } else { 1 };
        let mut stretches = (1..=most).find_map(in_pieces)?;
        if tail < 0.0 {
            stretches.push(Stretch::fit(tail, 0.0, rate, share(0.0, tail))?);
        }
        Some(stretches)
    }
}

/// A part of a ray on one side of the light, with its weight as a sum of four powers.
pub struct Stretch {
    /// The offset of the stretch's outer end from the light, divided by the pixel's offset. Negative for
    /// the stretch beyond the light.
    pub reach: f64,
    /// The offset of the inner end from the light, divided by that of the outer end.
    pub tail: f64,
    /// The exponents of the four terms of the weight's integral, as a function of the offset.
    pub powers: DVec4,
    /// The coefficients of those four terms.
    pub weights: DVec4,
}

impl Stretch {
    /// Fits exp(`rate` · `reach` · y) for y from `tail` to 1, scaled to integrate to `share`.
    fn fit(reach: f64, tail: f64, rate: f64, share: f64) -> Option<Self> {
        const POINTS: usize = 8;
        const MAX_ERROR: f64 = 0.005;
        /// Keeps the weights small where the ray is too short to tell the powers apart.
        const DAMPING: f64 = 1e-9;

        // By its Taylor series, exp(b·y) mixes the powers of y in a Poisson distribution of mean b.
        // These four span that distribution; the constants were tuned for b up to 43.
        let b = rate * reach;
        let spread = dvec4(-2.3, -1.2, 0.2, 1.9) * b.max(0.0).sqrt() - dvec4(0.6, 1.0, 1.5, 1.3);
        // A falling exponential fits better with powers that lie closer together, down to b = −4.
        let closeness = (-b / 3.5).clamp(0.0, 1.0);
        let least = dvec4(0.0, 1.0, 2.0, 3.0).lerp(dvec4(0.0, 1.17, 1.47, 1.78), closeness);
        let exponents = (b + spread).max(least);

        // Least squares at Chebyshev points. Dividing by the weight favours its faint end, which
        // shows behind a bright sun.
        let points: [(DVec4, f64); POINTS] = std::array::from_fn(|i| {
            let y =
                tail + (1.0 - tail) * (0.5 * PI * (i as f64 + 0.5) / POINTS as f64).sin().powi(2);
            ((exponents * y.ln()).exp(), (b * y - b.max(b * tail)).exp())
        });
        let (mut normal, mut moments) = (DMat4::ZERO, DVec4::ZERO);
        for (basis, weight) in points {
            let columns = basis.to_array().map(|term| (basis * term / weight).to_array());
            normal += DMat4::from_cols_array_2d(&columns);
            moments += basis;
        }
        normal += DMat4::from_diagonal(normal.diagonal() * DAMPING);
        let fitted = solve(normal, moments);

        let follows = |(basis, weight): &(DVec4, f64)| {
            (fitted.dot(*basis) - weight).abs() * share <= MAX_ERROR
        };
        let powers = exponents + 1.0;
        let integral = (fitted / powers).dot(1.0 - powers.map(|power| tail.powf(power)));
        let weights = fitted / powers * (share / integral);
        points.iter().all(follows).then_some(Self { reach, tail, powers, weights })
    }
}

/// Solves a symmetric, positive definite system by Gauss-Jordan elimination. The powers of a short ray are
/// so alike that `DMat4::inverse` would lose its determinant to rounding.
fn solve(matrix: DMat4, mut values: DVec4) -> DVec4 {
    let mut rows = [0, 1, 2, 3].map(|i| matrix.col(i));
    for pivot in 0..4 {
        for row in (0..4).filter(|&row| row != pivot) {
            let factor = rows[row][pivot] / rows[pivot][pivot];
            rows[row] -= factor * rows[pivot];
            values[row] -= factor * values[pivot];
        }
    }
    values / DVec4::from(std::array::from_fn(|i| rows[i][i]))
}
