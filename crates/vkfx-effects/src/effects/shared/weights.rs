//! The weights of a sampled Gaussian.

/// Where the Gaussian is truncated: the distance, in sigmas, from the centre to the last tap's outer edge.
pub const REACH: f32 = 3.26;

/// A Gaussian filter, with a small fourth-order correction that compensates for the resampling filters
/// before and after it.
#[derive(Clone, Copy)]
pub struct Bell {
    pub sigma: f32,
    /// The fourth cumulant that the filter should have. 0 gives a true Gaussian.
    pub cumulant: f32,
    /// Whether the centre lies between two taps (an even number of taps) instead of on one.
    pub between: bool,
}

impl Bell {
    /// Fills `weights` with one side of the filter, from the centre outwards, scaled so that the whole
    /// filter sums to `total`.
    pub fn sample(self, weights: &mut [f32], total: f32) {
        // Below this, every tap but the centre is zero in an f32.
        const MIN_SIGMA: f32 = 0.05;
        // The correction is the first term of an Edgeworth series, which is valid only while that term is
        // small.
        const MAX_BEND: f32 = 0.01;
        let inverse = self.sigma.max(MIN_SIGMA).powi(-2);
        let bend = (self.cumulant * inverse * inverse / 24.0).min(MAX_BEND);
        let start = if self.between { 0.5 } else { 0.0 };

        // The ratio between successive taps of a Gaussian shrinks by a constant factor, which saves an
        // `exp` for each tap.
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
