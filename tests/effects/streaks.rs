//! Directional and radial blur.

use vkfx::effects::{
    DirectionalBlur, DirectionalBlurEdge, RadialBlur, RadialBlurEdge, RadialBlurMethod,
};
use vkfx::glam::{DVec2, UVec2, Vec2, Vec4, uvec2, vec2};
use vkfx::param::Length;
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::streaks::{directional_rows, radial_rows};
use vkfx_testkit::model::{Accuracy, Plane, patterns};

use crate::support::{difference, pixels, render};

fn directional(length: f32, angle: f32) -> DirectionalBlur {
    DirectionalBlur { length: Length::Pixels(length), angle, ..Default::default() }
}

/// The first row, the last, the middle one and ten between.
fn rows_of(size: UVec2) -> [u32; 13] {
    std::array::from_fn(|row| (size.y - 1) * row as u32 / 12)
}

fn directional_accuracy(input: &Bitmap, blur: DirectionalBlur) -> Accuracy {
    let rows = rows_of(input.size());
    let expected = directional_rows(&Plane::of(input), &blur, &rows);
    Accuracy::of_rows(&render(input, |g, picture| g.apply(blur, picture)), &rows, &expected)
}

fn radial_accuracy(input: &Bitmap, blur: RadialBlur) -> Accuracy {
    let rows = rows_of(input.size());
    let expected = radial_rows(&Plane::of(input), &blur, &rows);
    Accuracy::of_rows(&render(input, |g, picture| g.apply(blur, picture)), &rows, &expected)
}

/// Waves of this period that run three ways.
fn waves(size: UVec2, period: f32) -> Bitmap {
    patterns::paint(size, Layout::HALF, |at| {
        let phase = at.as_vec2() * std::f32::consts::TAU / period;
        let [r, g, b] = [phase.x, phase.y, 0.6 * phase.x - 0.8 * phase.y].map(f32::sin);
        0.5 + 0.25 * Vec4::new(r, g, b, 2.0)
    })
}

fn impulse(size: UVec2, at: UVec2, light: f32) -> Bitmap {
    Bitmap::from_fn(size, Layout::HALF, |pixel| {
        Vec4::splat(f32::from(pixel == at) * light).with_w(1.0)
    })
}

/// The sum of the red channel, its centroid, and its variance along `direction` and across it.
fn moments(picture: &Bitmap, direction: DVec2) -> (f64, DVec2, DVec2) {
    let lights = || pixels(picture.size()).map(|at| (at.as_dvec2(), f64::from(picture.get(at).x)));
    let sum: f64 = lights().map(|(_, light)| light).sum();
    let centroid = lights().map(|(at, light)| at * light).sum::<DVec2>() / sum;
    let turned = |offset: DVec2| DVec2::new(offset.dot(direction), offset.perp_dot(direction));
    let squares: DVec2 = lights().map(|(at, light)| turned(at - centroid).powf(2.0) * light).sum();
    (sum, centroid, squares / sum)
}

#[test]
fn an_upright_line_of_up_to_thirty_pixels_is_exact() {
    let input = patterns::traps(uvec2(211, 123), Layout::HALF, 3.0);
    for (case, length) in [0.0, 0.7, 2.0, 5.5, 8.0, 8.1, 17.0, 30.0].into_iter().enumerate() {
        for angle in [0.0, 90.0, 180.0, -90.0] {
            let edge = DirectionalBlurEdge::ALL[case % 3];
            let accuracy = directional_accuracy(
                &input,
                DirectionalBlur { edge, ..directional(length, angle) },
            );
            assert!(accuracy.psnr >= 60.0, "{length} at {angle}, {edge:?}: {accuracy:?}");
        }
    }
}

/// A line is interpolated twice across its direction, and the model once. That shows on posts one pixel wide.
#[test]
fn any_line_is_close_to_the_integral() {
    let (mut random, size) = (fastrand::Rng::with_seed(5), uvec2(331, 197));
    let inputs = [(waves(size, 30.0), 40.0), (patterns::silhouettes(size, vec2(0.4, 0.3)), 30.0)];
    for case in 0..30 {
        let (length, angle) = (2.0 * 600_f32.powf(random.f32()), 360.0 * random.f32());
        let edge = DirectionalBlurEdge::ALL[case % 3];
        for (input, least) in &inputs {
            let blur = DirectionalBlur { edge, ..directional(length, angle) };
            let accuracy = directional_accuracy(input, blur);
            assert!(accuracy.psnr >= *least, "{length} at {angle}, {edge:?}: {accuracy:?}");
        }
    }
}

