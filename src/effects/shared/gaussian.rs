//! One dispatch of `blur.comp` on a grid.

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::placement::SPLINE_CUMULANT;
use super::weights::{Bell, REACH};
use super::{Grid, Placement, Selection, THREADS, full_precision};
use crate::effects::Blur;
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Graph, Layer};

/// The radii for which `blur.comp` has pipelines, and whether each works on every other row.
const SHAPES: [(i32, bool); 6] =
    [(3, false), (5, false), (7, false), (9, true), (MAX_RADIUS, true), (MAX_RADIUS, false)];
const MAX_RADIUS: i32 = 11;
/// The widest Gaussian of one dispatch.
pub const MAX_DIRECT_SIGMA: f32 = (MAX_RADIUS as f32 + 0.5) / REACH;
/// The least sigma at which every other row is enough.
const MIN_HALVED_SIGMA: f32 = 2.3;
/// The weights that interpolate between those rows, at ½, 1½ and 2½ pixels. They were fitted to
/// alias least, which is half of what a binomial does.
const HALVED_WEIGHTS: Vec3 = Vec3::new(0.579, 0.333, 0.088);

impl Selection {
    /// Every pipeline of [`Grid::gaussian`] on a grid with this selection.
    pub fn gaussians(self, g: &Graph) -> [Variant; 6] {
        SHAPES.map(|(radius, halved)| {
            let constants = [full_precision(g), self.constant(), radius, halved.into()];
            Variant::Kernel(&calls::BLUR, constants)
        })
    }
}

impl Grid {
    /// A Gaussian at the grid's own resolution.
    pub fn gaussian(&self, g: &mut Graph, variance: Vec2) -> Layer {
        self.filter(g, self.bells(variance, 0.0), 0)
    }

    /// What gives a Gaussian once it has been enlarged, over the grid and `margin` cells round it.
    /// Returns the layer, its size and its placement.
    pub fn gaussian_to_enlarge(
        &self,
        g: &mut Graph,
        variance: Vec2,
        margin: u32,
    ) -> (Layer, UVec2, Placement) {
        let layer = self.filter(g, self.bells_to_enlarge(variance), margin);
        (layer, self.image.size() + 2 * margin, self.placement.with_margin(margin))
    }

    /// The filters across and down that give a Gaussian once their result has been enlarged.
    pub fn bells_to_enlarge(&self, variance: Vec2) -> [Bell; 2] {
        self.bells(variance - self.placement.spline_variance(), -2.0 * SPLINE_CUMULANT)
    }

    fn bells(&self, variance: Vec2, cumulant: f32) -> [Bell; 2] {
        self.sigma_left(variance).to_array().map(|sigma| Bell { sigma, cumulant, between: false })
    }

    fn filter(&self, g: &mut Graph, [across, mut down]: [Bell; 2], margin: u32) -> Layer {
        let fits = |&(radius, halved): &(i32, bool)| {
            radius as f32 + 0.5 >= REACH * across.sigma.max(down.sigma)
                && (!halved || down.sigma >= MIN_HALVED_SIGMA)
        };
        let (radius, halved) = SHAPES.into_iter().find(fits).unwrap_or((MAX_RADIUS, false));
        if halved {
            let squares = Vec3::new(0.25, 2.25, 6.25);
            let variance = HALVED_WEIGHTS.dot(squares);
            let cumulant = HALVED_WEIGHTS.dot(squares * squares) - 3.0 * variance * variance;
            let sigma = (down.sigma * down.sigma - variance).sqrt();
            down = Bell { sigma, cumulant: down.cumulant - cumulant, between: true };
        }
        let [across, down] = [across, down].map(|bell| {
            let mut weights = [0.0; MAX_RADIUS as usize + 1];
            bell.sample(&mut weights[..radius as usize + usize::from(!bell.between)], 1.0);
            weights
        });
        let blur = calls::BlurShader {
            params: &Blur { edge: self.edge, ..Blur::default() },
            source_size: self.image.size().as_ivec2(),
            rule: self.selection.rule(),
            origin: -IVec2::splat(margin as i32),
            weights: std::array::from_fn(|tap| Vec2::new(across[tap], down[tap])),
            source: self.image,
            full_precision: full_precision(g),
            selection: self.selection.constant(),
            radius,
            halved: halved.into(),
            between: HALVED_WEIGHTS,
        };
        let rows = if halved { 16 >> full_precision(g) } else { 8 };
        let tile = UVec2::new((THREADS - 1 - 2 * radius as u32) / 16 * 16, rows);
        g.kernel_layer("gaussian", blur, groups(self.image.size() + 2 * margin, tile))
    }
}
