//! A picture at reduced resolutions, on which wide Gaussians are cheap.
//!
//! Reducing and enlarging both use the cubic B-spline. It suppresses aliasing so well that a grid
//! needs little more than one cell per sigma, and the variance that it adds is taken off the
//! Gaussian in between.

use glam::{BVec2, UVec2, Vec2};

use super::gaussian::MAX_GRID_SIGMA;
use super::{Placement, SPLINE_REACH, Selection, THREADS, full_precision};
use crate::effects::BlurEdge;
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Graph, Image};

/// The factors of one reduction. They are few, so that image sizes seldom change as sigma does.
const FACTORS: [f32; 6] = [2.0, 2.5, 3.0, 3.5, 4.0, 8.0];
/// Those rounded up, for which `reduce.comp` has pipelines.
const SLOTS: [i32; 4] = [2, 3, 4, 8];

impl Selection {
    /// Every pipeline of [`Grid::reduce`] on a grid with this selection.
    pub fn reductions(self, g: &Graph) -> [Variant; 4] {
        SLOTS.map(|slots| {
            Variant::Kernel(&calls::REDUCE, [full_precision(g), self.constant(), slots, 0])
        })
    }
}

/// A picture, or a reduction of it. Variances are in the picture's pixels squared, for each axis.
#[derive(Clone, Copy)]
pub struct Grid {
    pub(super) image: Image,
    pub(super) edge: BlurEdge,
    /// Still to be applied, as the image is read.
    pub(super) selection: Selection,
    pub(super) placement: Placement,
    /// What reducing has added so far.
    variance: Vec2,
}

impl Grid {
    pub fn new(image: Image, edge: BlurEdge, selection: Selection) -> Self {
        Self { image, edge, selection, placement: Placement::PIXELS, variance: Vec2::ZERO }
    }

    /// Its image, which lacks the selection until it has been reduced, and where that lies.
    pub fn cells(&self) -> (Image, Placement) {
        (self.image, self.placement)
    }

    /// Reduces as often as it takes to bring a Gaussian within reach of one dispatch.
    pub fn reduce_for(mut self, g: &mut Graph, variance: Vec2, min_sigma: f32) -> Self {
        while self.sigma_left(variance - self.placement.spline_variance()).max_element()
            > MAX_GRID_SIGMA
        {
            self = self.reduce(g, variance, min_sigma);
        }
        self
    }

    /// Reduces at least by half, and by more if a Gaussian keeps a sigma of `min_sigma` cells.
    pub fn reduce(self, g: &mut Graph, variance: Vec2, min_sigma: f32) -> Self {
        let sigma = self.sigma_left(variance);
        let fitting = |sigma: f32| FACTORS.into_iter().rfind(|factor| sigma / factor >= min_sigma);
        // The axes differ only once one is down to a few cells. Then the other may stay as it is.
        let least = if fitting(sigma.max_element()).is_some() { 1.0 } else { FACTORS[0] };
        let (size, wanted) =
            (self.image.size().as_vec2(), sigma.map(|own| fitting(own).unwrap_or(least)));
        let slots = wanted.max_element().ceil() as i32;
        let cells = (size / wanted).ceil();
        // Mirroring stays exact only if both borders lie between cells, so the factor gives a
        // little. The other edges are flat outside, once an apron has cleared the spline's reach.
        let (factor, apron) = match self.edge {
            BlurEdge::Mirror => (size / cells, 0),
            BlurEdge::Clamp | BlurEdge::Transparent => (wanted, SPLINE_REACH + 1),
        };

        let target = g.color_image(cells.as_uvec2() + 2 * apron);
        let full_precision = full_precision(g);
        let reduce = calls::Reduce {
            source_size: self.image.size().as_ivec2(),
            edge: self.edge as i32,
            rule: self.selection.rule(),
            factor,
            apron: apron as i32,
            source: self.image,
            target,
            full_precision,
            selection: self.selection.constant(),
            slots,
        };
        let tile = UVec2::new(THREADS / slots as u32 - 3, 8 >> full_precision);
        g.dispatch("reduce", reduce, groups(target.size(), tile));

        let Placement { scale, offset } = self.placement;
        let placement = Placement { scale: scale / factor, offset: offset / factor + apron as f32 };
        let variance = self.variance + placement.spline_variance();
        Self { image: target, selection: Selection::All, placement, variance, ..self }
    }

    /// In cells. A single mirrored cell is the same under any blur, so it has none left.
    pub fn sigma_left(&self, variance: Vec2) -> Vec2 {
        let flat =
            self.image.size().cmpeq(UVec2::ONE) & BVec2::splat(self.edge == BlurEdge::Mirror);
        let sigma =
            (variance - self.variance).max(Vec2::ZERO).map(f32::sqrt) * self.placement.scale;
        Vec2::select(flat, Vec2::ZERO, sigma)
    }
}