#[test]
fn a_line_many_times_as_long_as_the_picture_is_close_to_the_integral() {
    let mut random = fastrand::Rng::with_seed(6);
    for (case, size) in [uvec2(101, 23), uvec2(13, 1901), uvec2(3, 2)].into_iter().enumerate() {
        let input = waves(size, 150.0);
        for (turn, length) in [260.0, 2000.0, 16_384.0].into_iter().enumerate() {
            let (angle, edge) = (360.0 * random.f32(), DirectionalBlurEdge::ALL[(case + turn) % 3]);
            let blur = DirectionalBlur { edge, ..directional(length, angle) };
            let accuracy = directional_accuracy(&input, blur);
            assert!(accuracy.psnr >= 40.0, "{size}, {length} at {angle}, {edge:?}: {accuracy:?}");
        }
    }
}

#[test]
fn a_point_becomes_a_thin_centred_line_with_the_same_light() {
    let lines = [(7.0, 20.0), (25.0, 135.0), (61.0, -70.0), (150.0, 8.0), (170.0, 45.0)];
    for (length, angle) in lines.into_iter().chain([(300.0, 20.0), (400.0, -125.0)]) {
        // The points lie at different places within a cell.
        for at in [uvec2(200, 201), uvec2(203, 199)] {
            let input = impulse(uvec2(407, 403), at, 1000.0);
            let output = render(&input, |g, picture| g.apply(directional(length, angle), picture));
            let (sum, centroid, variance) =
                moments(&output, DVec2::from_angle(angle.to_radians().into()));
            let case = format!("{length} at {angle}: {sum}, {centroid}, {variance}");
            assert!((sum / 1000.0 - 1.0).abs() < 0.005, "{case}");
            assert!(centroid.distance(at.as_dvec2()) < 0.1, "{case}");
            // A uniform line has a variance of a twelfth of its length squared.
            assert!(((12.0 * variance.x).sqrt() / f64::from(length) - 1.0).abs() < 0.03, "{case}");
            // Each of two linear interpolations adds at most a quarter.
            assert!(variance.y <= 0.5, "{case}");
        }
    }
}

#[test]
fn the_brightest_light_leaves_nothing_beyond_its_streak() {
    let input = impulse(uvec2(301, 9), uvec2(150, 4), 65_504.0);
    let output = render(&input, |g, picture| g.apply(directional(29.0, 0.0), picture));
    let mut beyond = pixels(output.size()).filter(|at| at.x.abs_diff(150) > 15 || at.y != 4);
    assert!(beyond.all(|at| output.get(at) == Vec4::W));
}

#[test]
fn no_zoom_and_no_spin_change_nothing() {
    let input = patterns::traps(uvec2(61, 47), Layout::HALF, 1.0);
    let output = render(&input, |g, picture| {
        g.apply(RadialBlur { zoom: 0.0, ..Default::default() }, picture)
    });
    assert!(difference(&output, &input) <= 1.0 / 2048.0);
}

#[test]
fn a_spiral_is_close_to_the_integral() {
    let input = patterns::silhouettes(uvec2(331, 197), vec2(0.4, 0.3));
    let spans = [
        (0.015, 0.0),
        (0.1, 0.0),
        (-0.6, 0.0),
        (0.0, 4.0),
        (0.0, 360.0),
        (0.3, 20.0),
        (0.3, -20.0),
    ];
    for (case, (zoom, spin)) in spans.into_iter().enumerate() {
        for center in [Vec2::splat(0.5), vec2(0.2, 1.1)] {
            let edge = RadialBlurEdge::ALL[case % 3];
            let accuracy = radial_accuracy(
                &input,
                RadialBlur { center, zoom, spin, edge, ..Default::default() },
            );
            assert!(accuracy.psnr >= 40.0, "{zoom}, {spin} round {center}, {edge:?}: {accuracy:?}");
        }
    }
}

const LARGE: UVec2 = uvec2(403, 2161);

#[test]
fn a_large_picture_is_close_to_the_integral_by_either_method() {
    // `fast` keeps the detail of 720 lines, and `sharp` all of it.
    let inputs = [waves(LARGE, 72.0), patterns::silhouettes(LARGE, Vec2::splat(0.5))];
    let cases = [(0.03, 0.0, RadialBlurEdge::Mirror), (0.2, 5.0, RadialBlurEdge::Clamp)];
    for (method, input) in RadialBlurMethod::ALL.into_iter().zip(&inputs) {
        for (zoom, spin, edge) in cases {
            let blur = RadialBlur { zoom, spin, edge, method, ..Default::default() };
            let accuracy = radial_accuracy(input, blur);
            assert!(accuracy.psnr >= 40.0, "{zoom}, {method:?}: {accuracy:?}");
        }
    }
}

