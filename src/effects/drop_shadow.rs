//! The picture's alpha, blurred and moved, and a step that lays it underneath.
//!
//! A wide shadow is blurred on a reduced grid, with a margin for what the move brings into view. A
//! margin round the picture itself might not fit the device, so a narrow one moves as it is blurred.

use glam::{UVec2, Vec2};

use super::shared::{Bell, Grid, Placement, REACH, SPLINE_REACH, Selection};
use super::{BlurEdge, DropShadow};
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

/// The least sigma in cells.
const MIN_SIGMA: f32 = 1.3;
/// The sigmas beyond which a shadow has faded to nothing.
const FADED: f32 = 4.0;
/// The pixels of one group of `narrow_shadow.comp`, and its widest Gaussian.
const TILE: UVec2 = UVec2::new(32, 16);
const MAX_RADIUS: usize = 11;

impl Effect for DropShadow {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let height = input.size().y;
        let sigma = self.sigma.pixels(height);
        let fall = self.distance.pixels(height) * Vec2::from_angle(self.angle.to_radians());
        let is_reduced = REACH * sigma > MAX_RADIUS as f32 + 0.5;
        let (blurred, Placement { scale, offset }) =
            if is_reduced { wide } else { narrow }(g, input.color, sigma, fall);

        g.standby(&Selection::All.reductions(g));
        g.standby(&Selection::All.gaussians(g));
        g.standby(&[Variant::Kernel(&calls::NARROW_SHADOW, Default::default())]);
        let size = blurred.size().as_vec2();
        let shadow =
            calls::DropShadowShader { params: self, is_reduced, scale, offset, size, blurred };
        Ok(g.step_layer("", shadow))
    }
}

fn wide(g: &mut Graph, source: Image, sigma: f32, fall: Vec2) -> (Image, Placement) {
    let variance = Vec2::splat(sigma * sigma);
    let grid = Grid::new(source, BlurEdge::Transparent, Selection::All)
        .reduce(g, variance, MIN_SIGMA)
        .reduce_for(g, variance, MIN_SIGMA);
    let spread = (FADED * sigma * grid.cells().1.scale.max_element()).ceil() as u32;
    let (layer, size, Placement { scale, offset }) =
        grid.gaussian_to_enlarge(g, variance, spread + 2 * SPLINE_REACH);
    (g.draw(layer, size), Placement { scale, offset: offset - fall * scale })
}

fn narrow(g: &mut Graph, source: Image, sigma: f32, fall: Vec2) -> (Image, Placement) {
    let radius = ((REACH * sigma - 0.5).ceil() as usize).min(MAX_RADIUS);
    let mut side = [0.0; MAX_RADIUS + 1];
    Bell { sigma, cumulant: 0.0, between: false }.sample(&mut side[..=radius], 1.0);
    let bell = |tap: usize| Vec2::splat(*side.get(tap.abs_diff(radius)).unwrap_or(&0.0));
    // The fraction of a pixel mixes the bell with itself, one tap further on.
    let (whole, fraction) = (fall.floor(), fall.fract_gl());
    let weight = |tap| bell(tap) * fraction + bell(tap.wrapping_sub(1)) * (1.0 - fraction);
    let weights: [_; 2 * MAX_RADIUS + 2] = std::array::from_fn(|tap| weight(tap).to_array());

    let shadow = g.color_image(source.size());
    let call = calls::NarrowShadow {
        first_tap: -whole.as_ivec2() - 1 - radius as i32,
        taps: 2 * radius as i32 + 2,
        weights: weights.as_flattened(),
        source,
        shadow,
    };
    g.dispatch("gaussian", call, groups(source.size(), TILE));
    (shadow, Placement::PIXELS)
}
