//! The formats in which the layer creates and views a swapchain's images, and what their values mean.

use std::ptr;

use ash::vk::{self, ImageUsageFlags as Usage};
use vkfx_assets::{Primaries, Transfer};
use vkfx_core::gpu::is_unwritable;
use vkfx_core::{Alpha, ColorSpace, Format, Layout};

use crate::device::Device;

/// A sampler decodes sRGB only approximately, which is enough to change the edges that FXAA finds. So where
/// it can, the layer reads the stored codes and leaves the decoding to the engine, as for a file.
pub fn view_format(device: &Device, own: vk::Format) -> vk::Format {
    let is_mutable = device.enabled.is_some_and(|enabled| enabled.mutable_swapchains);
    unorm(own).filter(|_| is_mutable).unwrap_or(own)
}

/// Whether the swapchain can be created in `format` for compute shaders to write, which saves a copy.
///
/// They cannot write an sRGB image, and the validation layer reports doing so through a UNORM view. But a UNORM
/// image with sRGB views is the same to a program that uses only views. A blit, a resolve or
/// `vkCmdClearColorImage` would tell them apart, and each of those needs transfer usage.
///
/// # Safety
/// `info` is valid for the device.
pub unsafe fn can_store_as(
    device: &Device,
    info: &vk::SwapchainCreateInfoKHR,
    format: vk::Format,
) -> bool {
    let through_views =
        Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT | Usage::SAMPLED | Usage::STORAGE;
    let (is_srgb, changed) = (unorm(format).is_some(), info.image_format(format));
    // SAFETY: as the caller promises.
    unsafe {
        let is_allowed = format == info.image_format
            || (through_views.contains(info.image_usage) && is_offered(device, &changed));
        !is_srgb && is_allowed && allows_storage(device, &changed)
    }
}

/// For an sRGB format, the UNORM one with the same bytes.
fn unorm(format: vk::Format) -> Option<vk::Format> {
    match format {
        vk::Format::B8G8R8A8_SRGB => Some(vk::Format::B8G8R8A8_UNORM),
        vk::Format::R8G8B8A8_SRGB => Some(vk::Format::R8G8B8A8_UNORM),
        vk::Format::A8B8G8R8_SRGB_PACK32 => Some(vk::Format::A8B8G8R8_UNORM_PACK32),
        _ => None,
    }
}

/// Whether the surface offers the swapchain's format in its colour space.
///
/// # Safety
/// The surface is valid for the device.
unsafe fn is_offered(device: &Device, info: &vk::SwapchainCreateInfoKHR) -> bool {
    let query = device.parent.surfaces.get_physical_device_surface_formats_khr;
    let (mut count, mut offered) = (0, Vec::new());
    // SAFETY: as the caller promises, and there is room for `count`. A failure leaves no format that matches.
    unsafe {
        let _ = query(device.physical, info.surface, &mut count, ptr::null_mut());
        offered.resize(count as usize, vk::SurfaceFormatKHR::default());
        let _ = query(device.physical, info.surface, &mut count, offered.as_mut_ptr());
    }
    offered
        .iter()
        .any(|it| (it.format, it.color_space) == (info.image_format, info.image_color_space))
}

/// Whether the device can write images of the swapchain's format in compute shaders.
///
/// # Safety
/// `info` is valid for the device.
unsafe fn allows_storage(device: &Device, info: &vk::SwapchainCreateInfoKHR) -> bool {
    let (Device { instance, physical, .. }, format) = (device, info.image_format);
    let (flat, tiling) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL);
    let usage = info.image_usage | Usage::SAMPLED | Usage::STORAGE;
    let flags = vk::ImageCreateFlags::empty();
    let knows_more = device.enabled.is_some_and(|enabled| enabled.has_vulkan_1_3);
    // SAFETY: as the caller promises, and the version has been checked.
    unsafe {
        let found = instance.get_physical_device_image_format_properties(
            *physical, format, flat, tiling, usage, flags,
        );
        found.is_ok() && !(knows_more && is_unwritable(instance, *physical, format))
    }
}

pub fn layout(
    info: &vk::SwapchainCreateInfoKHR,
    view_format: vk::Format,
) -> Result<Layout, String> {
    use vk::ColorSpaceKHR as Space;
    let format = Format::from_vulkan(match view_format {
        // These have the same bytes, on the little-endian machines that run games.
        vk::Format::A8B8G8R8_UNORM_PACK32 => vk::Format::R8G8B8A8_UNORM,
        vk::Format::A8B8G8R8_SRGB_PACK32 => vk::Format::R8G8B8A8_SRGB,
        other => other,
    });
    let format = format
        .filter(|format| format.is_color())
        .ok_or_else(|| format!("the swapchain has the format {:?}", info.image_format))?;
    let color_space = match info.image_color_space {
        Space::SRGB_NONLINEAR | Space::EXTENDED_SRGB_NONLINEAR_EXT | Space::BT709_NONLINEAR_EXT => {
            ColorSpace::Srgb
        }
        Space::EXTENDED_SRGB_LINEAR_EXT => ColorSpace::ScRgb,
        Space::HDR10_ST2084_EXT => ColorSpace::Hdr10,
        Space::HDR10_HLG_EXT => ColorSpace::Hlg,
        Space::BT709_LINEAR_EXT => ColorSpace::Linear,
        Space::BT2020_LINEAR_EXT => ColorSpace::new(Primaries::Bt2020, Transfer::Linear),
        Space::DISPLAY_P3_LINEAR_EXT => ColorSpace::new(Primaries::DisplayP3, Transfer::Linear),
        Space::DISPLAY_P3_NONLINEAR_EXT => ColorSpace::new(Primaries::DisplayP3, Transfer::Srgb),
        Space::PASS_THROUGH_EXT => Layout::of_render_target(format).color_space,
        other => return Err(format!("the swapchain has the colour space {other:?}")),
    };
    let alpha = match info.composite_alpha {
        vk::CompositeAlphaFlagsKHR::PRE_MULTIPLIED => Alpha::Premultiplied,
        vk::CompositeAlphaFlagsKHR::POST_MULTIPLIED => Alpha::Straight,
        _ => Alpha::Ignored,
    };
    Ok(Layout::new(format, color_space, alpha))
}
