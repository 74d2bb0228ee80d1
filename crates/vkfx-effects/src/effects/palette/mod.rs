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
    pub const MAX_COLORS: usize = 256;
}

impl Effect for Palette {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (entries, is_ramp): (SmallVec<[f32; 48]>, _) = match (&self.colors, self.preset) {
            (Some(colors), _) if !(1..=Self::MAX_COLORS).contains(&(colors.len() / 3)) => {
                let (most, count) = (Self::MAX_COLORS, colors.len() / 3);
                let reason = format!("`colors` takes 1 to {most} colours, not {count}");
                return Err(EffectError::Invalid(reason));
            }
            (Some(colors), _) => (colors.iter().map(|&value| value as f32).collect(), self.ramp),
            (None, PalettePreset::Amiga) => (SmallVec::new(), false),
            (None, PalettePreset::GameBoy) => {
                (GAME_BOY.iter().map(|&code| f32::from(code) / 255.0).collect(), true)
            }
        };
        let steps = match entries.len() / 3 {
            0 => 1 << self.bits,
            count if is_ramp => count,
            _ => 2,
        };
        let thresholds = g.table(match self.dither {
            PaletteDither::Ordered => &BAYER,
            PaletteDither::BlueNoise => &BLUE_NOISE,
            PaletteDither::None => &FLAT,
        });
        g.expect_taps(if is_ramp { 1 } else { entries.len() as u32 });
        let palette = calls::PaletteShader {
            params: self,
            entries: &entries,
            is_ramp,
            top_code: (steps - 1) as f32,
            to_cell: self.cell.pixels(input.size().y).round().max(1.0).recip(),
            last_cell: thresholds.size().x as i32 - 1,
            thresholds,
        };
        Ok(g.step_layer("", palette))
    }
}
