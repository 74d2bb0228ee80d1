//! Lookup tables on HDR light, through the log and PQ shapers.

use vkfx::effects::{Lut, LutValues};
use vkfx::glam::{UVec2, Vec3};
use vkfx::{CubeLut, Settings, Space};
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};

use crate::drawn::{draw, flat, full_precision_at};

/// The light that a table of this function makes of a grey.
fn graded(values: LutValues, table: impl Fn(Vec3) -> Vec3, settings: Settings, light: f64) -> f64 {
    let is_gamma = settings.space == Space::Gamma;
    let stored = if is_gamma { linear_to_srgb(light) } else { light };
    let lut = Lut { file: CubeLut::from_fn(17, table).ok(), values };
    let input = flat(UVec2::ONE, Vec3::splat(stored as f32));
    let stored = draw(&lut, settings, &input, None, None).get(UVec2::ZERO).y.into();
    if is_gamma { srgb_to_linear(stored) } else { stored }
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-3 * expected.abs() + 1e-6, "{actual}, not {expected}");
}

/// The nits of a PQ value, from SMPTE ST 2084.
fn pq_nits(code: f64) -> f64 {
    let root = code.powf(1.0 / 78.84375);
    1e4 * ((root - 0.835_937_5) / (18.851_562_5 - 18.6875 * root)).powf(1.0 / 0.159_301_757_812_5)
}

#[test]
fn a_step_in_log_values_is_a_stop() {
    for space in [Space::Linear, Space::Gamma] {
        let settings = Settings { space, ..full_precision_at(0.0) };
        for light in [0.01, 0.18, 1.0, 50.0, 200.0] {
            assert_near(
                graded(LutValues::Log, |code| code + 1.0 / 17.52, settings, light),
                2.0 * light,
            );
        }
    }
}

#[test]
fn the_log_curve_has_the_toe_and_the_top_of_acescct() {
    let log = |table: &dyn Fn(Vec3) -> Vec3, light| {
        graded(LutValues::Log, table, full_precision_at(0.0), light)
    };
    for light in [-0.005, 0.0, 0.004] {
        assert_near(log(&|code| code + 0.01, light), light + 0.01 / 10.540_237_741_654_5);
    }
    assert_near(log(&|code| code, 1e4), (17.52_f64 - 9.72).exp2());
    // The standard puts middle grey at this value.
    assert_near(log(&|_| Vec3::splat(0.413_588_4), 1.0), 0.18);
    assert_near(log(&|_| Vec3::splat(1e4), 1.0), 65_504.0);
}

#[test]
fn pq_values_follow_the_white_level() {
    for white_nits in [80.0, 203.0] {
        let (settings, white) =
            (Settings { white_nits, ..full_precision_at(0.0) }, f64::from(white_nits));
        for code in [0.1, 0.5, 0.75, 1.0] {
            let actual = graded(LutValues::Pq, |code| 0.9 * code, settings, pq_nits(code) / white);
            assert_near(actual, pq_nits(0.9 * code) / white);
        }
        assert_near(graded(LutValues::Pq, |code| code, settings, 1e3), 1e4 / white);
        assert_near(graded(LutValues::Pq, |code| code, settings, -1.0), 0.0);
    }
}

#[test]
fn a_shaper_without_a_table_changes_nothing() {
    let input = flat(UVec2::ONE, Vec3::new(-0.5, 1.0, 5e3));
    let output = draw(
        &Lut { file: None, values: LutValues::Pq },
        full_precision_at(0.0),
        &input,
        None,
        None,
    );
    assert_eq!(output.get(UVec2::ZERO), input.get(UVec2::ZERO));
}
