//! Places timed frames on one timeline, and checks GPU timestamps against the wall clock.

use std::time::Duration;

use vkfx_core::Timings;

/// How a device's timestamps agree with the wall clock over a long batch of frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockCheck {
    /// How many frames ran.
    pub frames: usize,
    /// The wall-clock time from just before the first submission until the last one finished.
    pub wall_us: f64,
    /// The GPU time from the first timestamp to the last.
    pub timestamps_us: f64,
    /// The sum of the frames' GPU times. The rest of `timestamps_us` was spent between frames.
    pub busy_us: f64,
}

impl ClockCheck {
    /// The greatest [`disagreement`](Self::disagreement) of a clock that can be trusted.
    pub const TOLERANCE: f64 = 0.05;

    /// Compares the timestamps of consecutive `frames` with `wall`, the wall-clock time that they took.
    pub fn new(frames: &[Timings], wall: Duration) -> Self {
        let last = timeline(frames).last();
        Self {
            frames: frames.len(),
            wall_us: wall.as_secs_f64() * 1e6,
            timestamps_us: last.map_or(0.0, |(start, last)| start as f64 / 1e3 + last.total_us),
            busy_us: frames.iter().map(|frame| frame.total_us).sum(),
        }
    }

    /// The difference between timestamp time and wall-clock time, as a fraction of the wall-clock time.
    pub fn disagreement(&self) -> f64 {
        (self.timestamps_us / self.wall_us - 1.0).abs()
    }
}

/// Pairs each frame with its start, in nanoseconds after the first frame's. If the timestamp counter wrapped
/// between two frames, the second is placed directly after the first.
pub(super) fn timeline(frames: &[Timings]) -> impl Iterator<Item = (u64, &Timings)> {
    let gaps = frames.windows(2).map(|pair| {
        pair[1].start_ns.saturating_sub(pair[0].start_ns).max(nanoseconds(pair[0].total_us))
    });
    let later = gaps.scan(0_u64, |now, gap| {
        *now = now.saturating_add(gap);
        Some(*now)
    });
    [0].into_iter().chain(later).zip(frames)
}

pub(super) fn nanoseconds(microseconds: f64) -> u64 {
    (microseconds * 1e3).round() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_clock_loses_only_one_gap() {
        let starts = [(1 << 36) - 200_000, (1 << 36) - 100_000, 0, 100_000];
        let frames = starts.map(|start_ns| Timings { start_ns, total_us: 90.0, passes: vec![] });
        let check = ClockCheck::new(&frames, Duration::from_micros(400));
        assert_eq!((check.timestamps_us, check.busy_us), (380.0, 360.0));
        assert!((check.disagreement() - 0.05).abs() < 1e-9);
    }
}
