//! The mean along a logarithmic spiral round a centre. Rays and circles are special cases of it.
//!
//! In complex numbers, a pixel at offset z from the centre averages the picture at z · exp(t · (zoom + i · spin)),
//! for t from −½ to ½. Two such maps compose by adding their t. So a pass of a few taps, over the result of one
//! whose taps lie further apart, has the effect of every sum of the two, and three passes give up to 1,024 taps.
//! Streaks are shorter near the centre, so in the last pass pixels there take fewer.
//!
//! A large picture's passes run on a reduced grid. One more enlarges that, and keeps the centre sharp.

use glam::{DVec2, UVec2, Vec2, dvec2, vec2};
use vkfx_core::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

use super::shared::{Grid, Placement, Selection};
use super::{BlurEdge, RadialBlur, RadialBlurEdge, RadialBlurMethod};
use crate::generated::calls::RadialBlurShader as Pass;
use crate::generated::variants::Role;

const MIN_TAPS: f32 = Pass::MIN_TAPS as f32;
/// More taps than this cost more than another pass would.
const MAX_TAPS: f32 = 8.0;
/// The last pass may have more, because its average pixel takes about half as many as its furthest.
const MAX_LAST_TAPS: f32 = 2.0 * MAX_TAPS;
/// The last pass takes its part of the spiral for a parabola. Up to this, that errs by under 0.04 pixels.
const MAX_LAST_STRETCH: f32 = 0.25;
/// No path through a picture needs more taps than this.
const MAX_TOTAL_TAPS: f32 = 131_072.0;
/// The most pixels from tap to tap that `fast` allows.
const COARSE_SPACING: f32 = 1.5;
/// The fewest rows and columns that a picture is reduced to.
const MIN_GRID: Vec2 = vec2(64.0, 720.0);
/// A cell is no wider than this share of the longest streak, unless it is the smallest.
const CELL_SHARE: f32 = 1.0 / 32.0;
const MIN_CELL: f32 = 2.0;
/// Between these lengths of a streak, in cells, the grid takes over from the picture.
const HANDOVER: [f32; 2] = [3.0, 4.5];
/// Margins grow in these steps, so that an image's size seldom changes as the streaks' length does.
const MARGIN_STEP: u32 = 8;

/// How closely passes follow the integral.
#[derive(Clone, Copy)]
struct Quality {
    /// The most pixels from tap to tap.
    spacing: f32,
    /// The widest margin that is worth drawing.
    margin: u32,
}

/// As good as the integral.
const FINE: Quality = Quality { spacing: 0.5, margin: 128 };
/// A reduction leaves so little detail that a tap in each cell is enough.
const ON_GRID: Quality = Quality { spacing: 1.0, margin: 16 };

/// A part of the spiral, centred on the pixel.
#[derive(Clone, Copy)]
struct Spiral {
    centre: Vec2,
    /// Its zoom and its spin.
    span: DVec2,
}

impl Spiral {
    /// The complex number that takes a pixel's offset from the centre to the point at t.
    fn at(self, t: f32) -> Vec2 {
        let power = self.span * f64::from(t);
        (DVec2::from_angle(power.y) * power.x.exp()).as_vec2()
    }

    /// A streak's length over its distance from the centre.
    fn stretch(self) -> f32 {
        self.span.length() as f32
    }

    /// The most that a streak can lead away from its pixel, over that distance.
    fn reach(self) -> f32 {
        (0.5 * self.stretch()).exp_m1()
    }

    /// The greatest distance from the centre in a picture of this size.
    fn radius(self, size: Vec2) -> f32 {
        self.centre.abs().max((size - self.centre).abs()).length()
    }

    /// The root mean square of the streaks' lengths in a picture of this size.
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
        let largest_cell = (size / MIN_GRID).min_element();
        if self.method == RadialBlurMethod::Sharp || largest_cell < MIN_CELL {
            return Ok(self.passes(g, input.color, spiral, FINE));
        }
        // While one pass over the picture will do, it is sharper than a grid, and no slower.
        let spacing = (spiral.typical(size) / MAX_TAPS).max(FINE.spacing);
        if spacing <= COARSE_SPACING {
            return Ok(self.passes(g, input.color, spiral, Quality { spacing, ..FINE }));
        }
        let longest = spiral.stretch() * spiral.radius(size);
        let cell = (CELL_SHARE * longest).clamp(MIN_CELL, largest_cell);
        Ok(self.by_grid(g, input.color, spiral, cell))
    }
}

