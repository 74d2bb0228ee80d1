//! Light rays, as a literal sum of samples and as its limit at a nearly constant cost.
//!
//! Rays are sharp across and smooth along, so `fast` works on a grid of many lines from the light,
//! with few cells each (`rays_grid.glsl`). It gathers the picture into the cells, sweeps each line
//! with running sums, and looks each pixel up once. Rays too short for the grid are marched.

use std::f64::consts::PI;

use glam::{
    DMat4, DVec4, UVec2, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles, dvec4, uvec2, vec2, vec4,
};

use super::{LightRays, LightRaysMethod, LightRaysOcclusion};
use crate::generated::calls;
use crate::shader::Variant;
use crate::{Blend, Camera, Effect, EffectError, Graph, Image, Layer, Picture};

/// Where the light is if nothing says otherwise.
const DEFAULT_LIGHT: Vec2 = vec2(0.5, 0.25);
/// `fast` ends a ray where its weight has fallen by e to this power.
const MAX_DROP: f64 = 10.0;

/// The lines and cells in a group of `rays_gather.comp`.
const GATHER_GROUP: UVec2 = uvec2(32, 4);
/// The lines in a group of `rays_sweep.comp`, and the cells that it takes in one round.
const SWEEP_GROUP: UVec2 = uvec2(8, 192);
const EDGES: u32 = 4;

impl Effect for LightRays {
    fn layer(&self, g: &mut Graph, input: Picture, blend: Blend) -> Result<Layer, EffectError> {
        let source = self.source(g, input)?;
        let light = self.find_light(input)?;
        let color = g.settings().space.working_color(self.color).truncate();
        let gain = color * self.exposure * self.weight * light.visibility;
        let gain = gain.extend(f32::from(blend == Blend::Replace));
        g.standby(&INNER_VARIANTS[usize::from(source.depth.is_some())]);

        let layer = if light.visibility == 0.0 {
            Taps::default().march(g, source.color, light.at, gain)
        } else if self.method == LightRaysMethod::March || self.decay == 0.0 {
            // Without any decay to integrate, the sum is its first sample and has no limit.
            let emission = source.emission(g);
            Taps::literal(self).march(g, emission, light.at, gain)
        } else {
            self.fast(g, &source, light.at, gain)
        };
        Ok(layer.with_variants(&LAST_VARIANTS))
    }
}

impl LightRays {
    fn fast(&self, g: &mut Graph, source: &Source, light: Vec2, gain: Vec4) -> Layer {
        let (ray, size) = (Ray::of(self), source.color.size());
        let gain = gain * Vec3::splat(ray.total as f32).extend(1.0);
        let Some((rounds, (near, far))) = ray.grid_rounds().zip(ray.sides()) else {
            let emission = source.emission(g);
            return Taps::covering(&ray, light, size).march(g, emission, light, gain);
        };

        let grid = Grid::new(light, size, rounds, near.tail);
        let far = far.map(|side| grid.thinned(side.reach).sweep(g, source, &side, None));
        let swept = grid.sweep(g, source, &near, far);
        let [lead_in, root, step, _] = grid.nodes.to_array();
        let inverse = |distance: f32, lines: f32| if lines > 0.0 { distance.recip() } else { 0.0 };
        let distances = edge_distances(light, Vec2::ONE) * vec4(-1.0, 1.0, -1.0, 1.0);
        let look_up = calls::LightRaysShader {
            params: self,
            origin: light,
            to_rings: std::array::from_fn(|edge| inverse(distances[edge], grid.lines[edge])).into(),
            lines: grid.lines,
            cells: grid.cells as i32,
            to_node: vec2(1.0 / step, lead_in - root / step),
            gain,
            grid: swept.image,
        };
        g.step_layer("look up", look_up)
    }

    fn source(&self, g: &Graph, input: Picture) -> Result<Source, EffectError> {
        let occluders = match self.occlusion {
            LightRaysOcclusion::Auto => input.scene.depth.zip(input.scene.camera),
            LightRaysOcclusion::Depth => Some((input.require_depth()?, input.require_camera()?)),
            LightRaysOcclusion::None => None,
        };
        Ok(Source {
            color: if occluders.is_some() { g.background_of(&input) } else { input.color },
            threshold: self.threshold,
            depth: occluders.map(|(depth, _)| depth),
            far_depth: occluders.map_or(1.0, |(_, camera)| camera.far_depth()),
        })
    }

