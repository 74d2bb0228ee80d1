//! Which light a grid takes from its picture.

use glam::Vec3;

/// The part of a picture that is blurred. `source.glsl` reads it.
#[derive(Clone, Copy)]
pub enum Selection {
    All,
    /// Pixels whose mean is at least the threshold, in their own colour or in white.
    Hard {
        threshold: f32,
        white: bool,
    },
    /// The light above the threshold, with a knee of this half-width.
    Soft {
        threshold: f32,
        knee: f32,
    },
}

impl Selection {
    /// The specialization constant that `source.glsl` takes.
    pub fn constant(self) -> i32 {
        match self {
            Self::All => 0,
            Self::Hard { .. } => 1,
            Self::Soft { .. } => 2,
        }
    }

    /// The numbers that `highlights.glsl` takes.
    pub fn rule(self) -> Vec3 {
        match self {
            Self::All => Vec3::ZERO,
            Self::Hard { threshold, white } => {
                Vec3::new(3.0 * threshold, f32::from(!white), white.into())
            }
            Self::Soft { threshold, knee } => {
                Vec3::new(threshold, knee, 0.5 / knee.max(f32::MIN_POSITIVE))
            }
        }
    }
}
