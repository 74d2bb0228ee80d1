//! Passes that draw with a vertex and a fragment shader which were compiled at run time.

use std::fmt;
use std::sync::{Arc, Weak};

use ash::vk;
use glam::Vec4;

use super::node::Command;
use super::texel::{aspects, channels};
use super::{Graph, GraphError, Image, ImageState, Item, Origin, bounds};

/// A vertex and a fragment shader. An engine keeps their pipelines until the last clone is gone.
#[derive(Clone)]
pub(crate) struct RasterShader(pub Arc<Modules>);

pub(crate) struct Modules {
    pub vertex: Vec<u32>,
    pub fragment: Vec<u32>,
    pub vertices: u32,
}

impl RasterShader {
    /// The most images that it can sample.
    pub const MAX_IMAGES: usize = 16;
    /// The largest uniform block, in bytes.
    pub const MAX_UNIFORM_BYTES: usize = 16 << 10;

    /// Shaders that draw triangles from so many `vertices`, with no vertex buffer. Every index
    /// into an array, a vector or a matrix is held to its bounds, whatever the device's features.
    ///
    /// # Safety
    /// Both are valid SPIR-V for Vulkan 1.3 without optional features, start at `main`, and fit
    /// each other. They use only set 0: a uniform block within the limit at binding 0, and single
    /// float `sampler2D`s at bindings 1 to 16. The output at location 0 is of floats.
    pub unsafe fn new(vertex: &[u32], fragment: &[u32], vertices: u32) -> Self {
        let [vertex, fragment] = [vertex, fragment].map(bounds::clamp_indices);
        Self(Arc::new(Modules { vertex, fragment, vertices }))
    }

    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn watch(&self) -> Weak<Modules> {
        Arc::downgrade(&self.0)
    }
}

impl fmt::Debug for RasterShader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RasterShader").finish_non_exhaustive()
    }
}

/// How a raster pass samples an image. Coordinates run from 0 to 1, from its first pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    /// Whether it blends neighbouring pixels. Depth is never blended.
    pub smooth: bool,
    /// Whether it blends between the levels of a [`mipmapped`](Graph::mipmapped) image.
    pub mipmaps: bool,
    /// What lies beyond the edges.
    pub wrap: Wrap,
}

/// What lies beyond the edges of a sampled image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    /// The nearest pixel.
    Clamp,
    /// The image again.
    Repeat,
}

/// One draw of a [`RasterShader`].
pub(crate) struct RasterPass {
    /// What draws.
    pub shader: RasterShader,
    /// Gives the start of its uniform block when it is recorded, from the number of frames that
    /// `history` has seen before this one. Only the engine knows that.
    pub uniforms: Box<dyn Fn(Option<u32>) -> Vec<[u32; 4]> + Send + Sync>,
    /// Either image of the history whose frames are counted.
    pub history: Option<Image>,
    /// For bindings 1 and on. One that is left out reads as a single transparent pixel.
    pub images: Vec<Option<(Image, Sampling)>>,
    /// Clip y of −1 is its first row.
    pub target: Image,
    /// What the target holds where nothing is drawn. Without it, a history's image keeps its contents.
    pub clear: Option<Vec4>,
}

impl fmt::Debug for RasterPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pass = f.debug_struct("RasterPass");
        pass.field("images", &self.images).field("target", &self.target).finish_non_exhaustive()
    }
}

impl RasterPass {
    pub(super) fn for_each_use(&self, mut visit: impl FnMut(usize, ImageState)) {
        self.sampled().for_each(|image| visit(image.index, ImageState::RASTER_SAMPLED));
        visit(self.target.index, ImageState::COLOR_ATTACHMENT);
    }

    fn sampled(&self) -> impl Iterator<Item = Image> {
        self.images.iter().flatten().map(|&(image, _)| image)
    }
}

impl Graph {
    /// Draws. `part` names the pass within the effect being applied.
    pub(crate) fn raster(&mut self, part: &str, pass: RasterPass) {
        match self.check_raster(part, &pass) {
            Ok(()) => self.add_movable(part, Command::Raster(pass)),
            Err(error) => self.fail(error),
        }
    }

    /// An image with mipmaps, for a raster pass to sample. Its first levels are copies of these, and
    /// its format is the last one's.
    pub(crate) fn mipmapped(&mut self, levels: Vec<Image>) -> Image {
        let (image, last) = (levels[0], levels[levels.len() - 1]);
        let texel = self.whole_item(last, "mipmaps").map(|item| item.texel);
        let Ok(texel) = texel.map_err(|error| self.fail(error)) else { return image };
        let copy = self.add_image(image.size, texel, Origin::Working);
        self.items[copy.index].mipmapped = true;
        self.add_movable("mipmaps", Command::Mipmap(levels, copy));
        copy
    }

    fn check_raster(&self, part: &str, pass: &RasterPass) -> Result<(), GraphError> {
        pass.sampled().try_for_each(|image| self.whole_item(image, part).map(drop))?;
        let format = self.whole_item(pass.target, part)?.texel.format;
        pass.history.map(|image| self.item(image)).transpose()?;
        if pass.images.len() > RasterShader::MAX_IMAGES {
            Err(GraphError::Pass(part.into(), "samples more than 16 images"))
        } else if aspects(format) != vk::ImageAspectFlags::COLOR {
            Err(GraphError::Format(format))
        } else {
            Ok(())
        }
    }

    /// Coordinates from 0 to 1 span a whole Vulkan image.
    fn whole_item(&self, image: Image, part: &str) -> Result<&Item, GraphError> {
        let item = self.item(image)?;
        if channels(item.texel.format).is_none() {
            Err(GraphError::Format(item.texel.format))
        } else if item.is_region() {
            Err(GraphError::Pass(part.into(), "uses a region of a host's image; copy it first"))
        } else {
            Ok(item)
        }
    }
}
