//! What a dispatch's pipeline is specialised for, beside its shaders.

use super::Dispatch;
use crate::graph::NeedsInput;
use crate::{Format, Graph, Precision, Space};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Traits {
    /// Whether the first image that it writes holds half floats.
    pub half_output: bool,
    pub has_input: bool,
    pub linear_space: bool,
    /// Whether its [`Rare`](crate::shader::Rare) flags are all clear, and compiled away.
    pub usual: bool,
    /// Which of its steps' images is the picture's depth.
    pub depth_image: Option<u8>,
}

impl Traits {
    /// Of a pass that writes a working picture and has no input.
    pub fn alone(graph: &Graph) -> Self {
        Self {
            half_output: graph.settings().precision == Precision::Half,
            linear_space: graph.settings().space == Space::Linear,
            ..Self::default()
        }
    }

    pub fn of(graph: &Graph, dispatch: &Dispatch) -> Self {
        let texel = |image: crate::Image| graph.items[image.index].texel;
        let output = dispatch.writes().next();
        let is_depth = |image: &Option<crate::Image>| {
            image.is_some_and(|image| texel(image).is_depth() && image.size == dispatch.size())
        };
        // Depth is fetched along with the picture, so only by a pass that may have one.
        let has_picture =
            dispatch.input().is_some() || dispatch.nodes[0].needs_input != NeedsInput::Fixed;
        let steps = dispatch.steps().filter(|_| has_picture);
        let mut images = steps.flat_map(|call| &call.arguments.images);
        Self {
            half_output: output.is_some_and(|image| texel(image).format == Format::RgbaF16.into()),
            has_input: dispatch.input().is_some(),
            usual: rare(dispatch) == Some(false),
            depth_image: images.position(is_depth).map(|position| position as u8),
            ..Self::alone(graph)
        }
    }

    /// All that other values could give a dispatch.
    pub fn alternatives(dispatch: &Dispatch) -> impl Iterator<Item = Self> + use<> {
        let general = Self { usual: false, ..dispatch.traits };
        let (flipped, has_input) = match dispatch.nodes[0].needs_input {
            NeedsInput::Fixed => (None, general.has_input),
            NeedsInput::ByBlend { usually } => {
                (Some(Self { has_input: !general.has_input, ..general }), usually)
            }
        };
        let usual = rare(dispatch).map(|_| Self { usual: true, has_input, ..general });
        [Some(general), flipped, usual].into_iter().flatten()
    }
}

/// Whether a rare flag is set, if the dispatch has any.
fn rare(dispatch: &Dispatch) -> Option<bool> {
    dispatch.arguments().filter_map(|arguments| arguments.rare).max()
}
