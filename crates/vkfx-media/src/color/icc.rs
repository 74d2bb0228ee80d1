//! Writes matrix/TRC ICC profiles, with one transfer curve for all channels (ICC.1:2010, version 4.3).

use glam::{DMat3, DVec3};
use vkfx_assets::color::Chromaticities;

use vkfx_assets::color::adapt;

/// The sRGB transfer curve, as the parameters g, a, b, c and d of an ICC parametric curve of type 3.
const SRGB_CURVE: [f64; 5] = [2.4, 1.0 / 1.055, 0.055 / 1.055, 1.0 / 12.92, 0.04045];
const HEADER_BYTES: usize = 128;

/// Builds a display profile. Its transfer curve is a pure power if `exponent` is given, and otherwise sRGB's.
pub fn profile(name: &str, primaries: Chromaticities, exponent: Option<f32>) -> Vec<u8> {
    let curve = match exponent {
        Some(exponent) => element(b"para", &[&[0; 4], &fixed(&[exponent.into()])]),
        None => element(b"para", &[&[0, 3, 0, 0], &fixed(&SRGB_CURVE)]),
    };
    let xyz = |color: DVec3| element(b"XYZ ", &[&fixed(&color.to_array())]);
    let (colorants, white) = (primaries.colorants(), primaries.to_xyz() * DVec3::ONE);
    let adaptation: DMat3 = adapt(white, Chromaticities::D50);
    let tags = [
        (b"desc", text(name)),
        (b"cprt", text("No copyright")),
        (b"wtpt", xyz(Chromaticities::D50)),
        (b"chad", element(b"sf32", &[&fixed(&adaptation.transpose().to_cols_array())])),
        (b"rXYZ", xyz(colorants.x_axis)),
        (b"gXYZ", xyz(colorants.y_axis)),
        (b"bXYZ", xyz(colorants.z_axis)),
        (b"rTRC", curve.clone()),
        (b"gTRC", curve.clone()),
        (b"bTRC", curve),
    ];

    let mut file = vec![0; HEADER_BYTES];
    file[8..24].copy_from_slice(b"\x04\x30\0\0mntrRGB XYZ ");
    // The creation date is fixed, so that output files are reproducible byte for byte.
    file[24..30].copy_from_slice([2026_u16, 1, 1].map(u16::to_be_bytes).as_flattened());
    file[36..40].copy_from_slice(b"acsp");
    file[68..80].copy_from_slice(&fixed(&Chromaticities::D50.to_array()));
    file.extend(number(tags.len()));
    let (start, mut data) = (file.len() + 12 * tags.len(), Vec::new());
    for (name, element) in tags {
        file.extend([*name, number(start + data.len()), number(element.len())].as_flattened());
        data.extend(element);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    file.extend(data);
    let length = number(file.len());
    file[..4].copy_from_slice(&length);
    file
}

fn number(value: usize) -> [u8; 4] {
    (value as u32).to_be_bytes()
}

fn fixed(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| ((value * 65536.0).round() as i32).to_be_bytes()).collect()
}

fn element(kind: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    [&kind[..], &[0; 4], &parts.concat()].concat()
}

/// An `mluc` text element with one English record. The record is 12 bytes long, and its text starts at byte
/// 28.
fn text(words: &str) -> Vec<u8> {
    let units = Vec::from_iter(words.encode_utf16().flat_map(u16::to_be_bytes));
    element(b"mluc", &[&number(1), &number(12), b"enUS", &number(units.len()), &number(28), &units])
}
