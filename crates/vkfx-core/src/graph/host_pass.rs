//! Passes that a host records itself, and for which the graph supplies barriers, memory and timings.

use std::fmt;

use ash::vk;
use glam::UVec2;

use super::{Buffer, BufferState, GraphError, Image, ImageState, RenderGraph};

/// Declares the images and buffers that a host's pass uses. A pass with attachments is a raster pass.
#[derive(Clone, Debug, Default)]
#[must_use = "a pass runs only when it is given to `Graph::pass`"]
pub struct HostPass {
    pub(crate) name: &'static str,
    images: Vec<(Image, ImageState)>,
    buffers: Vec<(Buffer, BufferState)>,
    pub(crate) colors: Vec<(Image, Option<[f32; 4]>)>,
    pub(crate) depth: Option<(Image, Option<f32>)>,
}

impl HostPass {
    /// A pass that uses nothing yet. The name shows in plans and timings.
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    /// Declares that the pass uses an image in this state. The usage flags that the image needs are derived
    /// from the state's access mask.
    pub fn image(mut self, image: Image, state: ImageState) -> Self {
        self.images.push((image, state));
        self
    }

    /// Uses a buffer.
    pub fn buffer(
        mut self,
        buffer: Buffer,
        stages: vk::PipelineStageFlags2,
        access: vk::AccessFlags2,
    ) -> Self {
        self.buffers.push((buffer, BufferState { stages, access }));
        self
    }

    /// Adds a colour attachment. It is cleared to `clear`, or loaded if that is `None`.
    pub fn color(mut self, image: Image, clear: Option<[f32; 4]>) -> Self {
        self.colors.push((image, clear));
        self.image(image, ImageState::COLOR_ATTACHMENT)
    }

    /// Sets the depth attachment. It is cleared to `clear`, or loaded if that is `None`.
    pub fn depth(mut self, image: Image, clear: Option<f32>) -> Self {
        self.depth = Some((image, clear));
        self.image(image, ImageState::DEPTH_ATTACHMENT)
    }

    pub(crate) fn attachments(&self) -> impl Iterator<Item = Image> {
        self.colors.iter().map(|(image, _)| *image).chain(self.depth.map(|(image, _)| image))
    }

    pub(crate) fn uses(&self) -> impl Iterator<Item = (usize, ImageState)> {
        let images = self.images.iter().map(|&(image, state)| (image.index(), state));
        images.chain(self.buffers.iter().map(|&(buffer, state)| (buffer.index(), state.into())))
    }
}

/// The Vulkan objects behind an image or a buffer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Handles {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub buffer: vk::Buffer,
    /// This and the layer are 0 except in a host's image.
    pub mip_level: u32,
    pub array_layer: u32,
}

/// Given to the closure that records a host's pass. The Vulkan handles that it returns are valid for this
/// frame only, and are null for resources that the pass did not declare.
pub struct PassContext<'a> {
    /// The engine's device.
    pub device: &'a ash::Device,
    /// The command buffer, with the pass's barriers recorded, and its rendering begun if it has
    /// attachments.
    pub commands: vk::CommandBuffer,
    pub(crate) pass: &'a HostPass,
    pub(crate) handles: &'a dyn Fn(usize) -> Handles,
}

impl PassContext<'_> {
    /// The Vulkan image behind a handle.
    pub fn image(&self, image: Image) -> vk::Image {
        self.image_handles(image).image
    }

    /// The Vulkan image view behind a handle.
    pub fn view(&self, image: Image) -> vk::ImageView {
        self.image_handles(image).view
    }

    /// The Vulkan buffer behind a handle.
    pub fn buffer(&self, buffer: Buffer) -> vk::Buffer {
        let is_declared = self.pass.buffers.iter().any(|(declared, _)| *declared == buffer);
        if is_declared { (self.handles)(buffer.index()).buffer } else { vk::Buffer::null() }
    }

    fn image_handles(&self, image: Image) -> Handles {
        let is_declared = self.pass.images.iter().any(|(declared, _)| *declared == image);
        if is_declared { (self.handles)(image.index()) } else { Handles::default() }
    }
}

/// The host's closure that records a pass.
pub(crate) struct Recorder(pub Box<dyn Fn(&PassContext) + Send + Sync>);

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Recorder")
    }
}

impl RenderGraph {
    pub(crate) fn check_pass(&self, pass: &HostPass) -> Result<(), GraphError> {
        pass.images.iter().try_for_each(|(image, _)| self.resource(*image).map(drop))?;
        let area =
            |image: Image| -> [UVec2; 2] { [self.resources[image.index()].offset(), image.size] };
        let used: Vec<usize> = pass.uses().map(|(index, _)| index).collect();
        if pass.buffers.iter().any(|(buffer, _)| buffer.graph != self.id) {
            Err(GraphError::ForeignImage)
        } else if (1..used.len()).any(|count| used[..count].contains(&used[count])) {
            Err(GraphError::Pass(pass.name.into(), "declares an image or a buffer twice"))
        } else if pass
            .attachments()
            .zip(pass.attachments().skip(1))
            .any(|(a, b)| area(a) != area(b))
        {
            Err(GraphError::Pass(pass.name.into(), "has attachments of different sizes or origins"))
        } else {
            Ok(())
        }
    }
}
