//! Handles to images, and the images that a host lends.

use ash::vk;
use glam::{UVec2, Vec3};

use super::EffectError;
use crate::{Bitmap, Camera, Layout};

/// A handle to an image in one [`Graph`](crate::Graph). Each is written at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub(crate) index: usize,
    pub(crate) size: UVec2,
}

impl Image {
    /// Width and height in pixels.
    pub fn size(self) -> UVec2 {
        self.size
    }
}

/// What effects take and return.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    /// Premultiplied colour in the working space.
    pub color: Image,
    /// What is known of the scene. It follows the colour through a chain.
    pub scene: Scene,
}

/// What a picture may carry beside its colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    /// Depth-buffer values, at the size of the colour.
    pub depth: Option<Image>,
    /// The camera that saw the picture.
    pub camera: Option<Camera>,
    /// The direction towards the sun, in world space.
    pub sun: Option<Vec3>,
}

impl Picture {
    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.color.size
    }

    /// The depth, for an effect that cannot do without.
    pub fn require_depth(&self) -> Result<Image, EffectError> {
        self.scene.depth.ok_or(EffectError::NeedsDepth)
    }

    /// The camera, for an effect that cannot do without.
    pub fn require_camera(&self) -> Result<Camera, EffectError> {
        self.scene.camera.ok_or(EffectError::NeedsCamera)
    }
}

impl From<Image> for Picture {
    fn from(color: Image) -> Self {
        Self { color, scene: Scene::default() }
    }
}

/// One side of a barrier: how an image was, or will be, used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageState {
    /// The stages that use it.
    pub stages: vk::PipelineStageFlags2,
    /// How they use it.
    pub access: vk::AccessFlags2,
    /// Its layout.
    pub layout: vk::ImageLayout,
}

impl ImageState {
    /// Sampled by a compute shader.
    pub const SAMPLED: Self = Self {
        stages: vk::PipelineStageFlags2::COMPUTE_SHADER,
        access: vk::AccessFlags2::SHADER_SAMPLED_READ,
        layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
    };
    /// Written by a compute shader.
    pub const STORED: Self = Self {
        stages: vk::PipelineStageFlags2::COMPUTE_SHADER,
        access: vk::AccessFlags2::SHADER_STORAGE_WRITE,
        layout: vk::ImageLayout::GENERAL,
    };
    /// The source of a copy.
    pub const COPIED_FROM: Self = Self {
        stages: vk::PipelineStageFlags2::COPY,
        access: vk::AccessFlags2::TRANSFER_READ,
        layout: vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
    };
    /// The destination of a copy.
    pub const COPIED_TO: Self = Self {
        stages: vk::PipelineStageFlags2::COPY,
        access: vk::AccessFlags2::TRANSFER_WRITE,
        layout: vk::ImageLayout::TRANSFER_DST_OPTIMAL,
    };
    /// Never used so far.
    pub const NEW: Self = Self {
        stages: vk::PipelineStageFlags2::NONE,
        access: vk::AccessFlags2::NONE,
        layout: vk::ImageLayout::UNDEFINED,
    };

    /// The same use, with contents that need not be kept.
    pub const fn discarded(self) -> Self {
        Self { layout: vk::ImageLayout::UNDEFINED, ..self }
    }
}

/// An image that a host lends to a graph.
#[derive(Clone, Copy, Debug)]
pub struct HostImage {
    pub(crate) image: vk::Image,
    pub(crate) view: vk::ImageView,
    pub(crate) size: UVec2,
    pub(crate) layout: Layout,
    pub(crate) before: ImageState,
    pub(crate) after: ImageState,
}

impl HostImage {
    /// Describes an image, with its last use before the graph and its first use after it.
    ///
    /// # Safety
    /// `view` is a 2D view of the first level and layer of `image`, which has this size and
    /// format, on the device that records the graph. It has sampled usage if the graph reads it,
    /// and storage usage if the graph writes it. Both outlive the frame. An image is lent to a
    /// graph only once.
    pub unsafe fn new(
        image: vk::Image,
        view: vk::ImageView,
        size: UVec2,
        layout: Layout,
        [before, after]: [ImageState; 2],
    ) -> Self {
        Self { image, view, size, layout, before, after }
    }
}

/// Where an image's memory comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The engine's pool.
    Working,
    /// The pool; it is copied to the host at the end.
    Readback,
    /// Uploaded once.
    Bitmap(Bitmap),
    Host(HostImage),
}

#[derive(Clone, Debug)]
pub(crate) struct ImageInfo {
    pub size: UVec2,
    pub layout: Layout,
    pub origin: Origin,
    pub written: bool,
    pub read: bool,
}
