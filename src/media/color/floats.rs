//! Converting float samples, which may be beyond any range.

use glam::{DVec3, Mat3, Vec3};
use half::f16;

use super::{ColorTag, Primaries, curves_of, matrix_of, parse};
use crate::media::{Problem, pixels};
use crate::{Bitmap, Format, Layout};

/// Changes the primaries of linear light. Half floats become full ones if they would overflow.
pub fn multiply(matrix: Mat3, bitmap: &Bitmap) -> Bitmap {
    let matrix = matrix.as_dmat3();
    let convert = |pixel: [f32; 4]| {
        let [r, g, b, a] = pixel.map(pixels::light);
        // Infinite light has no hue to convert, and the matrix would make NaN of it.
        if [r, g, b].contains(&f32::INFINITY) {
            return [r, g, b, a];
        }
        let light = matrix * Vec3::new(r, g, b).as_dvec3();
        let largest = DVec3::splat(f32::MAX.into());
        light.clamp(-largest, largest).as_vec3().extend(a).to_array()
    };
    let (size, layout) = (bitmap.size(), bitmap.layout());
    if layout.format == Format::RgbaF32 {
        return pixels::bitmap(size, layout, pixels::map(bitmap.bytes(), convert));
    }
    let wide = pixels::map(bitmap.bytes(), |pixel: [f16; 4]| convert(pixel.map(f32::from)));
    let wide = pixels::bitmap(size, Layout { format: Format::RgbaF32, ..layout }, wide);
    if pixels::overflows_halves(&wide) {
        return wide;
    }
    pixels::bitmap(size, layout, pixels::map(wide.bytes(), f16::from_f32))
}

/// Undoes the curves of an ICC profile on full floats, and returns the primaries that remain.
pub fn linearize(bitmap: &Bitmap, profile: &[u8]) -> Result<(Bitmap, ColorTag), Problem> {
    let profile = parse(profile)?;
    let curve = curves_of(&profile)?;
    let matrix = profile.is_matrix_shaper().then(|| matrix_of(&profile)).flatten();
    let tag = ColorTag::Linear(matrix.map_or(Primaries::REC_709, Primaries::from_matrix));
    // A curve ends at 1. Beyond that it goes on as the power that it is near its end.
    let exponent = curve(1, 0.9).ln() / 0.9_f32.ln();
    if (0..3).all(|channel| (curve(channel, 0.5) - 0.5).abs() < 1e-3) {
        return Ok((bitmap.clone(), tag));
    }
    let light = pixels::map(bitmap.bytes(), |mut pixel: [f32; 4]| {
        let alpha = if pixel[3] > 0.0 { pixel[3] } else { 1.0 };
        for (channel, value) in pixel[..3].iter_mut().enumerate() {
            let signal = value.abs() / alpha;
            let light = if signal <= 1.0 { curve(channel, signal) } else { signal.powf(exponent) };
            *value = (light * alpha).copysign(*value);
        }
        pixel
    });
    Ok((pixels::bitmap(bitmap.size(), bitmap.layout(), light), tag))
}
