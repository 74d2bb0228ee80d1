//! Into and out of the working space, by steps that fuse with their neighbours.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use smallvec::SmallVec;

use super::node::Command;
use super::shader::{Call, Step};
use super::texel::{Channels, Texel, aspects, channels};
use super::{
    ColorSpace, Graph, GraphError, Image, Node, Picture, Precision, Settings, Space, StepCall,
};
use crate::generated::calls;
use crate::{Alpha, Bitmap, Layout};

/// The brightness of 1 in scRGB and in PQ.
const SCRGB_NITS: f32 = 80.0;
const PQ_NITS: f32 = 10_000.0;

/// Collects the steps of one conversion.
struct Steps<'g> {
    g: &'g mut Graph,
    calls: SmallVec<[StepCall; 2]>,
}

impl Steps<'_> {
    fn add_if(&mut self, needed: bool, call: impl Call<Shader = Step>) {
        self.calls.extend(needed.then(|| self.g.step_call(call)));
    }

    /// The curve that shaders must undo or apply. An sRGB format's is another matter.
    fn curve(&self, texel: Texel) -> ColorSpace {
        let by_shader = self.g.settings.space == Space::Linear && !texel.has_srgb_format();
        if by_shader { texel.color_space } else { ColorSpace::Linear }
    }

    fn decode(&mut self, texel: Texel) {
        let Settings { space, precision, white_nits, .. } = self.g.settings;
        let (curve, channels) = (self.curve(texel), channels(texel.format));
        let curved = matches!(curve, ColorSpace::Srgb | ColorSpace::Hdr10);
        let opaque = channels == Some(Channels::SmallFloat);
        self.add_if(curved && texel.alpha == Alpha::Premultiplied, calls::Unpremultiply {});
        self.add_if(space == Space::Gamma && texel.has_srgb_format(), calls::EncodeSrgb {});
        self.add_if(curve == ColorSpace::Srgb, calls::DecodeSrgb {});
        self.add_if(curve == ColorSpace::Hdr10, calls::DecodeHdr10 { gain: PQ_NITS / white_nits });
        self.add_if(curve == ColorSpace::ScRgb, calls::Brighten { gain: SCRGB_NITS / white_nits });
        match texel.alpha {
            Alpha::Ignored => self.add_if(!opaque, calls::MakeOpaque {}),
            alpha => self.add_if(alpha == Alpha::Straight || curved, calls::Premultiply {}),
        }
        self.add_if(
            channels == Some(Channels::Float) && precision == Precision::Half,
            calls::HoldToHalf {},
        );
    }

    /// To the values that the texels hold.
    fn encode(&mut self, texel: Texel) {
        let Settings { space, dither, white_nits, .. } = self.g.settings;
        let (curve, channels) = (self.curve(texel), channels(texel.format));
        let curved = matches!(curve, ColorSpace::Srgb | ColorSpace::Hdr10);
        match texel.alpha {
            Alpha::Ignored => self.add_if(true, calls::MakeOpaque {}),
            alpha => self.add_if(alpha == Alpha::Straight || curved, calls::Unpremultiply {}),
        }
        let in_format = space == Space::Linear && texel.has_srgb_format();
        self.add_if(curve == ColorSpace::Srgb || in_format, calls::EncodeSrgb {});
        self.add_if(curve == ColorSpace::Hdr10, calls::EncodeHdr10 { gain: white_nits / PQ_NITS });
        self.add_if(curve == ColorSpace::ScRgb, calls::Brighten { gain: white_nits / SCRGB_NITS });
        self.add_if(curved && texel.alpha == Alpha::Premultiplied, calls::Premultiply {});
        self.add_if(
            dither && channels == Some(Channels::Unorm8),
            calls::Dither { top_code: 255.0 },
        );
        self.add_if(
            dither && channels == Some(Channels::Unorm10),
            calls::Dither { top_code: 1023.0 },
        );
        self.add_if(channels == Some(Channels::SmallFloat), calls::RoundToSmallFloats {});
    }

    /// Prepares for a copy, which moves bytes. Returns a storage format with texels of their size.
    fn pack(&mut self, texel: Texel, channels: Channels) -> vk::Format {
        self.add_if(texel.has_blue_first(), calls::SwapRedAndBlue {});
        self.add_if(channels == Channels::Unorm10, calls::PackTenBits {});
        self.add_if(channels == Channels::SmallFloat, calls::PackSmallFloats {});
        match channels {
            Channels::Unorm8 | Channels::Unorm10 | Channels::SmallFloat => {
                vk::Format::R8G8B8A8_UNORM
            }
            _ => texel.format,
        }
    }

    /// Prepares for a draw. Returns a storage format that is precise enough.
    fn undo_format(&mut self, texel: Texel, channels: Channels) -> vk::Format {
        self.add_if(texel.has_srgb_format(), calls::DecodeSrgb {});
        let wide = matches!(channels, Channels::Unorm16 | Channels::Float | Channels::Single);
        if wide { Layout::FLOAT } else { Layout::HALF }.format.into()
    }

    fn run(self, name: &'static str, input: Image, output: Image) {
        let Self { g, calls: steps } = self;
        let mut node = Node::new(g.label(name));
        node.overwrites = g.item(output).is_ok_and(|item| item.read || item.written);
        (node.steps, node.input, node.output) = (steps, Some(input), Some(output));
        g.add_node(node);
    }
}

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

    /// An image, decoded as it is described. One that holds working values is read in place.
    pub fn import(&mut self, image: Image) -> Picture {
        let Some((texel, _)) = self.shader_texel(image) else { return image.into() };
        let mut steps = self.steps();
        steps.decode(texel);
        if steps.calls.is_empty() && steps.g.items[image.index].offset() == UVec2::ZERO {
            return image.into();
        }
        let color = steps.g.color_image(image.size);
        steps.run("decode", image, color);
        self.items[color.index].decoded_from = Some(image);
        color.into()
    }

    /// Encodes a picture into `target`, as that is described. It may be the image that the picture
    /// came from. A host's image is stored to, copied to or drawn to: the first that its usage allows.
    pub fn export(&mut self, picture: Picture, target: Image) {
        self.require_size("depth", picture.scene.depth, picture.size());
        self.require_size("target", Some(target), picture.size());
        let Some((texel, channels)) = self.shader_texel(target) else { return };
        let source =
            if picture.color == target { self.copy_of(target, texel) } else { picture.color };
        let usage =
            self.items[target.index].given_usage().unwrap_or(Usage::STORAGE | Usage::TRANSFER_DST);
        let is_color = aspects(texel.format) == vk::ImageAspectFlags::COLOR;

        let mut steps = self.steps();
        steps.encode(texel);
        let (format, part, command): (_, _, fn(Image, Image) -> Command) = if !is_color {
            return self.fail(GraphError::Format(texel.format));
        } else if usage.contains(Usage::STORAGE) && !texel.has_srgb_format() {
            let name = if steps.calls.is_empty() { "store" } else { "encode" };
            return steps.run(name, source, target);
        } else if usage.contains(Usage::TRANSFER_DST) {
            (steps.pack(texel, channels), "copy out", Command::Copy)
        } else if usage.contains(Usage::COLOR_ATTACHMENT) {
            (steps.undo_format(texel, channels), "draw out", Command::Draw)
        } else {
            return self.fail(GraphError::Unwritable);
        };
        let staged = steps.g.raw_image(target.size, format);
        steps.run("encode", source, staged);
        self.add_command(self.label(part), command(staged, target));
    }

    /// Encodes a picture and brings it back in [`Report::downloads`](crate::Report::downloads).
    pub fn download(&mut self, picture: Picture, layout: Layout) {
        let target = self.readback_image(picture.size(), layout);
        self.export(picture, target);
    }

    /// The same values, starting at the first pixel of their Vulkan image, where shaders look.
    pub(super) fn at_corner(&mut self, image: Image) -> Image {
        match self.item(image) {
            Ok(item) if item.offset() != UVec2::ZERO => self.copy_of(image, item.texel),
            _ => image,
        }
    }

    /// An image that shaders can sample for the values that this one stores, in all four channels.
    pub(super) fn as_map(&mut self, image: Image) -> Image {
        let Some((texel, channels)) = self.shader_texel(image) else { return image };
        let mut steps = self.steps();
        steps.add_if(channels == Channels::Single, calls::RedToGrey {});
        steps.add_if(texel.has_srgb_format(), calls::EncodeSrgb {});
        if steps.calls.is_empty() {
            return self.at_corner(image);
        }
        let stored = steps.g.color_image(image.size);
        steps.run("to-map", image, stored);
        stored
    }

    /// A working picture's values as a PNG would hold them, but neither rounded nor clipped.
    pub(super) fn as_in_png(&mut self, color: Image) -> Image {
        let stored = self.color_image(color.size);
        let mut steps = self.steps();
        steps.encode(Layout::SRGB16.into());
        steps.run("to-map", color, stored);
        stored
    }

    pub(super) fn copy_of(&mut self, image: Image, texel: Texel) -> Image {
        let layout =
            if texel.is_depth() { Layout::DEPTH } else { self.settings.precision.layout() };
        let copy = self.image(image.size, layout);
        self.steps().run("crop", image, copy);
        copy
    }

    fn steps(&mut self) -> Steps<'_> {
        Steps { g: self, calls: SmallVec::new() }
    }

    /// `None`, with the error noted, unless shaders can use the image.
    fn shader_texel(&mut self, image: Image) -> Option<(Texel, Channels)> {
        let found = self.item(image).and_then(|item| {
            Ok((
                item.texel,
                channels(item.texel.format).ok_or(GraphError::Format(item.texel.format))?,
            ))
        });
        found.map_err(|error| self.fail(error)).ok()
    }
}
