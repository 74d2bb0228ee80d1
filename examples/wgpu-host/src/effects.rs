//! Records vkfx's commands between wgpu's.
//!
//! wgpu tracks the layout of each texture, and cannot see what vkfx records. So wgpu first moves the textures
//! to known states, and vkfx is told to leave them as it found them.

use anyhow::{Context, Result, bail};
use vkfx::ash::vk;
use vkfx::effects::{Bloom, Tonemap};
use vkfx::glam::uvec2;
use vkfx::{Alpha, Engine, Features, Graph, HostDevice, HostImage, ImageDesc, ImageState};
use wgpu::hal::api::Vulkan;
use wgpu::{TextureFormat, TextureUsages, TextureUses, TextureView};

const NOT_VULKAN: &str = "wgpu is not on Vulkan";

/// A texture usage and the matching state, each as wgpu and as Vulkan name it.
struct Role {
    usage: (TextureUsages, vk::ImageUsageFlags),
    state: (TextureUses, ImageState),
}

const READ: Role = Role {
    usage: (TextureUsages::TEXTURE_BINDING, vk::ImageUsageFlags::SAMPLED),
    state: (TextureUses::RESOURCE, ImageState::SAMPLED),
};
const WRITTEN: Role = Role {
    usage: (TextureUsages::STORAGE_BINDING, vk::ImageUsageFlags::STORAGE),
    state: (TextureUses::STORAGE_WRITE_ONLY, ImageState::STORED),
};

pub struct Effects {
    // Declared before `device`, so that the engine is dropped first.
    engine: Engine,
    device: wgpu::Device,
}

impl Effects {
    /// `device` comes from [`crate::device::open`].
    pub fn new(device: &wgpu::Device, frames_in_flight: usize) -> Result<Self> {
        // SAFETY: nothing of the device's is destroyed.
        let hal = unsafe { device.as_hal::<Vulkan>() }.context(NOT_VULKAN)?;
        let host = HostDevice {
            instance: hal.shared_instance().raw_instance(),
            physical_device: hal.raw_physical_device(),
            device: hal.raw_device(),
            queue_family: hal.queue_family_index(),
            enabled: Features::REQUIRED,
            pipeline_cache: vk::PipelineCache::null(),
        };
        // SAFETY: the device has those features. `Self` keeps it alive, and waits for it on drop.
        let engine = unsafe { Engine::new(&host, frames_in_flight) }?;
        Ok(Self { engine, device: device.clone() })
    }

    /// Fills `target` with `hdr`, bloomed and tone-mapped.
    ///
    /// # Safety
    /// The slot's last frame has finished. Each view shows the whole of a texture with one level
    /// and layer, and outlives this frame.
    pub unsafe fn submit(
        &mut self,
        queue: &wgpu::Queue,
        slot: usize,
        hdr: &TextureView,
        target: &TextureView,
    ) -> Result<()> {
        // A wgpu encoder accepts either wgpu's commands or raw Vulkan commands, but not both, so two are
        // needed.
        let mut transitions = self.device.create_command_encoder(&Default::default());
        let mut effects = self.device.create_command_encoder(&Default::default());

        let mut g = Graph::default();
        // SAFETY: the transitions are submitted just ahead of the graph.
        let (color, output) = unsafe {
            (lend(&mut transitions, hdr, READ)?, lend(&mut transitions, target, WRITTEN)?)
        };
        let (color, output) = (g.host_image(color), g.host_image(output));
        let picture = g.import(color);
        let picture = g.apply(Bloom::default(), picture);
        let picture = g.apply(Tonemap::default(), picture);
        g.export(picture, output);

        // SAFETY: the slot is free, and wgpu's command buffer is open and outside any pass.
        unsafe {
            let mut frame = self.engine.begin_frame(slot)?;
            effects.as_hal_mut::<Vulkan, _, Result<()>>(|encoder| {
                Ok(frame.record(encoder.context(NOT_VULKAN)?.raw_handle(), &g)?)
            })?;
        }
        queue.submit([transitions.finish(), effects.finish()]);
        // SAFETY: the graph writes every texel. Without this call, wgpu would clear the texture on first use.
        unsafe { target.texture().mark_externally_initialized() };
        Ok(())
    }
}

impl Drop for Effects {
    fn drop(&mut self) {
        // An error means a lost device, on which nothing runs any more.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }
}

/// Makes wgpu transition a texture to the state of a `Role`, and describes the texture to vkfx as being in
/// that state both before and after the graph.
///
/// # Safety
/// The view meets the requirements of [`Effects::submit`], and `encoder` runs just before the graph.
unsafe fn lend(
    encoder: &mut wgpu::CommandEncoder,
    view: &TextureView,
    Role { usage: (needed, usage), state: (tracked, state) }: Role,
) -> Result<HostImage> {
    let texture = view.texture();
    let format = match texture.format() {
        _ if !texture.usage().contains(needed) => bail!("the texture lacks {needed:?}"),
        TextureFormat::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        TextureFormat::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
        other => bail!("this example has no Vulkan name for {other:?}"),
    };
    let transition = wgpu::TextureTransition { texture, selector: None, state: tracked };
    encoder.transition_resources([].into_iter(), [transition].into_iter());

    let size = uvec2(texture.width(), texture.height());
    // SAFETY: wgpu made the handles as they are described here, and the caller keeps them alive.
    unsafe {
        let image = texture.as_hal::<Vulkan>().context(NOT_VULKAN)?.raw_handle();
        let view = view.as_hal::<Vulkan>().context(NOT_VULKAN)?.raw_handle();
        let described = ImageDesc::new(image, view, format, size, usage, [state; 2]);
        // A renderer's alpha seldom means coverage.
        Ok(HostImage::new(ImageDesc { alpha: Alpha::Ignored, ..described }))
    }
}
