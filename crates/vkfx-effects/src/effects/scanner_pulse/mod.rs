//! A shell that grows through a scene.

mod scanner;

use glam::{DMat4, DVec3, Vec2, Vec3, Vec4, dvec3, vec2};
use smallvec::SmallVec;
use vkfx_param::Cycle;

pub use scanner::Scanner;

use vkfx_core::effect::Transition;
use vkfx_core::shader::Rare;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture, Settings};

use super::shared::Nearness;
use super::{ScannerPulse, ScannerPulseShape};
use crate::generated::calls;

/// The steepest surface on which the shell's edge is fully antialiased, as depth per unit of width.
const MAX_SLOPE: f64 = 24.0;

impl Effect for ScannerPulse {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let Nearness { from_depth, unproject, .. } = Nearness::new(&camera, input.size());
        let to_world = camera.view_to_world().as_dmat4();
        let pixel_size =
            unproject.x_axis.truncate().length().max(unproject.y_axis.truncate().length());

        let axes = match self.shape {
            ScannerPulseShape::Sphere => DVec3::ONE,
            ScannerPulseShape::Cylinder => 1.0 - g.settings().up.vector().abs().as_dvec3(),
        };
        let about_camera = |[x, y, z, radius]: [f64; 4]| {
            ((dvec3(x, y, z) - to_world.w_axis.truncate()) * axes)
                .extend(radius)
                .as_vec4()
                .to_array()
        };
        let shells: SmallVec<[f32; 16]> =
            self.shells(g.settings())?.flat_map(about_camera).collect();

        let fade = self.fade.unwrap_or(self.width);
        let tail = fade.min(self.width);
        let first_shell = shells.first_chunk().map_or(Vec4::ZERO, |&first| first.into());
        let pulse = calls::ScannerPulseShader {
            params: self,
            to_nearness: from_depth,
            unproject: (DMat4::from_scale(axes) * unproject).as_mat4(),
            shells: &shells,
            first_shell,
            several: Rare(shells.len() > 4),
            bounds: bounds(shells.as_chunks().0, first_shell.truncate(), tail),
            tail,
            inverse_fade: fade.max(f32::MIN_POSITIVE).recip(),
            max_footprint: if self.antialias { (MAX_SLOPE * pixel_size) as f32 } else { 0.0 },
            depth,
        };
        Ok(g.step_layer("", pulse).sparing_background())
    }

    fn transition(&self, param: &str) -> Transition {
        // Both scale the time, so the shell would race through the scene while they changed.
        let scales_time = matches!(param, "speed" | "max_distance");
        if scales_time { Transition::Switch } else { Transition::Interpolate }
    }
}

impl ScannerPulse {
    /// The most pulses that show at once.
    pub const MAX_PULSES: usize = 64;

    /// The origin and radius of each pulse in the frame.
    fn shells(&self, settings: &Settings) -> Result<impl Iterator<Item = [f64; 4]>, EffectError> {
        let numbers = self.pulses.as_deref().unwrap_or_default();
        let (listed, rest) = numbers.as_chunks();
        if !rest.is_empty() || listed.len() > Self::MAX_PULSES {
            return Err(EffectError::Invalid(format!(
                "`pulses` takes x,y,z,radius for each of up to {} pulses, not {} numbers",
                Self::MAX_PULSES,
                numbers.len()
            )));
        }
        let radius = self.radius_in(settings).filter(|_| self.pulses.is_none());
        Ok(listed.iter().copied().chain(radius.map(|radius| shell(self.origin, radius))))
    }

    fn radius_in(&self, settings: &Settings) -> Option<f64> {
        let (speed, max_distance) = (f64::from(self.speed), f64::from(self.max_distance));
        match self.radius {
            Some(radius) => Some(radius.into()),
            None if self.repeat && max_distance > 0.0 => {
                Some(max_distance * f64::from(settings.phase(speed / max_distance, Cycle::Turns)))
            }
            None => self.radius_after(settings.time),
        }
    }

    /// The radius of a growing pulse, if it has started and not ended.
    fn radius_after(&self, seconds: f64) -> Option<f64> {
        let radius = f64::from(self.speed) * seconds;
        (seconds >= 0.0 && radius <= self.max_distance.into()).then_some(radius)
    }
}

/// Returns the least and greatest distances from `centre` at which any shell tints a surface.
fn bounds(shells: &[[f32; 4]], centre: Vec3, tail: f32) -> Vec2 {
    shells.iter().fold(vec2(f32::MAX, f32::MIN), |bounds, &[x, y, z, radius]| {
        let offset = centre.distance(Vec3::new(x, y, z));
        vec2(bounds.x.min(radius - tail - offset), bounds.y.max(radius + offset))
    })
}

fn shell(origin: Vec3, radius: f64) -> [f64; 4] {
    origin.as_dvec3().extend(radius).to_array()
}
