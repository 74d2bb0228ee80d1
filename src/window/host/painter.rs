//! Draws egui's meshes, with the images that graphs have written among them.
//!
//! Everything is drawn as sRGB codes to a UNORM target, which is how egui expects to be blended,
//! and which leaves a picture's codes as the engine wrote them. The renderer decodes the colours
//! of vertices and of its own textures, so those are encoded once more on their way to it.

use std::sync::Arc;

use ash::vk;
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, Color32, TextureId};
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{DynamicRendering, RenderMode, Renderer, RendererError, vulkan};
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::FRAMES_IN_FLIGHT;
use super::swapchain::SwapchainImage;
use crate::gpu::{Attachment, Commands, Device, Owned, Texture, Transition};
use crate::standalone::context::Context;
use crate::{Error, Format, ImageState};

/// The curve by which the renderer decodes vertex colours.
const VERTEX_GAMMA: f32 = 2.2;

/// The stage that waits for a swapchain image.
pub(super) const DRAW_STAGE: vk::PipelineStageFlags2 =
    vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;
/// Semaphores order the display's accesses; the stage chains the barriers to them.
const PRESENTED: ImageState = ImageState { stages: DRAW_STAGE, ..ImageState::PRESENTED };

/// An 8-bit image that graphs can write and egui can draw.
pub(super) struct Target {
    pub texture: Texture,
    /// What it holds, if that has a name.
    pub version: Option<egui::Id>,
    id: TextureId,
    /// Frames begun since it was last asked for.
    idle_frames: usize,
    _descriptors: Owned<vk::DescriptorPool>,
}

pub(super) struct Painter {
    renderer: Renderer<DefaultAllocator>,
    targets: FxHashMap<(egui::Id, UVec2), Target>,
    sampler: Owned<vk::Sampler>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    upload_pool: Owned<vk::CommandPool>,
    queue: vk::Queue,
    device: Arc<Device>,
}

