//! Pictures as other engines' shaders sample them: whole images, perhaps upside down.

use super::{Graph, Image, Layer, Node, Origin, Picture};
use crate::Layout;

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
    /// Only a raster pass may read an image that is `upside_down`.
    pub(crate) fn store_over(
        &mut self,
        mut layer: Layer,
        under: Image,
        layout: Layout,
        upside_down: bool,
    ) -> Image {
        let output = self.image(under.size, layout);
        self.items[output.index].upside_down = upside_down;
        layer.node.input = Some(under);
        self.draw_into(layer, output)
    }
}
