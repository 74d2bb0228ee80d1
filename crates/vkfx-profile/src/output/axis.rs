//! A plot axis with ticks at round numbers.

/// An axis can be logarithmic only if its largest value is at least this many times its smallest.
const LOGARITHMIC_SPAN: f64 = 16.0;
const MAX_TICKS: usize = 9;

pub(super) struct Axis {
    /// At least two ticks, in ascending order. The first and the last are the ends of the axis.
    pub ticks: Vec<f64>,
    logarithmic: bool,
}

impl Axis {
    /// A linear axis that covers `low..=high`, with ticks spaced at 1, 2 or 5 times a power of ten.
    pub fn linear(low: f64, high: f64) -> Self {
        let high = if high > low { high } else { low + low.abs().max(1.0) };
        let rough = (high - low) / (MAX_TICKS - 2) as f64;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|n| n * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let count = ((last - first) as usize).clamp(1, MAX_TICKS);
        Self { ticks: (0..=count).map(|n| (first + n as f64) * step).collect(), logarithmic: false }
    }

    /// An axis that covers `values`. It is logarithmic, with ticks at powers of two, if the values crowd the
    /// low end of a wide range, and linear otherwise.
    pub fn fitting(values: &[f64]) -> Self {
        let mut values = values.to_vec();
        values.sort_by(f64::total_cmp);
        let (low, middle, high) = (values[0], values[values.len() / 2], values[values.len() - 1]);
        if low <= 0.0 || high < LOGARITHMIC_SPAN * low || middle > high / 3.0 {
            return Self::linear(low, high);
        }
        let (first, last) = (low.log2().floor() as i32, high.log2().ceil() as i32);
        let stride = ((last - first) as usize).div_ceil(MAX_TICKS);
        let powers = (first..last + stride as i32).step_by(stride);
        Self { ticks: powers.map(|power| 2_f64.powi(power)).collect(), logarithmic: true }
    }

    /// The position of `value` along the axis, from 0 at the first tick to 1 at the last.
    pub fn share(&self, value: f64) -> f64 {
        let [low, value, high] = [self.ticks[0], value, self.ticks[self.ticks.len() - 1]]
            .map(|value| if self.logarithmic { value.log2() } else { value });
        (value - low) / (high - low)
    }
}

/// Formats a tick to six significant digits, which hides floating-point error in its value.
pub(super) fn tick_text(tick: f64) -> String {
    (format!("{tick:.5e}").parse().unwrap_or(tick) + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_take_in_every_value() {
        let ticks =
            |axis: Axis| axis.ticks.into_iter().map(tick_text).collect::<Vec<_>>().join(" ");
        assert_eq!(ticks(Axis::linear(0.0, 94.0)), "0 20 40 60 80 100");
        assert_eq!(ticks(Axis::fitting(&[-0.1, 0.3])), "-0.1 0 0.1 0.2 0.3");
        assert_eq!(ticks(Axis::fitting(&[1.0, 4.0, 30.0])), "1 2 4 8 16 32");
        assert_eq!(Axis::fitting(&[1.0, 4.0, 64.0]).share(8.0), 0.5);
        assert_eq!(Axis::linear(0.0, 0.0).share(0.0), 0.0);
    }
}
