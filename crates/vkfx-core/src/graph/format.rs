//! What the graph needs to know of Vulkan's formats.

use ash::vk;
use vkfx_assets::{Format, Layout};

/// The format as a shader sees it: a depth format counts as one channel. Returns `None` for a format that
/// only a host's own passes can use.
pub(crate) fn shader_format(format: vk::Format) -> Option<Format> {
    match format {
        vk::Format::D16_UNORM | vk::Format::D16_UNORM_S8_UINT => Some(Format::R16),
        depth if has_depth(depth) => Some(Format::RF32),
        color => Format::from_vulkan(color),
    }
}

/// The colour space and alpha mode assumed for an image of this format, unless the host gives others.
pub(crate) fn default_layout(format: vk::Format) -> Option<Layout> {
    shader_format(format).map(Layout::of_render_target)
}

pub(crate) fn has_depth(format: vk::Format) -> bool {
    aspects(format).contains(vk::ImageAspectFlags::DEPTH)
}

/// All the aspects of a format, which a barrier must name.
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

/// A format whose texels shaders read as integers. Only scene data may have one.
#[derive(Clone, Copy)]
pub(crate) struct IntegerFormat {
    pub channels: usize,
    pub signed: bool,
    /// The largest value of a colour channel.
    pub max: f32,
}

pub(crate) fn integer_format(format: vk::Format) -> Option<IntegerFormat> {
    use vk::Format as F;
    let by_channels = [
        (8, false, [F::R8_UINT, F::R8G8_UINT, F::R8G8B8A8_UINT]),
        (8, true, [F::R8_SINT, F::R8G8_SINT, F::R8G8B8A8_SINT]),
        (16, false, [F::R16_UINT, F::R16G16_UINT, F::R16G16B16A16_UINT]),
        (16, true, [F::R16_SINT, F::R16G16_SINT, F::R16G16B16A16_SINT]),
        (32, false, [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT]),
        (32, true, [F::R32_SINT, F::R32G32_SINT, F::R32G32B32A32_SINT]),
    ];
    if format == F::A2B10G10R10_UINT_PACK32 {
        return Some(IntegerFormat { channels: 4, signed: false, max: 1023.0 });
    }
    by_channels.into_iter().find_map(|(bits, signed, formats)| {
        let channels = 1 << formats.iter().position(|&known| known == format)?;
        let max = (1_u64 << (bits - u32::from(signed))) - 1;
        Some(IntegerFormat { channels, signed, max: max as f32 })
    })
}

/// For estimates of memory. A format that is not known counts as four bytes.
pub(crate) fn bytes_per_texel(format: vk::Format) -> u64 {
    shader_format(format).map_or(4, |format| format.bytes_per_pixel() as u64)
}
