use vkfx::effects::{RadialBars, RadialBarsFit};
use vkfx::glam::{UVec2, Vec4, uvec2, vec2};
use vkfx::param::Color;
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::drawings;

use crate::drawn::{assert_drawn, backdrop, draw, errors, full_precision_at};
use crate::support::difference;

fn render(bars: &RadialBars, size: UVec2, time: f64) -> Bitmap {
    draw(bars, full_precision_at(time), &backdrop(size), None, None)
}

/// The coverage of each pixel, in its alpha.
fn coverage(bars: &RadialBars, size: UVec2) -> Bitmap {
    let canvas = Bitmap::from_fn(size, Layout::FLOAT, |_| Vec4::ZERO);
    draw(bars, full_precision_at(0.0), &canvas, None, None)
}

#[test]
fn matches_the_formula() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let values = (0..random.usize(1..50)).map(|_| random.f64()).collect();
        let bars = RadialBars {
            bars: 2f32.powf(1.0 + 9.0 * random.f32()) as i32,
            inner_radius: 0.2 * random.f32(),
            min_length: 0.4 * random.f32(),
            max_length: 0.7 * random.f32(),
            color: Color::rgba(1.2, 0.5, 0.1, 0.8),
            values: random.bool().then_some(values),
            seed: random.i32(..),
            rotation_speed: 4.0 * random.f64() - 2.0,
            pulsate_speed: 9.0 * random.f64(),
            pulsate_strength: 0.1 * random.f32(),
            symmetry: random.i32(1..4),
            gap: (random.f32() - 0.3).max(0.0),
            center: vec2(random.f32(), random.f32()),
            fit: RadialBarsFit::ALL[random.usize(..2)],
            antialias: false,
        };
        let (size, time) = (uvec2(random.u32(80..160), random.u32(80..160)), 1e6 * random.f64());
        assert_drawn(&render(&bars, size, time), drawings::bars(&bars, size, time), &bars);
    }
}

#[test]
fn a_smooth_edge_is_near_the_pixels_true_coverage() {
    let size = uvec2(201, 130);
    for (fit, gap) in RadialBarsFit::ALL.into_iter().flat_map(|fit| [(fit, 0.0), (fit, 0.4)]) {
        let bars = RadialBars { bars: 40, fit, gap, ..Default::default() };
        let errors = errors(&render(&bars, size, 1.0), 16, drawings::bars(&bars, size, 1.0));
        // A filter that turns with the bar differs from the pixel's square most at a bar's corner.
        let worst = errors.into_iter().fold(0.0, f64::max);
        assert!(worst < 0.15, "{fit:?}, gap {gap}: {worst}");
    }
}

#[test]
fn touching_bars_have_no_seams_and_thin_bars_no_moire() {
    for (count, gap) in [(7, 0.0), (1024, 0.0), (1024, 0.25)] {
        let (inner_radius, min_length, max_length) = (0.0, 2.0, 2.0);
        let disc = RadialBars { inner_radius, min_length, max_length, ..Default::default() };
        let drawn = coverage(&RadialBars { bars: count, gap, ..disc }, uvec2(64, 64));
        assert!(drawn.values().all(|pixel| (pixel.w - (1.0 - gap)).abs() < 1e-3), "{count}, {gap}");
    }
}

#[test]
fn symmetry_2_makes_opposite_bars_equal() {
    let size = uvec2(96, 96);
    let asymmetry = |symmetry| {
        let drawn = coverage(&RadialBars { bars: 22, symmetry, ..Default::default() }, size);
        difference(&drawn, &Bitmap::from_fn(size, Layout::FLOAT, |at| drawn.get(size - 1 - at)))
    };
    assert!(asymmetry(2) < 0.01 && asymmetry(1) > 0.9);
}

#[test]
fn the_hash_equals_the_integer_reference() {
    for seed in [0, 1, -1, 16_383, 16_384, 16_385, i32::MAX, i32::MIN] {
        let seeded = RadialBars { bars: 1024, gap: 0.0, seed, ..Default::default() };
        let values = (0..1024).map(|bar| drawings::seeded_random(seed, bar)).collect();
        let listed = RadialBars { values: Some(values), ..seeded.clone() };
        let [seeded, listed] = [seeded, listed].map(|bars| coverage(&bars, uvec2(256, 256)));
        assert_eq!(difference(&seeded, &listed), 0.0, "seed {seed}");
    }
}
