//! A halo that is the sum of four Gaussians.
//!
//! Each has its exact width whatever grid it is computed on. So the halo is round, the same at any
//! resolution, and steady as a highlight moves.

use glam::Vec2;

use super::grid::{Grid, SPLINE_REACH, Selection};
use super::{Bloom, BlurEdge};
use crate::generated::calls;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture};

/// From each scale's sigma to the next one's.
const RATIO: f32 = 3.0;
/// The least sigma in cells. A halo hides a little more aliasing than a blur may have.
const MIN_SIGMA: f32 = 1.0;

impl Effect for Bloom {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let radius = self.radius.pixels(input.size().y);
        let [narrowest, wider @ ..] =
            [3, 2, 1, 0].map(|k| Vec2::splat((radius / RATIO.powi(k)).powi(2)));
        let above = Selection::Soft { threshold: self.threshold, knee: self.threshold * self.knee };
        let selection = if self.threshold > 0.0 { above } else { Selection::All };

        let mut grid = Grid::new(input.color, BlurEdge::Mirror, selection)
            .reduce(g, narrowest, MIN_SIGMA)
            .reduce_for(g, narrowest, MIN_SIGMA);
        let (halo, size, base) = grid.gaussian_to_enlarge(g, narrowest, SPLINE_REACH);
        // These are enlarged twice: onto the narrowest scale, margin included, and then with it.
        let wider = wider.map(|variance| {
            let variance = variance - base.spline_variance();
            grid = grid.reduce_for(g, variance, MIN_SIGMA);
            let (layer, size, placement) = grid.gaussian_to_enlarge(g, variance, 2 * SPLINE_REACH);
            let scale = placement.scale / base.scale;
            (g.draw(layer, size), scale, placement.offset - base.offset * scale)
        });
        let [second, third, fourth] = wider.map(|(image, ..)| image);
        let (scales, offsets) =
            (wider.map(|(_, scale, _)| scale), wider.map(|(.., offset)| offset));
        let halo = g.refine(halo, calls::BloomSum { scales, offsets, second, third, fourth });

        let gaussians = Selection::All.gaussians(g);
        g.standby(&gaussians);
        g.standby(&Selection::All.reductions(g));
        g.standby(&above.reductions(g));
        let halo = g.draw(halo.with_variants(&gaussians), size);
        let halo = base.enlarge(g, halo, input.size());
        Ok(g.refine(halo, calls::BloomShader { params: self }))
    }
}
