//! A picture at reduced resolutions, on which wide Gaussians are cheap.
//!
//! Reducing and enlarging both use the cubic B-spline. It suppresses aliasing so well that a grid needs
//! little more than one cell per sigma. The variance that the spline adds is subtracted from the Gaussian
//! that runs between the two. `blur/mod.rs` has an overview.

use glam::{BVec2, UVec2, Vec2};
use vkfx_core::{Graph, Image};

use super::gaussian::MAX_GRID_SIGMA;
use super::{Placement, SPLINE_REACH, Selection};
use crate::effects::BlurEdge;
use crate::generated::calls;
use crate::generated::variants::Slots;

/// The factors that one reduction may use. There are few, so that image sizes seldom change as sigma does.
const FACTORS: [f32; 6] = [2.0, 2.5, 3.0, 3.5, 4.0, 8.0];

/// A picture, or a downsampled copy of it, whose texels are called cells. All variances are per axis, in
/// squared pixels of the original picture.
#[derive(Clone, Copy)]
pub struct Grid {
    pub(super) image: Image,
    pub(super) edge: BlurEdge,
    /// The selection to apply when `image` is read. The first reduction applies it, and resets it to `All`.
    pub(super) selection: Selection,
    pub(super) placement: Placement,
    /// The variance that the reductions so far have added.
    variance: Vec2,
}

impl Grid {
    pub fn new(image: Image, edge: BlurEdge, selection: Selection) -> Self {
        Self { image, edge, selection, placement: Placement::PIXELS, variance: Vec2::ZERO }
    }

    /// Returns the grid's image and its placement. The selection has been applied to the image only if the
    /// grid has been reduced.
    pub fn cells(&self) -> (Image, Placement) {
        (self.image, self.placement)
    }

    /// Reduces zero or more times, until one dispatch of `blur.comp` can finish a Gaussian of this
    /// variance.
    pub fn reduce_for(mut self, g: &mut Graph, variance: Vec2, min_sigma: f32) -> Self {
        while self.sigma_left(variance - self.placement.spline_variance()).max_element()
            > MAX_GRID_SIGMA
        {
            self = self.reduce(g, variance, min_sigma);
        }
        self
    }

    /// Reduces once, by the largest of `FACTORS` that leaves a Gaussian of this variance a sigma of at
    /// least `min_sigma` cells. If no factor does on either axis, it reduces by 2.
    pub fn reduce(self, g: &mut Graph, variance: Vec2, min_sigma: f32) -> Self {
        let sigma = self.sigma_left(variance);
        let fitting = |sigma: f32| FACTORS.into_iter().rfind(|factor| sigma / factor >= min_sigma);
        // The two sigmas differ only once an axis is down to a few cells. In that case an axis for which no
        // factor fits is left as it is.
        let least = if fitting(sigma.max_element()).is_some() { 1.0 } else { FACTORS[0] };
        let (size, wanted) =
            (self.image.size().as_vec2(), sigma.map(|own| fitting(own).unwrap_or(least)));
        let slots =
            Slots::ALL.into_iter().find(|slots| slots.slots() as f32 >= wanted.max_element());
        let cells = (size / wanted).ceil();
        // Mirroring stays exact only if both borders lie on cell boundaries, so the factor is adjusted
        // slightly. With the other edge modes the picture is constant outside its borders, and so is the
        // grid beyond an apron that covers the spline's reach.
        let (factor, apron) = match self.edge {
            BlurEdge::Mirror => (size / cells, 0),
            BlurEdge::Clamp | BlurEdge::Transparent => (wanted, SPLINE_REACH + 1),
        };

        let target = g.color_image(cells.as_uvec2() + 2 * apron);
        let reduce = calls::Reduce {
            source_size: self.image.size().as_ivec2(),
            edge: self.edge as i32,
            rule: self.selection.rule(),
            factor,
            apron: apron as i32,
            source: self.image,
            target,
            selection: self.selection.variant(),
            slots: slots.expect("there is a variant for each factor"),
        };
        g.compute("reduce", reduce, target.size());

        let Placement { scale, offset } = self.placement;
        let placement = Placement { scale: scale / factor, offset: offset / factor + apron as f32 };
        let variance = self.variance + placement.spline_variance();
        Self { image: target, selection: Selection::All, placement, variance, ..self }
    }

    /// Returns the sigma, in cells, that must still be applied to reach `variance`. It is 0 on a mirrored
    /// axis of one cell, which no blur can change.
    pub fn sigma_left(&self, variance: Vec2) -> Vec2 {
        let flat =
            self.image.size().cmpeq(UVec2::ONE) & BVec2::splat(self.edge == BlurEdge::Mirror);
        let sigma =
            (variance - self.variance).max(Vec2::ZERO).map(f32::sqrt) * self.placement.scale;
        Vec2::select(flat, Vec2::ZERO, sigma)
    }
}
