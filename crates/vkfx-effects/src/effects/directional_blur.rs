//! The mean along a straight line, at a cost that hardly depends on its length.
//!
//! Here x is the axis that the line follows most closely, and the picture counts as linear between the pixel
//! columns that the line crosses. A short line takes a tap in each column.
//!
//! A longer line uses a sheared grid. Parallel *lines* cross the picture one pixel apart, so the streaks stay sharp,
//! and each is cut into *cells* of a thirtieth to a fifteenth of the blur's length. `line_means.comp` finds the mean
//! round every cell, and `line_lookup.glsl` interpolates those. A line has the row of its number, modulo a *period*.
//! It has left the picture before the next line with that row enters, so the grid is hardly taller than the picture.
//! If a cell is one pixel, `line_blur.comp` does both in one pass, and stores no grid. If it is long, `line_sums.comp`
//! averages the cells first.

use glam::{DVec2, UVec2, Vec2, Vec2Swizzles, uvec2};
use vkfx_core::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

use super::DirectionalBlur;
use crate::generated::calls;

/// `line_means.comp` gathers cells of up to this many pixels itself. For longer ones, a pass more is faster.
const MAX_GATHERED_CELL: u32 = 8;

/// The line, with x along the axis that it follows most closely.
struct Line {
    /// Whether that axis is the picture's y.
    steep: bool,
    slope: f32,
    /// How far along x it reaches on each side of its centre, in pixels.
    reach: f32,
}

impl Effect for DirectionalBlur {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let line = Line::new(self.angle, self.length.pixels(input.size().y));
        Ok(if line.reach <= calls::DirectionalBlurShader::MAX_REACH as f32 {
            self.by_taps(g, input.color, &line)
        } else if line.reach <= calls::LineBlur::MAX_REACH as f32 {
            self.by_pixel_cells(g, input.color, &line)
        } else {
            self.by_grid(g, input.color, &line)
        })
    }
}

impl DirectionalBlur {
    fn by_taps(&self, g: &mut Graph, source: Image, line: &Line) -> Layer {
        // Below this, the neighbours' weights are lost in rounding.
        const MIN_REACH: f32 = 1e-4;
        let reach = line.reach.max(MIN_REACH);
        let weights = [1.0, 2.0, 3.0, 4.0].map(|column| tent_within(reach, column) / (2.0 * reach));
        let stride = Vec2::new(1.0, line.slope);
        let taps = calls::DirectionalBlurShader {
            params: self,
            stride: if line.steep { stride.yx() } else { stride },
            reach: line.reach.ceil() as i32,
            centre_weight: 1.0 - 2.0 * weights.iter().sum::<f32>(),
            weights: weights.into(),
            source,
        };
        g.step_layer("", taps)
    }

    fn by_pixel_cells(&self, g: &mut Graph, source: Image, line: &Line) -> Layer {
        let &Line { steep, slope, .. } = line;
        let size = if steep { source.size().yx() } else { source.size() };
        let Window { reach, end_weights, gain } = Window::new(line.reach);
        let call = calls::LineBlur {
            source_size: source.size().as_vec2(),
            edge: self.edge as i32,
            steep,
            slope,
            reach,
            end_weights,
            gain,
            source,
        };
        // One line more allows for rounding.
        let lines = size.y + line.rows_over(size.x.min(calls::LineBlur::STRETCH)) + 1;
        g.compute_layer("", call, uvec2(size.x, lines))
    }

