//! Converts pictures to the conventions of a shader's source engine (the engine that it was written for),
//! and converts the shader's output back.
//!
//! Both directions are steps, so they fuse with the effects before and after.

use glam::{UVec2, Vec4};
use vkfx_assets::{Alpha, ColorSpace, Format, Layout, Space};
use vkfx_ir::{BlendEquation, ImageOrigin, LevelBlur, RasterOutput};

use super::textures::Arrangement;
use crate::effect::{Graph, Layer, Picture, Precision};
use crate::generated::calls;
use crate::graph::Image;

/// The largest error, in 8-bit codes, that storing a colour in half floats or in full floats introduces.
const HALF_ERROR: f32 = 0.125;
const FULL_ERROR: f32 = 0.001;

/// The layout of an image that a raster shader reads or draws. Where the source engine clips at white, this
/// is 16-bit UNORM, which holds every 8-bit code exactly and adds no banding to gradients.
pub(super) fn layout(g: &Graph, clips: bool) -> Layout {
    if clips { Layout::SRGB16 } else { g.settings().precision.layout() }
}

/// The distance, in codes, within which a value is snapped to an exact 8-bit code. Snapping undoes rounding
/// errors, which matters because shaders compare colours with key colours, and because pixels that a shader
/// leaves alone should not be dithered.
fn snap(g: &Graph, space: Space) -> f32 {
    match (space, g.settings().precision) {
        (Space::Linear, _) => 0.0,
        (Space::Gamma, Precision::Half) => HALF_ERROR,
        (Space::Gamma, Precision::Full) => FULL_ERROR,
    }
}

/// A picture as the source engine's texture would hold it.
pub(super) fn to_source(g: &mut Graph, picture: Picture, space: Space, how: Arrangement) -> Image {
    // If the picture came straight from a suitable bitmap, use the bitmap. It needs no conversion, and
    // still has the colours of transparent pixels, which premultiplying destroys.
    let stored = g.bitmap_behind(picture).filter(|&(_, Layout { format, color_space, alpha })| {
        (space, color_space) == (Space::Gamma, ColorSpace::Srgb)
            && matches!(format, Format::Rgba8 | Format::Rgba16)
            && alpha != Alpha::Premultiplied
    });
    match stored {
        Some((image, layout)) => {
            let layer = match layout.alpha {
                Alpha::Ignored => g.step_layer("in", calls::MakeOpaque {}),
                _ if how == Arrangement::default() => return image,
                _ => g.unchanged_layer("in"),
            };
            g.store_over(layer, image, layout, how)
        }
        None => {
            let (linear, snap) = (space == Space::Linear, snap(g, space));
            let layer = g.step_layer("in", calls::ToSource { linear, snap });
            g.store_over(layer, picture.color, layout(g, !linear), how)
        }
    }
}

/// A copy of a converted picture, with mipmaps that are blurred as the source engine blurs them.
pub(super) fn with_blurred_levels(
    g: &mut Graph,
    first: Image,
    space: Space,
    blur: LevelBlur,
) -> Image {
    let [across, down] = blur.weights().map(Vec4::from);
    let stride = blur.stride().into();
    let next = |&above: &Image| {
        (above.size() != UVec2::ONE).then(|| {
            let above_size = above.size().as_vec2();
            let call = calls::BlurredLevel { above_size, across, down, stride, above };
            let layer = g.step_layer("level", call);
            let level =
                g.image((above.size() / 2).max(UVec2::ONE), layout(g, space == Space::Gamma));
            g.draw_into(layer, level)
        })
    };
    let levels = std::iter::successors(Some(first), next).collect();
    g.graph.mipmapped(levels)
}

/// The clear colour for the last pass, so that discarded pixels add nothing to the blend: white for
/// multiplication, and otherwise transparent black.
pub(super) fn nothing_drawn(output: RasterOutput) -> Vec4 {
    if output.blend == BlendEquation::Multiply { Vec4::ONE } else { Vec4::ZERO }
}

/// The layer that converts the last pass's output to the working space, applying the source engine's blend
/// equation unless that is `Replace`.
pub(super) fn layer(g: &mut Graph, output: RasterOutput, drawn: Image) -> Layer {
    let (linear, upside_down) =
        (output.space == Space::Linear, output.origin == ImageOrigin::BottomLeft);
    let (opaque, straight) = (output.alpha == Alpha::Ignored, output.alpha == Alpha::Straight);
    let (covers, adds, multiplies) = match output.blend {
        BlendEquation::Replace => {
            let call = calls::FromSource { drawn, linear, upside_down, opaque, straight };
            return g.step_layer("out", call);
        }
        BlendEquation::Over => (1.0, 1.0, false),
        BlendEquation::Add => (0.0, 1.0, false),
        BlendEquation::Subtract => (0.0, -1.0, false),
        BlendEquation::Multiply => (0.0, 0.0, true),
    };
    let call = calls::BlendAsSource {
        snap: if output.clips { 0.0 } else { snap(g, output.space) },
        drawn,
        linear,
        upside_down,
        opaque,
        straight,
        covers,
        adds,
        multiplies,
    };
    g.step_layer("out", call)
}
