//! What the texels of an image hold.

use ash::vk;

use crate::{Alpha, Encoding, Format, Layout};

/// How an image's colour values relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorSpace {
    /// Proportional to light, with white at 1.
    Linear,
    /// Through the sRGB curve, whether the format applies it or not.
    Srgb,
    /// Proportional to light, with 80 nits at 1.
    ScRgb,
    /// Rec. 2020 primaries, through the PQ curve.
    Hdr10,
}

/// The kinds of channel that shaders can read and write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channels {
    Unorm8,
    Unorm10,
    Unorm16,
    /// Floats of 11, 11 and 10 bits, with no alpha.
    SmallFloat,
    Half,
    Float,
    /// One channel, for depth or a mask.
    Single,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Texel {
    pub format: vk::Format,
    pub color_space: ColorSpace,
    pub alpha: Alpha,
}

impl Texel {
    /// Premultiplied; sRGB in 8 and 10 bits, and otherwise linear.
    pub fn usual(format: vk::Format) -> Self {
        let narrow = matches!(channels(format), Some(Channels::Unorm8 | Channels::Unorm10));
        let color_space = if narrow { ColorSpace::Srgb } else { ColorSpace::Linear };
        Self { format, color_space, alpha: Alpha::Premultiplied }
    }

    /// Whether sampling decodes it, and drawing encodes it.
    pub fn has_srgb_format(self) -> bool {
        matches!(self.format, vk::Format::R8G8B8A8_SRGB | vk::Format::B8G8R8A8_SRGB)
    }

    /// A depth format, or the single float in which effects keep depth.
    pub fn is_depth(self) -> bool {
        self.format == vk::Format::R32_SFLOAT
            || aspects(self.format).contains(vk::ImageAspectFlags::DEPTH)
    }

    pub fn has_blue_first(self) -> bool {
        matches!(
            self.format,
            vk::Format::B8G8R8A8_UNORM
                | vk::Format::B8G8R8A8_SRGB
                | vk::Format::A2R10G10B10_UNORM_PACK32
        )
    }
}

impl From<Layout> for Texel {
    fn from(Layout { format, encoding, alpha }: Layout) -> Self {
        let color_space = match encoding {
            Encoding::Linear => ColorSpace::Linear,
            Encoding::Srgb => ColorSpace::Srgb,
        };
        Self { format: format.into(), color_space, alpha }
    }
}

impl From<Format> for vk::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Rgba8 => Self::R8G8B8A8_UNORM,
            Format::Rgba16 => Self::R16G16B16A16_UNORM,
            Format::RgbaF16 => Self::R16G16B16A16_SFLOAT,
            Format::RgbaF32 => Self::R32G32B32A32_SFLOAT,
            Format::RF32 => Self::R32_SFLOAT,
        }
    }
}

/// `None` for a format that only a host's own passes can use.
pub(crate) fn channels(format: vk::Format) -> Option<Channels> {
    use vk::Format as F;
    Some(match format {
        F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB | F::B8G8R8A8_UNORM | F::B8G8R8A8_SRGB => {
            Channels::Unorm8
        }
        F::A2B10G10R10_UNORM_PACK32 | F::A2R10G10B10_UNORM_PACK32 => Channels::Unorm10,
        F::R16G16B16A16_UNORM => Channels::Unorm16,
        F::B10G11R11_UFLOAT_PACK32 => Channels::SmallFloat,
        F::R16G16B16A16_SFLOAT => Channels::Half,
        F::R32G32B32A32_SFLOAT => Channels::Float,
        F::R8_UNORM | F::R16_UNORM | F::R16_SFLOAT | F::R32_SFLOAT => Channels::Single,
        depth if aspects(depth).contains(vk::ImageAspectFlags::DEPTH) => Channels::Single,
        _ => return None,
    })
}

/// All that a barrier must name.
pub(crate) fn aspects(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::{Format as F, ImageAspectFlags as Aspect};
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspect::DEPTH,
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => {
            Aspect::DEPTH | Aspect::STENCIL
        }
        F::S8_UINT => Aspect::STENCIL,
        _ => Aspect::COLOR,
    }
}

/// For estimates of memory: a format that is not known counts as four.
pub(crate) fn bytes_per_texel(format: vk::Format) -> u64 {
    match channels(format) {
        Some(Channels::Unorm16 | Channels::Half) => 8,
        Some(Channels::Float) => 16,
        _ => 4,
    }
}
