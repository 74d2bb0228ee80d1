//! Thresholds that select which part of a picture's light is blurred.

use glam::{Vec4, vec4};

use crate::generated::variants;

/// The slope for a knee of 0. It is so steep that the threshold acts as a hard step.
const STEP_SLOPE: f32 = 1e37;

/// The part of a picture that is blurred. `source.glsl` applies the selection as a kernel reads its source.
///
/// `knee` is half the width of the soft transition round the threshold.
#[derive(Clone, Copy)]
pub enum Selection {
    All,
    /// The whole of each pixel whose mean of red, green and blue is above the threshold, in its own colour
    /// or in white.
    BrightPixels {
        threshold: f32,
        knee: f32,
        white: bool,
    },
    /// Only the light by which a pixel exceeds the threshold.
    ExcessLight {
        threshold: f32,
        knee: f32,
    },
}

impl Selection {
    /// The kernel variant that applies this selection.
    pub fn variant(self) -> variants::Selection {
        match self {
            Self::All => variants::Selection::All,
            Self::BrightPixels { .. } => variants::Selection::BrightPixels,
            Self::ExcessLight { .. } => variants::Selection::ExcessLight,
        }
    }

    /// Packs the parameters into the `rule` that the functions of `highlights.glsl` take.
    pub fn rule(self) -> Vec4 {
        match self {
            Self::All => Vec4::ZERO,
            Self::BrightPixels { threshold, knee, white } => {
                let slope = (6.0 * knee.abs()).recip().min(STEP_SLOPE);
                vec4(3.0 * (threshold + knee), f32::from(!white), white.into(), slope)
            }
            Self::ExcessLight { threshold, knee } => {
                vec4(threshold, knee, 0.5 / knee.max(f32::MIN_POSITIVE), 0.0)
            }
        }
    }
}