impl Painter {
    pub fn new(context: &Context, device: &Arc<Device>, format: vk::Format) -> Result<Self, Error> {
        let host = context.lend();
        let mode = RenderMode::DynamicRendering(DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        });
        let options = egui_ash_renderer::Options {
            in_flight_frames: FRAMES_IN_FLIGHT,
            // This only stops the renderer from encoding.
            srgb_framebuffer: true,
            ..Default::default()
        };
        let (instance, physical, raw) = (host.instance, host.physical_device, device.raw.clone());
        let set_layout = vulkan::create_vulkan_descriptor_set_layout(&raw)?;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(host.queue_family);
        Ok(Self {
            set_layout: Owned::new(device, |_| Ok(set_layout))?,
            renderer: Renderer::with_default_allocator(instance, physical, raw, mode, options)?,
            targets: FxHashMap::default(),
            // SAFETY: the default, which takes the nearest pixel, needs no feature.
            sampler: Owned::new(device, |d| unsafe {
                d.create_sampler(&Default::default(), None)
            })?,
            // SAFETY: the device has a queue of this family.
            upload_pool: Owned::new(device, |d| unsafe { d.create_command_pool(&pool, None) })?,
            queue: context.queue,
            device: device.clone(),
        })
    }

    /// Frees the targets that no frame in flight uses. The oldest frame has been waited for.
    pub fn begin_frame(&mut self) {
        self.targets.values_mut().for_each(|target| target.idle_frames += 1);
        for (_, target) in self.targets.extract_if(|_, t| t.idle_frames >= FRAMES_IN_FLIGHT) {
            self.renderer.remove_user_texture(target.id);
        }
    }

    /// The target of this name and size. It lives for as long as every frame asks for it.
    pub fn target(&mut self, name: egui::Id, size: UVec2) -> Result<&mut Target, Error> {
        if !self.targets.contains_key(&(name, size)) {
            let target = self.new_target(size)?;
            self.targets.insert((name, size), target);
        }
        let target = self.targets.get_mut(&(name, size)).expect("it was just inserted");
        target.idle_frames = 0;
        Ok(target)
    }

    /// The same target, for egui to draw, if a graph has written it.
    pub fn written(&mut self, name: egui::Id, size: UVec2) -> Option<TextureId> {
        let target =
            self.targets.get_mut(&(name, size)).filter(|target| target.version.is_some())?;
        target.idle_frames = 0;
        Some(target.id)
    }

    fn new_target(&mut self, size: UVec2) -> Result<Target, Error> {
        let (raw, texture) =
            (&self.device.raw, Texture::working(&self.device, size, Format::Rgba8)?);
        let pool = vulkan::create_vulkan_descriptor_pool(raw, 1)?;
        let _descriptors = Owned::new(&self.device, |_| Ok(pool))?;
        let (layout, view, sampler) = (*self.set_layout, *texture.view, *self.sampler);
        let set = vulkan::create_vulkan_descriptor_set(raw, layout, pool, view, sampler)?;
        Ok(Target {
            texture,
            version: None,
            id: self.renderer.add_user_texture(set),
            idle_frames: 0,
            _descriptors,
        })
    }

    /// Replaces the glyphs, all of them: the renderer's partial update lets a driver discard the
    /// rest of the image. New glyphs are rare, so this simply waits for the frames in flight.
    pub fn set_glyphs(&mut self, mut atlas: egui::ColorImage) -> Result<(), Error> {
        let encode = table(egui::ecolor::gamma_from_linear);
        atlas.pixels.iter_mut().for_each(|pixel| *pixel = recolor(*pixel, &encode));
        let whole = ImageDelta::full(atlas, Default::default());
        // SAFETY: no other thread uses the queue.
        unsafe { self.device.raw.queue_wait_idle(self.queue) }?;
        Ok(self.renderer.set_texture(
            self.queue,
            *self.upload_pool,
            TextureId::default(),
            &whole,
        )?)
    }

    /// # Safety
    /// `commands` is recording, and will wait at [`DRAW_STAGE`] for `image`, which has this size.
    /// The targets among the primitives are ready for a fragment shader.
    pub unsafe fn draw(
        &mut self,
        commands: vk::CommandBuffer,
        image: &SwapchainImage,
        size: UVec2,
        pixels_per_point: f32,
        mut primitives: Vec<ClippedPrimitive>,
    ) -> Result<(), Error> {
        let encode = table(|value| value.powf(VERTEX_GAMMA.recip()));
        for clipped in &mut primitives {
            if let Primitive::Mesh(mesh) = &mut clipped.primitive {
                mesh.vertices.iter_mut().for_each(|v| v.color = recolor(v.color, &encode));
            }
        }
        let extent = vk::Extent2D { width: size.x, height: size.y };
        let black = vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] };
        let target =
            [Attachment { view: *image.view, clear: Some(vk::ClearValue { color: black }) }];
        let drawn_to = ImageState::COLOR_ATTACHMENT;
        // SAFETY: as the caller promises.
        let recorder = unsafe { Commands::new(&self.device.raw, commands) };
        recorder.transitions([Transition::color(image.image, PRESENTED.discarded(), drawn_to)]);
        let draw = || self.renderer.cmd_draw(commands, extent, pixels_per_point, &primitives);
        recorder.render(&target, None, UVec2::ZERO, size, draw)?;
        recorder.transitions([Transition::color(image.image, drawn_to, PRESENTED)]);
        Ok(())
    }
}

fn table(curve: impl Fn(f32) -> f32) -> [u8; 256] {
    std::array::from_fn(|code| (curve(code as f32 / 255.0) * 255.0).round() as u8)
}

fn recolor(color: Color32, table: &[u8; 256]) -> Color32 {
    let [r, g, b] = [color.r(), color.g(), color.b()].map(|code| table[usize::from(code)]);
    Color32::from_rgba_premultiplied(r, g, b, color.a())
}

impl From<RendererError> for Error {
    fn from(error: RendererError) -> Self {
        match error {
            RendererError::Vulkan(result) => result.into(),
            other => Self::Window(other.to_string()),
        }
    }
}
