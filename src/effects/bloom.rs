//! A halo that is the sum of four Gaussians.
//!
//! Each has its exact width whatever grid it is computed on. So the halo is round, the same at any
//! resolution, and steady as a highlight moves.

use glam::{IVec2, UVec2, Vec2};

use super::shared::{Grid, Placement, REACH, SPLINE_REACH, Selection};
use super::{Bloom, BlurEdge};
use crate::generated::calls;
use crate::shader::{Rare, groups};
use crate::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

/// Each scale's sigma as a share of the radius, and its share of the light. Nearly equal energy in
/// each gives the inverse-square fall of real glare.
const NARROW: [Scale; 2] = [Scale(1.0 / 27.0, 0.3), Scale(1.0 / 9.0, 0.27)];
const WIDE: [Scale; 2] = [Scale(1.0 / 3.0, 0.23), Scale(1.0, 0.2)];
/// The least sigma in cells. A halo hides a little more aliasing than a blur may have.
const MIN_SIGMA: f32 = 1.0;
/// The columns that a group of `bloom_scales.comp` reads, and the rows that it writes.
const TILE: UVec2 = UVec2::new(128, 4);

#[derive(Clone, Copy)]
struct Scale(f32, f32);

impl Effect for Bloom {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let radius = self.radius.pixels(input.size().y);
        let variance = |Scale(sigma, _)| Vec2::splat((radius * sigma).powi(2));
        let above = Selection::Soft { threshold: self.threshold, knee: self.threshold * self.knee };
        let selection = if self.threshold > 0.0 { above } else { Selection::All };

        let fine = Grid::new(input.color, BlurEdge::Mirror, selection)
            .reduce(g, variance(NARROW[0]), MIN_SIGMA)
            .reduce_for(g, variance(NARROW[0]), MIN_SIGMA);
        // The wide scales are enlarged twice: onto the fine grid, margin included, and then with it.
        let wide = WIDE.map(|scale| (variance(scale) - fine.cells().1.spline_variance(), scale.1));
        let coarse = fine.reduce_for(g, wide[0].0, MIN_SIGMA);
        let wide = scales(g, &coarse, wide, 2 * SPLINE_REACH, None);
        let narrow = NARROW.map(|scale| (variance(scale), scale.1));
        let (halo, placement) = scales(g, &fine, narrow, SPLINE_REACH, Some(wide));

        g.standby(&Selection::All.reductions(g));
        g.standby(&above.reductions(g));
        let halo = placement.enlarge(g, halo, input.size());
        let scatter = calls::BloomShader {
            params: self,
            scattered: self.intensity / (1.0 + self.intensity),
            selects: Rare(self.threshold > 0.0),
            rule: above.rule(),
        };
        Ok(g.refine(halo, scatter))
    }
}

/// Two Gaussians, each a variance and a share, over a grid and `margin` cells round it.
fn scales(
    g: &mut Graph,
    grid: &Grid,
    gaussians: [(Vec2, f32); 2],
    margin: u32,
    wider: Option<(Image, Placement)>,
) -> (Image, Placement) {
    let mut weights = Vec::with_capacity(128);
    let radii = gaussians.map(|(variance, share)| {
        let bells = grid.bells_to_enlarge(variance);
        let reach = REACH * bells[0].sigma.max(bells[1].sigma) - 0.5;
        let radius = (reach.ceil() as usize).next_multiple_of(2);
        for (bell, total) in bells.into_iter().zip([share, 1.0]) {
            let start = weights.len();
            weights.resize(start + radius + 1, 0.0);
            bell.sample(&mut weights[start..], total);
        }
        radius as i32
    });

    let (source, placement) = grid.cells();
    let placement = placement.with_margin(margin);
    let onto_wider = wider.map_or(placement, |(_, wider)| wider.relative_to(placement));
    let halo = g.color_image(source.size() + 2 * margin);
    let call = calls::BloomScales {
        source_size: source.size().as_ivec2(),
        margin: margin as i32,
        radii: IVec2::from(radii),
        weights: &weights,
        has_wider: wider.is_some(),
        scale: onto_wider.scale,
        offset: onto_wider.offset,
        source,
        wider: wider.map(|(image, _)| image),
        halo,
    };
    g.dispatch("scales", call, groups(halo.size(), TILE - UVec2::X * 2 * radii[1] as u32));
    (halo, placement)
}
