//! Pictures that are hard on filters.

use std::f32::consts::PI;

use rayon::prelude::*;
use vkfx::glam::{UVec2, Vec2, Vec4, uvec2, vec2};
use vkfx::{Bitmap, Layout};

/// As [`Bitmap::from_fn`], on all cores.
pub fn paint(size: UVec2, layout: Layout, pixel: impl Fn(UVec2) -> Vec4 + Sync) -> Bitmap {
    paint_rows(size, layout, |y| (0..size.x).map(|x| pixel(uvec2(x, y))).collect())
}

/// The same, a row at a time.
pub fn paint_rows(size: UVec2, layout: Layout, row: impl Fn(u32) -> Vec<Vec4> + Sync) -> Bitmap {
    let rows = (0..size.y).into_par_iter().map(|y| {
        let values = row(y);
        Bitmap::from_fn(uvec2(size.x, 1), layout, |at| values[at.x as usize])
    });
    let rows: Vec<_> = rows.collect();
    let bytes: Vec<_> = rows.iter().map(Bitmap::bytes).collect();
    Bitmap::new(size, layout, bytes.concat()).unwrap()
}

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
    let [across, down] =
        size.to_array().map(|count| (0..count).map(|at| stripes(at, count)).collect::<Vec<_>>());
    let noise = Vec::from_iter((0..size.element_product()).map(|_| random.f32()));
    paint(size, layout, |at| {
        let checks = (at.x / block + at.y / block) % 2;
        let noise = noise[(at.y * size.x + at.x) as usize];
        Vec4::new(noise, across[at.x as usize], down[at.y as usize], checks as f32)
    })
}

/// Black posts and wires, one to nine pixels wide, before a different sky in each channel: flat
/// white, a sun at `light`, and blotches of every size. One post runs right through the light.
pub fn silhouettes(size: UVec2, light: Vec2) -> Bitmap {
    let mut random = fastrand::Rng::with_seed(3);
    let light = light * size.as_vec2();
    let mut bars = vec![(light, Vec2::X, 1.0)];
    bars.extend((0..size.element_sum() / 100).map(|i| {
        let through = vec2(random.f32(), random.f32()) * size.as_vec2();
        let across = if i % 2 == 0 { Vec2::X } else { Vec2::from_angle(PI * random.f32()) };
        (through, across, 0.5 + 4.0 * random.f32() * random.f32())
    }));
    let blotches = |at: UVec2| {
        let octave = |level: u32| {
            let block = (at + 37 * level) >> level;
            fastrand::Rng::with_seed(((block.x << 18) | (block.y << 4) | level).into()).f32()
        };
        (1..9).map(octave).sum::<f32>() / 8.0
    };
    let pixel = |at: UVec2| {
        let position = at.as_vec2() + 0.5;
        if bars.iter().any(|&(on, across, half)| (position - on).dot(across).abs() < half) {
            return Vec4::W;
        }
        let from_light = position.distance(light) / size.y as f32;
        let sun = if from_light < 0.08 { 1.0 } else { 0.1 + 0.6 / (1.0 + 9.0 * from_light) };
        Vec4::new(1.0, sun, blotches(at), 1.0)
    };
    paint(size, Layout::HALF, pixel)
}
