//! Light rays, by two methods. `march` sums samples from each pixel towards the light. `fast` computes the
//! integral that this sum tends to, at a nearly constant cost.
//!
//! Rays are sharp across their direction and smooth along it, so `fast` works on an epipolar grid: many
//! lines from the light, with few cells each (`rays_grid.glsl`). It averages the picture into the cells,
//! sweeps each line with running sums, and looks each pixel up once. Rays too short for the grid are
//! marched in several passes instead (`taps.rs`).

mod grid;
mod light;
mod ray;
mod resolution;
mod source;
mod taps;

use glam::{Vec2, Vec3, Vec4, vec2, vec4};
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::{LightRays, LightRaysMethod};
use crate::generated::calls;
use grid::{Grid, edge_distances};
use ray::Ray;
use resolution::Resolution;
use source::Emitter;
use taps::{Taps, march_ray};

impl Effect for LightRays {
    fn layer(&self, g: &mut Graph, input: Picture, blend: Blend) -> Result<Layer, EffectError> {
        self.check_growth()?;
        let source = self.source(g, input)?;
        let light = self.find_light(input)?;
        let color = g.settings().space.working_color(self.color).truncate();
        let gain = color * self.exposure * self.weight * light.visibility;
        let gain = gain.extend(f32::from(blend == Blend::Replace));

        Ok(if light.visibility == 0.0 {
            Taps::default().march(g, source.color, light.at, gain)
        } else if self.method == LightRaysMethod::March || self.decay == 0.0 {
            // A `decay` of 0 leaves only the first sample, so there is no integral for `fast` to compute.
            let emission = source.emission(g);
            Taps::literal(self).march(g, emission, light.at, gain)
        } else {
            self.fast(g, &source, light.at, gain)
        })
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

    fn fast(&self, g: &mut Graph, source: &Emitter, light: Vec2, gain: Vec4) -> Layer {
        let (ray, size) = (Ray::of(self), source.color.size());
        let gain = gain * Vec3::splat(ray.total as f32).extend(1.0);
        let Some((resolution, stretches)) = Resolution::for_ray(&ray, size).zip(ray.stretches())
        else {
            let emission = source.emission(g);
            return march_ray(g, &ray, emission, light, gain);
        };

        let least_tail = stretches.iter().map(|stretch| stretch.tail).fold(1.0, f64::min);
        let grid = Grid::new(light, size, resolution, least_tail);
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
