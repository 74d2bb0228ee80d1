//! Chooses a palette's colours, and makes the thresholds that dither between them.

use std::sync::LazyLock;

use glam::{IVec2, UVec2, Vec4, ivec2};
use smallvec::SmallVec;

use super::{Palette, PaletteDither, PalettePreset};
use crate::generated::calls;
use crate::{Bitmap, Blend, Effect, EffectError, Graph, Layer, Layout, Picture};

const GAME_BOY: [u8; 12] = [0x0f, 0x38, 0x0f, 0x30, 0x62, 0x30, 0x8b, 0xac, 0x0f, 0x9b, 0xbc, 0x0f];

static FLAT: LazyLock<Bitmap> = LazyLock::new(|| thresholds(1, |_| 0));
static BAYER: LazyLock<Bitmap> = LazyLock::new(|| thresholds(8, bayer_rank));
static BLUE_NOISE: LazyLock<Bitmap> = LazyLock::new(blue_noise);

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

/// A square of values spread evenly between 0 and 1, in the order of their ranks.
fn thresholds(side: u32, rank: impl Fn(UVec2) -> u32) -> Bitmap {
    let threshold = |at| Vec4::splat((rank(at) as f32 + 0.5) / side.pow(2) as f32);
    Bitmap::from_fn(UVec2::splat(side), Layout::DEPTH, threshold)
}

/// The bits of x ^ y and of y, interleaved and reversed.
fn bayer_rank(UVec2 { x, y }: UVec2) -> u32 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1)
}

/// Puts each next dot into the largest void, as the last phase of Ulichney's void-and-cluster does.
/// Whole numbers make it the same on every machine.
fn blue_noise() -> Bitmap {
    const SIDE: i32 = 64;
    const REACH: i32 = 7;
    const SIGMA: f64 = 1.6;
    let index = |at: IVec2| (at & (SIDE - 1)).dot(ivec2(1, SIDE)) as usize;
    let offsets = (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| ivec2(x, y)));
    let gaussian = |at: IVec2| (-f64::from(at.length_squared()) / (2.0 * SIGMA * SIGMA)).exp();
    let bump: Vec<_> = offsets.map(|at| (at, (1e5 * gaussian(at)).round() as u32)).collect();

    // A random start scatters the first dots, which would otherwise fall on a lattice.
    let mut random = fastrand::Rng::with_seed(0);
    let mut crowding: Vec<u32> = (0..SIDE * SIDE).map(|_| random.u32(..1000)).collect();
    let mut ranks = vec![0; crowding.len()];
    for rank in 0..ranks.len() as u32 {
        let void = (0..).zip(&crowding).min_by_key(|(_, crowding)| **crowding).map_or(0, |v| v.0);
        let at = ivec2(void % SIDE, void / SIDE);
        (ranks[index(at)], crowding[index(at)]) = (rank, u32::MAX / 2);
        bump.iter().for_each(|&(offset, weight)| crowding[index(at + offset)] += weight);
    }
    thresholds(SIDE as u32, |at| ranks[index(at.as_ivec2())])
}