    fn find_light(&self, input: Picture) -> Result<Light, EffectError> {
        let invalid = |why: &str| EffectError::Invalid(why.into());
        Ok(match (self.light, self.light_position, self.light_direction) {
            (Some(at), None, None) => Light { at, visibility: 1.0 },
            (None, Some(place), None) => Light::seen(&input.require_camera()?, place.extend(1.0)),
            (None, None, Some(Vec3::ZERO)) => return Err(invalid("`light_direction` is zero")),
            (None, None, Some(towards)) => {
                Light::seen(&input.require_camera()?, towards.extend(0.0))
            }
            (None, None, None) => match input.scene.camera.zip(input.scene.sun) {
                Some((camera, sun)) => Light::seen(&camera, sun.extend(0.0)),
                None => Light { at: DEFAULT_LIGHT, visibility: 1.0 },
            },
            _ => {
                return Err(invalid(
                    "give only one of `light`, `light_position` and `light_direction`",
                ));
            }
        })
    }
}

/// Where rays come from, from 0 to 1 across the picture, and how much of them shows.
struct Light {
    at: Vec2,
    visibility: f32,
}

impl Light {
    /// A world position (w = 1) or direction (w = 0).
    fn seen(camera: &Camera, world: Vec4) -> Self {
        /// Half-pictures from the centre at which rays have faded out.
        const OUT_OF_SIGHT: f32 = 8.0;
        let screen = camera.project(world);
        // Unlike the sign of w, the near plane is safe from rounding for a light at the eye.
        let past_near = if camera.far_depth() == 0.0 { screen.w - screen.z } else { screen.z };
        let at = screen.xy() / screen.w;
        if !(screen.w > 0.0 && past_near > 0.0 && at.is_finite()) {
            return Self { at: DEFAULT_LIGHT, visibility: 0.0 };
        }
        // The position runs away as the light turns aside. Its inverse changes at an even pace.
        let fade = |u: f32| {
            let closeness = OUT_OF_SIGHT / (2.0 * u - 1.0).abs();
            let t = ((closeness - 1.0) / (OUT_OF_SIGHT - 1.0)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        };
        Self { at, visibility: fade(at.x) * fade(at.y) }
    }
}

/// The picture, and which parts of it cast rays.
struct Source {
    color: Image,
    threshold: f32,
    depth: Option<Image>,
    far_depth: f32,
}

impl Source {
    fn emission(&self, g: &mut Graph) -> Image {
        let &Self { color, threshold, depth, far_depth } = self;
        let has_depth = depth.is_some();
        let call = calls::RaysEmit { threshold, has_depth, far_depth, source: color, depth };
        let layer = g.step_layer("emit", call);
        g.draw(layer, color.size())
    }
}

/// Evenly spaced taps, placed by their share of the way from the pixel to the light.
#[derive(Default)]
struct Taps {
    count: i32,
    first: f32,
    step: f32,
    first_weight: f32,
    decay: f32,
}

impl Taps {
    fn literal(effect: &LightRays) -> Self {
        let step = effect.density / effect.samples as f32;
        Self { count: effect.samples, first: step, step, first_weight: 1.0, decay: effect.decay }
    }

    /// The mean along a ray, by the midpoint rule.
    fn covering(ray: &Ray, light: Vec2, size: UVec2) -> Self {
        const PIXELS_APART: f64 = 0.5;
        const MIN_COUNT: f64 = 16.0;
        let max_count = if ray.is_short() { 256.0 } else { 2048.0 };
        let farthest = (light.abs().max((1.0 - light).abs()) * size.as_vec2()).length();
        let wanted = (ray.length * f64::from(farthest) / PIXELS_APART).ceil();
        let count = wanted.clamp(MIN_COUNT, max_count);
        Self {
            count: count as i32,
            first: (ray.start + 0.5 * ray.length / count) as f32,
            step: (ray.length / count) as f32,
            first_weight: (mean_weight(ray.drop / count) / mean_weight(ray.drop) / count) as f32,
            decay: (-ray.drop / count).exp() as f32,
        }
    }

    fn march(self, g: &mut Graph, source: Image, origin: Vec2, gain: Vec4) -> Layer {
        let Self { count: taps, first, step, first_weight, decay } = self;
        let gain = gain * Vec3::splat(first_weight).extend(1.0);
        g.expect_taps(taps as u32);
        g.step_layer("march", calls::RaysMarch { origin, taps, first, step, decay, gain, source })
    }
}

/// The integral that `fast` computes, in shares of the way from the pixel to the light.
struct Ray {
    start: f64,
    length: f64,
    /// Over the length, the weight falls by e to this power.
    drop: f64,
    /// The integral of the weight over the samples.
    total: f64,
}

/// The mean of a weight that starts at 1, and falls by e to the power `drop`.
fn mean_weight(drop: f64) -> f64 {
    if drop == 0.0 { 1.0 } else { -(-drop).exp_m1() / drop }
}

impl Ray {
    fn of(effect: &LightRays) -> Self {
        let (samples, decay) = (f64::from(effect.samples), f64::from(effect.decay));
        let (step, rate) = (f64::from(effect.density) / samples, decay.ln().abs());
        let counted = samples.min(MAX_DROP / rate);
        Self {
            start: 0.5 * step,
            length: counted * step,
            drop: counted * rate,
            total: samples * mean_weight(samples * rate) / decay.sqrt(),
        }
    }

