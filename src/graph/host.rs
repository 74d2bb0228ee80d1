//! What a host lends to a graph.

use ash::vk;
use glam::UVec2;

use super::texel::Texel;
use super::{
    Buffer, BufferState, ColorSpace, Graph, GraphError, Image, ImageState, Item, Origin, Shape,
};
use crate::Alpha;

/// The part of an image that holds the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its top left pixel.
    pub origin: UVec2,
    /// Its size in this frame.
    pub size: UVec2,
    /// The largest that it will be. Working images are made for this, so that `size` can change
    /// on every frame.
    pub max_size: UVec2,
}

/// A host's image, described whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDesc {
    /// The image.
    pub image: vk::Image,
    /// A 2D view of its first level and layer; for depth, of that aspect alone.
    pub view: vk::ImageView,
    /// The view's format.
    pub format: vk::Format,
    /// The size of the whole image.
    pub size: UVec2,
    /// The view's usage.
    pub usage: vk::ImageUsageFlags,
    /// It must be one.
    pub samples: vk::SampleCountFlags,
    /// Without one, the picture is the whole image.
    pub region: Option<Region>,
    /// How its values relate to light.
    pub color_space: ColorSpace,
    /// What its fourth channel means.
    pub alpha: Alpha,
    /// Its last use before the graph.
    pub before: ImageState,
    /// Its first use after the graph.
    pub after: ImageState,
}

impl ImageDesc {
    /// A whole image with one sample and premultiplied alpha: sRGB if it has 8 or 10 bits, and
    /// otherwise linear.
    pub fn new(
        image: vk::Image,
        view: vk::ImageView,
        format: vk::Format,
        size: UVec2,
        usage: vk::ImageUsageFlags,
        [before, after]: [ImageState; 2],
    ) -> Self {
        let Texel { color_space, alpha, .. } = Texel::usual(format);
        let (samples, region) = (vk::SampleCountFlags::TYPE_1, None);
        Self {
            image,
            view,
            format,
            size,
            usage,
            samples,
            region,
            color_space,
            alpha,
            before,
            after,
        }
    }

    fn check(&self) -> Result<(), GraphError> {
        let outside =
            |region: &Region| region.origin.saturating_add(region.size).cmpgt(self.size).any();
        let misread =
            Texel::usual(self.format).has_srgb_format() && self.color_space != ColorSpace::Srgb;
        let faults = [
            (self.image == vk::Image::null(), "its image handle is null"),
            (self.view == vk::ImageView::null(), "its view handle is null"),
            (self.samples != vk::SampleCountFlags::TYPE_1, "it is multisampled; resolve it first"),
            (self.region.as_ref().is_some_and(outside), "its region reaches outside it"),
            (
                self.after.layout == vk::ImageLayout::UNDEFINED,
                "its layout after the graph is UNDEFINED",
            ),
            (misread, "its format is sRGB, and its colour space is not"),
        ];
        faults
            .into_iter()
            .find(|(found, _)| *found)
            .map_or(Ok(()), |(_, why)| Err(GraphError::HostImage(why)))
    }
}

/// An image that a host has vouched for.
#[derive(Clone, Copy, Debug)]
pub struct HostImage(ImageDesc);

impl HostImage {
    /// # Safety
    /// The description is true of an image on the device that records the graph, owned by the
    /// engine's queue family. The image and its view outlive the frame.
    pub unsafe fn new(description: ImageDesc) -> Self {
        Self(description)
    }
}

/// A buffer that a host has vouched for.
#[derive(Clone, Copy, Debug)]
pub struct HostBuffer {
    buffer: vk::Buffer,
    states: [BufferState; 2],
}

impl HostBuffer {
    /// A buffer, with its last use before the graph and its first use after it.
    ///
    /// # Safety
    /// It belongs to the device that records the graph and to the engine's queue family, and
    /// outlives the frame.
    pub unsafe fn new(buffer: vk::Buffer, states: [BufferState; 2]) -> Self {
        Self { buffer, states }
    }
}

impl Graph {
    /// A host's image, to read, to write, or both. Each is lent to a graph once.
    pub fn host_image(&mut self, HostImage(image): HostImage) -> Image {
        let twice = self
            .has(|origin| matches!(origin, Origin::HostImage(other) if other.image == image.image));
        let once = if twice {
            Err(GraphError::HostImage("it was lent already; use that handle"))
        } else {
            Ok(())
        };
        self.note(image.check().and(once));
        if let Some(Region { size, max_size, .. }) = image.region {
            self.headroom = self
                .headroom
                .max(max_size.min(image.size).as_vec2() / size.max(UVec2::ONE).as_vec2());
            self.largest_region = Some(self.largest_region.unwrap_or_default().max(max_size));
        }
        let ImageDesc { format, color_space, alpha, .. } = image;
        let size = image.region.map_or(image.size, |region| region.size);
        self.add_image(size, Texel { format, color_space, alpha }, Origin::HostImage(image))
    }

    /// A host's buffer, for its own passes. Each is lent to a graph once.
    pub fn host_buffer(&mut self, HostBuffer { buffer, states }: HostBuffer) -> Buffer {
        let twice =
            self.has(|origin| matches!(origin, Origin::HostBuffer(other, _) if *other == buffer));
        if twice || buffer == vk::Buffer::null() {
            self.fail(GraphError::HostBuffer);
        }
        self.add_buffer(vk::WHOLE_SIZE, Origin::HostBuffer(buffer, states.map(Into::into)))
    }

    /// Makes a working image a host's image of the same shape, after passes have been declared on it.
    /// So the code that declares them never holds the host's handles.
    pub fn redirect(&mut self, working: Image, HostImage(image): HostImage) {
        let fits = |item: &Item| {
            item.shape == Shape::Image { size: image.size, format: image.format }
                && image.usage.contains(item.usage)
        };
        match self.items.get_mut(working.index).filter(|item| fits(item)) {
            Some(item) => item.origin = Origin::HostImage(image),
            None => self.fail(GraphError::ForeignImage),
        }
    }

    fn has(&self, wanted: impl Fn(&Origin) -> bool) -> bool {
        self.items.iter().any(|item| wanted(&item.origin))
    }
}
