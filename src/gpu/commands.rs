//! The commands that vkfx records.

use ash::vk;
use glam::UVec2;
use smallvec::SmallVec;

use super::memory::COLOR_RANGE;
use super::{Buffer, QueryRange, Texture};
use crate::ImageState;

const TRANSFERS: vk::PipelineStageFlags2 = vk::PipelineStageFlags2::ALL_TRANSFER;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// With how many of its levels.
    Image(vk::Image, vk::ImageAspectFlags, u32),
    Buffer(vk::Buffer),
}

pub(crate) struct Transition {
    pub target: Target,
    pub from: ImageState,
    pub to: ImageState,
}

impl Transition {
    pub fn color(image: vk::Image, from: ImageState, to: ImageState) -> Self {
        Self { target: Target::Image(image, vk::ImageAspectFlags::COLOR, 1), from, to }
    }
}

/// It is cleared, or else loaded.
#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    pub view: vk::ImageView,
    pub clear: Option<vk::ClearValue>,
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

    pub fn raw(&self) -> (&'a ash::Device, vk::CommandBuffer) {
        (self.device, self.buffer)
    }

    /// One barrier call for all of them, and none for none.
    pub fn transitions(&self, transitions: impl IntoIterator<Item = Transition>) {
        let (mut images, mut buffers) = (SmallVec::<[_; 16]>::new(), Vec::new());
        for Transition { target, from, to } in transitions {
            match target {
                Target::Image(image, aspect_mask, level_count) => {
                    images.push(vk::ImageMemoryBarrier2 {
                        src_stage_mask: from.stages,
                        src_access_mask: from.access,
                        old_layout: from.layout,
                        dst_stage_mask: to.stages,
                        dst_access_mask: to.access,
                        new_layout: to.layout,
                        image,
                        subresource_range: vk::ImageSubresourceRange {
                            aspect_mask,
                            level_count,
                            ..COLOR_RANGE
                        },
                        src_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
                        dst_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
                        ..Default::default()
                    })
                }
                Target::Buffer(buffer) => buffers.push(
                    vk::BufferMemoryBarrier2::default()
                        .src_stage_mask(from.stages)
                        .src_access_mask(from.access)
                        .dst_stage_mask(to.stages)
                        .dst_access_mask(to.access)
                        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                        .buffer(buffer)
                        .size(vk::WHOLE_SIZE),
                ),
            }
        }
        if !images.is_empty() || !buffers.is_empty() {
            self.depend(
                &vk::DependencyInfo::default()
                    .image_memory_barriers(&images)
                    .buffer_memory_barriers(&buffers),
            );
        }
    }

    /// Runs `draw` inside dynamic rendering, with the viewport and the scissor set to the area.
    pub fn render<T>(
        &self,
        colors: &[Attachment],
        depth: Option<Attachment>,
        origin: UVec2,
        size: UVec2,
        draw: impl FnOnce() -> T,
    ) -> T {
        let describe = |Attachment { view, clear }, state: ImageState| {
            vk::RenderingAttachmentInfo::default()
                .image_view(view)
                .image_layout(state.layout)
                .load_op(clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR))
                .store_op(vk::AttachmentStoreOp::STORE)
                .clear_value(clear.unwrap_or_default())
        };
        let colors: SmallVec<[_; 4]> =
            colors.iter().map(|&color| describe(color, ImageState::COLOR_ATTACHMENT)).collect();
        // With no view, it counts as no attachment.
        let depth =
            depth.map(|depth| describe(depth, ImageState::DEPTH_ATTACHMENT)).unwrap_or_default();
        let ([x, y], [width, height]) = (origin.as_vec2().into(), size.as_vec2().into());
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        let info = vk::RenderingInfo::default()
            .render_area(rectangle(origin, size))
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_begin_rendering(self.buffer, &info);
            self.device.cmd_set_viewport(self.buffer, 0, &[viewport]);
        }
        self.scissor(origin, size);
        let drawn = draw();
        // SAFETY: it was begun above.
        unsafe { self.device.cmd_end_rendering(self.buffer) };
        drawn
    }

    pub fn scissor(&self, origin: UVec2, size: UVec2) {
        // SAFETY: by the contract of `new`.
        unsafe { self.device.cmd_set_scissor(self.buffer, 0, &[rectangle(origin, size)]) }
    }

    /// Draws over the whole area of [`render`](Self::render), which starts at `origin`.
    pub fn cover(
        &self,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
        origin: UVec2,
    ) {
        self.bind(vk::PipelineBindPoint::GRAPHICS, pipeline, layout, set);
        let origin: [u8; 8] = bytemuck::cast(origin.to_array());
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_push_constants(
                self.buffer,
                layout,
                vk::ShaderStageFlags::FRAGMENT,
                0,
                &origin,
            );
            self.device.cmd_draw(self.buffer, 3, 1, 0, 0);
        }
    }

    /// Draws so many vertices within [`render`](Self::render).
    pub fn draw(
        &self,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
        vertices: u32,
    ) {
        self.bind(vk::PipelineBindPoint::GRAPHICS, pipeline, layout, set);
        // SAFETY: by the contract of `new`.
        unsafe { self.device.cmd_draw(self.buffer, vertices, 1, 0, 0) }
    }

    /// Fills the first level of `to` from any image of its size, and each other from the one above.
    pub fn mipmap(&self, from: Option<vk::Image>, to: vk::Image, size: UVec2) {
        let level = |mip_level: u32| {
            let [x, y] = (size >> mip_level).max(UVec2::ONE).as_ivec2().to_array();
            let layer = vk::ImageSubresourceLayers { mip_level, ..whole(size).image_subresource };
            (layer, [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }])
        };
        let state = ImageState::MIPMAPPING;
        let blit = |source, layout, above, below, filter| {
            let ((src_subresource, src_offsets), (dst_subresource, dst_offsets)) =
                (level(above), level(below));
            let region =
                [vk::ImageBlit { src_subresource, src_offsets, dst_subresource, dst_offsets }];
            let (buffer, device) = (self.buffer, self.device);
            // SAFETY: by the contract of `new`.
            unsafe {
                device.cmd_blit_image(buffer, source, layout, to, state.layout, &region, filter)
            }
        };
        if let Some(from) = from {
            blit(from, ImageState::BLITTED_FROM.layout, 0, 0, vk::Filter::NEAREST);
        }
        for below in 1..Texture::all_levels(size) {
            let target = Target::Image(to, vk::ImageAspectFlags::COLOR, below);
            self.transitions([Transition { target, from: state, to: state }]);
            blit(to, state.layout, below - 1, below, vk::Filter::LINEAR);
        }
    }

    /// From the corner of one image to `origin` in another.
    pub fn copy(&self, from: vk::Image, to: vk::Image, origin: UVec2, size: UVec2) {
        let vk::BufferImageCopy { image_subresource: layer, image_extent, .. } = whole(size);
        let region = [vk::ImageCopy::default()
            .src_subresource(layer)
            .dst_subresource(layer)
            .dst_offset(vk::Offset3D { x: origin.x as i32, y: origin.y as i32, z: 0 })
            .extent(image_extent)];
        let (source, target) = (ImageState::COPIED_FROM.layout, ImageState::COPIED_TO.layout);
        // SAFETY: by the contract of `new`.
        unsafe { self.device.cmd_copy_image(self.buffer, from, source, to, target, &region) }
    }

    /// Zeroes a new texture, and leaves it in this state.
    pub fn clear(&self, texture: &Texture, after: ImageState) {
        let (image, cleared) = (*texture.image, ImageState::CLEARED);
        self.transitions([Transition::color(image, ImageState::NEW, cleared)]);
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_clear_color_image(
                self.buffer,
                image,
                cleared.layout,
                &Default::default(),
                &[COLOR_RANGE],
            )
        }
        self.transitions([Transition::color(image, cleared, after)]);
    }

    /// Runs the rows of groups in so many bands, one dispatch each.
    pub fn dispatch(
        &self,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
        groups: UVec2,
        bands: u32,
    ) {
        self.bind(vk::PipelineBindPoint::COMPUTE, pipeline, layout, set);
        let rows = groups.y.div_ceil(bands).max(1);
        for first in (0..groups.y).step_by(rows as usize) {
            let rows = rows.min(groups.y - first);
            // SAFETY: by the contract of `new`; every compute pipeline takes a base.
            unsafe {
                match first {
                    // Older validation layers find hazards only in this form.
                    0 => self.device.cmd_dispatch(self.buffer, groups.x, rows, 1),
                    _ => self.device.cmd_dispatch_base(self.buffer, 0, first, 0, groups.x, rows, 1),
                }
            }
        }
    }

    fn bind(
        &self,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
    ) {
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_bind_pipeline(self.buffer, point, pipeline);
            self.device.cmd_bind_descriptor_sets(self.buffer, point, layout, 0, &[set], &[]);
        }
    }

    /// Fills a new texture, and leaves it ready to be sampled.
    pub fn upload(&self, staging: &Buffer, texture: &Texture) {
        let (image, filling) = (*texture.image, ImageState::COPIED_TO);
        self.transitions([Transition::color(image, ImageState::NEW, filling)]);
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
        self.transitions([Transition::color(image, filling, ImageState::SAMPLED)]);
    }

    /// Copies an image to where the host can read it, and then writes `stamp` in the buffer's last
    /// word.
    pub fn download(&self, image: vk::Image, size: UVec2, to: &Buffer, stamp: u32) {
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
        let transfers = vk::MemoryBarrier2::default().src_stage_mask(TRANSFERS);
        let after_copy = [transfers.dst_stage_mask(TRANSFERS)];
        self.depend(&vk::DependencyInfo::default().memory_barriers(&after_copy));
        let last_word = (to.length - size_of_val(&stamp)) as u64;
        // SAFETY: by the contract of `new`.
        unsafe {
            self.device.cmd_fill_buffer(self.buffer, *to.raw, last_word, vk::WHOLE_SIZE, stamp)
        }
        let to_host = [transfers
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

fn rectangle(origin: UVec2, size: UVec2) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: origin.x as i32, y: origin.y as i32 },
        extent: vk::Extent2D { width: size.x, height: size.y },
    }
}

fn whole(size: UVec2) -> vk::BufferImageCopy {
    let layer =
        vk::ImageSubresourceLayers::default().aspect_mask(COLOR_RANGE.aspect_mask).layer_count(1);
    let extent = vk::Extent3D { width: size.x, height: size.y, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent)
}