#[test]
fn a_reduced_picture_keeps_its_centre_sharp_and_its_streaks_narrow() {
    let blur = || RadialBlur { zoom: 0.1, ..Default::default() };
    let input = patterns::silhouettes(LARGE, Vec2::splat(0.5));
    let (output, middle) = (render(&input, |g, picture| g.apply(blur(), picture)), LARGE / 2);
    let expected = radial_rows(&Plane::of(&input), &blur(), &[middle.y]).remove(0);
    let pair = |x: u32| (output.get(middle.with_x(x)).as_dvec4(), expected[x as usize]);
    assert!(Accuracy::of((middle.x - 40..middle.x + 40).map(pair)).max_error <= 0.01);

    let input = impulse(LARGE, middle.with_y(300), 1000.0);
    let (_, _, variance) =
        moments(&render(&input, |g, picture| g.apply(blur(), picture)), DVec2::Y);
    // In cells of 3 pixels, the reduction adds a third, and each of two passes and the enlargement at most a quarter.
    assert!(variance.y <= 9.0 * (1.0 / 3.0 + 3.0 / 4.0), "{variance}");
}

#[test]
fn short_streaks_on_a_large_picture_keep_posts_of_one_pixel() {
    let input = patterns::silhouettes(LARGE, Vec2::splat(0.5));
    for (zoom, spin) in [(0.004, 0.0), (0.01, 0.0), (0.0, 0.5), (0.01, -0.7)] {
        let accuracy = radial_accuracy(&input, RadialBlur { zoom, spin, ..Default::default() });
        assert!(accuracy.psnr >= 40.0, "{zoom}, {spin}: {accuracy:?}");
    }
}

#[test]
fn a_spiral_reads_nan_as_zero_far_from_the_borders() {
    let (size, at) = (uvec2(211, 123), uvec2(120, 70));
    let [spoilt, clean] = [f32::NAN, 0.0].map(|value| {
        let paint = |pixel| if pixel == at { Vec4::splat(value) } else { Vec4::ONE };
        render(&Bitmap::from_fn(size, Layout::HALF, paint), |g, picture| {
            g.apply(RadialBlur::default(), picture)
        })
    });
    assert!(spoilt.values().all(Vec4::is_finite));
    assert!(difference(&spoilt, &clean) <= 1.0 / 256.0);
}

#[test]
fn a_zoom_of_upright_bars_has_no_seam_between_rows() {
    // Along a bar only the streaks' slant changes, so the true result is the same in every row.
    let size = uvec2(403, 1441);
    let input = Bitmap::from_fn(size, Layout::HALF, |at| Vec4::splat((at.x / 23 % 2) as f32));
    let blur = RadialBlur { zoom: 0.014, center: vec2(-1.0, 0.5), ..Default::default() };
    let output = render(&input, |g, picture| g.apply(blur, picture));
    let step = |at: UVec2| (output.get(at + UVec2::Y).x - output.get(at).x).abs();
    let largest = pixels(size - UVec2::Y).map(step).fold(0.0, f32::max);
    // From row to row, a tap of weight ¼ or less moves by at most `zoom` pixels, or one step of the filter's 256.
    assert!(largest <= 0.25 * (0.014 + 1.0 / 256.0), "{largest}");
    assert!(difference(&output, &input) > 0.4);
}

#[test]
fn a_whole_turn_fades_where_it_leaves_a_transparent_edge() {
    let edge = RadialBlurEdge::Transparent;
    let blur = RadialBlur { zoom: 0.0, spin: -360.0, edge, ..Default::default() };
    let accuracy = radial_accuracy(&waves(uvec2(131, 97), 30.0), blur);
    assert!(accuracy.psnr >= 40.0, "{accuracy:?}");
}

#[test]
fn long_streaks_stay_straight_at_the_borders() {
    for (size, edge) in
        [(uvec2(801, 451), RadialBlurEdge::Mirror), (uvec2(4096, 40), RadialBlurEdge::Clamp)]
    {
        let spin = 20_000.0 / size.x as f32;
        let blur = RadialBlur { zoom: 0.0, spin, edge, ..Default::default() };
        let accuracy = radial_accuracy(&waves(size, 60.0), blur);
        assert!(accuracy.psnr >= 50.0, "{size}: {accuracy:?}");
    }
}

#[test]
fn a_tall_strip_is_too_thin_for_a_grid() {
    let blur = RadialBlur { edge: RadialBlurEdge::Transparent, ..Default::default() };
    let accuracy = radial_accuracy(&waves(uvec2(4, 2161), 72.0), blur);
    assert!(accuracy.psnr >= 30.0, "{accuracy:?}");
}
