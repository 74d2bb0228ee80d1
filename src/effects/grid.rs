//! A picture at reduced resolutions, on which wide Gaussians are cheap.
//!
//! Reducing and enlarging both use the cubic B-spline. It suppresses aliasing so well that a grid
//! needs little more than one cell per sigma, and the variance that it adds is taken off the
//! Gaussian in between.

use glam::{BVec2, IVec2, UVec2, Vec2, Vec3};

use super::weights::{Bell, REACH};
use super::{Blur, BlurEdge};
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Graph, Image, Layer, Precision};

/// The radii for which `blur.comp` has pipelines, and whether each works on every other row.
const SHAPES: [(i32, bool); 6] =
    [(3, false), (5, false), (7, false), (9, true), (MAX_RADIUS, true), (MAX_RADIUS, false)];
const MAX_RADIUS: i32 = 12;
/// The widest Gaussian of one dispatch.
pub const MAX_DIRECT_SIGMA: f32 = (MAX_RADIUS as f32 + 0.5) / REACH;
/// The least sigma at which every other row is enough.
const MIN_HALVED_SIGMA: f32 = 2.2;
/// The variance and the fourth cumulant of the binomial that interpolates the rows between.
const HALVED_VARIANCE: f32 = 1.25;
const HALVED_CUMULANT: f32 = -0.625;
/// The factors of one reduction. They are few, so that image sizes seldom change as sigma does.
const FACTORS: [f32; 5] = [2.0, 2.5, 3.0, 4.0, 8.0];
/// Those rounded up, for which `reduce.comp` has pipelines.
const SLOTS: [i32; 4] = [2, 3, 4, 8];

/// The variance of the cubic B-spline, in cells squared.
const SPLINE_VARIANCE: f32 = 1.0 / 3.0;
/// Its fourth cumulant, which is how it differs most from a Gaussian.
const SPLINE_CUMULANT: f32 = -1.0 / 30.0;
/// The cells beyond a position that the spline reads.
pub const SPLINE_REACH: u32 = 2;

/// The threads in a group of `blur.comp` or `reduce.comp`.
const THREADS: u32 = 128;
/// The pixels of one group of `enlarge.comp`.
const ENLARGE_TILE: UVec2 = UVec2::new(16, 32);

/// The part of a picture that is blurred. `source.glsl` reads it.
#[derive(Clone, Copy)]
pub enum Selection {
    All,
    /// Pixels whose mean is at least the threshold, in their own colour or in white.
    Hard {
        threshold: f32,
        white: bool,
    },
    /// The light above the threshold, with a knee of this half-width.
    Soft {
        threshold: f32,
        knee: f32,
    },
}

impl Selection {
    fn constant(self) -> i32 {
        match self {
            Self::All => 0,
            Self::Hard { .. } => 1,
            Self::Soft { .. } => 2,
        }
    }

    /// The numbers that `highlights.glsl` takes.
    pub fn rule(self) -> Vec3 {
        match self {
            Self::All => Vec3::ZERO,
            Self::Hard { threshold, white } => {
                Vec3::new(3.0 * threshold, f32::from(!white), white.into())
            }
            Self::Soft { threshold, knee } => {
                Vec3::new(threshold, knee, 0.5 / knee.max(f32::MIN_POSITIVE))
            }
        }
    }

    /// Every pipeline of [`Grid::gaussian`] on a grid with this selection.
    pub fn gaussians(self, g: &Graph) -> [Variant; 6] {
        SHAPES.map(|(radius, halved)| {
            let constants = [full_precision(g), self.constant(), radius, halved.into()];
            Variant::Kernel(&calls::BLUR, constants)
        })
    }

    /// Every pipeline of [`Grid::reduce`] on a grid with this selection.
    pub fn reductions(self, g: &Graph) -> [Variant; 4] {
        SLOTS.map(|slots| {
            Variant::Kernel(&calls::REDUCE, [full_precision(g), self.constant(), slots, 0])
        })
    }
}

