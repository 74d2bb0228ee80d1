//! Pictures on their way to another engine's conventions, and its result on the way back.

use glam::{UVec2, Vec4};
use vkfx_dialects::{self as home, LevelBlur, Origin, Program, Space};
use vkfx_param::{Reading, Value, ValueError};

use crate::generated::calls;
use crate::graph::Arrangement;
use crate::{
    Alpha, Bitmap, Encoding, Format, Graph, Image, Layer, Layout, Picture, Precision, Source,
};

/// The furthest that half floats move an 8-bit colour, and that full ones do, in codes.
const HALF_ERROR: f32 = 0.125;
const FULL_ERROR: f32 = 0.001;

/// What stands in for a picture that the user has not given.
pub(super) enum Fallback {
    Input,
    Texel(Bitmap),
    File(Bitmap),
}

impl Fallback {
    pub fn load(picture: &home::Picture) -> Result<Self, ValueError> {
        Ok(match &picture.fallback {
            home::Fallback::Input => Self::Input,
            &home::Fallback::Texel(values) => {
                Self::Texel(Bitmap::from_fn(UVec2::ONE, Layout::HALF, |_| values.into()))
            }
            home::Fallback::File(path) => {
                match Source::from_value(Value::File(path.clone()), Reading::Color)? {
                    Some(Source::File(_, bitmap)) => Self::File(bitmap),
                    _ => return Err(ValueError::WrongType),
                }
            }
        })
    }
}

/// What is read in place of a picture that the user has not given, in words.
pub(super) fn stand_in(picture: &home::Picture) -> String {
    match &picture.fallback {
        home::Fallback::Input => "the input".into(),
        home::Fallback::Texel([0.0, 0.0, 0.0, 0.0]) => "transparent".into(),
        home::Fallback::Texel([0.0, 0.0, 0.0, 1.0]) => "black".into(),
        home::Fallback::Texel([1.0, 1.0, 1.0, 1.0]) => "white".into(),
        home::Fallback::Texel([r, g, b, a]) => format!("the colour {r},{g},{b},{a}"),
        home::Fallback::File(path) => path.display().to_string(),
    }
}

/// Its author's words, and what happens without it.
pub(super) fn about(picture: &home::Picture) -> String {
    let otherwise = stand_in(picture);
    let own =
        if picture.about.is_empty() { "A picture" } else { picture.about.trim_end_matches('.') };
    format!("{own}. If left out, {otherwise}.")
}

/// What holds a picture for a shader, or from one. Where its home clips to white, 16 bits hold each
/// 8-bit code exactly, and add no bands to a gradient.
pub(super) fn layout(g: &Graph, clips: bool) -> Layout {
    if clips { Layout::SRGB16 } else { g.settings().precision.layout() }
}

/// How near to an 8-bit code a working float must be to stand for it. Shaders compare colours with
/// keys, and pixels that they leave alone should not be dithered.
fn snap(g: &Graph, space: Space) -> f32 {
    match (space, g.settings().precision) {
        (Space::Linear, _) => 0.0,
        (Space::Gamma, Precision::Half) => HALF_ERROR,
        (Space::Gamma, Precision::Full) => FULL_ERROR,
    }
}

/// A picture as a texture at home would hold it.
pub(super) fn to_home(g: &mut Graph, picture: Picture, space: Space, how: Arrangement) -> Image {
    // A file's own codes need no conversion, and still have the colours under transparent pixels.
    let stored = g.bitmap_behind(picture).filter(|&(_, Layout { format, encoding, alpha })| {
        (space, encoding) == (Space::Gamma, Encoding::Srgb)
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
            let layer = g.step_layer("in", calls::ToHome { linear, snap });
            g.store_over(layer, picture.color, layout(g, !linear), how)
        }
    }
}

/// A copy of a converted picture, with mipmaps that are blurred as at home.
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
    g.mipmapped(levels)
}

/// The colour that leaves the picture as it is, or else none.
pub(super) fn nothing_drawn(program: &Program) -> Vec4 {
    if program.blend == home::Blend::Multiply { Vec4::ONE } else { Vec4::ZERO }
}

/// The layer for what the last pass drew.
pub(super) fn layer(g: &mut Graph, program: &Program, drawn: Image) -> Layer {
    let (linear, upside_down) =
        (program.space == Space::Linear, program.origin == Origin::BottomLeft);
    let (opaque, straight) =
        (program.alpha == home::Alpha::Ignored, program.alpha == home::Alpha::Straight);
    let (covers, adds, multiplies) = match program.blend {
        home::Blend::Replace => {
            let call = calls::FromHome { drawn, linear, upside_down, opaque, straight };
            return g.step_layer("out", call);
        }
        home::Blend::Over => (1.0, 1.0, false),
        home::Blend::Add => (0.0, 1.0, false),
        home::Blend::Subtract => (0.0, -1.0, false),
        home::Blend::Multiply => (0.0, 0.0, true),
    };
    let call = calls::BlendAtHome {
        snap: if program.clips() { 0.0 } else { snap(g, program.space) },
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
