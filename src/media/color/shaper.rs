//! The usual kind of colour space: a curve for each channel, then a matrix.

use std::sync::LazyLock;

use glam::{Mat3, Mat3A, Vec3A};
use half::f16;
use vkfx_param::{decode_srgb, encode_srgb};

use crate::media::pixels;
use crate::{Bitmap, Format, Layout};

/// The sRGB value of every half float of light. Ample for 8-bit pictures, and faster than a power.
static ENCODED: LazyLock<Vec<f16>> = LazyLock::new(|| {
    (0..=u16::MAX).map(|bits| f16::from_f32(encode_srgb(f16::from_bits(bits).into()))).collect()
});

pub struct Shaper {
    /// For each channel, the light of every 16-bit code.
    light: [Vec<f32>; 3],
    matrix: Mat3A,
}

impl Shaper {
    /// `curve` maps a channel's number and its stored value to light. Gives `None` for sRGB itself,
    /// which many profiles describe with a short table that is only good to an 8-bit code.
    pub fn new(curve: impl Fn(usize, f32) -> f32, matrix: Option<Mat3>) -> Option<Self> {
        let is_srgb = |channel| {
            let mut values = (0..=u8::MAX).map(|code| f32::from(code) / 255.0);
            values.all(|value| (encode_srgb(curve(channel, value)) - value).abs() < 1.0 / 255.0)
        };
        if matrix.is_none() && (0..3).all(is_srgb) {
            return None;
        }
        let table = |channel| (0..=u16::MAX).map(|code| curve(channel, unit(code))).collect();
        Some(Self { light: std::array::from_fn(table), matrix: matrix.unwrap_or_default().into() })
    }

    /// Converts 8-bit samples to half floats, and 16-bit samples to full ones.
    pub fn apply(&self, bitmap: &Bitmap) -> Bitmap {
        let layout = |format| Layout { format, ..bitmap.layout() };
        if bitmap.layout().format == Format::Rgba8 {
            let encoded = ENCODED.as_slice();
            let encode = |light| encoded[usize::from(f16::from_f32(light).to_bits())];
            let converted = pixels::map(bitmap.bytes(), |codes: [u8; 4]| {
                let codes = codes.map(widen);
                let [r, g, b] = self.rec709(codes).map(encode);
                [r, g, b, f16::from_f32(unit(codes[3]))]
            });
            pixels::bitmap(bitmap.size(), layout(Format::RgbaF16), converted)
        } else {
            let converted = pixels::map(bitmap.bytes(), |codes: [u16; 4]| {
                let [r, g, b] = self.rec709(codes).map(encode_srgb);
                [r, g, b, unit(codes[3])]
            });
            pixels::bitmap(bitmap.size(), layout(Format::RgbaF32), converted)
        }
    }

    fn rec709(&self, codes: [u16; 4]) -> [f32; 3] {
        let light = |channel: usize| self.light[channel][usize::from(codes[channel])];
        (self.matrix * Vec3A::new(light(0), light(1), light(2))).to_array()
    }
}

/// For every 16-bit sRGB code, the one that it becomes when light is stretched away from white until
/// the luminance of `darkest` is zero.
pub fn stretch_to_black(darkest: [u16; 4]) -> Vec<u16> {
    let [r, g, b, _] = darkest.map(|code| decode_srgb(unit(code)));
    let floor = 0.2126 * r + 0.7152 * g + 0.0722 * b;
    let stretch = |value| encode_srgb((decode_srgb(value) - floor) / (1.0 - floor));
    (0..=u16::MAX).map(|code| (stretch(unit(code)) * 65535.0).round() as u16).collect()
}

/// The 16-bit code with the same value as an 8-bit one.
pub fn widen(code: u8) -> u16 {
    u16::from(code) * 257
}

fn unit(code: u16) -> f32 {
    f32::from(code) / 65535.0
}
