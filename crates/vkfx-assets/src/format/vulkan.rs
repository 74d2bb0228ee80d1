//! What Vulkan calls each format.

use ash::vk;

use super::Format;

macro_rules! vulkan_formats {
    ($($ours:ident: $theirs:ident,)*) => {
        impl From<Format> for vk::Format {
            fn from(format: Format) -> Self {
                match format {
                    $(Format::$ours => Self::$theirs,)*
                }
            }
        }

        impl Format {
            /// The same format under vkfx's name, if it has one.
            pub const fn from_vulkan(format: vk::Format) -> Option<Self> {
                match format {
                    $(vk::Format::$theirs => Some(Self::$ours),)*
                    _ => None,
                }
            }
        }
    };
}

vulkan_formats! {
    Rgba8: R8G8B8A8_UNORM,
    Rgba16: R16G16B16A16_UNORM,
    RgbaF16: R16G16B16A16_SFLOAT,
    RgbaF32: R32G32B32A32_SFLOAT,
    RF32: R32_SFLOAT,
    R8: R8_UNORM,
    R16: R16_UNORM,
    RF16: R16_SFLOAT,
    Rg8: R8G8_UNORM,
    Rg16: R16G16_UNORM,
    RgF16: R16G16_SFLOAT,
    RgF32: R32G32_SFLOAT,
    Rgba8Srgb: R8G8B8A8_SRGB,
    Bgra8: B8G8R8A8_UNORM,
    Bgra8Srgb: B8G8R8A8_SRGB,
    Rgb10A2: A2B10G10R10_UNORM_PACK32,
    Bgr10A2: A2R10G10B10_UNORM_PACK32,
    Rg11B10F: B10G11R11_UFLOAT_PACK32,
    R8Snorm: R8_SNORM,
    Rg8Snorm: R8G8_SNORM,
    Rgba8Snorm: R8G8B8A8_SNORM,
    R16Snorm: R16_SNORM,
    Rg16Snorm: R16G16_SNORM,
    Rgba16Snorm: R16G16B16A16_SNORM,
}
