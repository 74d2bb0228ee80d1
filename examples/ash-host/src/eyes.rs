//! The image that a stereo renderer draws to: an array with a layer for each eye.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use vkfx::{ImageDesc, ImageState, Region};

use crate::gpu::Gpu;
use crate::scene::COLOR;

const USAGE: Usage = Usage::from_raw(Usage::COLOR_ATTACHMENT.as_raw() | Usage::SAMPLED.as_raw());

pub struct Eyes {
    /// The size at full resolution.
    pub size: UVec2,
    image: vk::Image,
    memory: vk::DeviceMemory,
    views: [vk::ImageView; 2],
    gpu: Rc<Gpu>,
}

impl Eyes {
    pub fn new(gpu: &Rc<Gpu>, size: UVec2) -> Result<Self> {
        // Null handles may be destroyed, so a failure below leaks nothing.
        let (image, memory, views) = Default::default();
        let mut eyes = Self { size, image, memory, views, gpu: gpu.clone() };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(COLOR)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(2)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(USAGE);
        // SAFETY: the descriptions are complete, and the memory meets the image's requirements.
        unsafe {
            eyes.image = gpu.device.create_image(&info, None)?;
            let needs = gpu.device.get_image_memory_requirements(eyes.image);
            let offered =
                gpu.instance.raw.get_physical_device_memory_properties(gpu.physical_device);
            let (index, _) = (0..)
                .zip(offered.memory_types_as_slice())
                .filter(|(index, _)| needs.memory_type_bits >> index & 1 == 1)
                .find(|(_, kind)| {
                    kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
                })
                .context("the device has no memory for an image")?;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index);
            eyes.memory = gpu.device.allocate_memory(&info, None)?;
            gpu.device.bind_image_memory(eyes.image, eyes.memory, 0)?;
            for (layer, view) in (0..).zip(&mut eyes.views) {
                let range = vk::ImageSubresourceRange::default()
                    .aspect_mask(vk::ImageAspectFlags::COLOR)
                    .level_count(1)
                    .base_array_layer(layer)
                    .layer_count(1);
                let info = vk::ImageViewCreateInfo::default()
                    .image(eyes.image)
                    .view_type(vk::ImageViewType::TYPE_2D)
                    .format(COLOR)
                    .subresource_range(range);
                *view = gpu.device.create_image_view(&info, None)?;
            }
        }
        Ok(eyes)
    }

    /// One eye's layer, of which this frame uses only the top left corner of this size.
    pub fn layer(&self, eye: u32, size: UVec2) -> ImageDesc {
        let states = [ImageState::SAMPLED.discarded(), ImageState::SAMPLED];
        ImageDesc {
            array_layer: eye,
            region: Some(Region { origin: UVec2::ZERO, size, max_size: self.size }),
            name: "eyes",
            ..ImageDesc::new(self.image, self.views[eye as usize], COLOR, self.size, USAGE, states)
        }
    }
}

impl Drop for Eyes {
    fn drop(&mut self) {
        self.gpu.wait_idle();
        let device = &self.gpu.device;
        // SAFETY: the device is idle.
        unsafe {
            self.views.iter().for_each(|&view| device.destroy_image_view(view, None));
            device.destroy_image(self.image, None);
            device.free_memory(self.memory, None);
        }
    }
}
