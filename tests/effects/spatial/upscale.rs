//! `upscale`, against what interpolation must preserve, and beside Lanczos on edges and a ray-traced truth.

use std::collections::BTreeMap;

use vkfx::effects::{Resize, Upscale};
use vkfx::glam::{DVec2, UVec2, Vec4, dvec2, uvec2};
use vkfx::{Bitmap, Effect, Graph, Layout};
use vkfx_testkit::model::half_plane::HalfPlane;
use vkfx_testkit::model::patterns;
use vkfx_testkit::traced::{Shot, anchors, score};

use super::{applied, drawn, grey, middle_pixels};
use crate::support::{difference, with_scene};

/// From and to: ratios near 1, near each change of tile, unequal, and extreme.
const SIZES: [([u32; 2], [u32; 2]); 10] = [
    ([131, 75], [132, 76]),
    ([131, 75], [145, 83]),
    ([131, 75], [170, 98]),
    ([128, 72], [192, 108]),
    ([40, 30], [120, 90]),
    ([40, 90], [97, 90]),
    ([90, 30], [90, 200]),
    ([3, 2], [192, 128]),
    ([4095, 1], [4096, 3]),
    ([2, 2731], [3, 4096]),
];

fn by(factor: f32) -> Upscale {
    Upscale { factor, ..Default::default() }
}

fn to(size: UVec2) -> Upscale {
    let [width, height] = size.as_ivec2().to_array().map(Some);
    Upscale { width, height, ..Default::default() }
}

/// Where an output pixel lies in a source whose pixels are at whole numbers.
fn source_position(at: UVec2, from: UVec2, size: UVec2) -> DVec2 {
    (at.as_dvec2() + 0.5) * from.as_dvec2() / size.as_dvec2() - 0.5
}

