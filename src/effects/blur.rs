//! A Gaussian blur at a nearly constant cost.
//!
//! A small sigma is one dispatch. A wider one is reduced until it is small, blurred there, and
//! enlarged. Reducing and enlarging both use the cubic B-spline, which suppresses aliasing well
//! enough that the reduced picture needs little more than one pixel per sigma.

use glam::{BVec2, IVec2, UVec2, Vec2};

use super::{Blur, BlurEdge};
use crate::generated::calls;
use crate::shader::Variant;
use crate::{Blend, Effect, EffectError, Graph, Image, Layer, Picture, Precision};

/// The radii for which `gaussian.comp` has pipelines.
const RADII: [i32; 3] = [3, 6, MAX_RADIUS];
const MAX_RADIUS: i32 = 9;
/// Sigmas from the centre to the outer edge of the last tap.
const REACH: f32 = 3.5;
const MAX_DIRECT_SIGMA: f32 = (MAX_RADIUS as f32 + 0.5) / REACH;

/// The least sigma, in cells of a reduced picture, at which aliasing stays below −60 dB.
const MIN_REDUCED_SIGMA: f32 = MAX_DIRECT_SIGMA / 2.0;
/// The most by which `reduce.comp` shrinks a picture in one pass.
const MAX_FACTOR: f32 = 8.0;
/// The variance of the cubic B-spline, in cells squared.
const SPLINE_VARIANCE: f32 = 1.0 / 3.0;
/// Its fourth cumulant, which is how it differs most from a Gaussian.
const SPLINE_CUMULANT: f32 = -1.0 / 30.0;
/// The cells beyond the picture that enlarging reads.
const SPLINE_REACH: u32 = 2;

/// The threads in a group of either kernel.
const GROUP: u32 = 128;

impl Effect for Blur {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let sigma = self.sigma.pixels(input.size().y);
        let variants = &VARIANTS[usize::from(g.settings().precision == Precision::Full)];
        g.standby(&variants.inner);

        let mut grid = Grid::new(input.color, self.edge, sigma);
        if sigma <= MAX_DIRECT_SIGMA {
            return Ok(grid.gaussian(g, 0, 0.0).with_variants(&variants.last));
        }
        grid = grid.reduce(g);
        while grid.is_too_fine() {
            grid = grid.reduce(g);
        }
        grid.variance -= SPLINE_VARIANCE;
        let blurred = grid.gaussian(g, SPLINE_REACH, -2.0 * SPLINE_CUMULANT);
        let reduced = g.draw(blurred, grid.image.size() + 2 * SPLINE_REACH);
        let (scale, offset) = (grid.scale, grid.offset + SPLINE_REACH as f32);
        let enlarge = calls::BlurShader { params: self, scale, offset, reduced };
        Ok(g.step_layer("enlarge", enlarge).with_variants(&variants.last))
    }
}

/// The picture at some resolution, with the blur that is still to be applied there.
struct Grid {
    image: Image,
    edge: BlurEdge,
    /// In cells squared, for each axis.
    variance: Vec2,
    /// A position in the picture lies at `position * scale + offset` in the grid.
    scale: Vec2,
    offset: Vec2,
}

impl Grid {
    fn new(image: Image, edge: BlurEdge, sigma: f32) -> Self {
        Self {
            image,
            edge,
            variance: Vec2::splat(sigma * sigma),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
        }
    }

    /// Whether more blur remains than `gaussian.comp` and enlarging can give between them.
    fn is_too_fine(&self) -> bool {
        self.needed_variance().max_element() - SPLINE_VARIANCE > MAX_DIRECT_SIGMA.powi(2)
    }

    /// A single mirrored cell is the same under any blur.
    fn needed_variance(&self) -> Vec2 {
        let flat =
            self.image.size().cmpeq(UVec2::ONE) & BVec2::splat(self.edge == BlurEdge::Mirror);
        Vec2::select(flat, Vec2::ZERO, self.variance.max(Vec2::ZERO))
    }

