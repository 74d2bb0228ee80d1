//! Lines from the light, which the picture is gathered into and swept along.

use glam::{UVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles, dvec4, uvec2, vec4};

use super::ray::Stretch;
use super::source::Source;
use crate::generated::calls;
use crate::{Graph, Image};

/// The lines and cells in a group of `rays_gather.comp`.
const GATHER_GROUP: UVec2 = uvec2(32, 4);
/// The lines in a group of `rays_sweep.comp`, and the cells that it takes in one round.
const SWEEP_GROUP: UVec2 = uvec2(8, 192);
const EDGES: u32 = 4;

/// How far inside the left, right, top and bottom edges of a picture the light is.
pub fn edge_distances(light: Vec2, size: Vec2) -> Vec4 {
    vec4(light.x, 1.0 - light.x, light.y, 1.0 - light.y) * vec4(size.x, size.x, size.y, size.y)
}

/// Rounds counts of lines up, so that no group of either kernel spans two edges or runs short.
fn whole_groups(lines: Vec4) -> Vec4 {
    (lines / GATHER_GROUP.x as f32).ceil() * GATHER_GROUP.x as f32
}

/// The grid that `rays_grid.glsl` describes.
#[derive(Clone, Copy)]
pub struct Grid {
    light: Vec2,
    /// For each edge; 0 where no ray leaves.
    pub lines: Vec4,
    pub cells: u32,
    /// The members of the shaders' `Nodes`.
    pub nodes: Vec4,
    /// Of its images. It does not depend on the light, so that moving that allocates nothing.
    width: u32,
}

/// A grid's lines, with the rays at their nodes.
pub struct Swept {
    pub image: Image,
    lines: Vec4,
}

impl Grid {
    pub fn new(light: Vec2, size: UVec2, rounds: u32, tail: f64) -> Self {
        /// Lines to half the border, which is two pixels apart at 4K. Smaller pictures need as
        /// many, because a thin occluder is a larger part of them.
        const LINES: f32 = 3000.0;
        const LINES_A_PIXEL: [f32; 2] = [0.5, 3.0];
        /// Even a tiny picture's edges span wide angles.
        const MIN_LINES: f32 = 256.0;
        /// How many times more lines come with more than one round of cells.
        const REFINEMENT: f32 = 1.6;
        /// Up to here, it is cheap to have cells under a pixel long, as slits across the rays need.
        const FEW_PIXELS: u32 = 400_000;
        /// At full precision they take 1 GiB, which every device allocates at once.
        const MAX_CELLS: u32 = 1 << 26;

        let half_border = size.element_sum() as f32;
        let density = (LINES / half_border).clamp(LINES_A_PIXEL[0], LINES_A_PIXEL[1]);
        let density = density.max(MIN_LINES / half_border);
        let density = if rounds > 1 { density * REFINEMENT } else { density };
        let longest = size.max_element();
        // Rays near the light span few cells, and in a strip those are much of the picture.
        let is_strip = longest > 8 * size.min_element();
        let extra = if size.element_product() <= FEW_PIXELS { 2 } else { u32::from(is_strip) };
        let under_a_pixel = (2.0 * size.as_vec2().length()) as u32 / SWEEP_GROUP.y;
        let cells = (rounds + extra.min(under_a_pixel)) * SWEEP_GROUP.y;
        let widest = longest.max(Graph::SAFE_SIDE).min(MAX_CELLS / (EDGES * cells));
        let width = ((2.0 * density * longest as f32) as u32).next_multiple_of(GATHER_GROUP.x);
        let width = width.min(widest / GATHER_GROUP.x * GATHER_GROUP.x);

        // The ring that first touches the picture. As it nears 1, lines turn parallel, and no
        // longer crowd together towards the light.
        let distances = edge_distances(light, Vec2::ONE);
        let entry = (-distances / distances.yxwz().max(Vec4::ONE)).max_element().max(0.0);
        let lines = Self::lines(light, size.as_vec2(), density * (1.0 + entry));
        let nodes = Self::nodes(cells, entry.into(), tail);
        Self { light, lines: lines.min(Vec4::splat(width as f32)), cells, nodes, width }
    }

    /// An edge that rays meet at a glancing angle needs fewer lines for its length.
    fn lines(light: Vec2, size: Vec2, density: f32) -> Vec4 {
        /// No pixel's centre lies between an edge and a light that is this many pixels from it.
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

    /// Nodes from the innermost ray's tail to the border.
    fn nodes(cells: u32, entry: f64, tail: f64) -> Vec4 {
        /// The lead-in gets this much of the cells that even spacing would give it.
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

    pub fn sweep(
        &self,
        g: &mut Graph,
        source: &Source,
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
            has_depth: source.depth.is_some().into(),
        };
        g.dispatch("gather", gather, (uvec2(line_count, self.cells) / GATHER_GROUP).yx());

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
            has_further: further.is_some().into(),
            further: further.map(|swept| swept.image),
            grid,
        };
        g.dispatch("sweep", sweep, uvec2(line_count / SWEEP_GROUP.x, 1));
        Swept { image: grid, lines }
    }
}
