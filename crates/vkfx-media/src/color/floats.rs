//! Colour conversion of float samples, which may be negative, above 1 or infinite.

use glam::{DVec3, Mat3, Vec3};
use half::f16;
use vkfx_assets::{Bitmap, Format, Layout};

use super::{Chromaticities, ColorTag, curves_of, matrix_of, parse};
use crate::{Problem, pixels};

/// Converts linear light to other primaries with `matrix`. A half-float bitmap is widened to 32-bit floats if
/// the result would overflow.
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

/// Linearises 32-bit float samples with the transfer curves of an ICC profile. The primaries are not
/// converted: they are returned as a tag.
pub fn linearize(bitmap: &Bitmap, profile: &[u8]) -> Result<(Bitmap, ColorTag), Problem> {
    let profile = parse(profile)?;
    let curve = curves_of(&profile)?;
    let matrix = profile.is_matrix_shaper().then(|| matrix_of(&profile)).flatten();
    let tag = ColorTag::Linear(matrix.map_or(Chromaticities::REC_709, Chromaticities::from_matrix));
    // An ICC curve is only defined up to 1. Extend it with the power function that matches it near its end.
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