    /// Short rays are held to 40 dB, and others to 50.
    fn is_short(&self) -> bool {
        self.length / self.drop.max(1.0) < 0.25
    }

    /// How many of the sweep's rounds of cells the grid needs, unless that is too many.
    fn grid_rounds(&self) -> Option<u32> {
        const MAX_ROUNDS: f64 = 3.0;
        // The length of an even ray that would smooth the picture as much as this one.
        let spread = self.length * mean_weight(self.drop).powi(2) / mean_weight(2.0 * self.drop);
        let least_for_one_round = if self.is_short() { 0.14 } else { 0.45 };
        let rounds = (least_for_one_round / spread).ceil();
        (rounds <= MAX_ROUNDS).then_some(rounds as u32)
    }

    /// The stretch before the light and any stretch past it, if moments can follow their weights.
    fn sides(&self) -> Option<(Side, Option<Side>)> {
        let (head, tail) = (1.0 - self.start, 1.0 - self.start - self.length);
        if head <= 0.0 {
            return None;
        }
        let rate = self.drop / self.length;
        let mass = |from: f64, to: f64| {
            (rate * (from - head)).exp() * (from - to) * mean_weight(rate * (from - to))
        };
        let near_share = mass(head, tail.max(0.0)) / mass(head, tail);
        let near = Side::fit(head, tail.max(0.0) / head, rate, near_share)?;
        let far =
            if tail < 0.0 { Some(Side::fit(tail, 0.0, rate, 1.0 - near_share)?) } else { None };
        Some((near, far))
    }
}

/// The part of a ray on one side of the light, with its weight as a sum of four powers.
struct Side {
    /// Its outer end's offset from the light, over the pixel's. Negative on the far side.
    reach: f64,
    /// Its inner end's offset, over its outer end's.
    tail: f64,
    /// The powers of the offset in the weight's integral.
    powers: DVec4,
    /// The coefficient of each.
    weights: DVec4,
}

impl Side {
    /// Fits exp(`rate` · `reach` · y) for y from `tail` to 1, scaled to integrate to `share`.
    fn fit(reach: f64, tail: f64, rate: f64, share: f64) -> Option<Self> {
        const POINTS: usize = 8;
        const MAX_ERROR: f64 = 0.005;
        /// Keeps the weights small where the ray is too short to tell the powers apart.
        const DAMPING: f64 = 1e-9;

        // By its Taylor series, exp(b·y) mixes the powers of y in a Poisson distribution of mean b.
        // These four span that distribution; the constants were tuned for b up to 43.
        let b = rate * reach;
        let spread = dvec4(-2.3, -1.2, 0.2, 1.9) * b.max(0.0).sqrt() - dvec4(0.6, 1.0, 1.5, 1.3);
        let exponents = (b + spread).max(dvec4(0.0, 1.0, 2.0, 3.0));

        // Least squares at Chebyshev points. Dividing by the weight favours its faint end, which
        // shows behind a bright sun.
        let points: [(DVec4, f64); POINTS] = std::array::from_fn(|i| {
            let y =
                tail + (1.0 - tail) * (0.5 * PI * (i as f64 + 0.5) / POINTS as f64).sin().powi(2);
            ((exponents * y.ln()).exp(), (b * y - b.max(0.0)).exp())
        });
        let (mut normal, mut moments) = (DMat4::ZERO, DVec4::ZERO);
        for (basis, weight) in points {
            let columns = basis.to_array().map(|term| (basis * term / weight).to_array());
            normal += DMat4::from_cols_array_2d(&columns);
            moments += basis;
        }
        normal += DMat4::from_diagonal(normal.diagonal() * DAMPING);
        let fitted = normal.inverse() * moments;

        let follows = |(basis, weight): &(DVec4, f64)| {
            (fitted.dot(*basis) - weight).abs() * share <= MAX_ERROR
        };
        let powers = exponents + 1.0;
        let integral = (fitted / powers).dot(1.0 - powers.map(|power| tail.powf(power)));
        let weights = fitted / powers * (share / integral);
        points.iter().all(follows).then_some(Self { reach, tail, powers, weights })
    }
}

/// How far inside the left, right, top and bottom edges of a picture the light is.
fn edge_distances(light: Vec2, size: Vec2) -> Vec4 {
    vec4(light.x, 1.0 - light.x, light.y, 1.0 - light.y) * vec4(size.x, size.x, size.y, size.y)
}

/// Rounds counts of lines up, so that no group of either kernel spans two edges or runs short.
fn whole_groups(lines: Vec4) -> Vec4 {
    (lines / GATHER_GROUP.x as f32).ceil() * GATHER_GROUP.x as f32
}

/// The grid that `rays_grid.glsl` describes.
#[derive(Clone, Copy)]
struct Grid {
    light: Vec2,
    /// For each edge; 0 where no ray leaves.
    lines: Vec4,
    cells: u32,
    /// The members of the shaders' `Nodes`.
    nodes: Vec4,
    /// Of its images. It does not depend on the light, so that moving that allocates nothing.
    width: u32,
}

/// A grid's lines, with the rays at their nodes.
struct Swept {
    image: Image,
    lines: Vec4,
}

impl Grid {
    fn new(light: Vec2, size: UVec2, rounds: u32, tail: f64) -> Self {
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
        /// The image size that every device allows.
        const SAFE_WIDTH: u32 = 4096;

        let half_border = size.element_sum() as f32;
        let density = (LINES / half_border).clamp(LINES_A_PIXEL[0], LINES_A_PIXEL[1]);
        let density = density.max(MIN_LINES / half_border);
        let density = if rounds > 1 { density * REFINEMENT } else { density };
        let longest = size.max_element();
        let widest = longest.max(SAFE_WIDTH) / GATHER_GROUP.x * GATHER_GROUP.x;
        let width = ((2.0 * density * longest as f32) as u32).next_multiple_of(GATHER_GROUP.x);
        let width = width.min(widest);

        // The ring that first touches the picture. As it nears 1, lines turn parallel, and no
        // longer crowd together towards the light.
        let distances = edge_distances(light, Vec2::ONE);
        let entry = (-distances / distances.yxwz().max(Vec4::ONE)).max_element().max(0.0);
        let lines = Self::lines(light, size.as_vec2(), density * (1.0 + entry));
        // Rays near the light span few cells, and in a strip those are much of the picture.
        let is_strip = longest > 8 * size.min_element();
        let extra = if size.element_product() <= FEW_PIXELS { 2 } else { u32::from(is_strip) };
        let cells = (rounds + extra) * SWEEP_GROUP.y;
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

    /// The same grid, with only the lines that a side of this reach needs.
    fn thinned(self, reach: f64) -> Self {
        let share = (2.0 * reach.abs() as f32).clamp(1.0 / 16.0, 1.0);
        Self { lines: whole_groups(self.lines * share), ..self }
    }

    fn sweep(&self, g: &mut Graph, source: &Source, side: &Side, far: Option<Swept>) -> Swept {
        let &Self { light: origin, lines, nodes, .. } = self;
        let (cells, rows) = (self.cells as i32, EDGES * self.cells);
        let line_count = lines.element_sum() as u32;

        let means = g.color_image(uvec2(self.width, rows));
        let gather = calls::RaysGather {
            source_size: source.color.size().as_vec2(),
            threshold: source.threshold,
            far_depth: source.far_depth,
            origin,
            reach: side.reach as f32,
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
            far_side_lines: far.as_ref().map_or(Vec4::ZERO, |far| far.lines),
            cells,
            nodes,
            powers: 2.0 * side.powers.as_vec4(),
            weights: side.weights.as_vec4(),
            tail_root: side.tail.sqrt() as f32,
            tail_fade: side.powers.map(|power| side.tail.powf(power)).as_vec4(),
            means,
            has_far_side: far.is_some().into(),
            far_side: far.map(|far| far.image),
            grid,
        };
        g.dispatch("sweep", sweep, uvec2(line_count / SWEEP_GROUP.x, 1));
        Swept { image: grid, lines }
    }
}

/// Every shader that some parameters need, so that animating them builds no pipeline.
static LAST_VARIANTS: [Variant; 2] =
    [Variant::Step(&calls::LIGHT_RAYS), Variant::Step(&calls::RAYS_MARCH)];
/// Without and with depth.
static INNER_VARIANTS: [[Variant; 4]; 2] = [inner_variants(0), inner_variants(1)];

const fn inner_variants(has_depth: i32) -> [Variant; 4] {
    [
        Variant::Kernel(&calls::RAYS_GATHER, [has_depth, 0, 0, 0]),
        Variant::Kernel(&calls::RAYS_SWEEP, [0, 0, 0, 0]),
        Variant::Kernel(&calls::RAYS_SWEEP, [1, 0, 0, 0]),
        Variant::Step(&calls::RAYS_EMIT),
    ]
}
