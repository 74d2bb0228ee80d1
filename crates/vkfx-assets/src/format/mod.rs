//! How pixels are stored.

mod pixel;
#[cfg(feature = "ash")]
mod vulkan;

use serde::{Deserialize, Serialize};

use crate::{Alpha, ColorSpace};

/// The channels of a pixel, their order and their type. These are all the formats that shaders can
/// read and write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Format {
    /// Four `u8`, from 0 to 255.
    Rgba8,
    /// Four `u16`, from 0 to 65,535.
    Rgba16,
    /// Four half floats.
    RgbaF16,
    /// Four `f32`.
    RgbaF32,
    /// One `f32`. Effects keep depth in it.
    RF32,
    /// One `u8`, as in a mask or a plane of video.
    R8,
    /// One `u16`.
    R16,
    /// One half float.
    RF16,
    /// Two `u8`, as in a plane of interleaved chroma.
    Rg8,
    /// Two `u16`.
    Rg16,
    /// Two half floats, as in motion vectors.
    RgF16,
    /// Two `f32`.
    RgF32,
    /// As `Rgba8`, but the device undoes the sRGB curve when it samples, and applies it when it draws.
    Rgba8Srgb,
    /// As `Rgba8`, with blue first.
    Bgra8,
    /// As `Rgba8Srgb`, with blue first.
    Bgra8Srgb,
    /// One `u32` with 10 bits each of red, green and blue, from the lowest bit up, and 2 of alpha.
    Rgb10A2,
    /// As `Rgb10A2`, with blue in the lowest bits.
    Bgr10A2,
    /// One `u32` with unsigned floats of 11, 11 and 10 bits, from the lowest bit up.
    Rg11B10F,
    /// One `i8`, in which -127 to 127 stands for -1 to 1.
    R8Snorm,
    /// Two such `i8`, as in octahedral normals.
    Rg8Snorm,
    /// Four such `i8`.
    Rgba8Snorm,
    /// One `i16`, in which -32,767 to 32,767 stands for -1 to 1.
    R16Snorm,
    /// Two such `i16`, as in motion vectors.
    Rg16Snorm,
    /// Four such `i16`.
    Rgba16Snorm,
}

/// How one channel of a pixel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleType {
    /// An integer of 8 bits that stands for 0 to 1.
    Unorm8,
    /// An integer of 10 bits that stands for 0 to 1.
    Unorm10,
    /// An integer of 16 bits that stands for 0 to 1.
    Unorm16,
    /// An unsigned float of 11 or 10 bits.
    SmallFloat,
    /// A half float.
    Float16,
    /// A full float.
    Float32,
    /// An integer of 8 bits that stands for -1 to 1.
    Snorm8,
    /// An integer of 16 bits that stands for -1 to 1.
    Snorm16,
}

impl Format {
    /// How many channels a pixel has.
    pub const fn channels(self) -> usize {
        match self {
            Self::R8 | Self::R16 | Self::RF16 | Self::RF32 | Self::R8Snorm | Self::R16Snorm => 1,
            Self::Rg8
            | Self::Rg16
            | Self::RgF16
            | Self::RgF32
            | Self::Rg8Snorm
            | Self::Rg16Snorm => 2,
            Self::Rg11B10F => 3,
            _ => 4,
        }
    }

    /// How each of its colour channels is stored.
    pub const fn sample_type(self) -> SampleType {
        match self {
            Self::R8 | Self::Rg8 | Self::Rgba8 | Self::Rgba8Srgb => SampleType::Unorm8,
            Self::Bgra8 | Self::Bgra8Srgb => SampleType::Unorm8,
            Self::Rgb10A2 | Self::Bgr10A2 => SampleType::Unorm10,
            Self::R16 | Self::Rg16 | Self::Rgba16 => SampleType::Unorm16,
            Self::Rg11B10F => SampleType::SmallFloat,
            Self::RF16 | Self::RgF16 | Self::RgbaF16 => SampleType::Float16,
            Self::RF32 | Self::RgF32 | Self::RgbaF32 => SampleType::Float32,
            Self::R8Snorm | Self::Rg8Snorm | Self::Rgba8Snorm => SampleType::Snorm8,
            Self::R16Snorm | Self::Rg16Snorm | Self::Rgba16Snorm => SampleType::Snorm16,
        }
    }

    /// The size of one pixel.
    pub const fn bytes_per_pixel(self) -> usize {
        match self.sample_type() {
            SampleType::Unorm8 | SampleType::Snorm8 => self.channels(),
            SampleType::Unorm16 | SampleType::Snorm16 | SampleType::Float16 => 2 * self.channels(),
            SampleType::Float32 => 4 * self.channels(),
            SampleType::Unorm10 | SampleType::SmallFloat => 4,
        }
    }

    /// Whether it has red, green and blue. A format with fewer channels holds data, such as a mask.
    pub const fn is_color(self) -> bool {
        self.channels() >= 3
    }

    /// Whether the device itself applies and undoes the sRGB curve.
    pub const fn is_srgb(self) -> bool {
        matches!(self, Self::Rgba8Srgb | Self::Bgra8Srgb)
    }

    /// Whether blue comes before red in memory.
    pub const fn has_blue_first(self) -> bool {
        matches!(self, Self::Bgra8 | Self::Bgra8Srgb | Self::Bgr10A2)
    }
}

/// Everything that is needed to read a pixel's colour from its bytes. It is unrelated to `VkImageLayout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// The channels and their type.
    pub format: Format,
    /// How the colour values relate to light.
    pub color_space: ColorSpace,
    /// What the fourth channel means.
    pub alpha: Alpha,
}

impl Layout {
    /// 8-bit sRGB with straight alpha, as in PNG.
    pub const SRGB8: Self = Self::new(Format::Rgba8, ColorSpace::Srgb, Alpha::Straight);
    /// 16-bit sRGB with straight alpha, as in PNG.
    pub const SRGB16: Self = Self::new(Format::Rgba16, ColorSpace::Srgb, Alpha::Straight);
    /// Linear, premultiplied half floats, as in OpenEXR.
    pub const HALF: Self = Self::new(Format::RgbaF16, ColorSpace::Linear, Alpha::Premultiplied);
    /// Linear, premultiplied full floats, as in OpenEXR.
    pub const FLOAT: Self = Self::new(Format::RgbaF32, ColorSpace::Linear, Alpha::Premultiplied);
    /// Depth-buffer values.
    pub const DEPTH: Self = Self::new(Format::RF32, ColorSpace::Linear, Alpha::Ignored);

    /// A layout from its parts.
    pub const fn new(format: Format, color_space: ColorSpace, alpha: Alpha) -> Self {
        Self { format, color_space, alpha }
    }

    /// The layout assumed for a render target of this format: premultiplied alpha, with sRGB for 8-bit and
    /// 10-bit colour formats and linear values otherwise.
    pub const fn of_render_target(format: Format) -> Self {
        let is_narrow = matches!(format.sample_type(), SampleType::Unorm8 | SampleType::Unorm10);
        let color_space =
            if is_narrow && format.is_color() { ColorSpace::Srgb } else { ColorSpace::Linear };
        Self::new(format, color_space, Alpha::Premultiplied)
    }
}
