use vkfx::effect::Mix;
use vkfx::effects::AutoExposure;
use vkfx::glam::{UVec2, Vec3, Vec4, uvec2};
use vkfx::{Bitmap, Graph, Layout, Settings, Space};
use vkfx_testkit::model::finishing::mean_stop;
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};

use crate::drawn::{draw, flat, full_precision_at};
use crate::support::gpu;

/// Colours over six stops, which grow brighter to the right.
fn scene(size: UVec2, scale: f32) -> Bitmap {
    let mut random = fastrand::Rng::with_seed(4);
    Bitmap::from_fn(size, Layout::FLOAT, |at| {
        let rgb = Vec3::from([(); 3].map(|()| (-3.0 * random.f32()).exp2()));
        (scale * rgb * (3.0 * (at.x as f32 / size.x as f32).powi(2)).exp2()).extend(1.0)
    })
}

fn expected_stops(p: &AutoExposure, input: &Bitmap) -> f64 {
    let lights = input.values().map(|value| value.truncate().as_dvec3());
    f64::from(p.target).log2() - mean_stop(lights, p.ignore_dark, p.ignore_bright)
}

/// The stops that were added to the first pixel.
fn added(input: &Bitmap, output: &Bitmap) -> f64 {
    f64::from(output.get(UVec2::ZERO).y / input.get(UVec2::ZERO).y).log2()
}

fn stops(p: &AutoExposure, input: &Bitmap) -> f64 {
    added(input, &draw(p, full_precision_at(0.0), input, None, None))
}

#[test]
fn the_trimmed_mean_becomes_the_target() {
    let uneven =
        AutoExposure { target: 0.5, ignore_dark: 0.6, ignore_bright: 0.05, ..Default::default() };
    for (size, scale) in [(uvec2(90, 50), 0.002), (uvec2(700, 301), 1.0), (uvec2(4096, 2), 900.0)] {
        let input = scene(size, scale);
        for p in [&AutoExposure::default(), &uneven] {
            let (actual, expected) = (stops(p, &input), expected_stops(p, &input));
            assert!((actual - expected).abs() < 0.03, "{size}: {actual}, not {expected}");
        }
    }
}

#[test]
fn any_flat_grey_becomes_middle_grey_in_both_spaces() {
    for light in [3e-5, 0.013, 0.18, 0.7, 5e4] {
        for (space, stored) in [(Space::Linear, light), (Space::Gamma, linear_to_srgb(light))] {
            let color = Vec3::splat(stored as f32).extend(1.0) * 0.5;
            let input = Bitmap::from_fn(uvec2(5, 3), Layout::FLOAT, |_| color);
            let settings = Settings { space, ..full_precision_at(0.0) };
            let output = draw(&AutoExposure::default(), settings, &input, None, None);
            let shown = f64::from(output.get(UVec2::ZERO).y) / 0.5;
            let shown = if space == Space::Gamma { srgb_to_linear(shown) } else { shown };
            assert!((shown - 0.18).abs() < 2e-4, "{light} in {space:?}: {shown}");
        }
    }
}

#[test]
fn bars_clear_pixels_bad_pixels_and_a_sun_do_not_count() {
    let (p, picture) = (AutoExposure::default(), scene(uvec2(64, 40), 0.3));
    let alone = stops(&p, &picture);
    let video_black = Vec3::splat(srgb_to_linear(2.0 / 255.0) as f32).extend(1.0);
    let (sun, nan) = (Vec3::splat(1e30).extend(1.0), Vec4::NAN.with_w(1.0));
    for (rest, rows) in [(Vec4::W, 200), (video_black, 60), (Vec4::ZERO, 200), (nan, 60), (sun, 1)]
    {
        let framed = Bitmap::from_fn(uvec2(64, 40 + rows), Layout::FLOAT, |at| {
            if at.y < 40 { picture.get(at) } else { rest }
        });
        // The sun moves the trimmed ends by its share of the picture.
        let tolerance = if rest == sun { 0.06 } else { 1e-3 };
        assert!((stops(&p, &framed) - alone).abs() < tolerance, "{rest}");
    }
}

#[test]
fn stripes_do_not_line_up_with_the_samples() {
    let stripes = Bitmap::from_fn(uvec2(1024, 64), Layout::FLOAT, |at| {
        Vec3::splat(if at.x % 2 == 0 { 0.05 } else { 0.8 }).extend(1.0)
    });
    let p = AutoExposure::default();
    assert!((stops(&p, &stripes) - expected_stops(&p, &stripes)).abs() < 0.06);
}

#[test]
fn limits_hold_and_must_be_in_order() {
    let limited = AutoExposure { min: -1.0, max: 2.0, ..Default::default() };
    for (grey, expected) in [(0.001, 2.0), (50.0, -1.0)] {
        assert!((stops(&limited, &flat(uvec2(4, 4), Vec3::splat(grey))) - expected).abs() < 1e-4);
    }
    let mut g = Graph::default();
    let picture = g.load(&flat(UVec2::ONE, Vec3::ONE));
    g.apply(AutoExposure { min: 3.0, ..limited }, picture);
    assert!(g.check().unwrap_err().to_string().contains("`min` (3) must not be above `max` (2)"));
}

#[test]
fn adaptation_is_exponential_at_any_frame_rate_and_holds_through_black() {
    let mut gpu = gpu();
    for (start, frames) in [(0.0, 2), (604_800.0, 7)] {
        let p = AutoExposure { adaptation: Some(0.5), ..Default::default() };
        let mut frame = |time: f64, grey: f32| {
            let (mut g, input) =
                (Graph::new(full_precision_at(start + time)), flat(uvec2(4, 4), Vec3::splat(grey)));
            let picture = g.load(&input);
            let result = g.apply_mixed(&p, Mix::default(), picture);
            g.download(result, Layout::FLOAT);
            added(&input, &gpu.run(&g).unwrap().downloads[0])
        };
        assert!((frame(0.0, 0.045) - 2.0).abs() < 1e-3, "the first frame is exposed at once");
        frame(0.1, 0.0);
        for seconds in (1..=frames).map(|n| f64::from(n) / f64::from(frames)) {
            let expected = -1.0 + 3.0 * (-seconds / 0.5).exp();
            assert!((frame(0.1 + seconds, 0.36) - expected).abs() < 1e-3, "{start}, {seconds}");
        }
    }
}
