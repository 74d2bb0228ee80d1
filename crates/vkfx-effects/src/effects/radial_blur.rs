//! The mean along a logarithmic spiral round a centre. Rays and circles are special cases of it.
//!
//! In complex numbers, a pixel at offset z from the centre averages the picture at z · exp(t · (zoom + i · spin)),
//! for t from −½ to ½. Two such maps compose by adding their t. So a pass of a few taps, over the result of one
//! whose taps lie further apart, has the effect of every sum of the two, and three passes give up to 1,024 taps.
//! Streaks are shorter near the centre, so pixels there take fewer.
//!
//! A large picture's passes run on a reduced grid. One more enlarges that, and keeps the centre sharp.

use glam::{DVec2, Vec2, dvec2, vec2};
use vkfx_core::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

use super::shared::{Grid, Placement, Selection};
use super::{BlurEdge, RadialBlur, RadialBlurEdge, RadialBlurMethod};
use crate::generated::calls::RadialBlurShader as Pass;

const MIN_TAPS: f32 = Pass::MIN_TAPS as f32;
/// More taps than this cost more than another pass would.
const MAX_TAPS: f32 = 8.0;
/// In the last pass, only the pixels that are furthest from the centre take them all.
const MAX_LAST_TAPS: f32 = 2.0 * MAX_TAPS;
/// Earlier passes leave the last one no more than this where they can, so that it does not reach far.
const WANTED_LAST_TAPS: f32 = 6.0;
/// No path through a picture needs more taps than this.
const MAX_TOTAL_TAPS: f32 = 131_072.0;
/// The pixels from tap to tap at which the mean is as good as the integral, and the most that `fast` allows.
const FINE_SPACING: f32 = 0.5;
const COARSE_SPACING: f32 = 1.5;
/// A reduction leaves so little detail that a tap in each cell is enough.
const GRID_SPACING: f32 = 1.0;
/// The fewest rows that a picture is reduced to.
const MIN_ROWS: f32 = 720.0;
/// A cell is no wider than this share of the longest streak, unless it is the smallest.
const CELL_SHARE: f32 = 1.0 / 32.0;
const MIN_CELL: f32 = 2.0;
/// Between these lengths of a streak, in cells, the grid takes over from the picture.
const HANDOVER: [f32; 2] = [3.0, 4.5];

/// A part of the spiral, centred on the pixel.
#[derive(Clone, Copy)]
struct Spiral {
    centre: Vec2,
    /// Its zoom and its spin.
    span: DVec2,
}

impl Spiral {
    /// A streak's length over its distance from the centre.
    fn stretch(self) -> f32 {
        self.span.length() as f32
    }

    /// The longest streak in a picture of this size.
    fn longest(self, size: Vec2) -> f32 {
        self.stretch() * self.centre.abs().max((size - self.centre).abs()).length()
    }

    /// The root mean square of all its streaks' lengths.
    fn typical(self, size: Vec2) -> f32 {
        let mean_square = self.centre.distance_squared(0.5 * size) + size.length_squared() / 12.0;
        self.stretch() * mean_square.sqrt()
    }
}

impl Effect for RadialBlur {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let size = input.size().as_vec2();
        let span = dvec2(self.zoom.into(), f64::from(self.spin).to_radians());
        let spiral = Spiral { centre: self.center * size, span };
        let largest_cell = size.y / MIN_ROWS;
        if self.method == RadialBlurMethod::Sharp || largest_cell < MIN_CELL {
            return Ok(self.passes(g, input.color, spiral, FINE_SPACING));
        }
        // While one pass over the picture will do, it is sharper than a grid, and no slower.
        let spacing = (spiral.typical(size) / MAX_TAPS).max(FINE_SPACING);
        if spacing <= COARSE_SPACING {
            return Ok(self.passes(g, input.color, spiral, spacing));
        }
        let cell = (CELL_SHARE * spiral.longest(size)).clamp(MIN_CELL, largest_cell);
        Ok(self.by_grid(g, input.color, spiral, cell))
    }
}

impl RadialBlur {
    fn by_grid(&self, g: &mut Graph, source: Image, spiral: Spiral, cell: f32) -> Layer {
        let picture = Grid::new(source, BlurEdge::ALL[self.edge as usize], Selection::All);
        let (cells, Placement { scale, offset }) =
            picture.reduce(g, Vec2::splat(cell * cell), 1.0).cells();
        let on_grid = Spiral { centre: spiral.centre * scale + offset, ..spiral };
        let streaks = self.passes(g, cells, on_grid, GRID_SPACING);
        let grid = g.draw(streaks, cells.size());

        let [from, to] = HANDOVER.map(|cells| cells / scale.y);
        // The smallest cells are for short streaks, which leave much of the picture to these taps.
        let most_taps = if scale.y < 1.0 / MIN_CELL { MAX_TAPS } else { MIN_TAPS };
        let enlarge = Pass {
            has_grid: true,
            grid,
            scale,
            offset,
            grid_size: grid.size().as_vec2(),
            to_share: vec2(spiral.stretch(), -from) / (to - from),
            ..self.pass(source, spiral, FINE_SPACING, most_taps)
        };
        g.compute_layer("enlarge", enlarge, source.size())
    }

    /// Blurs `source` as taps at most `spacing` apart would, and returns the last pass.
    ///
    /// The longest strides come first. Only the first pass knows what lies beyond the borders. The others
    /// extend its result, which is a guess, and so they should reach least far.
    fn passes(&self, g: &mut Graph, mut source: Image, mut spiral: Spiral, spacing: f32) -> Layer {
        let (size, mut params) = (source.size(), self.clone());
        let mut left = (spiral.longest(size.as_vec2()) / spacing).min(MAX_TOTAL_TAPS);
        while left > MAX_LAST_TAPS {
            let taps = (left / WANTED_LAST_TAPS).ceil().clamp(MIN_TAPS, MAX_TAPS);
            let layer = g.compute_layer("taps", params.pass(source, spiral, spacing, taps), size);
            source = g.draw(layer, size);
            (spiral.span, left) = (spiral.span / f64::from(taps), left / taps);
            // The fade to a transparent edge is in the result now, and must not be applied again.
            if params.edge == RadialBlurEdge::Transparent {
                params.edge = RadialBlurEdge::Mirror;
            }
        }
        g.compute_layer("taps", params.pass(source, spiral, spacing, MAX_LAST_TAPS), size)
    }

    /// A pass with no grid, whose taps lie at most `spacing` apart as far as `most_taps` allows.
    fn pass(&self, source: Image, spiral: Spiral, spacing: f32, most_taps: f32) -> Pass<'_> {
        let Spiral { centre, span } = spiral;
        Pass {
            params: self,
            source,
            centre,
            span: span.as_vec2(),
            start: (DVec2::from_angle(-0.5 * span.y) * (-0.5 * span.x).exp()).as_vec2(),
            most_taps,
            density: spiral.stretch() / spacing,
            reach: (0.5 * spiral.stretch()).exp_m1(),
            has_grid: false,
            grid: source,
            scale: Vec2::ZERO,
            offset: Vec2::ZERO,
            grid_size: Vec2::ZERO,
            to_share: Vec2::ZERO,
        }
    }
}