    fn reduce(self, g: &mut Graph) -> Self {
        let size = self.image.size().as_vec2();
        let wanted = (self.needed_variance().map(f32::sqrt) / MIN_REDUCED_SIGMA).floor();
        let wanted = wanted.clamp(Vec2::ONE, Vec2::splat(MAX_FACTOR));
        let cells = (size / wanted).ceil();
        // Mirroring stays exact only if both borders lie between cells, so the factor gives a
        // little. The other edges are flat outside, once an apron has cleared the spline's reach.
        let (factor, apron) = match self.edge {
            BlurEdge::Mirror => (size / cells, 0),
            BlurEdge::Clamp | BlurEdge::Transparent => (wanted, SPLINE_REACH + 1),
        };

        let target = g.color_image(cells.as_uvec2() + 2 * apron);
        let full = g.settings().precision == Precision::Full;
        // Each cell draws on four cells' width of the source, which must fit the group.
        let tile = UVec2::new((GROUP as f32 / factor.x) as u32 - 3, if full { 6 } else { 13 });
        let reduce = calls::Reduce {
            source_size: self.image.size().as_ivec2(),
            edge: self.edge as i32,
            factor,
            apron: apron as i32,
            tile_width: tile.x as i32,
            source: self.image,
            target,
            full_precision: full.into(),
        };
        g.dispatch("reduce", reduce, (target.size() + tile - 1) / tile);
        Self {
            image: target,
            edge: self.edge,
            variance: self.variance / (factor * factor) - SPLINE_VARIANCE,
            scale: self.scale / factor,
            offset: self.offset / factor + apron as f32,
        }
    }

    /// The remaining blur, over the grid and `margin` cells round it.
    fn gaussian(&self, g: &mut Graph, margin: u32, cumulant: f32) -> Layer {
        let sigma = self.needed_variance().map(f32::sqrt);
        let reaches = |radius: &i32| *radius as f32 + 0.5 >= REACH * sigma.max_element();
        let radius = RADII.into_iter().find(reaches).unwrap_or(MAX_RADIUS);
        let [across, down] = sigma.to_array().map(|sigma| weights(sigma, cumulant, radius));

        let full = g.settings().precision == Precision::Full;
        let rows = if full { 8 } else { 16 };
        let segments = GROUP / rows;
        let tile = UVec2::new((GROUP - 1 - 2 * radius as u32) / segments * segments, rows);
        let gaussian = calls::Gaussian {
            source_size: self.image.size().as_ivec2(),
            edge: self.edge as i32,
            origin: -IVec2::splat(margin as i32),
            weights: std::array::from_fn(|tap| Vec2::new(across[tap], down[tap])),
            source: self.image,
            full_precision: full.into(),
            radius,
        };
        g.kernel_layer("gaussian", gaussian, (self.image.size() + 2 * margin + tile - 1) / tile)
    }
}

/// The centre and one side of a normalised Gaussian, bent to have this fourth cumulant.
fn weights(sigma: f32, cumulant: f32, radius: i32) -> [f32; MAX_RADIUS as usize + 1] {
    // Below this, every tap but the centre is zero in an f32.
    const MIN_SIGMA: f32 = 0.05;
    let mut weights = [0.0; MAX_RADIUS as usize + 1];
    if sigma < MIN_SIGMA {
        weights[0] = 1.0;
        return weights;
    }
    for (tap, weight) in weights.iter_mut().enumerate().take(radius as usize + 1) {
        let square = (tap as f32 / sigma).powi(2);
        let hermite = square * square - 6.0 * square + 3.0;
        *weight = (-0.5 * square).exp() * (1.0 + cumulant / (24.0 * sigma.powi(4)) * hermite);
    }
    let sum = 2.0 * weights.iter().sum::<f32>() - weights[0];
    weights.map(|weight| weight / sum)
}

/// Every shader that some sigma needs, so that animating it builds no pipeline.
struct Variants {
    inner: [Variant; 4],
    last: [Variant; 4],
}

/// For half and for full precision.
static VARIANTS: [Variants; 2] = [Variants::new(0), Variants::new(1)];

impl Variants {
    const fn new(full: i32) -> Self {
        const fn gaussian(full: i32, radius: i32) -> Variant {
            Variant::Kernel(&calls::GAUSSIAN, [full, radius, 0, 0])
        }
        let [a, b, c] =
            [gaussian(full, RADII[0]), gaussian(full, RADII[1]), gaussian(full, RADII[2])];
        Self {
            inner: [a, b, c, Variant::Kernel(&calls::REDUCE, [full, 0, 0, 0])],
            last: [a, b, c, Variant::Step(&calls::BLUR)],
        }
    }
}
