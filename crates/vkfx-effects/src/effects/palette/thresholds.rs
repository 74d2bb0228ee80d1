//! The thresholds that dither between two colours.

use std::sync::LazyLock;

use glam::{IVec2, UVec2, Vec4, ivec2};
use vkfx_core::{Bitmap, Layout};

pub static FLAT: LazyLock<Bitmap> = LazyLock::new(|| thresholds(1, |_| 0));
pub static BAYER: LazyLock<Bitmap> = LazyLock::new(|| thresholds(8, bayer_rank));
pub static BLUE_NOISE: LazyLock<Bitmap> = LazyLock::new(blue_noise);

/// Builds a square table of thresholds spread evenly between 0 and 1. `rank` gives their order.
fn thresholds(side: u32, rank: impl Fn(UVec2) -> u32) -> Bitmap {
    let threshold = |at| Vec4::splat((rank(at) as f32 + 0.5) / side.pow(2) as f32);
    Bitmap::from_fn(UVec2::splat(side), Layout::DEPTH, threshold)
}

/// The bits of x ^ y and of y, interleaved and reversed.
fn bayer_rank(UVec2 { x, y }: UVec2) -> u32 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1)
}

/// Places each dot in the largest remaining void, as the last phase of Ulichney's void-and-cluster method
/// does. Integer arithmetic makes the result the same on every machine.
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
