//! The facts about a dispatch that become specialization constants of its pipeline.

use vkfx_assets::Format;
use vkfx_ir::{Loads, abi};

use super::{Dispatch, LoadSteps};
use crate::graph::{NeedsInput, RenderGraph};

/// The indices, among a dispatch's parameter vectors, of the `Rare` flags that are set. The rest are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SetFlags(pub [u16; abi::MAX_SET_FLAGS]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Specialization {
    /// Whether the first image that the dispatch writes holds half floats.
    pub half_output: bool,
    /// Whether the dispatch reads an input picture.
    pub has_input: bool,
    /// Whether the working space is linear light, as opposed to gamma-encoded values.
    pub linear_space: bool,
    /// The values of the dispatch's [`Rare`](crate::shader::Rare) flags, as constants. With `None` the
    /// pipeline is the general one, which loads them.
    pub fast_path: Option<SetFlags>,
    /// The index, among the steps' images, of the picture's depth, which the kernel can then fetch early.
    pub depth_image: Option<u8>,
    pub loading: Loading,
}

/// Which steps are fused into which of a kernel's loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Loading {
    /// How many of the pipeline's steps, counted from the last.
    pub steps: u8,
    pub input: bool,
    pub image: bool,
    /// Whether their result must be clamped, and if so, whether to the range of half floats.
    pub clamps_to_half: Option<bool>,
}

impl Loading {
    pub fn new(graph: &RenderGraph, steps: &LoadSteps, into: Loads) -> Self {
        Self {
            steps: steps.calls().count() as u8,
            input: into.input.is_some(),
            image: into.image.is_some(),
            clamps_to_half: (!steps.bounded).then_some(graph.options.half_floats),
        }
    }
}

impl Specialization {
    /// The specialization of a standalone pass that writes a working image and has no input.
    pub fn alone(graph: &RenderGraph) -> Self {
        Self {
            half_output: graph.options.half_floats,
            linear_space: graph.options.linear_space,
            ..Self::default()
        }
    }

    pub fn of(graph: &RenderGraph, dispatch: &Dispatch) -> Self {
        let resource = |image: crate::graph::Image| &graph.resources[image.index()];
        let output = dispatch.writes().next();
        let is_depth = |image: &Option<crate::graph::Image>| {
            image.is_some_and(|image| resource(image).is_depth() && image.size == dispatch.size())
        };
        // Depth is fetched together with the input picture, so this applies only to a pass that can have
        // one.
        let has_picture =
            dispatch.input().is_some() || dispatch.nodes[0].needs_input != NeedsInput::Fixed;
        let steps = dispatch.steps().filter(|_| has_picture);
        let mut images = steps.flat_map(|call| &call.arguments.images);
        Self {
            half_output: output
                .is_some_and(|image| resource(image).format() == Format::RgbaF16.into()),
            has_input: dispatch.input().is_some(),
            fast_path: set_flags(dispatch).filter(|_| has_flags(dispatch)),
            depth_image: images.position(is_depth).map(|position| position as u8),
            loading: dispatch.loaded.as_ref().map_or_else(Loading::default, |steps| {
                Loading::new(graph, steps, dispatch.loads_of(steps.result))
            }),
            ..Self::alone(graph)
        }
    }

    /// The specializations that serve the dispatch for any parameter values: the general one, the same with
    /// or without an input if blending decides that, and the fast path for when no flag is set.
    pub fn alternatives(dispatch: &Dispatch) -> impl Iterator<Item = Self> + use<> {
        let general = Self { fast_path: None, ..dispatch.specialization };
        let (flipped, has_input) = match dispatch.nodes[0].needs_input {
            NeedsInput::Fixed => (None, general.has_input),
            NeedsInput::ByBlend { usually } => {
                (Some(Self { has_input: !general.has_input, ..general }), usually)
            }
        };
        let all_clear = Self { fast_path: Some(SetFlags::default()), has_input, ..general };
        [Some(general), flipped, has_flags(dispatch).then_some(all_clear)].into_iter().flatten()
    }
}

fn has_flags(dispatch: &Dispatch) -> bool {
    dispatch.arguments().any(|arguments| arguments.set_flags.is_some())
}

/// Returns `None` if more are set than a pipeline can list.
fn set_flags(dispatch: &Dispatch) -> Option<SetFlags> {
    let (mut set, mut first_vector) = (SetFlags::default(), abi::HEADER_VECTORS as u16);
    let mut slots = set.0.iter_mut();
    for arguments in dispatch.arguments() {
        for position in arguments.set_flags.iter().flatten() {
            *slots.next()? = first_vector + position;
        }
        first_vector += arguments.vectors.len() as u16;
    }
    Some(set)
}
