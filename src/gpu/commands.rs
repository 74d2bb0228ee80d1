//! The commands that vkfx records.

use ash::vk;
use glam::UVec2;
use smallvec::SmallVec;

use super::memory::COLOR_RANGE;
use super::{Buffer, QueryRange, Texture};
use crate::ImageState;

pub(crate) struct ImageBarrier {
    pub image: vk::Image,
    pub from: ImageState,
    pub to: ImageState,
}

/// A command buffer that is being recorded.
pub(crate) struct Commands<'a> {
    device: &'a ash::Device,
    buffer: vk::CommandBuffer,
}

impl<'a> Commands<'a> {
    /// # Safety
    /// `buffer` is recording, outside any render pass, for a queue with compute. Every object
    /// given to a method belongs to `device`, is in the state that the command needs, and lives
    /// until the commands have run.
    pub unsafe fn new(device: &'a ash::Device, buffer: vk::CommandBuffer) -> Self {
        Self { device, buffer }
    }

    /// One call for all of them, and none for none.
    pub fn barriers(&self, barriers: impl IntoIterator<Item = ImageBarrier>) {
        let barriers = barriers.into_iter().map(|ImageBarrier { image, from, to }| {
            vk::ImageMemoryBarrier2::default()
                .src_stage_mask(from.stages)
                .src_access_mask(from.access)
                .old_layout(from.layout)
                .dst_stage_mask(to.stages)
                .dst_access_mask(to.access)
                .new_layout(to.layout)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .image(image)
                .subresource_range(COLOR_RANGE)
        });
        let barriers: SmallVec<[_; 8]> = barriers.collect();
        if !barriers.is_empty() {
            self.depend(&vk::DependencyInfo::default().image_memory_barriers(&barriers));
        }
    }

    pub fn dispatch(
        &self,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
        groups: UVec2,
    ) {
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_bind_pipeline(self.buffer, point, pipeline);
            self.device.cmd_bind_descriptor_sets(self.buffer, point, layout, 0, &[set], &[]);
            self.device.cmd_dispatch(self.buffer, groups.x, groups.y, 1);
        }
    }

    /// Fills a new texture, and leaves it ready to be sampled.
    pub fn upload(&self, staging: &Buffer, texture: &Texture) {
        let (image, filling) = (*texture.image, ImageState::COPIED_TO);
        self.barriers([ImageBarrier { image, from: ImageState::NEW, to: filling }]);
        let region = [whole(texture.size)];
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_copy_buffer_to_image(
                self.buffer,
                *staging.raw,
                image,
                filling.layout,
                &region,
            );
        }
        self.barriers([ImageBarrier { image, from: filling, to: ImageState::SAMPLED }]);
    }

    /// Copies an image to where the host can read it.
    pub fn download(&self, image: vk::Image, size: UVec2, to: &Buffer) {
        let layout = ImageState::COPIED_FROM.layout;
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                self.buffer,
                image,
                layout,
                *to.raw,
                &[whole(size)],
            );
        }
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(ImageState::COPIED_TO.stages)
            .src_access_mask(ImageState::COPIED_TO.access)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        self.depend(&vk::DependencyInfo::default().memory_barriers(&to_host));
    }

    /// Resets the range's whole pool, if this is the frame's first use of it. A reset empties an
    /// NVIDIA card's instruction cache, so one before every graph would slow what it times.
    pub fn prepare_queries(&self, range: QueryRange) {
        if range.first > 0 {
            return;
        }
        // SAFETY: by the contract of `new`.
        unsafe { self.device.cmd_reset_query_pool(self.buffer, range.pool, 0, range.pool_size) }
    }

    /// Writes the time at which all earlier commands have finished.
    pub fn timestamp(&self, range: QueryRange, index: u32) {
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_write_timestamp2(self.buffer, stage, range.pool, range.first + index)
        }
    }

    fn depend(&self, dependency: &vk::DependencyInfo) {
        // SAFETY: by the contract of `new`.
        unsafe { self.device.cmd_pipeline_barrier2(self.buffer, dependency) }
    }
}

fn whole(size: UVec2) -> vk::BufferImageCopy {
    let layer =
        vk::ImageSubresourceLayers::default().aspect_mask(COLOR_RANGE.aspect_mask).layer_count(1);
    let extent = vk::Extent3D { width: size.x, height: size.y, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent)
}
