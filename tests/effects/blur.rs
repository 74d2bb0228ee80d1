use vkfx::effects::{Blur, BlurEdge};
use vkfx::glam::{UVec2, Vec4, uvec2};
use vkfx::param::Length;
use vkfx::{Bitmap, Graph, Layout, Plan, Precision, Settings};
use vkfx_testkit::model::{Accuracy, Plane, gaussian, patterns};

use crate::support::{difference, render, render_with};

fn blur(sigma: f32) -> Blur {
    Blur { sigma: Length::Pixels(sigma), ..Default::default() }
}

#[track_caller]
fn assert_gaussian(input: &Bitmap, sigma: f32, edge: BlurEdge, precision: Precision) {
    assert_matches_model(input, Blur { edge, ..blur(sigma) }, precision);
}

#[track_caller]
fn assert_matches_model(input: &Bitmap, blur: Blur, precision: Precision) {
    let (size, edge) = (input.size(), blur.edge);
    let sigmas = [Some(blur.sigma), blur.sigma_y].map(|it| it.unwrap_or(blur.sigma).pixels(size.y));
    let settings = Settings { precision, ..Default::default() };
    let actual = render_with(settings, input, input.layout(), |g, picture| g.apply(blur, picture));
    let rows: Vec<u32> = (0..size.y).collect();
    let expected =
        gaussian::oblong_rows(&Plane::of(input), sigmas.map(f64::from).into(), edge, &rows);
    let accuracy = Accuracy::of_rows(&actual, &rows, &expected);
    assert!(
        accuracy.psnr >= 60.0 && accuracy.max_error <= 0.01,
        "σ {sigmas:?}, {edge:?}, {precision:?}, {size}: {accuracy:?}"
    );
}

#[test]
fn matches_the_gaussian_at_every_width_and_edge() {
    let sigmas = [
        0.0, 0.3, 1.07, 1.38, 1.68, 2.3, 2.31, 2.91, 3.52, 3.53, 3.83, 3.84, 4.48, 5.12, 10.2,
        10.24, 27.0, 29.0, 87.0, 512.0,
    ];
    for sigma in sigmas {
        let input = patterns::traps(uvec2(331, 197), Layout::HALF, sigma);
        for edge in BlurEdge::ALL {
            assert_gaussian(&input, sigma, edge, Precision::Half);
        }
    }
}

#[test]
fn matches_the_gaussian_at_random_sizes() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let mut up_to = |most: f32| most.powf(random.f32());
        let (size, sigma) = (uvec2(up_to(400.0) as u32, up_to(400.0) as u32), 0.5 * up_to(1024.0));
        let edge = BlurEdge::ALL[random.usize(..3)];
        // Lavapipe would compile every kernel again for these sides, in each precision.
        let is_plain = !size.x.is_power_of_two() && !size.y.is_power_of_two();
        let precision = if random.bool() || !is_plain { Precision::Half } else { Precision::Full };
        assert_gaussian(&patterns::traps(size, precision.layout(), sigma), sigma, edge, precision);
    }
}

#[test]
fn matches_the_gaussian_in_the_tiles_of_full_precision() {
    // Three shapes that skip rows, then reductions by 3, 4 and 8, with too many cells for the short tile.
    for (sigma, side) in [(2.4, 99), (3.0, 99), (3.5, 99), (3.84, 303), (5.0, 403), (10.0, 803)] {
        let input = patterns::traps(uvec2(side, side + 10), Layout::FLOAT, sigma);
        assert_gaussian(&input, sigma, BlurEdge::Mirror, Precision::Full);
    }
}

#[test]
fn each_axis_has_its_own_sigma() {
    let mut random = fastrand::Rng::with_seed(4);
    let limits = [[0.0, 3.52], [0.0, 3.54], [2.55, 3.6], [2.57, 3.6], [0.4, 512.0], [9.0, 200.0]];
    let mut sigma = || 0.3 * 1000_f32.powf(random.f32());
    let others = [(); 14].map(|()| [sigma(), sigma()]);
    for (case, [a, b]) in limits.into_iter().chain(others).enumerate() {
        let size = [uvec2(231, 157), uvec2(3, 90), uvec2(77, 5)][case % 5 % 3];
        let input = patterns::traps(size, Layout::HALF, a.max(b));
        for (turn, [x, y]) in [[a, b], [b, a]].into_iter().enumerate() {
            let (sigma_y, edge) = (Some(Length::Pixels(y)), BlurEdge::ALL[(case + turn) % 3]);
            assert_matches_model(&input, Blur { sigma_y, edge, ..blur(x) }, Precision::Half);
        }
    }
}

