//! Chooses how many lines and cells the grid needs, for the accuracy that `fast` promises behind thin
//! occluders. The constants come from measuring that accuracy against the integral.

use glam::UVec2;
use vkfx_core::Graph;

use super::grid::EDGES;
use super::ray::Ray;
use crate::generated::calls::RaysSweep;

/// The cells of a line, for long rays in a picture of ordinary size. Other grids have a multiple of this.
const BASE_CELLS: u32 = 192;
const _: () = assert!(BASE_CELLS.is_multiple_of(RaysSweep::CHUNKS * RaysSweep::CHUNK_CELLS));

/// The least [`Ray::spread`] at which the cells, and the lines, of the longest rays are still enough.
struct LeastSpread {
    for_cells: f64,
    for_lines: f64,
}

/// For the 40 dB of short rays.
const SHORT: LeastSpread = LeastSpread { for_cells: 0.14, for_lines: 0.04 };
/// For the 50 dB of long rays.
const LONG: LeastSpread = LeastSpread { for_cells: 0.45, for_lines: 0.6 };

/// How fine a grid is. It does not depend on the light's position, so a moving light never changes the method.
#[derive(Clone, Copy)]
pub struct Resolution {
    /// The number of lines per pixel of the picture's border.
    pub density: f32,
    /// The number of cells per line.
    pub cells: u32,
}

impl Resolution {
    /// The resolution for `ray`, or `None` if the ray is so short that marching is better.
    pub fn for_ray(ray: &Ray, size: UVec2) -> Option<Self> {
        /// The factor by which most rays need more lines, if they need more cells.
        const REFINEMENT: f32 = 1.6;
        /// With more cells, the four edges would not fit in an image that every device supports.
        const MAX_CELLS: u32 = Graph::SAFE_SIDE / EDGES / BASE_CELLS * BASE_CELLS;
        /// The least spread for which `MAX_CELLS` are enough.
        const MIN_SPREAD: f64 = 0.02;
        /// A large picture has this many pixels. In others, marching costs less than four times `BASE_CELLS`.
        const MANY_PIXELS: u32 = 1_500_000;

        let (spread, need) = (ray.spread(), if ray.is_short() { SHORT } else { LONG });
        let is_large = size.element_product() >= MANY_PIXELS;
        if spread < if is_large { MIN_SPREAD } else { SHORT.for_cells / 3.0 } {
            return None;
        }
        let more_cells = ((need.for_cells / spread).ceil() as u32 - 1) * BASE_CELLS;
        // Posts cover so little of a large picture that a short ray there needs no refinement.
        let is_refined = more_cells > 0 && !(ray.is_short() && is_large);
        let refinement =
            if is_refined { REFINEMENT } else { (need.for_lines / spread).sqrt().max(1.0) as f32 };
        let Self { density, cells } = Self::for_size(size);
        Some(Self { density: density * refinement, cells: (cells + more_cells).min(MAX_CELLS) })
    }

    /// The resolution for the longest rays.
    fn for_size(size: UVec2) -> Self {
        /// Lines are two pixels apart at 4K, and in larger pictures.
        const DENSITY_AT_4K: f32 = 0.5;
        const HALF_BORDER_AT_4K: f32 = 6000.0;
        /// Above this density, more cells gain more than more lines do.
        const AMPLE_DENSITY: f32 = 1.35;
        const MAX_TRADE: u32 = 3;
        /// The fewest lines across a narrow picture, much of which one post can cover.
        const LINES_ACROSS: f32 = 100.0;
        const MAX_DENSITY: f32 = 3.0;
        /// The fewest lines per half of the border. Even in a tiny picture, the edges span wide angles.
        const MIN_LINES: f32 = 256.0;

        // A thin occluder is a larger part of a smaller picture, so the same accuracy needs closer lines
        // there. Their number falls only with the cube root of the picture's side.
        let half_border = size.element_sum() as f32;
        let density = DENSITY_AT_4K * (HALF_BORDER_AT_4K / half_border).powf(2.0 / 3.0).max(1.0);

        // A tiny picture trades lines for cells shorter than a pixel, which resolve slits across the rays.
        let most_useful = (2.0 * size.as_vec2().length()) as u32 / BASE_CELLS + 1;
        let trade = ((density / AMPLE_DENSITY) as u32).clamp(1, MAX_TRADE).min(most_useful);
        let density = (density / trade as f32).max(LINES_ACROSS / size.min_element() as f32);

        // Rays near the light span few cells. In a long, thin picture such rays cover much of the area.
        let is_strip = size.max_element() > 8 * size.min_element();
        Self {
            density: density.min(MAX_DENSITY).max(MIN_LINES / half_border),
            cells: (trade + u32::from(is_strip)).min(most_useful) * BASE_CELLS,
        }
    }
}
