//! Chooses a palette's colours.

mod thresholds;

use smallvec::SmallVec;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::{Palette, PaletteDither, PalettePreset};
use crate::generated::calls;
use thresholds::{BAYER, BLUE_NOISE, FLAT};

const GAME_BOY: [u8; 12] = [0x0f, 0x38, 0x0f, 0x30, 0x62, 0x30, 0x8b, 0xac, 0x0f, 0x9b, 0xbc, 0x0f];

impl Palette {
    /// The most colours in [`colors`](Self::colors), which holds red, green and blue for each.
    pub const MAX_COLORS: usize = calls::PaletteShader::MAX_COLORS as usize;
}

impl Effect for Palette {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let colors: SmallVec<[f32; 48]> = match (&self.colors, self.preset) {
            (Some(colors), _) if !(1..=Self::MAX_COLORS).contains(&(colors.len() / 3)) => {
                let (most, count) = (Self::MAX_COLORS, colors.len() / 3);
                let reason = format!("`colors` takes 1 to {most} colours, not {count}");
                return Err(EffectError::Invalid(reason));
            }
            (Some(colors), _) => colors.iter().map(|&value| value as f32).collect(),
            (None, PalettePreset::Amiga) => SmallVec::new(),
            (None, PalettePreset::GameBoy) => {
                GAME_BOY.iter().map(|&code| f32::from(code) / 255.0).collect()
            }
        };
        let thresholds = g.table(match self.dither {
            PaletteDither::Ordered => &BAYER,
            PaletteDither::BlueNoise => &BLUE_NOISE,
            PaletteDither::None => &FLAT,
        });
        let to_cell = self.cell.pixels(input.size().y).round().max(1.0).recip();
        let last_cell = thresholds.size().x as i32 - 1;
        let colors = &colors[..];

        if self.colors.is_some() && !self.ramp {
            let dithers = self.dither != PaletteDither::None;
            let search = calls::PaletteSearch { colors, dithers, to_cell, last_cell, thresholds };
            g.expect_taps(colors.len() as u32 / 3);
            return Ok(g.compute_layer("", search, input.size()).reading_input());
        }
        let steps = if colors.is_empty() { 1 << self.bits } else { colors.len() / 3 };
        let top_code = (steps - 1) as f32;
        let palette = calls::PaletteShader {
            params: self,
            shades: colors,
            top_code,
            to_cell,
            last_cell,
            thresholds,
        };
        Ok(g.step_layer("", palette))
    }
}
