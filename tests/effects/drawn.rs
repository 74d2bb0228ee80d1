//! What the tests of effects that draw, or that use depth, share.

use vkfx::effect::Mix;
use vkfx::glam::{DVec2, DVec4, UVec2, Vec3, vec4};
use vkfx::{Bitmap, Camera, Effect, Layout, Picture, Precision, Scene, Settings};
use vkfx_testkit::model::{Plane, drawings};

use crate::support::render_with;

/// A half-transparent picture, on which a wrong blend shows.
pub fn backdrop(size: UVec2) -> Bitmap {
    Bitmap::from_fn(size, Layout::FLOAT, |_| vec4(0.1, 0.2, 0.3, 0.5))
}

pub fn full_precision_at(time: f64) -> Settings {
    Settings { time, precision: Precision::Full, ..Default::default() }
}

/// Applies an effect to a picture that has this depth and camera.
#[track_caller]
pub fn draw(
    effect: &dyn Effect,
    settings: Settings,
    input: &Bitmap,
    depth: Option<&Bitmap>,
    camera: Option<Camera>,
) -> Bitmap {
    render_with(settings, input, Layout::FLOAT, |g, picture| {
        let scene = Scene { depth: depth.map(|depth| g.bitmap(depth)), camera, sun: None };
        g.apply_mixed(effect, Mix::default(), Picture { scene, ..picture })
    })
}

/// Each pixel's error, against a model's layer over the [`backdrop`].
pub fn errors(actual: &Bitmap, samples: u32, layer: impl Fn(DVec2) -> DVec4) -> Vec<f64> {
    let rows: Vec<u32> = (0..actual.size().y).collect();
    let expected = drawings::over(&backdrop(actual.size()), &rows, samples, layer).concat();
    let pairs = Plane::of(actual).pixels.into_iter().zip(expected);
    pairs.map(|(actual, expected)| (actual - expected).abs().max_element()).collect()
}

/// Compares with a model that has hard edges. Rounding may move a pixel whose
/// centre is on an edge to either side, so the reference pictures too allow one in a thousand.
#[track_caller]
pub fn assert_drawn(actual: &Bitmap, layer: impl Fn(DVec2) -> DVec4, case: impl std::fmt::Debug) {
    let errors = errors(actual, 1, layer);
    let wrong = errors.iter().filter(|&&error| error > 2e-3).count();
    assert!(wrong * 1000 <= errors.len(), "{wrong} of {} pixels: {case:?}", errors.len());
}

/// Random premultiplied colours of every alpha but 0, whose straight values are up to `brightest`.
pub fn confetti(size: UVec2, brightest: f32) -> Bitmap {
    let mut random = fastrand::Rng::with_seed(11);
    Bitmap::from_fn(size, Layout::FLOAT, |_| {
        let rgb = Vec3::from([(); 3].map(|()| random.f32().powi(2)));
        (rgb * brightest).extend(1.0) * (0.05 + 2.0 * random.f32()).min(1.0)
    })
}

/// Compares each pixel with a model of the input's, relative to the greater of it and 1.
#[track_caller]
pub fn assert_modelled(
    [input, actual]: [&Bitmap; 2],
    tolerance: f64,
    model: impl Fn(UVec2, DVec4) -> DVec4,
    case: impl std::fmt::Debug,
) {
    for at in (0..input.size().y).flat_map(|y| (0..input.size().x).map(move |x| UVec2::new(x, y))) {
        let (actual, expected) = (actual.get(at).as_dvec4(), model(at, input.get(at).as_dvec4()));
        let close = actual.abs_diff_eq(expected, tolerance * expected.max_element().max(1.0));
        assert!(close, "at {at}: {actual}, not {expected}: {case:?}");
    }
}

/// The mean of a picture's stored values.
pub fn mean(picture: &Bitmap) -> DVec4 {
    let sum: DVec4 = picture.values().map(|value| value.as_dvec4()).sum();
    sum / f64::from(picture.size().element_product())
}

/// An opaque picture of one colour.
pub fn flat(size: UVec2, rgb: Vec3) -> Bitmap {
    Bitmap::from_fn(size, Layout::FLOAT, |_| rgb.extend(1.0))
}
