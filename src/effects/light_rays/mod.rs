//! Light rays, as a literal sum of samples and as its limit at a nearly constant cost.
//!
//! Rays are sharp across and smooth along, so `fast` works on a grid of many lines from the light,
//! with few cells each (`rays_grid.glsl`). It gathers the picture into the cells, sweeps each line
//! with running sums, and looks each pixel up once. Rays too short for the grid are marched, in
//! stages.

mod grid;
mod light;
mod ray;
mod source;
mod taps;

use glam::{Vec2, Vec3, Vec4, vec2, vec4};

use super::{LightRays, LightRaysMethod};
use crate::generated::calls;
use crate::shader::Variant;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture};
use grid::{Grid, edge_distances};
use ray::Ray;
use source::Source;
use taps::{Taps, march_ray};

impl Effect for LightRays {
    fn layer(&self, g: &mut Graph, input: Picture, blend: Blend) -> Result<Layer, EffectError> {
        self.check_growth()?;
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
    /// A `decay` above 1 compounds, and over many samples would leave the range of floats.
    fn check_growth(&self) -> Result<(), EffectError> {
        const MAX_GROWTH: f32 = 1e12;
        let Self { decay, samples, .. } = *self;
        if decay.powi(samples) <= MAX_GROWTH {
            return Ok(());
        }
        Err(EffectError::Invalid(format!(
            "a `decay` of {decay} over {samples} `samples` multiplies the light by more than \
             {MAX_GROWTH:e}; lower one of them"
        )))
    }

    fn fast(&self, g: &mut Graph, source: &Source, light: Vec2, gain: Vec4) -> Layer {
        let (ray, size) = (Ray::of(self), source.color.size());
        let gain = gain * Vec3::splat(ray.total as f32).extend(1.0);
        let Some((rounds, stretches)) = ray.grid_rounds().zip(ray.stretches()) else {
            let emission = source.emission(g);
            return march_ray(g, &ray, emission, light, gain);
        };

        let least_tail = stretches.iter().map(|stretch| stretch.tail).fold(1.0, f64::min);
        let grid = Grid::new(light, size, rounds, least_tail);
        // Each sweep adds the one before it, so the last holds the whole ray.
        let further = stretches[1..].iter().rfold(None, |further, stretch| {
            Some(grid.thinned(stretch.reach).sweep(g, source, stretch, further))
        });
        let swept = grid.sweep(g, source, &stretches[0], further);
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
}

/// Every shader that some parameters need, so that animating them builds no pipeline.
static LAST_VARIANTS: [Variant; 2] =
    [Variant::Step(&calls::LIGHT_RAYS), Variant::Step(&calls::RAYS_MARCH)];
/// Without and with depth.
static INNER_VARIANTS: [[Variant; 5]; 2] = [inner_variants(0), inner_variants(1)];

const fn inner_variants(has_depth: i32) -> [Variant; 5] {
    [
        Variant::Kernel(&calls::RAYS_GATHER, [has_depth, 0, 0, 0]),
        Variant::Kernel(&calls::RAYS_SWEEP, [0, 0, 0, 0]),
        Variant::Kernel(&calls::RAYS_SWEEP, [1, 0, 0, 0]),
        Variant::Step(&calls::RAYS_EMIT),
        Variant::Step(&calls::RAYS_LENGTHEN),
    ]
}