fn indices(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

#[test]
fn a_factor_of_one_changes_nothing() {
    let input = patterns::traps(uvec2(131, 75), Layout::HALF, 2.0);
    assert_eq!(difference(&applied(&by(1.0), &input), &input), 0.0);
}

#[test]
fn it_passes_through_the_source_pixels() {
    let input = patterns::traps(uvec2(40, 30), Layout::HALF, 2.0);
    let output = applied(&by(3.0), &input);
    let middles = Bitmap::from_fn(input.size(), Layout::HALF, |at| output.get(3 * at + 1));
    assert!(difference(&middles, &input) < 0.001);
}

#[test]
fn a_ramp_stays_straight_at_every_ratio() {
    for (from, size) in SIZES.map(|(from, size)| (UVec2::from(from), UVec2::from(size))) {
        let last = (from - 1).as_dvec2();
        let ramp = |at: DVec2| (at / last.max(DVec2::ONE)).dot(dvec2(0.7, 0.3));
        let output = applied(&to(size), &drawn(from, |centre| grey(ramp(centre - 0.5))));
        assert_eq!(output.size(), size);
        for at in indices(size) {
            // The ramp bends at the borders, beyond which pixels repeat.
            let position = source_position(at, from, size);
            if position.cmpge(DVec2::ONE).all() && position.cmple(last - 1.0).all() {
                let error = f64::from(output.get(at).x) - ramp(position);
                assert!(error.abs() < 0.001, "{from} to {size}, at {at}: {error}");
            }
        }
    }
}

#[test]
fn no_pixel_leaves_the_range_of_its_four_nearest() {
    for (from, size) in SIZES.map(|(from, size)| (UVec2::from(from), UVec2::from(size))) {
        let traps = patterns::traps(from, Layout::HALF, 2.0);
        let highlight = |at: UVec2| if (at.x + 5 * at.y).is_multiple_of(37) { 500.0 } else { 1.0 };
        let input =
            Bitmap::from_fn(from, Layout::HALF, |at| (traps.get(at) * highlight(at)).with_w(1.0));
        let output = applied(&to(size), &input);
        for at in indices(size) {
            // A position within rounding of a pixel may fall to either side of it.
            let position = source_position(at, from, size);
            let [first, last] = [(position - 1e-3).floor(), (position + 1e-3).ceil()]
                .map(|corner| corner.as_uvec2().min(from - 1));
            let nearest = || indices(last - first + 1).map(|offset| input.get(first + offset));
            let (low, high) =
                (nearest().fold(Vec4::MAX, Vec4::min), nearest().fold(Vec4::MIN, Vec4::max));
            assert_eq!(
                output.get(at),
                output.get(at).clamp(low, high),
                "{from} to {size}, at {at}"
            );
        }
    }
}

#[test]
fn an_upright_edge_is_the_same_in_every_row_and_a_level_one_in_every_column() {
    for axis in 0..2 {
        let input = drawn(uvec2(50, 50), |at| grey((at[axis] > 21.0).into()));
        let output = applied(&by(1.5), &input);
        let first_line = |at: UVec2| output.get(at * UVec2::AXES[axis]);
        let expected = Bitmap::from_fn(output.size(), Layout::HALF, first_line);
        assert!(difference(&output, &expected) <= 1.0 / 256.0);
    }
}

/// The mean squared difference between pixels that are equally far from an enlarged edge. An edge without
/// stairs has the same profile all along, however sharp or soft it is.
fn stairs(effect: &dyn Effect, input: &Bitmap, edge: HalfPlane) -> f64 {
    const BANDS_PER_PIXEL: f64 = 32.0;
    let output = applied(effect, input);
    let scale = f64::from(input.size().x) / f64::from(output.size().x);
    let mut bands = BTreeMap::<i32, Vec<f64>>::new();
    for (at, red) in middle_pixels(&output, 24.0 / scale) {
        let band = (edge.distance(at * scale) * BANDS_PER_PIXEL).round();
        if band.abs() < 2.0 * BANDS_PER_PIXEL {
            bands.entry(band as i32).or_default().push(red);
        }
    }
    let deviations = bands.values().flat_map(|band| {
        let mean = band.iter().sum::<f64>() / band.len() as f64;
        band.iter().map(move |red| (red - mean).powi(2))
    });
    deviations.sum::<f64>() / bands.values().flatten().count() as f64
}

#[test]
fn diagonals_have_under_half_the_stairs_of_lanczos() {
    // One slope may meet the pixels at only a few phases, which favour either filter, so angles are summed.
    let total = |effect: &dyn Effect, octant: usize| -> f64 {
        let at_angle = |degrees: i32| {
            let edge = HalfPlane::in_every_octant(dvec2(32.0, 32.03), degrees.into())[octant];
            stairs(effect, &drawn(uvec2(64, 64), |at| grey(0.1 + 0.7 * edge.coverage(at))), edge)
        };
        (11..45).step_by(4).map(at_angle).sum()
    };
    for factor in [1.5, 2.0, 3.0] {
        let lanczos = Resize { factor, ..Default::default() };
        for octant in 0..8 {
            let share = total(&by(factor), octant) / total(&lanczos, octant);
            assert!(share < 0.5, "by {factor} in octant {octant}: {share} of Lanczos's");
        }
    }
}

#[test]
fn it_beats_lanczos_on_the_traced_scene() {
    let small = Shot { size: anchors::SMALL_SIZE, ..Shot::default() }.smooth();
    let found = score::plain(&applied(&by(1.5), &small), &Shot::default().smooth());
    assert!(found > anchors::LANCZOS, "{found} dB");
}

#[test]
fn depth_and_the_camera_follow_and_the_shape_is_kept() {
    let mut g = Graph::default();
    let canvas = g.canvas(uvec2(60, 40));
    let input = with_scene(&mut g, canvas);
    let output = g.apply(Upscale { height: Some(100), ..Default::default() }, input);
    assert_eq!([output.size(), output.require_depth().unwrap().size()], [uvec2(150, 100); 2]);
    assert!(output.scene.camera.is_some());
}

#[test]
fn what_it_cannot_do_is_refused() {
    let error = |upscale: Upscale| {
        let mut g = Graph::default();
        let picture = g.canvas(uvec2(600, 400));
        g.apply(upscale, picture);
        g.check().unwrap_err().to_string()
    };
    let shrinking = "900x399 is smaller than the picture, which is 600x400: use `resize`";
    assert!(error(to(uvec2(900, 399))).contains(shrinking));
    assert!(error(by(50.0)).contains("30000x20000 is too large"));
}
