//! `smaa`, against the exact coverage of shapes and against a ray-traced truth.

use vkfx::effects::{Fxaa, Smaa};
use vkfx::glam::{DVec2, UVec2, Vec4, dvec2, uvec2};
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::half_plane::HalfPlane;
use vkfx_testkit::model::lens;
use vkfx_testkit::traced::{Shot, anchors, score};

use super::{applied, disc, drawn, grey, middle_pixels};
use crate::support::difference;

const SIZE: UVec2 = uvec2(128, 128);
const MIDDLE: DVec2 = dvec2(64.0, 64.03);

fn smoothed(input: &Bitmap) -> Bitmap {
    applied(&Smaa::default(), input)
}

/// The share of a jagged shape's squared error in coverage that is left after smoothing.
fn error_left(is_inside: impl Fn(DVec2) -> bool, coverage: impl Fn(DVec2) -> f64) -> f64 {
    let error = |picture: &Bitmap| -> f64 {
        middle_pixels(picture, 48.0).map(|(at, red)| (red - coverage(at)).powi(2)).sum()
    };
    let jagged = drawn(SIZE, |at| grey(is_inside(at).into()));
    error(&smoothed(&jagged)) / error(&jagged)
}

#[test]
fn straight_edges_get_their_true_coverage_at_every_angle() {
    // Where the steps all have one length, as at slopes of 1/2 and 1, they leave the line's place in doubt.
    for degrees in [2.0, 5.0, 10.0, 17.0, 23.0, 31.0, 36.0, 40.0, 43.0] {
        for edge in HalfPlane::in_every_octant(MIDDLE, degrees) {
            let left = error_left(|at| edge.distance(at) > 0.0, |at| edge.coverage(at));
            assert!(left < 0.125, "{edge:?}: {left} of the squared error is left");
        }
    }
}

#[test]
fn both_sides_of_a_line_one_pixel_wide_are_smoothed() {
    for degrees in [3.0, 10.0, 17.0, 40.0] {
        for near in HalfPlane::in_every_octant(MIDDLE, degrees) {
            let far = HalfPlane { point: near.point + near.normal, ..near };
            let is_inside = |at| near.distance(at) > 0.0 && far.distance(at) <= 0.0;
            let left = error_left(is_inside, |at| near.coverage(at) - far.coverage(at));
            assert!(left < 0.125, "{near:?}: {left} of the squared error is left");
        }
    }
}

#[test]
fn a_circle_comes_closer_to_its_coverage_than_with_fxaa() {
    let [jagged, truth] = [1, 16].map(|samples| lens::disc(SIZE, samples));
    let [ours, fxaa, input] = [smoothed(&jagged), applied(&Fxaa::default(), &jagged), jagged]
        .map(|picture| score::plain(&picture, &truth));
    assert!(ours > fxaa && ours > input + 6.0, "{ours} dB, from {input}; FXAA has {fxaa}");
}

#[test]
fn it_finds_edges_between_colours_of_equal_luminance() {
    let (red, green) = (Vec4::new(0.7152, 0.0, 0.0, 1.0), Vec4::new(0.0, 0.2126, 0.0, 1.0));
    let shares = smoothed(&disc(Layout::HALF, grey(1.0), grey(0.0)));
    let expected =
        Bitmap::from_fn(shares.size(), Layout::HALF, |at| green.lerp(red, shares.get(at).x));
    assert!(difference(&smoothed(&disc(Layout::HALF, red, green)), &expected) < 0.002);
}

#[test]
fn level_edges_corners_and_lone_pixels_stay_sharp() {
    let boxes =
        [[5, 5, 60, 40], [32, 48, 64, 64], [70, 9, 71, 90], [80, 16, 128, 17], [90, 90, 91, 91]];
    let input = Bitmap::from_fn(SIZE, Layout::HALF, |at| {
        let covers = |&[left, top, right, bottom]: &[u32; 4]| {
            lens::in_rectangle([uvec2(left, top), uvec2(right, bottom)], at)
        };
        grey(boxes.iter().any(covers).into())
    });
    assert_eq!(difference(&smoothed(&input), &input), 0.0);
}

#[test]
fn smooth_stripes_of_high_contrast_are_not_blurred() {
    let input = drawn(SIZE, |at| grey(0.5 + 0.5 * at.dot(dvec2(0.3, 0.9)).sin()));
    let output = smoothed(&input);
    assert!(middle_pixels(&output, 60.0).eq(middle_pixels(&input, 60.0)));
}

#[test]
fn the_threshold_chooses_the_faintest_edge() {
    // The square roots of these differ by 0.05.
    let input = disc(Layout::HALF, grey(0.25), grey(0.3025));
    let change = |threshold| difference(&applied(&Smaa { threshold }, &input), &input);
    assert!(change(0.055) == 0.0 && change(0.045) > 0.01);
}

#[test]
fn tiles_leave_no_seams() {
    let scene = score::reinhard(&Shot { size: uvec2(240, 135), ..Shot::default() }.frame().color);
    let (size, shift) = (scene.size() + 100, uvec2(13, 7));
    let [still, moved] = [UVec2::splat(40), 40 + shift].map(|corner| {
        let framed = |at: UVec2| {
            let is_inside = lens::in_rectangle([corner, corner + scene.size()], at);
            if is_inside { scene.get(at - corner) } else { Vec4::W }
        };
        let output = smoothed(&Bitmap::from_fn(size, Layout::HALF, framed));
        Bitmap::from_fn(scene.size(), Layout::HALF, |at| output.get(at + corner))
    });
    assert_eq!(difference(&still, &moved), 0.0);
}

#[test]
fn it_beats_cmaa2_on_the_traced_scene() {
    let shot = Shot::default();
    let truth = Shot { mip_bias: anchors::ANTIALIASED_MIP_BIAS, ..shot }.smooth();
    let found = score::plain(&smoothed(&score::reinhard(&shot.frame().color)), &truth);
    assert!(found > anchors::CMAA2, "{found} dB");
}
