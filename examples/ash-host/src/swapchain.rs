//! The swapchain, with a view and a semaphore for each of its images.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use glam::{UVec2, uvec2};
use vkfx::{ImageDesc, ImageState};

use crate::gpu::{Gpu, Instance};

/// The stage at which a frame waits for its swapchain image, and signals that it is drawn. Earlier stages can
/// run before the image is available.
pub const SEMAPHORE_STAGE: vk::PipelineStageFlags2 =
    vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;

/// The only usage that every surface supports. For such a target, vkfx writes its result with a draw.
const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::COLOR_ATTACHMENT;

/// An image to draw on.
pub struct Target {
    pub image: ImageDesc,
    /// The semaphore that the frame signals. There is one for each image, because only acquiring the image
    /// again proves that presentation has finished with the semaphore.
    pub drawn: vk::Semaphore,
    index: u32,
}

pub struct Swapchain {
    /// Whether the swapchain no longer matches the window, and must be recreated.
    pub stale: bool,
    pub size: UVec2,
    raw: vk::SwapchainKHR,
    format: vk::Format,
    images: Vec<vk::Image>,
    views: Vec<vk::ImageView>,
    drawn: Vec<vk::Semaphore>,
    gpu: Rc<Gpu>,
}

impl Swapchain {
    /// `None` while the window has no area.
    ///
    /// # Safety
    /// The window has no other swapchain.
    pub unsafe fn new(gpu: &Rc<Gpu>) -> Result<Option<Self>> {
        let Instance { surfaces, surface, window, .. } = &gpu.instance;
        // SAFETY: these are queries, and the device was chosen for this surface.
        let (limits, formats) = unsafe {
            (
                surfaces.get_physical_device_surface_capabilities(gpu.physical_device, *surface)?,
                surfaces.get_physical_device_surface_formats(gpu.physical_device, *surface)?,
            )
        };
        let [least, most] = [limits.min_image_extent, limits.max_image_extent]
            .map(|extent| uvec2(extent.width, extent.height));
        let wanted = uvec2(window.inner_size().width, window.inner_size().height);
        if wanted.min(most).min_element() == 0 {
            return Ok(None);
        }
        let size = wanted.clamp(least, most);
        let srgb = [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB];
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let format = (formats.iter())
            .find(|offer| srgb.contains(&offer.format) && offer.color_space == color_space)
            .context("the window has no sRGB format")?
            .format;

        // Take the lowest supported bit. That is `OPAQUE` if the surface offers it, but not every surface
        // does.
        let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(*surface)
            .min_image_count(limits.min_image_count)
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(USAGE)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        let view = vk::ImageViewCreateInfo::default()
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(whole);
        // SAFETY: the surface is free, and the descriptions are within its limits.
        unsafe {
            let raw = gpu.swapchains.create_swapchain(&info, None)?;
            let (stale, images, views, drawn) = Default::default();
            let mut this =
                Self { stale, raw, format, size, images, views, drawn, gpu: gpu.clone() };
            this.images = gpu.swapchains.get_swapchain_images(raw)?;
            for &image in &this.images {
                this.views.push(gpu.device.create_image_view(&view.image(image), None)?);
                this.drawn.push(gpu.device.create_semaphore(&Default::default(), None)?);
            }
            Ok(Some(this))
        }
    }

    /// The next image, unless the swapchain is too stale to give one.
    ///
    /// # Safety
    /// `acquired` is unsignalled and not in use.
    pub unsafe fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<Target>> {
        // SAFETY: as the caller promises.
        let next = unsafe {
            self.gpu.swapchains.acquire_next_image(self.raw, u64::MAX, acquired, vk::Fence::null())
        };
        self.note(next.map(|(_, suboptimal)| suboptimal))?;
        let Ok((index, _)) = next else { return Ok(None) };

        // The semaphores synchronise access to the image, so vkfx's barriers only need to chain to their
        // stage.
        let states = [vk::ImageLayout::UNDEFINED, vk::ImageLayout::PRESENT_SRC_KHR]
            .map(|layout| ImageState { stages: SEMAPHORE_STAGE, layout, ..ImageState::NEW });
        let i = index as usize;
        let image =
            ImageDesc::new(self.images[i], self.views[i], self.format, self.size, USAGE, states);
        Ok(Some(Target { image, drawn: self.drawn[i], index }))
    }

    /// # Safety
    /// A frame that draws on the target and signals its semaphore has been submitted.
    pub unsafe fn present(&mut self, target: Target) -> Result<()> {
        let (drawn, swapchains, indices) = ([target.drawn], [self.raw], [target.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: as the caller promises.
        self.note(unsafe { self.gpu.swapchains.queue_present(self.gpu.queue, &info) })
    }

    /// Handles the result of an acquire or a present. Suboptimal and out of date are not errors: they mark
    /// the swapchain as stale.
    fn note(&mut self, suboptimal: Result<bool, vk::Result>) -> Result<()> {
        self.stale |= suboptimal == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) || suboptimal?;
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let Gpu { device, swapchains, .. } = &*self.gpu;
        self.gpu.wait_idle();
        // SAFETY: the device is idle, so nothing uses these objects any more.
        unsafe {
            self.drawn.iter().for_each(|&semaphore| device.destroy_semaphore(semaphore, None));
            self.views.iter().for_each(|&view| device.destroy_image_view(view, None));
            swapchains.destroy_swapchain(self.raw, None);
        }
    }
}
