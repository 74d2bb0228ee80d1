//! `sharpen` and `fxaa`.

use vkfx::effects::{Fxaa, Sharpen};
use vkfx::glam::{DVec2, UVec2, Vec3, Vec4, dvec2, uvec2, vec4};
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::{Accuracy, Plane, lens, patterns};

use super::{accuracy, applied, pixels};
use crate::support::difference;

fn opaque(size: UVec2, light: impl Fn(UVec2) -> f32) -> Bitmap {
    Bitmap::from_fn(size, Layout::HALF, |at| Vec3::splat(light(at)).extend(1.0))
}

#[test]
fn sharpen_matches_its_formula_at_any_exposure() {
    let traps = patterns::traps(uvec2(61, 43), Layout::HALF, 2.0);
    for exposure in [1.0, 1.0 / 64.0, 4096.0] {
        let exposed = |at| (traps.get(at) * exposure).with_w(1.0);
        let input = Bitmap::from_fn(traps.size(), Layout::HALF, exposed);
        let (p, source) = (Sharpen::default(), Plane::of(&input));
        let found = accuracy(&applied(&p, &input), |at| lens::sharpen(&source, &p, at));
        assert!(found.max_error < 0.001 * f64::from(exposure), "{exposure}: {found:?}");
    }
}

#[test]
fn sharpen_lifts_faint_detail_and_spares_hard_edges() {
    let p = Sharpen { amount: 1.0 };
    let faint = opaque(uvec2(9, 9), |at| if at == uvec2(4, 4) { 0.53125 } else { 0.5 });
    let gain = (applied(&p, &faint).get(uvec2(4, 4)).x - 0.5) / 0.03125;
    assert!((gain - 2.0).abs() < 0.05, "{gain}");

    let sun = opaque(uvec2(9, 9), |at| if at.x > 4 { 1000.0 } else { 0.1 });
    for (before, after) in sun.values().zip(applied(&p, &sun).values()) {
        assert!((after.x / before.x - 1.0).abs() < 0.005, "{before} became {after}");
    }
}

#[test]
fn sharpen_leaves_one_colour_under_any_coverage() {
    let mut random = fastrand::Rng::with_seed(2);
    let input =
        Bitmap::from_fn(uvec2(20, 20), Layout::HALF, |_| vec4(0.5, 0.25, 1.0, 1.0) * random.f32());
    assert!(difference(&applied(&Sharpen::default(), &input), &input) < 0.001);
}

#[test]
fn fxaa_gives_straight_edges_their_true_coverage() {
    let (size, p) = (uvec2(96, 96), Fxaa { subpixel: 0.0, ..Default::default() });
    let middle = dvec2(48.0, 48.03);
    // A whole number of pixels a step would leave the line's place in doubt, so no slope has one.
    // Rising and falling, nearly level and nearly upright, with either side bright.
    for quarter in 0..8 {
        for slope in [0.31, 0.19, 0.087] {
            let tilt = dvec2(if quarter < 4 { slope } else { -slope }, 1.0);
            let normal = (0..quarter).fold(tilt, |normal: DVec2, _| normal.perp());
            let beyond = |at: DVec2| (at - middle).dot(normal);
            let jagged = opaque(size, |at| f32::from(beyond(at.as_dvec2() + 0.5) > 0.0));
            let error = |picture: &Bitmap| {
                let inner = pixels(picture).filter(|(at, _)| at.distance(middle) < 36.0);
                inner
                    .map(|(at, pixel)| (pixel.x - (beyond(at) + 0.5).clamp(0.0, 1.0)).powi(2))
                    .sum::<f64>()
            };
            let left = error(&applied(&p, &jagged)) / error(&jagged);
            assert!(left < 0.25, "towards {normal}, {left} of the squared error is left");
        }
    }
}

#[test]
fn fxaa_smooths_a_black_shape_on_a_transparent_canvas() {
    let [jagged, smooth] = [1, 16].map(|samples| {
        let disc = lens::disc(uvec2(90, 90), samples);
        Bitmap::from_fn(disc.size(), Layout::HALF, |at| Vec4::W * disc.get(at))
    });
    let psnr =
        |picture| Accuracy::of(pixels(picture).zip(pixels(&smooth)).map(|(a, b)| (a.1, b.1))).psnr;
    let smoothed = applied(&Fxaa::default(), &jagged);
    assert!(psnr(&smoothed) > psnr(&jagged) + 3.0, "{} from {}", psnr(&smoothed), psnr(&jagged));
}

#[test]
fn fxaa_leaves_level_edges_and_faint_texture() {
    let mut random = fastrand::Rng::with_seed(4);
    let input = Bitmap::from_fn(uvec2(80, 12), Layout::HALF, |at| {
        Vec3::splat(if at.y < 6 { 0.0 } else { 0.5 + 0.05 * random.f32() }).extend(1.0)
    });
    assert_eq!(
        difference(&applied(&Fxaa { subpixel: 0.0, ..Default::default() }, &input), &input),
        0.0
    );
}
