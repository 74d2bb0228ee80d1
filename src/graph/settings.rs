//! What holds for a whole graph.

use glam::Vec4;
use vkfx_param::{Color, Cycle};

use super::GraphError;
use crate::Layout;

/// The values on which effects work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// Linear light: decoded once on the way in, and encoded once on the way out.
    #[default]
    Linear,
    /// The stored values, as in most 2D engines.
    Gamma,
}

impl Space {
    /// A colour as effects work on it: in this space, premultiplied.
    pub fn working_color(self, color: Color) -> Vec4 {
        let straight = if self == Self::Linear { color.linear() } else { color.0 };
        (straight.truncate() * straight.w).extend(straight.w)
    }
}

/// The floats in working images.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// 16 bits.
    #[default]
    Half,
    /// 32 bits.
    Full,
}

impl Precision {
    /// The layout of working images.
    pub fn layout(self) -> Layout {
        if self == Self::Half { Layout::HALF } else { Layout::FLOAT }
    }
}

/// What holds for a whole [`Graph`](crate::Graph).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The frame's time, in seconds.
    pub time: f64,
    /// The frame's number, for shaders that count. If left out, 60 go by in a second.
    pub frame: Option<u32>,
    /// The seconds from one frame to the next.
    pub frame_seconds: f32,
    /// Which of a host's views the graph draws. Effects keep a history for each.
    pub view: u32,
    /// Makes the picture repeat after so many seconds: rates are [rounded](Self::looped_rate) to
    /// whole cycles in that time, and keyframes start again.
    pub loop_period: Option<f64>,
    /// The working space.
    pub space: Space,
    /// The working floats.
    pub precision: Precision,
    /// The brightness that 1 stands for in scRGB and HDR10 images.
    pub white_nits: f32,
    /// Whether 8- and 10-bit output is dithered.
    pub dither: bool,
    /// Whether neighbouring effects may share a dispatch.
    pub fusion: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (space, precision) = Default::default();
        Self {
            time: 0.0,
            frame: None,
            frame_seconds: 1.0 / Self::USUAL_RATE as f32,
            view: 0,
            loop_period: None,
            space,
            precision,
            white_nits: 203.0,
            dither: true,
            fusion: true,
        }
    }
}

impl Settings {
    /// The frames in a second, for a host that does not say.
    const USUAL_RATE: f64 = 60.0;

    /// The [`frame`](Self::frame), or the one that stands for the time.
    pub fn frame_number(&self) -> u32 {
        self.frame.unwrap_or((self.time * Self::USUAL_RATE).round() as u32)
    }

    /// How far into its cycle something is that moves at `rate`. Reducing it here, in f64, keeps
    /// animation smooth after days.
    pub fn phase(&self, rate: f64, cycle: Cycle) -> f32 {
        (self.looped_rate(rate, cycle) * self.time).rem_euclid(cycle.period()) as f32
    }

    /// The nearest rate that fits whole cycles into the loop, if there is one. What moves at all
    /// gets at least one cycle.
    pub fn looped_rate(&self, rate: f64, cycle: Cycle) -> f64 {
        // Less is the rounding error of a rate that swings back and forth.
        const LEAST_CYCLES: f64 = 1e-9;
        let Some(period) = self.loop_period else { return rate };
        let cycles = (rate * period / cycle.period()).abs();
        let whole = if cycles < LEAST_CYCLES { 0.0 } else { cycles.round().max(1.0) };
        whole.copysign(rate) * cycle.period() / period
    }

    pub(super) fn check(&self) -> Result<(), GraphError> {
        match self.loop_period {
            _ if !self.time.is_finite() => Err(GraphError::Time(self.time)),
            _ if !(1.0..=10_000.0).contains(&self.white_nits) => {
                Err(GraphError::White(self.white_nits))
            }
            _ if !(0.0..=f32::MAX).contains(&self.frame_seconds) => {
                Err(GraphError::FrameSeconds(self.frame_seconds))
            }
            Some(period) if !(period.is_normal() && period > 0.0) => {
                Err(GraphError::LoopPeriod(period))
            }
            _ => Ok(()),
        }
    }
}
