//! The picture's alpha, blurred on a grid, and looked up at an offset by the step that lays it
//! underneath.

use glam::Vec2;

use super::shared::{Grid, SPLINE_REACH, Selection};
use super::{BlurEdge, DropShadow};
use crate::generated::calls;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture};

/// The least sigma in cells.
const MIN_SIGMA: f32 = 1.3;
/// The sigmas beyond which a shadow has faded to nothing.
const FADED: f32 = 4.0;

impl Effect for DropShadow {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let height = input.size().y;
        let sigma = self.sigma.pixels(height);
        let variance = Vec2::splat(sigma * sigma);
        let grid = Grid::new(input.color, BlurEdge::Transparent, Selection::All)
            .reduce_for(g, variance, MIN_SIGMA);

        // The offset brings into view what the blur spreads beyond the picture.
        let spread = (FADED * sigma * grid.cells().1.scale.max_element()).ceil() as u32;
        let (layer, size, placement) =
            grid.gaussian_to_enlarge(g, variance, spread + 2 * SPLINE_REACH);
        let gaussians = Selection::All.gaussians(g);
        let blurred = g.draw(layer.with_variants(&gaussians), size);
        g.standby(&Selection::All.reductions(g));

        let fall = self.distance.pixels(height) * Vec2::from_angle(self.angle.to_radians());
        let shadow = calls::DropShadowShader {
            params: self,
            scale: placement.scale,
            offset: placement.offset - fall * placement.scale,
            size: size.as_vec2(),
            softness: (variance / placement.spline_variance()).min_element(),
            blurred,
        };
        Ok(g.step_layer("", shadow))
    }
}
