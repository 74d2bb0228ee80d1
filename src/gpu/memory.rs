//! Images and buffers, with the memory behind them.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Device, Owned};
use crate::{Error, Format};

pub(crate) const COLOR_RANGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

struct Memory {
    allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    fn new(
        device: &Arc<Device>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<Self, Error> {
        let allocation = device.allocator().allocate(&AllocationCreateDesc {
            name: "vkfx",
            requirements,
            location,
            // Buffers are all mapped, and images never.
            linear: location != MemoryLocation::GpuOnly,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?;
        Ok(Self { allocation, device: device.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // This fails only for an allocation from elsewhere, and `Drop` must not panic.
        let _ = self.device.allocator().free(std::mem::take(&mut self.allocation));
    }
}

/// A 2D image with its view.
pub(crate) struct Texture {
    pub view: Owned<vk::ImageView>,
    pub image: Owned<vk::Image>,
    pub size: UVec2,
    pub format: Format,
    _memory: Memory,
}

impl Texture {
    /// For passes to write and read.
    pub fn working(device: &Arc<Device>, size: UVec2, format: Format) -> Result<Self, Error> {
        let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::TRANSFER_SRC;
        Self::new(device, size, format, usage, vk::FormatFeatureFlags::STORAGE_IMAGE)
    }

    /// For passes to read, once it has been uploaded.
    pub fn constant(device: &Arc<Device>, size: UVec2, format: Format) -> Result<Self, Error> {
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        Self::new(device, size, format, usage, vk::FormatFeatureFlags::TRANSFER_DST)
    }

    fn new(
        device: &Arc<Device>,
        size: UVec2,
        format: Format,
        usage: vk::ImageUsageFlags,
        features: vk::FormatFeatureFlags,
    ) -> Result<Self, Error> {
        device.check_size(size)?;
        let features = features | vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
        let missing = features & !device.format_features(vk_format(format));
        if !missing.is_empty() {
            return Err(Error::Format { format, missing });
        }

        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(vk_format(format))
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::SAMPLED);
        // SAFETY: size and format were checked above, and graphs refuse empty images.
        let image = Owned::new(device, |raw| unsafe { raw.create_image(&info, None) })?;
        // SAFETY: the image is new, and gets memory that meets its own requirements.
        let memory = unsafe {
            let requirements = device.raw.get_image_memory_requirements(*image);
            let memory = Memory::new(device, requirements, MemoryLocation::GpuOnly)?;
            let allocation = &memory.allocation;
            device.raw.bind_image_memory(*image, allocation.memory(), allocation.offset())?;
            memory
        };
        let info = vk::ImageViewCreateInfo::default()
            .image(*image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(info.format)
            .subresource_range(COLOR_RANGE);
        // SAFETY: the view covers the image in its own format, and is dropped before it.
        let view = Owned::new(device, |raw| unsafe { raw.create_image_view(&info, None) })?;
        Ok(Self { view, image, size, format, _memory: memory })
    }
}

fn vk_format(format: Format) -> vk::Format {
    match format {
        Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba16 => vk::Format::R16G16B16A16_UNORM,
        Format::RgbaF16 => vk::Format::R16G16B16A16_SFLOAT,
        Format::RgbaF32 => vk::Format::R32G32B32A32_SFLOAT,
        Format::RF32 => vk::Format::R32_SFLOAT,
    }
}

/// A buffer in mapped memory. The allocator makes that coherent, so nothing needs a flush.
pub(crate) struct Buffer {
    pub raw: Owned<vk::Buffer>,
    length: usize,
    memory: Memory,
}

impl Buffer {
    /// For the host to write and the device to read.
    pub fn upload(device: &Arc<Device>, length: usize) -> Result<Self, Error> {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC
            | vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::STORAGE_BUFFER;
        Self::new(device, length, usage, MemoryLocation::CpuToGpu)
    }

    /// For the device to write and the host to read.
    pub fn download(device: &Arc<Device>, length: usize) -> Result<Self, Error> {
        Self::new(device, length, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    fn new(
        device: &Arc<Device>,
        length: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self, Error> {
        let info = vk::BufferCreateInfo::default().size(length as u64).usage(usage);
        // SAFETY: no caller asks for an empty buffer.
        let raw = Owned::new(device, |raw| unsafe { raw.create_buffer(&info, None) })?;
        // SAFETY: the buffer is new, and gets memory that meets its own requirements.
        let memory = unsafe {
            let memory =
                Memory::new(device, device.raw.get_buffer_memory_requirements(*raw), location)?;
            let allocation = &memory.allocation;
            device.raw.bind_buffer_memory(*raw, allocation.memory(), allocation.offset())?;
            memory
        };
        Ok(Self { raw, length, memory })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.memory.allocation.mapped_slice().expect("host-visible memory is mapped")
            [..self.length]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let mapped = self.memory.allocation.mapped_slice_mut();
        &mut mapped.expect("host-visible memory is mapped")[..self.length]
    }
}