#[test]
fn a_map_with_two_sigmas_is_refused() {
    let input = patterns::traps(uvec2(9, 7), Layout::HALF, 1.0);
    let (sigma_y, map) = (Some(Length::Pixels(1.0)), Some(input.clone().into()));
    let mut g = Graph::new(Settings::default());
    let picture = g.load(&input);
    g.apply(Blur { sigma_y, map, ..blur(5.0) }, picture);
    let message = Plan::new(&g).err().unwrap().to_string();
    assert!(message.contains("`sigma_y` must equal `sigma`"), "{message}");
}

/// Stripes alias worst just above the sigma at which each way of skipping pixels starts.
#[test]
fn stripes_of_one_period_do_not_alias() {
    for sigma in [2.3_f32, 2.31, 2.91, 3.52, 3.53, 3.83, 3.84, 4.48, 5.12, 10.25] {
        for first in (2..(8.0 * sigma) as u32).step_by(4) {
            let stripes = |x: u32| {
                let periods = [0, 1, 2, 3].map(|channel| first + channel);
                Vec4::from(periods.map(|period| f32::from(x % period < period / 2)))
            };
            for (size, axis) in [(uvec2(600, 11), 0), (uvec2(11, 600), 1)] {
                let input = Bitmap::from_fn(size, Layout::HALF, |at| stripes(at[axis]));
                assert_gaussian(&input, sigma, BlurEdge::Mirror, Precision::Half);
            }
        }
    }
}

#[test]
fn a_flat_picture_stays_flat_up_to_its_borders() {
    for (value, tolerance) in [(0.5, 0.001), (1.0, 0.0), (60_000.0, 60.0)] {
        let input =
            Bitmap::from_fn(uvec2(33, 17), Layout::HALF, |_| Vec4::splat(value).with_w(1.0));
        for sigma in [0.5, 3.0, 8.0, 100.0, 16_384.0] {
            let error =
                difference(&render(&input, |g, picture| g.apply(blur(sigma), picture)), &input);
            assert!(error <= tolerance, "{value} at σ {sigma} is off by {error}");
        }
    }
}

#[test]
fn an_impulse_keeps_its_energy() {
    let centre = uvec2(31, 33);
    let input =
        Bitmap::from_fn(UVec2::splat(65), Layout::HALF, |at| Vec4::splat(f32::from(at == centre)));
    for sigma in [1.0, 4.0, 9.0] {
        let sum: Vec4 = render(&input, |g, picture| g.apply(blur(sigma), picture)).values().sum();
        assert!(sum.abs_diff_eq(Vec4::ONE, 0.005), "σ {sigma}: {sum}");
    }
}

#[test]
fn hidden_colour_does_not_bleed() {
    let input = Bitmap::from_fn(UVec2::splat(48), Layout::SRGB8, |at| {
        let inside = at.min_element() >= 16 && at.max_element() < 32;
        if inside { Vec4::ONE } else { Vec4::X }
    });
    let output = render(&input, |g, picture| g.apply(blur(3.0), picture));
    let visible: Vec<Vec4> = output.values().filter(|value| value.w > 0.0).collect();
    assert!(visible.len() > 24 * 24);
    assert!(visible.iter().all(|value| value.truncate().min_element() >= 254.0 / 255.0));
}

#[test]
fn a_percentage_is_of_the_height() {
    let input = patterns::traps(uvec2(90, 200), Layout::HALF, 4.0);
    let [percent, pixels] = [Length::Percent(2.0), Length::Pixels(4.0)]
        .map(|sigma| render(&input, |g, picture| g.apply(Blur { sigma, ..blur(0.0) }, picture)));
    assert_eq!(difference(&percent, &pixels), 0.0);
}
