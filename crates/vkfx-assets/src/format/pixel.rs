//! Reads and writes single pixels on the CPU.

use std::array;

use bytemuck::pod_read_unaligned;
use glam::{Vec4, Vec4Swizzles};
use half::f16;

use super::{Format, SampleType};

/// The position and the width of each channel of a packed pixel, in bits.
const TEN_BIT_FIELDS: [(u32, u32); 4] = [(0, 10), (10, 10), (20, 10), (30, 2)];
const SMALL_FLOAT_FIELDS: [(u32, u32); 3] = [(0, 11), (11, 11), (22, 10)];
/// The bits of a half float, not counting its sign. A small float keeps only the top 11 or 10 of them.
const UNSIGNED_HALF_BITS: u32 = 15;

impl Format {
    /// The stored values of the pixel that `bytes` start with, in the order red, green, blue, alpha.
    /// As on a device, a missing colour channel reads as 0, and missing alpha as 1.
    #[inline]
    pub(crate) fn read_pixel(self, bytes: &[u8]) -> Vec4 {
        let word = || pod_read_unaligned::<u32>(&bytes[..4]);
        let short = |channel: usize| pod_read_unaligned::<u16>(&bytes[2 * channel..][..2]);
        let field = |(start, width): (u32, u32)| (word() >> start & ones(width), width);
        let sample = |channel: usize| match self.sample_type() {
            SampleType::Unorm8 => f32::from(bytes[channel]) / 255.0,
            SampleType::Unorm16 => f32::from(short(channel)) / 65535.0,
            SampleType::Snorm8 => (f32::from(bytes[channel] as i8) / 127.0).max(-1.0),
            SampleType::Snorm16 => (f32::from(short(channel) as i16) / 32767.0).max(-1.0),
            SampleType::Float16 => f16::from_bits(short(channel)).to_f32(),
            SampleType::Float32 => pod_read_unaligned(&bytes[4 * channel..][..4]),
            SampleType::Unorm10 => {
                let (code, width) = field(TEN_BIT_FIELDS[channel]);
                code as f32 / ones(width) as f32
            }
            SampleType::SmallFloat => {
                let (bits, width) = field(SMALL_FLOAT_FIELDS[channel]);
                f16::from_bits((bits << (UNSIGNED_HALF_BITS - width)) as u16).to_f32()
            }
        };
        let value =
            |channel| if channel < self.channels() { sample(channel) } else { Vec4::W[channel] };
        self.swap_if_blue_first(Vec4::from(array::from_fn(value)))
    }

    /// Stores a pixel in `bytes`, which have [its size](Self::bytes_per_pixel). Each value is rounded
    /// to the nearest that the format holds.
    #[inline]
    pub(crate) fn write_pixel(self, value: Vec4, bytes: &mut [u8]) {
        let values = self.swap_if_blue_first(value).to_array();
        let mut store = |all_channels: &[u8]| bytes.copy_from_slice(&all_channels[..bytes.len()]);
        match self.sample_type() {
            SampleType::Unorm8 => store(&values.map(|value| unorm(value, 8) as u8)),
            SampleType::Unorm16 => store(bytemuck::bytes_of(&values.map(|v| unorm(v, 16) as u16))),
            SampleType::Snorm8 => store(&values.map(|value| snorm(value, 8) as u8)),
            SampleType::Snorm16 => store(bytemuck::bytes_of(&values.map(|v| snorm(v, 16) as i16))),
            SampleType::Float16 => store(bytemuck::bytes_of(&values.map(f16::from_f32))),
            SampleType::Float32 => store(bytemuck::bytes_of(&values)),
            SampleType::Unorm10 => store(&pack(values, &TEN_BIT_FIELDS, unorm)),
            SampleType::SmallFloat => store(&pack(values, &SMALL_FLOAT_FIELDS, small_float)),
        }
    }

    fn swap_if_blue_first(self, value: Vec4) -> Vec4 {
        if self.has_blue_first() { value.zyxw() } else { value }
    }
}

fn ones(width: u32) -> u32 {
    (1 << width) - 1
}

fn unorm(value: f32, width: u32) -> u32 {
    ((value * ones(width) as f32).round() as u32).min(ones(width))
}

fn snorm(value: f32, width: u32) -> i32 {
    (value.clamp(-1.0, 1.0) * ones(width - 1) as f32).round() as i32
}

fn small_float(value: f32, width: u32) -> u32 {
    let dropped = UNSIGNED_HALF_BITS - width;
    let half = if value > 0.0 { f16::from_f32(value) } else { f16::ZERO };
    let rounded = (u32::from(half.to_bits()) + (1 << dropped) / 2) >> dropped;
    rounded.min(u32::from(f16::MAX.to_bits()) >> dropped)
}

fn pack(values: [f32; 4], fields: &[(u32, u32)], encode: fn(f32, u32) -> u32) -> [u8; 4] {
    let parts = fields.iter().zip(values).map(|(&(start, width), v)| encode(v, width) << start);
    parts.sum::<u32>().to_ne_bytes()
}

#[cfg(test)]
mod tests {
    use glam::vec4;

    use super::*;

    /// The bits are those that the Vulkan specification gives each format.
    #[test]
    fn pixels_have_the_bits_that_vulkan_gives_them() {
        let word = |word: u32| word.to_ne_bytes().to_vec();
        let cases = [
            (Format::R8, vec4(0.2, 0.0, 0.0, 1.0), vec![51]),
            (Format::Rg8, vec4(0.2, 1.0, 0.0, 1.0), vec![51, 255]),
            (Format::Rg8Snorm, vec4(-1.0, 1.0, 0.0, 1.0), vec![0x81, 0x7f]),
            (Format::R16Snorm, vec4(-1.0, 0.0, 0.0, 1.0), 0x8001_u16.to_ne_bytes().to_vec()),
            (Format::Bgra8, vec4(0.2, 0.4, 1.0, 0.0), vec![255, 102, 51, 0]),
            (Format::RF16, vec4(-2.0, 0.0, 0.0, 1.0), 0xc000_u16.to_ne_bytes().to_vec()),
            (
                Format::RgF32,
                vec4(1.0, -2.0, 0.0, 1.0),
                [0x3f80_0000, 0xc000_0000].map(word).concat(),
            ),
            (Format::Rgb10A2, vec4(1.0, 0.0, 0.0, 1.0), word(0xc000_03ff)),
            (Format::Bgr10A2, vec4(1.0, 0.0, 0.0, 0.0), word(0x3ff0_0000)),
            (Format::Rg11B10F, vec4(1.0, 1.5, 2.0, 1.0), word(0x3c0 | 0x3e0 << 11 | 0x200 << 22)),
        ];
        for (format, value, expected) in cases {
            let mut bytes = vec![0; format.bytes_per_pixel()];
            format.write_pixel(value, &mut bytes);
            assert_eq!(bytes, expected, "{format:?}");
            assert_eq!(format.read_pixel(&expected), value, "{format:?}");
        }
    }
}
