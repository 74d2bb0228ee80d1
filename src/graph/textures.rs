//! Pictures as other engines' shaders sample them: whole images, perhaps upside down.

use super::{Command, Graph, Image, Layer, Node, Origin, Picture};
use crate::Layout;

/// How a picture lies in its image.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Arrangement {
    pub upside_down: bool,
    pub mipmaps: bool,
}

impl Graph {
    /// The bitmap that a picture was decoded from, if nothing else has happened to it.
    pub(crate) fn bitmap_behind(&self, picture: Picture) -> Option<(Image, Layout)> {
        let stored = self.item(picture.color).ok()?.decoded_from?;
        match &self.items[stored.index].origin {
            Origin::Bitmap(bitmap) => Some((stored, bitmap.layout())),
            _ => None,
        }
    }

    /// The same values, in a Vulkan image that holds nothing else.
    pub(crate) fn whole(&mut self, image: Image) -> Image {
        match self.item(image) {
            Ok(item) if item.is_region() => self.copy_of(image, item.texel),
            _ => image,
        }
    }

    /// A layer that is the image under it.
    pub(crate) fn unchanged_layer(&mut self, part: &str) -> Layer {
        Layer::new(Node::new(self.label(part)))
    }

    /// Stores a layer of steps that start from `under`. They join the pass that makes that.
    /// Only raster passes may read the result.
    pub(crate) fn store_over(
        &mut self,
        mut layer: Layer,
        under: Image,
        layout: Layout,
        Arrangement { upside_down, mipmaps }: Arrangement,
    ) -> Image {
        let output = self.image(under.size, layout);
        let item = &mut self.items[output.index];
        (item.upside_down, item.mipmapped) = (upside_down, mipmaps);
        layer.node.input = Some(under);
        self.draw_into(layer, output);
        if mipmaps {
            self.add_movable("mipmaps", Command::Mipmap(Vec::new(), output));
        }
        output
    }
}
