//! Binds the images of a lookup table.

use glam::Vec3;

use super::{Lut, LutValues};
use crate::cube::Table;
use crate::generated::calls;
use crate::shader::Rare;
use crate::{Blend, Effect, EffectError, Graph, Layer, Picture, Precision};

impl Effect for Lut {
    fn layer(&self, g: &mut Graph, _: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (curves, cube) = self.file.as_ref().map_or((None, None), |file| file.tables());
        let is_half = g.settings().precision == Precision::Half;
        let size = |table: Option<&Table>| table.map_or(0.0, |table| table.size as f32);
        let domain = |table: Option<&Table>| table.map_or([Vec3::ZERO; 2], Table::to_unit);
        let lut = calls::LutShader {
            params: self,
            on_light: Rare(self.values == LutValues::Linear),
            has_curves: Rare(curves.is_some()),
            curve_size: size(curves),
            curve_domain: domain(curves),
            lacks_cube: Rare(cube.is_none()),
            cube_size: size(cube),
            cube_domain: domain(cube),
            // A cube may magnify the rounding of the curves before it.
            curves: curves.map(|table| g.table(&table.full)),
            cube: cube.map(|table| g.bitmap(if is_half { table.half() } else { &table.full })),
        };
        Ok(g.step_layer("", lut))
    }
}
