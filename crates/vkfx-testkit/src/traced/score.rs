//! How close a result is to the truth: PSNR in decibels, over red, green and blue together.

use vkfx::glam::{DVec3, Vec3};
use vkfx::{Bitmap, Layout};

use super::Shot;
use crate::model::linear_to_srgb;

/// The scores of a temporal effect.
#[derive(Clone, Copy, Debug)]
pub struct Temporal {
    /// Over every pixel.
    pub all: f64,
    /// Over the pixels that a moving shape has just uncovered, where ghosts show.
    pub uncovered: f64,
    /// Of the change from frame to frame, against the truth's change.
    pub flicker: f64,
}

pub(super) fn reinhard_curve(light: Vec3) -> Vec3 {
    let light = light.max(Vec3::ZERO);
    light / (1.0 + light)
}

/// A picture after Reinhard's curve on each channel, in its own layout.
pub fn reinhard(picture: &Bitmap) -> Bitmap {
    map(picture, picture.layout(), reinhard_curve)
}

/// Compares the stored values.
pub fn plain(result: &Bitmap, truth: &Bitmap) -> f64 {
    psnr(errors(result, truth))
}

/// Compares HDR light as a screen would show it, after Reinhard's curve and the sRGB curve. The truth must
/// have passed Reinhard's already: [`Shot::smooth`] has, and [`Shot::shutter`] needs [`reinhard`].
pub fn hdr(result: &Bitmap, truth: &Bitmap) -> f64 {
    psnr(hdr_errors(result, truth))
}

/// Scores consecutive HDR results, each with the shot of its truth. The camera moves in `moving`, and only
/// the shapes do in `still`, which gives the flicker.
pub fn temporal(moving: &[(Bitmap, Shot)], still: &[(Bitmap, Shot)]) -> Temporal {
    let errors_of = |frames: &[(Bitmap, Shot)]| -> Vec<_> {
        frames.iter().flat_map(|(result, shot)| hdr_errors(result, &shot.smooth())).collect()
    };
    let (errors, still_errors) = (errors_of(moving), errors_of(still));
    let mask = moving.iter().flat_map(|(_, shot)| shot.frame().uncovered);
    let uncovered = errors.iter().zip(mask).filter_map(|(&error, is)| is.then_some(error));
    let later = &still_errors[still_errors.len() / still.len()..];
    Temporal {
        uncovered: psnr(uncovered),
        flicker: psnr(later.iter().zip(&still_errors).map(|(later, earlier)| later - earlier)),
        all: psnr(errors),
    }
}

fn map(picture: &Bitmap, layout: Layout, curve: impl Fn(Vec3) -> Vec3) -> Bitmap {
    Bitmap::from_fn(picture.size(), layout, |at| {
        let value = picture.get(at);
        assert!(value.is_finite(), "the pixel at {at} is {value}");
        curve(value.truncate()).extend(value.w)
    })
}

fn errors(result: &Bitmap, truth: &Bitmap) -> Vec<DVec3> {
    assert_eq!(result.size(), truth.size());
    result.values().zip(truth.values()).map(|(a, b)| (a - b).truncate().as_dvec3()).collect()
}

fn hdr_errors(result: &Bitmap, truth: &Bitmap) -> Vec<DVec3> {
    let srgb = |light: Vec3| light.as_dvec3().map(linear_to_srgb).as_vec3();
    let shown = map(result, Layout::FLOAT, |light| srgb(reinhard_curve(light)));
    errors(&shown, &map(truth, Layout::FLOAT, srgb))
}

fn psnr(errors: impl IntoIterator<Item = DVec3>) -> f64 {
    let add = |(sum, count), error: DVec3| (sum + error.length_squared(), count + 3.0);
    let (sum, count): (f64, f64) = errors.into_iter().fold((0.0, 0.0), add);
    assert!(count > 0.0, "nothing was compared");
    -10.0 * (sum / count).log10()
}
