//! Matrix/shaper colour spaces, the most common kind: a transfer curve for each channel, then a 3x3 matrix.

use std::sync::LazyLock;

use glam::{Mat3, Mat3A, Vec3A, uvec2};
use half::f16;
use vkfx_assets::color::encode_srgb;
use vkfx_assets::{Alpha, Bitmap, Format, Layout};

use crate::pixels;

/// The sRGB encoding of every half float, indexed by its bits. This is precise enough for 8-bit pictures, and
/// faster than `powf`.
static ENCODED: LazyLock<Vec<f16>> = LazyLock::new(|| {
    (0..=u16::MAX).map(|bits| f16::from_f32(encode_srgb(f16::from_bits(bits).into()))).collect()
});

/// The width of the inverse curve table, which every Vulkan device supports. `encode_space.glsl` depends on
/// this number.
const INVERSE_ENTRIES: u32 = 4096;

/// A matrix/shaper colour space: a lookup table from each channel's codes to linear light, then a matrix.
#[derive(Clone, Debug)]
pub struct Shaper {
    /// The linear value of every 16-bit code in each channel, as a 256x256 image.
    pub light: Bitmap,
    /// Converts those linear values to Rec. 709 primaries.
    pub matrix: Mat3,
}

impl Shaper {
    /// `curve` maps a channel's number and its stored value to light. Gives `None` for sRGB itself,
    /// which many profiles describe with a short table that is only good to an 8-bit code.
    pub(super) fn new(curve: impl Fn(usize, f32) -> f32, matrix: Option<Mat3>) -> Option<Self> {
        let is_srgb = |channel| {
            let mut values = (0..=u8::MAX).map(|code| f32::from(code) / 255.0);
            values.all(|value| (encode_srgb(curve(channel, value)) - value).abs() < 1.0 / 255.0)
        };
        if matrix.is_none() && (0..3).all(is_srgb) {
            return None;
        }
        let entry = |code| [curve(0, unit(code)), curve(1, unit(code)), curve(2, unit(code)), 1.0];
        let light =
            pixels::bitmap(uvec2(256, 256), Layout::FLOAT, (0..=u16::MAX).map(entry).collect());
        Some(Self { light, matrix: matrix.unwrap_or_default() })
    }

    fn table(&self) -> &[[f32; 4]] {
        bytemuck::cast_slice(self.light.bytes())
    }

    /// Converts a bitmap to sRGB on the CPU. 8-bit samples become half floats, and 16-bit samples 32-bit
    /// floats.
    pub(crate) fn apply(&self, bitmap: &Bitmap) -> Bitmap {
        self.convert(&straight(bitmap), bitmap.layout().format == Format::Rgba8)
    }

    pub(super) fn convert(&self, bitmap: &Bitmap, to_halves: bool) -> Bitmap {
        let (table, matrix) = (self.table(), Mat3A::from(self.matrix));
        let rec709 = |codes: [u16; 4]| {
            let light = |channel: usize| table[usize::from(codes[channel])][channel];
            (matrix * Vec3A::new(light(0), light(1), light(2))).to_array()
        };
        let layout = |format| Layout { format, ..bitmap.layout() };
        if to_halves {
            let encoded = ENCODED.as_slice();
            let encode = |light| encoded[usize::from(f16::from_f32(light).to_bits())];
            let converted = map_codes(bitmap, |codes| {
                let [r, g, b] = rec709(codes).map(encode);
                [r, g, b, f16::from_f32(unit(codes[3]))]
            });
            pixels::bitmap(bitmap.size(), layout(Format::RgbaF16), converted)
        } else {
            let converted = map_codes(bitmap, |codes| {
                let [r, g, b] = rec709(codes).map(encode_srgb);
                [r, g, b, unit(codes[3])]
            });
            pixels::bitmap(bitmap.size(), layout(Format::RgbaF32), converted)
        }
    }

    /// The light of the highest code.
    pub(super) fn peak(&self) -> f32 {
        self.table()[usize::from(u16::MAX)][..3].iter().copied().fold(f32::MIN_POSITIVE, f32::max)
    }

    /// Whether the curve is a pure power near black, with no linear segment. With such a curve, half-float
    /// rounding becomes an error of several codes in the dark channel of a saturated colour.
    pub(super) fn is_steep_at_black(&self) -> bool {
        self.table()[usize::from(widen(1))][1] < 1e-4
    }

    /// The inverse curves as a lookup table, with one row per channel. Each texel holds an encoded value and
    /// the difference to the next, for interpolation. Texels are evenly spaced in the fourth root of the
    /// light, because the curves have a gentle slope in that domain.
    pub(super) fn inverse(&self) -> Bitmap {
        let (table, peak) = (self.table(), self.peak());
        let signal = |entry: u32, channel: usize| {
            let light = (entry as f32 / (INVERSE_ENTRIES - 1) as f32).powi(4) * peak;
            let above = table.partition_point(|at| at[channel] < light).clamp(1, table.len() - 1);
            let [low, high] = [above - 1, above].map(|code| table[code][channel]);
            let within =
                if high > low { ((light - low) / (high - low)).clamp(0.0, 1.0) } else { 0.0 };
            ((above - 1) as f32 + within) / 65535.0
        };
        Bitmap::from_fn(uvec2(INVERSE_ENTRIES, 3), Layout::FLOAT, |at| {
            let [here, next] = [at.x, at.x + 1].map(|entry| signal(entry, at.y as usize));
            glam::vec4(here, next - here, 0.0, 1.0)
        })
    }
}

/// Converts each pixel of an 8-bit or a 16-bit bitmap from its 16-bit codes.
pub fn map_codes<T: Send>(bitmap: &Bitmap, convert: impl Fn([u16; 4]) -> T + Sync) -> Vec<T> {
    match bitmap.layout().format {
        Format::Rgba8 => pixels::map(bitmap.bytes(), |codes: [u8; 4]| convert(codes.map(widen))),
        _ => pixels::map(bitmap.bytes(), convert),
    }
}

/// Un-premultiplies integer samples, because transfer curves apply to colour with straight alpha.
pub fn straight(bitmap: &Bitmap) -> Bitmap {
    if bitmap.layout().alpha != Alpha::Premultiplied {
        return bitmap.clone();
    }
    let codes = map_codes(bitmap, |[r, g, b, alpha]| {
        let [r, g, b] = [r, g, b].map(|code| (f32::from(code) / unit(alpha)).round() as u16);
        [r, g, b, alpha]
    });
    pixels::bitmap(bitmap.size(), Layout::SRGB16, codes)
}

/// The 16-bit code with the same value as an 8-bit one.
fn widen(code: u8) -> u16 {
    u16::from(code) * 257
}

pub fn unit(code: u16) -> f32 {
    f32::from(code) / 65535.0
}
