//! What a graph knows of each of its images and buffers.

use ash::vk;
use glam::UVec2;

use super::texel::{Texel, bytes_per_texel};
use super::{History, Image, ImageDesc, ImageState};
use crate::{Bitmap, Layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Image { size: UVec2, format: vk::Format },
    Buffer { bytes: u64 },
}

impl Shape {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Image { size, format } => {
                size.as_u64vec2().element_product() * bytes_per_texel(format)
            }
            Self::Buffer { bytes } => bytes,
        }
    }
}

/// Where its memory comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The engine's pool.
    Working,
    /// The pool; it is copied to the host at the end.
    Readback(Layout),
    /// Uploaded once.
    Bitmap(Bitmap),
    /// One of a history's two images: 0 holds the last frame, and 1 takes this one.
    History(History, usize),
    HostImage(ImageDesc),
    HostBuffer(vk::Buffer, [ImageState; 2]),
}

impl Origin {
    /// For what outlives the graph: its state before, and the one to leave it in.
    pub fn states(&self) -> Option<[ImageState; 2]> {
        match self {
            Self::Working | Self::Readback(_) => None,
            Self::Bitmap(_) => Some([ImageState::SAMPLED; 2]),
            Self::History(..) => Some([History::AT_REST; 2]),
            Self::HostImage(image) => Some([image.before, image.after]),
            Self::HostBuffer(_, states) => Some(*states),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub shape: Shape,
    pub texel: Texel,
    pub origin: Origin,
    /// What its uses need.
    pub usage: vk::ImageUsageFlags,
    /// Every stage that uses it.
    pub stages: vk::PipelineStageFlags2,
    /// Whether a host's pass or a raster pass uses it, which may rely on its exact size.
    pub exposed: bool,
    pub mipmapped: bool,
    /// Whether shaders only fetch from it.
    pub is_table: bool,
    /// Whether the steps that write it store their last row first.
    pub upside_down: bool,
    /// The image that it holds in the working space, if that is all.
    pub decoded_from: Option<Image>,
    pub written: bool,
    pub read: bool,
}

impl Item {
    pub fn new(shape: Shape, texel: Texel, origin: Origin) -> Self {
        let (usage, stages, exposed, mipmapped, written, read) = Default::default();
        Self {
            shape,
            texel,
            origin,
            usage,
            stages,
            exposed,
            mipmapped,
            is_table: false,
            upside_down: false,
            decoded_from: None,
            written,
            read,
        }
    }

    /// Where the picture starts in the Vulkan image.
    pub fn offset(&self) -> UVec2 {
        match &self.origin {
            Origin::HostImage(image) => image.region.map_or(UVec2::ZERO, |region| region.origin),
            _ => UVec2::ZERO,
        }
    }

    /// Whether it is only a part of a Vulkan image.
    pub fn is_region(&self) -> bool {
        matches!(&self.origin, Origin::HostImage(image) if image.region.is_some_and(|r| r.size != image.size))
    }

    pub fn has_contents(&self) -> bool {
        self.written || !matches!(self.origin, Origin::Working | Origin::Readback(_))
    }

    /// The usage that it has. `None` where the engine gives it whatever it needs.
    pub fn given_usage(&self) -> Option<vk::ImageUsageFlags> {
        match &self.origin {
            Origin::HostImage(image) => Some(image.usage),
            Origin::Bitmap(_) => {
                Some(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_SRC)
            }
            _ => None,
        }
    }
}
