//! Summary statistics of a repeated measurement.

/// A measurement is steady if its minimum and 95th percentile are within this fraction of the median.
const STEADY_SHARE: f64 = 0.15;
/// A spread of up to this much always counts as steady, because timestamps have limited resolution.
const STEADY_US: f64 = 2.0;

/// The spread of one measurement over many runs, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The median.
    pub median_us: f64,
    /// The fastest run.
    pub min_us: f64,
    /// The 95th percentile.
    pub p95_us: f64,
}

impl Summary {
    /// Summarises times, with nearest-rank percentiles. Returns `None` if there are no times.
    pub fn of(times_us: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut times: Vec<f64> = times_us.into_iter().collect();
        times.sort_by(f64::total_cmp);
        let min_us = *times.first()?;
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Some(Self { median_us: percentile(50), min_us, p95_us: percentile(95) })
    }

    /// Whether the minimum or the 95th percentile is further from the median than both 15% and 2 µs.
    pub fn is_noisy(&self) -> bool {
        let spread = (self.p95_us - self.median_us).max(self.median_us - self.min_us);
        spread > STEADY_US.max(STEADY_SHARE * self.median_us)
    }

    /// Whether the two measurements' ranges, from minimum to 95th percentile, overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min_us <= other.p95_us && other.min_us <= self.p95_us
    }

    /// The bandwidth of moving so many bytes in the median time, in 10⁹ bytes a second.
    pub fn gigabytes_per_second(&self, bytes: u64) -> f64 {
        if self.median_us > 0.0 { bytes as f64 / self.median_us / 1000.0 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let summary = Summary::of((1..=100).rev().map(f64::from));
        assert_eq!(summary, Some(Summary { median_us: 50.0, min_us: 1.0, p95_us: 95.0 }));
        assert_eq!(Summary::of([7.0]).unwrap().p95_us, 7.0);
        assert_eq!(Summary::of([]), None);
    }

    #[test]
    fn noise_is_a_wide_spread_and_not_one_outlier() {
        let noisy = |usual: f64, odd: f64, count| {
            let times = (0..100).map(|run| if run < count { odd } else { usual });
            Summary::of(times).unwrap().is_noisy()
        };
        assert!(!noisy(100.0, 900.0, 5) && noisy(100.0, 116.0, 6) && !noisy(100.0, 114.0, 40));
        assert!(noisy(100.0, 60.0, 10), "the clocks rose during the run");
        assert!(!noisy(4.0, 5.0, 30), "one tick of a coarse clock");
    }
}