    fn by_grid(&self, g: &mut Graph, source: Image, line: &Line) -> Layer {
        let &Line { steep, slope, .. } = line;
        let size = if steep { source.size().yx() } else { source.size() };
        // With powers of two, the grid's size seldom changes as the length does.
        let least_cell = line.reach / calls::LineMeans::MAX_REACH as f32;
        let cell = (least_cell.ceil() as u32).next_power_of_two();
        // A pixel reads two cells of two lines, and a row more allows for rounding. The lines of an upright blur
        // lie on the pixels' own rows.
        let margin = if slope == 0.0 { 0 } else { cell + 2 };
        let (cells, period) = ((size.x - 1).div_ceil(cell) + 1, size.y + 2 * margin);
        // The first row is repeated after the last, so that the texture unit can filter between them.
        let means = g.color_image(uvec2(cells, period + margin.min(1)));

        let Window { reach, end_weights, gain } = Window::new(line.reach / cell as f32);
        let mut call = calls::LineMeans {
            source_size: source.size().as_vec2(),
            edge: self.edge as i32,
            steep,
            slope,
            cell_log2: cell.ilog2() as i32,
            cells: cells as i32,
            margin: margin as i32,
            period: period as i32,
            reach,
            end_weights,
            gain,
            source,
            means,
            is_summed: cell > MAX_GATHERED_CELL,
        };
        if call.is_summed {
            call.source = sum_cells(g, &call, line);
        }
        let stretch = cells.min(calls::LineMeans::STRETCH);
        g.compute("means", call, UVec2::new(cells, period + line.rows_over(stretch * cell)));

        let look_up = calls::LineLookup {
            steep,
            slope,
            per_cell: (cell as f32).recip(),
            period: period as f32,
            grid_size: means.size().as_vec2(),
            means,
        };
        g.step_layer("look up", look_up)
    }
}

/// Averages the picture into the cells that this call needs.
fn sum_cells(g: &mut Graph, means: &calls::LineMeans, line: &Line) -> Image {
    const FOLD: u32 = calls::LineSums::FOLD;
    const _: () = assert!(FOLD == calls::LineMeans::FOLD);
    let &calls::LineMeans {
        source_size,
        edge,
        steep,
        slope,
        cell_log2,
        cells,
        margin,
        period,
        reach,
        source,
        ..
    } = means;
    // A line's sums run from cell −reach − 1 to cell `cells` − 1 + reach. The image is made for the longest reach,
    // so that its size seldom changes as the length does.
    let span = 2 * calls::LineMeans::MAX_REACH + 1;
    // A line more allows for rounding.
    let lines = period as u32 + line.rows_over(span.min(cells as u32) << cell_log2) + 1;
    let columns = cells as u32 + span;
    let sums = g.color_image(uvec2(2 * FOLD * columns, lines.div_ceil(FOLD)));
    let call = calls::LineSums {
        source_size,
        edge,
        steep,
        slope,
        cell_log2,
        cells,
        margin,
        period,
        reach,
        source,
        sums,
    };
    g.compute("sums", call, uvec2(lines, columns));
    sums
}

impl Line {
    fn new(degrees: f32, length: f32) -> Self {
        let direction = DVec2::from_angle(f64::from(degrees).to_radians());
        let steep = direction.y.abs() > direction.x.abs();
        let direction = if steep { direction.yx() } else { direction };
        // The rounding makes the slope of a quarter turn exactly 0.
        let slope = ((direction.y / direction.x * 1e9).round() / 1e9) as f32;
        Self { steep, slope, reach: 0.5 * length * direction.x.abs() as f32 }
    }

    /// The rows that the line climbs or descends across these columns, rounded up.
    fn rows_over(&self, columns: u32) -> u32 {
        (self.slope.abs() * columns as f32).ceil() as u32
    }
}

/// The weights of the cells in a mean, as `line_means.comp` declares them.
struct Window {
    reach: i32,
    end_weights: Vec2,
    gain: f32,
}

impl Window {
    /// A window that reaches this many cells on each side of its centre.
    fn new(cells: f32) -> Self {
        let reach = cells.ceil();
        let end_weights = [reach - 1.0, reach].map(|cell| tent_within(cells, cell)).into();
        Self { reach: reach as i32, end_weights, gain: 0.5 / cells }
    }
}

/// The weight of a sample in the integral, up to `reach`, of the linear interpolation between samples. It lies
/// at `distance`, which is 1 or more.
fn tent_within(reach: f32, distance: f32) -> f32 {
    let past = (reach - distance).clamp(-1.0, 1.0);
    if past < 0.0 { 0.5 * (1.0 + past).powi(2) } else { 1.0 - 0.5 * (1.0 - past).powi(2) }
}
