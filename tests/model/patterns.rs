//! Pictures that are hard on filters.

use vkfx::glam::{UVec2, Vec4};
use vkfx::{Bitmap, Layout};

/// A different trap in each channel: noise, stripes of every period across and down, and blocks
/// at the scale that a filter of this width distorts most.
pub fn traps(size: UVec2, layout: Layout, sigma: f32) -> Bitmap {
    let mut random = fastrand::Rng::with_seed(7);
    let longest = (8.0 * sigma).max(4.0);
    let stripes = |along: u32, count: u32| {
        // The period falls evenly on a log scale, from `longest` to two pixels.
        let rate = (longest / 2.0).ln() / count as f32;
        let cycles = (rate * along as f32).exp() / (rate * longest);
        (cycles.fract() * 2.0).floor()
    };
    let block = (3.0 * sigma).max(3.0) as u32;
    Bitmap::from_fn(size, layout, |at| {
        let checks = (at.x / block + at.y / block) % 2;
        Vec4::new(random.f32(), stripes(at.x, size.x), stripes(at.y, size.y), checks as f32)
    })
}
