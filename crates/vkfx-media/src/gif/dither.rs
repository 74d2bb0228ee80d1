//! Ordered dithering between two entries of a palette.
//!
//! Unlike error diffusion, it lets no pixel depend on another, so its pattern does not crawl when
//! something moves. A colour that the palette holds is not dithered at all.

use glam::{IVec3, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::palette::{Rgb, Swatch, dot, nearest, point};

const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Approximates a colour with two palette entries: `sixteenths` of the pixels get `far`, and the rest `near`.
struct Blend {
    near: u8,
    far: u8,
    sixteenths: u8,
}

pub struct Ditherer(FxHashMap<Rgb, Blend>);

impl Ditherer {
    /// Precomputes the blend for each colour in `swatches`. `palette` must be sorted by green.
    pub fn new(palette: &[Rgb], swatches: &[Swatch]) -> Self {
        let palette: Vec<_> = palette.iter().copied().map(point).collect();
        Self(
            swatches.par_iter().map(|&(color, _)| (color, blend(&palette, point(color)))).collect(),
        )
    }

    /// The palette's entry for a colour at a pixel.
    pub fn entry(&self, color: Rgb, pixel: UVec2) -> u8 {
        let Blend { near, far, sixteenths } = self.0[&color];
        if BAYER[pixel.y as usize % 4][pixel.x as usize % 4] < sixteenths { far } else { near }
    }
}

fn blend(palette: &[IVec3], color: IVec3) -> Blend {
    let near = nearest(palette, color, None);
    // The best second colour lies on the opposite side of the target from the nearest one.
    let miss = color - palette[near];
    let far = nearest(palette, color + miss, Some(near));
    let step = palette[far] - palette[near];
    let share = dot(miss, step) as f32 / dot(step, step).max(1) as f32;
    Blend { near: near as u8, far: far as u8, sixteenths: (share * 16.0).round() as u8 }
}
