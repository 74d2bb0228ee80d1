//! A Gaussian blur at a nearly constant cost.
//!
//! A small sigma is one dispatch. A wider one is reduced until it is small, blurred there, and
//! enlarged.

mod variable;

use glam::Vec2;

use super::Blur;
use super::shared::{Grid, MAX_DIRECT_SIGMA, Placement, SPLINE_REACH, Selection};
use crate::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

/// The least sigma, in cells of a reduced picture, at which aliasing stays below −60 dB.
const MIN_SIGMA: f32 = 1.278;

impl Effect for Blur {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        Ok(match self.map.as_ref().map(|map| g.stored_values_of(map)) {
            Some(map) => self.scaled_by(g, input.color, map),
            None => self.of_selection(g, input.color, Selection::All),
        })
    }
}

impl Blur {
    pub(super) fn of_selection(&self, g: &mut Graph, image: Image, selection: Selection) -> Layer {
        let sigma = self.sigma.pixels(image.size().y);
        let variance = Vec2::splat(sigma * sigma);
        let grid = Grid::new(image, self.edge, selection);
        let layer = if sigma <= MAX_DIRECT_SIGMA {
            grid.gaussian(g, variance)
        } else {
            let grid = grid.reduce(g, variance, MIN_SIGMA).reduce_for(g, variance, MIN_SIGMA);
            let (blurred, size, placement) = grid.gaussian_to_enlarge(g, variance, SPLINE_REACH);
            let blurred = g.draw(blurred, size);
            placement.enlarge(g, blurred, image.size())
        };

        g.standby(&selection.reductions(g));
        g.standby(&Selection::All.reductions(g));
        g.standby(&Selection::All.gaussians(g));
        layer.with_variants(&selection.gaussians(g)).with_variants(&[Placement::enlargement(g)])
    }
}