/// Where a grid lies: a position in the picture is at `position * scale + offset` in it.
#[derive(Clone, Copy)]
pub struct Placement {
    pub scale: Vec2,
    pub offset: Vec2,
}

impl Placement {
    /// The pipeline of [`enlarge`](Self::enlarge).
    pub fn enlargement(g: &Graph) -> Variant {
        Variant::Kernel(&calls::ENLARGE, [full_precision(g), 0, 0, 0])
    }

    /// The variance that enlarging from here adds, in pixels squared.
    pub fn spline_variance(self) -> Vec2 {
        SPLINE_VARIANCE / (self.scale * self.scale)
    }

    /// Of the same grid with this many more cells on each side.
    pub fn with_margin(self, margin: u32) -> Self {
        Self { offset: self.offset + margin as f32, ..self }
    }

    /// For positions in another grid, in place of the picture.
    pub fn relative_to(self, other: Self) -> Self {
        let scale = self.scale / other.scale;
        Self { scale, offset: self.offset - other.offset * scale }
    }

    /// The layer that is `source`, at the picture's size.
    pub fn enlarge(self, g: &mut Graph, source: Image, size: UVec2) -> Layer {
        let Self { scale, offset } = self;
        g.kernel_layer(
            "enlarge",
            calls::Enlarge { scale, offset, source, full_precision: full_precision(g) },
            groups(size, ENLARGE_TILE),
        )
    }
}

/// A picture, or a reduction of it. Variances are in the picture's pixels squared, for each axis.
#[derive(Clone, Copy)]
pub struct Grid {
    image: Image,
    edge: BlurEdge,
    /// Still to be applied, as the image is read.
    selection: Selection,
    placement: Placement,
    /// What reducing has added so far.
    variance: Vec2,
}

impl Grid {
    pub fn new(image: Image, edge: BlurEdge, selection: Selection) -> Self {
        let placement = Placement { scale: Vec2::ONE, offset: Vec2::ZERO };
        Self { image, edge, selection, placement, variance: Vec2::ZERO }
    }

    /// Its image, which lacks the selection until it has been reduced, and where that lies.
    pub fn cells(&self) -> (Image, Placement) {
        (self.image, self.placement)
    }

    /// Reduces as often as it takes to bring a Gaussian within reach of one dispatch.
    pub fn reduce_for(mut self, g: &mut Graph, variance: Vec2, min_sigma: f32) -> Self {
        while self.sigma_left(variance - self.placement.spline_variance()).max_element()
            > MAX_DIRECT_SIGMA
        {
            self = self.reduce(g, variance, min_sigma);
        }
        self
    }

    /// Reduces at least by half, and by more if a Gaussian keeps a sigma of `min_sigma` cells.
    pub fn reduce(self, g: &mut Graph, variance: Vec2, min_sigma: f32) -> Self {
        let sigma = self.sigma_left(variance);
        let fitting = |sigma: f32| FACTORS.into_iter().rfind(|factor| sigma / factor >= min_sigma);
        // The axes differ only once one is down to a few cells. Then the other may stay as it is.
        let least = if fitting(sigma.max_element()).is_some() { 1.0 } else { FACTORS[0] };
        let (size, wanted) =
            (self.image.size().as_vec2(), sigma.map(|own| fitting(own).unwrap_or(least)));
        let slots = wanted.max_element().ceil() as i32;
        let cells = (size / wanted).ceil();
        // Mirroring stays exact only if both borders lie between cells, so the factor gives a
        // little. The other edges are flat outside, once an apron has cleared the spline's reach.
        let (factor, apron) = match self.edge {
            BlurEdge::Mirror => (size / cells, 0),
            BlurEdge::Clamp | BlurEdge::Transparent => (wanted, SPLINE_REACH + 1),
        };

        let target = g.color_image(cells.as_uvec2() + 2 * apron);
        let full_precision = full_precision(g);
        let reduce = calls::Reduce {
            source_size: self.image.size().as_ivec2(),
            edge: self.edge as i32,
            rule: self.selection.rule(),
            factor,
            apron: apron as i32,
            source: self.image,
            target,
            full_precision,
            selection: self.selection.constant(),
            slots,
        };
        let tile = UVec2::new(THREADS / slots as u32 - 3, 8 >> full_precision);
        g.dispatch("reduce", reduce, groups(target.size(), tile));

        let Placement { scale, offset } = self.placement;
        let placement = Placement { scale: scale / factor, offset: offset / factor + apron as f32 };
        let variance = self.variance + placement.spline_variance();
        Self { image: target, selection: Selection::All, placement, variance, ..self }
    }

