//! The epipolar grid: lines that radiate from the light, each cut into cells. `rays_gather.comp` averages
//! the picture into the cells, and `rays_sweep.comp` integrates along the lines. `rays_grid.glsl` defines
//! the terms.

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles, dvec4, uvec2, vec4};
use vkfx_core::{Graph, Image};

use super::ray::Stretch;
use super::resolution::Resolution;
use super::source::Emitter;
use crate::generated::calls;

/// The number of lines that one workgroup of `rays_gather.comp` handles.
const GROUP_LINES: u32 = calls::RaysGather::LINES;
pub const EDGES: u32 = 4;

/// How far inside the left, right, top and bottom edges of a picture the light is.
pub fn edge_distances(light: Vec2, size: Vec2) -> Vec4 {
    vec4(light.x, 1.0 - light.x, light.y, 1.0 - light.y) * vec4(size.x, size.x, size.y, size.y)
}

/// Rounds each edge's line count up to whole workgroups, so that no workgroup of either kernel spans two
/// edges or is partly empty.
fn whole_groups(lines: Vec4) -> Vec4 {
    (lines / GROUP_LINES as f32).ceil() * GROUP_LINES as f32
}

/// The grid that `rays_grid.glsl` describes.
#[derive(Clone, Copy)]
pub struct Grid {
    light: Vec2,
    /// The number of lines to the left, right, top and bottom edges. It is 0 for an edge that no ray leaves
    /// by.
    pub lines: Vec4,
    pub cells: u32,
    /// The members of the shaders' `Nodes`.
    pub nodes: Vec4,
    /// The width of the grid's images. It does not depend on the light's position, so that a moving light
    /// causes no allocations.
    width: u32,
}

/// The result of a sweep: an image with the integrated ray at each node, and each edge's line count.
pub struct Swept {
    pub image: Image,
    lines: Vec4,
}

impl Grid {
    pub fn new(light: Vec2, size: UVec2, resolution: Resolution, tail: f64) -> Self {
        /// At full precision this many cells take 1 GiB, which every device can allocate in one piece.
        const MAX_CELLS: u32 = 1 << 26;

        let Resolution { density, cells } = resolution;
        let longest = size.max_element();
        let widest = longest.max(Graph::SAFE_SIDE).min(MAX_CELLS / (EDGES * cells));
        let width = ((2.0 * density * longest as f32) as u32).next_multiple_of(GROUP_LINES);
        let width = width.min(widest / GROUP_LINES * GROUP_LINES);

        // `entry` is the innermost ring that touches the picture, or 0 if the light is inside. As it nears
        // 1, the lines become parallel and no longer converge inside the picture, so more are needed.
        let distances = edge_distances(light, Vec2::ONE);
        let entry = (-distances / distances.yxwz().max(Vec4::ONE)).max_element().max(0.0);
        let lines = Self::lines(light, size.as_vec2(), density * (1.0 + entry));
        let nodes = Self::nodes(cells, entry.into(), tail);
        Self { light, lines: lines.min(Vec4::splat(width as f32)), cells, nodes, width }
    }

    /// Returns the number of lines for each edge. An edge that rays meet at a glancing angle needs fewer
    /// lines for its length.
    fn lines(light: Vec2, size: Vec2, density: f32) -> Vec4 {
        /// An edge gets no lines if the light is within this many pixels of it, because no pixel's centre
        /// lies between the two.
        const TOUCHING: f32 = 0.25;
        const MIN_SHARE: f32 = 0.25;
        let distances = edge_distances(light, size);
        let lengths = vec4(size.y, size.y, size.x, size.x);
        let off_centre = (vec4(light.y, light.y, light.x, light.x) - 0.5) * lengths;
        let mean_square =
            distances * distances + off_centre * off_centre + lengths * lengths / 12.0;
        let cosine = distances.abs() / mean_square.map(f32::sqrt);
        let lines = density * lengths * cosine.map(f32::sqrt).max(Vec4::splat(MIN_SHARE));
        Vec4::select(distances.cmpgt(Vec4::splat(TOUCHING)), whole_groups(lines), Vec4::ZERO)
    }

    /// Spaces the nodes from the tail of the innermost ray to the border, and returns the shaders' `Nodes`.
    fn nodes(cells: u32, entry: f64, tail: f64) -> Vec4 {
        /// The lead-in, which lies between an off-screen light and the picture, gets this fraction of the
        /// cells that even spacing would give it.
        const LEAD_IN_SHARE: f64 = 0.4;
        let (cells, root, first) = (f64::from(cells), entry.sqrt(), (entry * tail).sqrt());
        let lead_in = (LEAD_IN_SHARE * cells * (root - first) / (1.0 - first)).ceil();
        let step = (1.0 - root) / (cells - lead_in);
        let bend = (root - first - lead_in * step).max(0.0) / lead_in.max(1.0).powi(2);
        dvec4(lead_in, root, step, bend).as_vec4()
    }

    /// The same grid, with only the lines that a stretch of this reach needs.
    pub fn thinned(self, reach: f64) -> Self {
        let share = (2.0 * reach.abs() as f32).clamp(1.0 / 16.0, 1.0);
        Self { lines: whole_groups(self.lines * share), ..self }
    }

    /// Gathers `source` into the grid and integrates one stretch of the rays. `further` is the sum of the
    /// stretches further from the pixel, and is added to the result.
    pub fn sweep(
        &self,
        g: &mut Graph,
        source: &Emitter,
        stretch: &Stretch,
        further: Option<Swept>,
    ) -> Swept {
        let &Self { light: origin, lines, nodes, .. } = self;
        let (cells, rows) = (self.cells as i32, EDGES * self.cells);
        let line_count = lines.element_sum() as u32;

        let means = g.color_image(uvec2(self.width, rows));
        let gather = calls::RaysGather {
            source_size: source.color.size().as_vec2(),
            threshold: source.threshold,
            far_depth: source.far_depth,
            origin,
            reach: stretch.reach as f32,
            lines,
            cells,
            nodes,
            source: source.color,
            depth: source.depth,
            means,
            has_depth: source.depth.is_some(),
        };
        g.compute("gather", gather, uvec2(self.cells, line_count));

        let grid = g.color_image(means.size());
        let sweep = calls::RaysSweep {
            lines,
            further_lines: further.as_ref().map_or(Vec4::ZERO, |swept| swept.lines),
            cells,
            nodes,
            powers: 2.0 * stretch.powers.as_vec4(),
            weights: stretch.weights.as_vec4(),
            tail_root: stretch.tail.sqrt() as f32,
            tail_fade: stretch.powers.map(|power| stretch.tail.powf(power)).as_vec4(),
            means,
            has_further: further.is_some(),
            further: further.map(|swept| swept.image),
            grid,
        };
        g.compute("sweep", sweep, uvec2(line_count, 1));
        Swept { image: grid, lines }
    }
}
