//! Where a grid lies in its picture, and the way back to the picture's size.

use glam::{UVec2, Vec2};

use super::full_precision;
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Graph, Image, Layer};

/// The variance of the cubic B-spline, in cells squared.
const SPLINE_VARIANCE: f32 = 1.0 / 3.0;
/// Its fourth cumulant, which is how it differs most from a Gaussian.
pub const SPLINE_CUMULANT: f32 = -1.0 / 30.0;
/// The cells beyond a position that the spline reads.
pub const SPLINE_REACH: u32 = 2;
/// The pixels of one group of `enlarge.comp`.
const ENLARGE_TILE: UVec2 = UVec2::new(16, 32);

/// Where a grid lies: a position in the picture is at `position * scale + offset` in it.
#[derive(Clone, Copy)]
pub struct Placement {
    pub scale: Vec2,
    pub offset: Vec2,
}

impl Placement {
    /// That of the picture itself.
    pub const PIXELS: Self = Self { scale: Vec2::ONE, offset: Vec2::ZERO };

    /// The pipeline of [`enlarge`](Self::enlarge).
    pub fn enlargement(g: &Graph) -> Variant {
        Variant::Kernel(&calls::ENLARGE, [full_precision(g), 0, 0, 0])
    }

    /// The variance that enlarging from here adds, in pixels squared.
    pub fn spline_variance(self) -> Vec2 {
        SPLINE_VARIANCE / (self.scale * self.scale)
    }

    /// Of the same grid with this many more cells on each side.
    pub fn with_margin(self, margin: u32) -> Self {
        Self { offset: self.offset + margin as f32, ..self }
    }

    /// For positions in another grid, in place of the picture.
    pub fn relative_to(self, other: Self) -> Self {
        let scale = self.scale / other.scale;
        Self { scale, offset: self.offset - other.offset * scale }
    }

    /// The layer that is `source`, at the picture's size.
    pub fn enlarge(self, g: &mut Graph, source: Image, size: UVec2) -> Layer {
        let Self { scale, offset } = self;
        debug_assert!((size.y.min(ENLARGE_TILE.y) - 1) as f32 * scale.y < 18.0, "too fine a grid");
        g.kernel_layer(
            "enlarge",
            calls::Enlarge { scale, offset, source, full_precision: full_precision(g) },
            groups(size, ENLARGE_TILE),
        )
    }
}
