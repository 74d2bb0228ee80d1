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

/// For estimates of memory. A format that is not known counts as four bytes.
pub(crate) fn bytes_per_texel(format: vk::Format) -> u64 {
    shader_format(format).map_or(4, |format| format.bytes_per_pixel() as u64)
}
