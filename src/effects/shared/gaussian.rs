//! One dispatch of `blur.comp` on a grid.

use glam::{IVec2, UVec2, Vec2};

use super::placement::SPLINE_CUMULANT;
use super::rows::Rows;
use super::weights::{Bell, REACH};
use super::{Grid, Placement, Selection, THREADS, full_precision};
use crate::effects::Blur;
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Graph, Layer};

/// The radii for which `blur.comp` has pipelines, and the rows that each works on, cheapest first.
const SHAPES: [(i32, &Rows); 8] = [
    (3, &Rows::ALL),
    (4, &Rows::ALL),
    (5, &Rows::ALL),
    (7, &Rows::ALL),
    (9, &Rows::HALF),
    (11, &Rows::HALF),
    (MAX_RADIUS, &Rows::THIRD),
    (11, &Rows::ALL),
];
const MAX_RADIUS: i32 = 12;
/// The widest Gaussian of one dispatch, if it is as wide down as across.
pub const MAX_DIRECT_SIGMA: f32 = (MAX_RADIUS as f32 + 0.5) / REACH;
/// The same, whatever its shape.
pub(super) const MAX_GRID_SIGMA: f32 = 11.5 / REACH;

impl Selection {
    /// Every pipeline of [`Grid::gaussian`] on a grid with this selection.
    pub fn gaussians(self, g: &Graph) -> [Variant; SHAPES.len()] {
        SHAPES.map(|(radius, rows)| {
            Variant::Kernel(&calls::BLUR, [full_precision(g), self.constant(), radius, rows.step])
        })
    }
}

impl Grid {
    /// A Gaussian at the grid's own resolution.
    pub fn gaussian(&self, g: &mut Graph, variance: Vec2) -> Layer {
        self.gaussian_from(g, variance, IVec2::ZERO, self.image.size())
    }

    /// The same, for `size` cells from `origin`, which may lie outside the grid.
    pub fn gaussian_from(
        &self,
        g: &mut Graph,
        variance: Vec2,
        origin: IVec2,
        size: UVec2,
    ) -> Layer {
        self.filter(g, self.bells(variance, 0.0), origin, size)
    }

    /// What gives a Gaussian once it has been enlarged, over the grid and `margin` cells round it.
    /// Returns the layer, its size and its placement.
    pub fn gaussian_to_enlarge(
        &self,
        g: &mut Graph,
        variance: Vec2,
        margin: u32,
    ) -> (Layer, UVec2, Placement) {
        let (origin, size) = (-IVec2::splat(margin as i32), self.image.size() + 2 * margin);
        let layer = self.filter(g, self.bells_to_enlarge(variance), origin, size);
        (layer, size, self.placement.with_margin(margin))
    }

    /// The filters across and down that give a Gaussian once their result has been enlarged.
    pub fn bells_to_enlarge(&self, variance: Vec2) -> [Bell; 2] {
        self.bells(variance - self.placement.spline_variance(), -2.0 * SPLINE_CUMULANT)
    }

    fn bells(&self, variance: Vec2, cumulant: f32) -> [Bell; 2] {
        self.sigma_left(variance).to_array().map(|sigma| Bell { sigma, cumulant, between: false })
    }

    fn filter(
        &self,
        g: &mut Graph,
        [across, down]: [Bell; 2],
        origin: IVec2,
        size: UVec2,
    ) -> Layer {
        let fits = |(radius, rows): &(i32, &Rows)| {
            *radius as f32 + 0.5 >= REACH * across.sigma.max(down.sigma)
                && down.sigma >= rows.min_sigma
        };
        let (radius, rows) = SHAPES.into_iter().find(fits).unwrap_or(SHAPES[SHAPES.len() - 1]);
        let sides = [(across, radius + 1), (rows.before(down), radius + 1 - rows.step / 2)];
        let [across, down] = sides.map(|(bell, taps)| {
            let mut weights = [0.0; MAX_RADIUS as usize + 1];
            bell.sample(&mut weights[..taps as usize], 1.0);
            weights
        });
        let blur = calls::BlurShader {
            params: &Blur { edge: self.edge, ..Blur::default() },
            source_size: self.image.size().as_ivec2(),
            rule: self.selection.rule(),
            origin,
            weights: std::array::from_fn(|tap| Vec2::new(across[tap], down[tap])),
            source: self.image,
            full_precision: full_precision(g),
            selection: self.selection.constant(),
            radius,
            step: rows.step,
            between: rows.between(),
        };
        let height = if rows.step == 1 { 8 } else { (8 * rows.step as u32) >> full_precision(g) };
        let tile = UVec2::new((THREADS - 1 - 2 * radius as u32) / 16 * 16, height);
        g.kernel_layer("gaussian", blur, groups(size, tile))
    }
}
