//! The weights of a sampled Gaussian.

/// Sigmas from the centre to the outer edge of the last tap.
pub const REACH: f32 = 3.26;

/// A Gaussian, bent slightly to make up for the filters round it.
#[derive(Clone, Copy)]
pub struct Bell {
    pub sigma: f32,
    /// The fourth cumulant to give it.
    pub cumulant: f32,
    /// Whether its centre lies between the first tap and that tap's mirror image, and not on it.
    pub between: bool,
}

impl Bell {
    /// Fills in one side, from the centre outwards, so that both sides sum to `total`.
    pub fn sample(self, weights: &mut [f32], total: f32) {
        // Below this, every tap but the centre is zero in an f32.
        const MIN_SIGMA: f32 = 0.05;
        // The correction is a small term of a series, and means nothing where it is not small.
        const MAX_BEND: f32 = 0.01;
        let inverse = self.sigma.max(MIN_SIGMA).powi(-2);
        let bend = (self.cumulant * inverse * inverse / 24.0).min(MAX_BEND);
        let start = if self.between { 0.5 } else { 0.0 };

        // From tap to tap a Gaussian falls by a ratio that itself falls by a constant one.
        let (mut height, mut ratio) = (1.0, (-(start + 0.5) * inverse).exp());
        let steepening = (-inverse).exp();
        for (tap, weight) in weights.iter_mut().enumerate() {
            let square = (tap as f32 + start).powi(2) * inverse;
            *weight = height * (1.0 + bend * (square * square - 6.0 * square + 3.0));
            (height, ratio) = (height * ratio, ratio * steepening);
        }
        let sum = 2.0 * weights.iter().sum::<f32>() - if self.between { 0.0 } else { weights[0] };
        weights.iter_mut().for_each(|weight| *weight *= total / sum);
    }
}
