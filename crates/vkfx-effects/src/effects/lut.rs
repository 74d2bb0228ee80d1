//! Binds the images of a lookup table.

use glam::Vec3;
use vkfx_assets::LutTable;
use vkfx_core::effect::Transition;
use vkfx_core::shader::Rare;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture, Precision};

use super::{Lut, LutValues};
use crate::generated::calls;

/// The brightness that a PQ value of 1 stands for.
const PQ_PEAK_NITS: f32 = 10_000.0;

impl Effect for Lut {
    fn layer(&self, g: &mut Graph, _: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (curves, cube) = self.file.as_ref().map_or((None, None), |file| file.tables());
        let is_half = g.settings().precision == Precision::Half;
        let size = |table: Option<&LutTable>| table.map_or(0.0, |table| table.size as f32);
        let domain = |table: Option<&LutTable>| table.map_or([Vec3::ZERO; 2], LutTable::to_unit);
        let lut = calls::LutShader {
            params: self,
            on_light: Rare(self.values != LutValues::Srgb),
            // A shaper clips, so it must not run without a table.
            shaped: Rare(
                self.file.is_some() && matches!(self.values, LutValues::Log | LutValues::Pq),
            ),
            is_pq: self.values == LutValues::Pq,
            white: g.settings().white_nits / PQ_PEAK_NITS,
            has_curves: Rare(curves.is_some()),
            curve_size: size(curves),
            curve_domain: domain(curves),
            lacks_cube: Rare(cube.is_none()),
            cube_size: size(cube),
            cube_domain: domain(cube),
            // The 1D curves always use full precision, because the 3D table after them may amplify rounding
            // errors.
            curves: curves.map(|table| g.table(&table.full)),
            cube: cube.map(|table| g.bitmap(if is_half { table.half() } else { &table.full })),
        };
        Ok(g.step_layer("", lut))
    }

    fn transition(&self, _: &str) -> Transition {
        Transition::CrossFade
    }
}