    /// A Gaussian at the grid's own resolution.
    pub fn gaussian(&self, g: &mut Graph, variance: Vec2) -> Layer {
        self.filter(g, self.bells(variance, 0.0), 0)
    }

    /// What gives a Gaussian once it has been enlarged, over the grid and `margin` cells round it.
    /// Returns the layer, its size and its placement.
    pub fn gaussian_to_enlarge(
        &self,
        g: &mut Graph,
        variance: Vec2,
        margin: u32,
    ) -> (Layer, UVec2, Placement) {
        let layer = self.filter(g, self.bells_to_enlarge(variance), margin);
        (layer, self.image.size() + 2 * margin, self.placement.with_margin(margin))
    }

    /// The filters across and down that give a Gaussian once their result has been enlarged.
    pub fn bells_to_enlarge(&self, variance: Vec2) -> [Bell; 2] {
        self.bells(variance - self.placement.spline_variance(), -2.0 * SPLINE_CUMULANT)
    }

    fn bells(&self, variance: Vec2, cumulant: f32) -> [Bell; 2] {
        self.sigma_left(variance).to_array().map(|sigma| Bell { sigma, cumulant, between: false })
    }

    /// In cells. A single mirrored cell is the same under any blur, so it has none left.
    fn sigma_left(&self, variance: Vec2) -> Vec2 {
        let flat =
            self.image.size().cmpeq(UVec2::ONE) & BVec2::splat(self.edge == BlurEdge::Mirror);
        let sigma =
            (variance - self.variance).max(Vec2::ZERO).map(f32::sqrt) * self.placement.scale;
        Vec2::select(flat, Vec2::ZERO, sigma)
    }

    fn filter(&self, g: &mut Graph, [across, mut down]: [Bell; 2], margin: u32) -> Layer {
        let fits = |&(radius, halved): &(i32, bool)| {
            radius as f32 + 0.5 >= REACH * across.sigma.max(down.sigma)
                && (!halved || down.sigma >= MIN_HALVED_SIGMA)
        };
        let (radius, halved) = SHAPES.into_iter().find(fits).unwrap_or((MAX_RADIUS, false));
        if halved {
            let sigma = (down.sigma * down.sigma - HALVED_VARIANCE).sqrt();
            down = Bell { sigma, cumulant: down.cumulant - HALVED_CUMULANT, between: true };
        }
        let [across, down] = [across, down].map(|bell| {
            let mut weights = [0.0; MAX_RADIUS as usize + 1];
            bell.sample(&mut weights[..radius as usize + usize::from(!bell.between)], 1.0);
            weights
        });
        let blur = calls::BlurShader {
            params: &Blur { edge: self.edge, ..Blur::default() },
            source_size: self.image.size().as_ivec2(),
            rule: self.selection.rule(),
            origin: -IVec2::splat(margin as i32),
            weights: std::array::from_fn(|tap| Vec2::new(across[tap], down[tap])),
            source: self.image,
            full_precision: full_precision(g),
            selection: self.selection.constant(),
            radius,
            halved: halved.into(),
        };
        let rows = if halved { 16 >> full_precision(g) } else { 8 };
        let tile = UVec2::new((THREADS - 1 - 2 * radius as u32) / 16 * 16, rows);
        g.kernel_layer("gaussian", blur, groups(self.image.size() + 2 * margin, tile))
    }
}

fn full_precision(g: &Graph) -> i32 {
    (g.settings().precision == Precision::Full).into()
}
