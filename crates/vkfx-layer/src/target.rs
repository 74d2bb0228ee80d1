//! A swapchain's images as the engine sees them.

use ash::vk::{self, Handle, ImageUsageFlags as Usage};
use glam::{UVec2, uvec2};
use vkfx_chain::Preset;
use vkfx_core::{
    Graph, HostImage, Image, ImageDesc, ImageState, Layout, PipelineBuilder, Settings,
};

use crate::device::Device;
use crate::formats::{can_store_as, layout, view_format};
use crate::messages::Failure;
use crate::options::Options;
use crate::session::Session;

/// What all the images of a swapchain have in common.
#[derive(Clone, Copy)]
pub struct Target {
    pub size: UVec2,
    /// Its format is that of the layer's views.
    pub layout: Layout,
    /// The program's format, or one that it cannot tell from that.
    pub image_format: vk::Format,
    pub view_format: vk::Format,
    /// What the layer needs: to sample the image, and one way to write it.
    pub usage: Usage,
    /// Effects keep a history for each view. A window keeps its view when its swapchain is recreated.
    pub view: u32,
}

impl Target {
    /// The ways to create a swapchain that the layer can work on, fastest first.
    ///
    /// # Safety
    /// `info` is valid for the device.
    pub unsafe fn choices(
        device: &Device,
        info: &vk::SwapchainCreateInfoKHR,
        options: &Options,
    ) -> Result<Vec<Self>, Failure> {
        use vk::PresentModeKHR as Mode;
        let is_shared = [Mode::SHARED_DEMAND_REFRESH, Mode::SHARED_CONTINUOUS_REFRESH];
        let unusual = [
            (info.flags.contains(vk::SwapchainCreateFlagsKHR::PROTECTED), "is protected"),
            (info.image_array_layers > 1, "is stereoscopic"),
            (is_shared.contains(&info.present_mode), "shares its image with the display"),
        ];
        if let Some((_, why)) = unusual.into_iter().find(|(is_so, _)| *is_so) {
            return Err(format!("the swapchain {why}").into());
        }
        let mut surface = vk::SurfaceCapabilitiesKHR::default();
        let query = device.parent.surfaces.get_physical_device_surface_capabilities_khr;
        // SAFETY: as the caller promises.
        unsafe { query(device.physical, info.surface, &mut surface) }.result()?;
        let offered = surface.supported_usage_flags;
        if !offered.contains(Usage::SAMPLED) {
            return Err("the window's images cannot be sampled".into());
        }
        let view_format = view_format(device, info.image_format);
        let can_copy = offered.contains(Usage::TRANSFER_DST);
        let writing = if can_copy { Usage::TRANSFER_DST } else { Usage::COLOR_ATTACHMENT };
        let copied = Self {
            size: uvec2(info.image_extent.width, info.image_extent.height),
            layout: layout(info, view_format)?,
            image_format: info.image_format,
            view_format,
            usage: Usage::SAMPLED | writing,
            view: 0,
        };
        let stored =
            Self { image_format: view_format, usage: Usage::SAMPLED | Usage::STORAGE, ..copied };
        let can_store = offered.contains(Usage::STORAGE)
            && (view_format == info.image_format || !options.keep_format)
            // SAFETY: as the caller promises.
            && unsafe { can_store_as(device, info, view_format) };
        Ok(if can_store { vec![stored, copied] } else { vec![copied] })
    }

    /// The settings for a preset, at time 0.
    pub fn settings(&self, session: &Session, preset: &Preset) -> Settings {
        let (white_nits, fusion) = (session.options.white_nits, session.fusion);
        Settings { view: self.view, white_nits, fusion, ..preset.look.settings(self.layout.format) }
    }

    /// Lends one of the images to a graph.
    ///
    /// # Safety
    /// If the graph is recorded, the handles are those of an image that the program is presenting.
    pub unsafe fn lend(&self, g: &mut Graph, (image, view): (vk::Image, vk::ImageView)) -> Image {
        let (Layout { format, color_space, alpha }, states) =
            (self.layout, [ImageState::PRESENTED; 2]);
        let plain = ImageDesc::new(image, view, format.into(), self.size, self.usage, states);
        let description = ImageDesc { color_space, alpha, name: "swapchain", ..plain };
        // SAFETY: as the caller promises.
        g.host_image(unsafe { HostImage::new(description) })
    }

    /// The graph that applies a preset to one of the images, in place.
    ///
    /// # Safety
    /// As for [`lend`](Self::lend).
    pub unsafe fn graph(
        &self,
        preset: &Preset,
        settings: Settings,
        handles: (vk::Image, vk::ImageView),
    ) -> Graph {
        let mut g = Graph::new(settings);
        // SAFETY: as the caller promises.
        let image = unsafe { self.lend(&mut g, handles) };
        let frame = g.import(image);
        let result = preset.chain.apply(&mut g, frame);
        g.export(result, image);
        g
    }

    /// Builds the pipelines for a preset, and finds any reason why it cannot be applied.
    pub fn prepare(
        &self,
        builder: &PipelineBuilder,
        session: &Session,
        preset: &Preset,
    ) -> Result<(), Failure> {
        if preset.chain.enabled().next().is_none() {
            return Ok(());
        }
        let placeholders = (Handle::from_raw(1), Handle::from_raw(1));
        // SAFETY: the graph is not recorded.
        let graph = unsafe { self.graph(preset, self.settings(session, preset), placeholders) };
        Ok(builder.prepare(&graph)?)
    }
}
