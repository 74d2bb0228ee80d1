//! Distances that can follow the size of the picture.

use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;

/// A distance in a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// In pixels.
    Pixels(f32),
    /// In percent of the picture's height, so that a look survives a change of resolution.
    Percent(f32),
}

impl Length {
    /// The largest percentage that a parameter takes.
    pub const MAX_PERCENT: f32 = 400.0;

    /// The distance in a picture of this height.
    pub fn pixels(self, height: u32) -> f32 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Percent(percent) => percent * height as f32 / 100.0,
        }
    }
}

/// Reads `4`, `4px` or `0.5%`.
impl FromStr for Length {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_suffix('%') {
            Some(number) => number.trim().parse().map(Self::Percent),
            None => text.strip_suffix("px").unwrap_or(text).trim().parse().map(Self::Pixels),
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels(pixels) => write!(f, "{pixels}px"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
