//! Into and out of the working space, by steps that fuse with their neighbours.

use glam::UVec2;
use smallvec::SmallVec;

use super::{Graph, Image, Node, Picture, Precision, Space};
use crate::generated::calls;
use crate::{Alpha, Bitmap, Encoding, Format, Layout};

impl Graph {
    /// A transparent picture.
    pub fn canvas(&mut self, size: UVec2) -> Picture {
        let color = self.color_image(size);
        self.add_node(Node { label: self.label("canvas"), output: Some(color), ..Node::default() });
        color.into()
    }

    /// A bitmap, decoded.
    pub fn load(&mut self, bitmap: &Bitmap) -> Picture {
        let image = self.bitmap(bitmap);
        self.import(image)
    }

    /// A bitmap if there is one, and otherwise a transparent picture of this size.
    pub fn load_or_canvas(&mut self, bitmap: Option<&Bitmap>, size: UVec2) -> Picture {
        match bitmap {
            Some(bitmap) => self.load(bitmap),
            None => self.canvas(size),
        }
    }

    /// An image, decoded as its layout says. One that holds working values is read in place.
    pub fn import(&mut self, image: Image) -> Picture {
        let layout = self.layout(image);
        let mut steps = SmallVec::new();
        if self.needs_curve(layout) {
            if layout.alpha == Alpha::Premultiplied {
                steps.push(self.step_call(calls::Unpremultiply {}));
            }
            steps.push(self.step_call(calls::DecodeSrgb {}));
        }
        if layout.alpha == Alpha::Ignored {
            steps.push(self.step_call(calls::MakeOpaque {}));
        } else if layout.alpha == Alpha::Straight || self.needs_curve(layout) {
            steps.push(self.step_call(calls::Premultiply {}));
        }
        if layout.format == Format::RgbaF32 && self.settings.precision == Precision::Half {
            steps.push(self.step_call(calls::HoldToHalf {}));
        }
        if steps.is_empty() {
            return image.into();
        }
        let color = self.color_image(image.size);
        let (input, output) = (Some(image), Some(color));
        self.add_node(Node {
            label: self.label("decode"),
            steps,
            input,
            output,
            ..Node::default()
        });
        color.into()
    }

    /// Encodes a picture into `target`, as its layout says.
    pub fn export(&mut self, picture: Picture, target: Image) {
        self.require_size("depth", picture.scene.depth, picture.size());
        self.require_size("target", Some(target), picture.size());
        let layout = self.layout(target);
        let mut steps = SmallVec::new();
        if layout.alpha == Alpha::Ignored {
            steps.push(self.step_call(calls::MakeOpaque {}));
        } else if layout.alpha == Alpha::Straight || self.needs_curve(layout) {
            steps.push(self.step_call(calls::Unpremultiply {}));
        }
        if self.needs_curve(layout) {
            steps.push(self.step_call(calls::EncodeSrgb {}));
            if layout.alpha == Alpha::Premultiplied {
                steps.push(self.step_call(calls::Premultiply {}));
            }
        }
        if layout.format == Format::Rgba8 && self.settings.dither {
            steps.push(self.step_call(calls::Dither {}));
        }
        let label = self.label(if steps.is_empty() { "store" } else { "encode" });
        let (input, output) = (Some(picture.color), Some(target));
        self.add_node(Node { label, steps, input, output, ..Node::default() });
    }

    /// Encodes a picture and brings it back in [`Report::downloads`](crate::Report::downloads).
    pub fn download(&mut self, picture: Picture, layout: Layout) {
        let target = self.readback_image(picture.size(), layout);
        self.export(picture, target);
    }

    /// A foreign handle gets any layout here, and its error when it is used.
    fn layout(&self, image: Image) -> Layout {
        self.images.get(image.index).map_or(Layout::HALF, |info| info.layout)
    }

    fn needs_curve(&self, layout: Layout) -> bool {
        layout.encoding == Encoding::Srgb && self.settings.space == Space::Linear
    }
}
