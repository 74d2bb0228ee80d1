//! Which light a grid takes from its picture.

use glam::{Vec4, vec4};

/// A slope so steep that any shortfall from the threshold leaves nothing.
const STEP_SLOPE: f32 = 1e37;

/// The part of a picture that is blurred. `source.glsl` reads it.
///
/// A `knee` is half the width of the stretch round the threshold over which the selection sets in.
#[derive(Clone, Copy)]
pub enum Selection {
    All,
    /// Pixels whose mean is above the threshold, whole, in their own colour or in white.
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
    /// The specialization constant that `source.glsl` takes.
    pub fn constant(self) -> i32 {
        match self {
            Self::All => 0,
            Self::BrightPixels { .. } => 1,
            Self::ExcessLight { .. } => 2,
        }
    }

    /// The numbers that `highlights.glsl` takes.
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