impl RadialBlur {
    /// Draws the streaks on a grid whose cells are at most `cell` pixels wide.
    fn by_grid(&self, g: &mut Graph, source: Image, spiral: Spiral, cell: f32) -> Layer {
        let picture = Grid::new(source, BlurEdge::ALL[self.edge as usize], Selection::All);
        let (cells, Placement { scale, offset }) =
            picture.reduce(g, Vec2::splat(cell * cell), 1.0).cells();
        let on_grid = Spiral { centre: spiral.centre * scale + offset, ..spiral };
        let streaks = self.passes(g, cells, on_grid, ON_GRID);
        let grid = g.draw(streaks, cells.size());

        let [from, to] = HANDOVER.map(|cells| cells / scale.y);
        // With the smallest cells, the sharp centre can be half of the picture, so it gets fewer taps.
        let taps = if scale.y >= 1.0 / MIN_CELL { MIN_TAPS } else { MAX_TAPS };
        let enlarge = Pass {
            role: Role::Enlarge,
            grid: Some(grid),
            scale,
            offset,
            grid_size: grid.size().as_vec2(),
            to_share: vec2(spiral.stretch(), -from) / (to - from),
            ..self.pass(source, spiral, taps)
        };
        g.compute_layer("enlarge", enlarge, source.size())
    }

    /// Blurs `source`, and returns the last pass.
    ///
    /// Only the first pass knows what lies beyond the borders, so each draws a margin for the later ones. The
    /// longest strides come first, which keeps those margins narrow.
    fn passes(
        &self,
        g: &mut Graph,
        mut source: Image,
        mut spiral: Spiral,
        Quality { spacing, margin }: Quality,
    ) -> Layer {
        let (size, mut params) = (source.size(), self.clone());
        let (radius, widest) = (spiral.radius(size.as_vec2()), self.widest_margins(size, margin));
        let mut needed = (spiral.stretch() * radius / spacing).min(MAX_TOTAL_TAPS);
        let mut source_centre = spiral.centre;
        // With no room for margins, early passes take all the taps that they may, so that later ones reach less far.
        let spared = if widest.min_element() < margin { MIN_TAPS } else { MAX_LAST_TAPS };
        while needed > MAX_LAST_TAPS || spiral.stretch() > MAX_LAST_STRETCH {
            let taps = (needed / spared).ceil().clamp(MIN_TAPS, MAX_TAPS);
            let rest = Spiral { span: spiral.span / f64::from(taps), ..spiral };
            let reach = (rest.reach() * radius).min(Graph::SAFE_SIDE as f32) as u32;
            let margins = widest.min(UVec2::splat((reach + 2).next_multiple_of(MARGIN_STEP)));
            let (centre, padded) = (spiral.centre + margins.as_vec2(), size + 2 * margins);
            let pass = Pass { centre, source_centre, ..params.pass(source, spiral, taps) };
            let layer = g.compute_layer("taps", pass, padded);
            (source, source_centre) = (g.draw(layer, padded), centre);
            (spiral, needed) = (rest, needed / taps);
            // The fade to a transparent edge is in the result now, and must not be applied again.
            if params.edge == RadialBlurEdge::Transparent {
                params.edge = RadialBlurEdge::Mirror;
            }
        }
        let last = Pass {
            role: Role::Last,
            density: spiral.stretch() / spacing,
            source_centre,
            ..params.pass(source, spiral, MAX_LAST_TAPS)
        };
        g.compute_layer("taps", last, size)
    }

    /// The widest margins round a picture of this size. Beyond them, later passes mirror or clamp the result so far,
    /// which bends a streak. That would be far off for a transparent edge, so it gets all that every device can hold.
    fn widest_margins(&self, size: UVec2, usual: u32) -> UVec2 {
        let Some(room) = UVec2::splat(Graph::SAFE_SIDE).checked_sub(size) else {
            return UVec2::ZERO;
        };
        let is_transparent = self.edge == RadialBlurEdge::Transparent;
        if is_transparent { room / 2 } else { (room / 2).min(UVec2::splat(usual)) }
    }

    /// An early pass of this many taps, with no margins.
    fn pass(&self, source: Image, spiral: Spiral, taps: f32) -> Pass<'_> {
        Pass {
            params: self,
            role: Role::Early,
            source,
            centre: spiral.centre,
            source_centre: spiral.centre,
            source_size: source.size().as_vec2(),
            span: spiral.span.as_vec2(),
            reach: spiral.reach(),
            density: 0.0,
            most_taps: taps,
            first_tap: spiral.at(0.5 / taps - 0.5),
            next_tap: spiral.at(1.0 / taps),
            grid: None,
            scale: Vec2::ZERO,
            offset: Vec2::ZERO,
            grid_size: Vec2::ZERO,
            to_share: Vec2::ZERO,
        }
    }
}
