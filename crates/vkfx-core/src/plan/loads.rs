//! Fuses steps into the loads of the kernels that read their result, which is then never stored.
//!
//! Each reader binds the steps' input in place of their result, and repeats the steps for every texel that
//! it loads. That pays if the steps are cheap, and the readers load each texel only a few times.

use glam::UVec2;
use smallvec::SmallVec;
use vkfx_assets::{Alpha, ColorSpace, Format, Layout, SampleType};

use super::{Dispatch, Work};
use crate::graph::{Backing, Image, Node, RenderGraph, StepCall};

/// The instructions for each pixel that take about as long as a pass that writes the picture.
const PASS_COST: f32 = 120.0;
/// The instructions that keep a load finite and in range, if it is not so by its format.
const CLAMP_COST: u32 = 12;

/// Nodes that a dispatch runs on each texel that it loads.
#[derive(Clone, Debug)]
pub(crate) struct LoadSteps<'g> {
    pub nodes: SmallVec<[&'g Node; 2]>,
    /// The image that the first node reads, and the one that the last would write.
    pub input: Image,
    pub result: Image,
    /// Whether the result is always finite and in the working range.
    pub bounded: bool,
    cost: u32,
}

impl<'g> LoadSteps<'g> {
    /// The nodes of a dispatch, if other dispatches could repeat them.
    pub fn of(graph: &RenderGraph, dispatch: &Dispatch<'g>) -> Option<Self> {
        if !graph.options.fusion || dispatch.kernel().is_some() || dispatch.loaded.is_some() {
            return None;
        }
        let (input, result) = dispatch.input().zip(dispatch.output())?;
        let cost: u32 = dispatch.steps().map(|call| call.step.cost).sum::<Option<_>>()?;
        let [from, to] = [input, result].map(|image| &graph.resources[image.index()]);
        let working = if graph.options.half_floats { Format::RgbaF16 } else { Format::RgbaF32 };
        let is_working = matches!(to.backing, Backing::Working) && to.format() == working.into();
        let is_aligned =
            input.size == result.size && from.offset() == UVec2::ZERO && !to.upside_down;
        let bounded = to.decoded_from == Some(input) && decodes_into_range(from.layout?);
        let cost = cost + if bounded { 0 } else { CLAMP_COST };
        let nodes = dispatch.nodes.iter().copied().collect();
        (is_working && is_aligned).then_some(Self { nodes, input, result, bounded, cost })
    }

    pub fn calls(&self) -> impl Iterator<Item = &'g StepCall> {
        self.nodes.iter().flat_map(|node| &node.steps)
    }

    /// Whether repeating the nodes this many times for each pixel is cheaper than storing their result.
    pub fn pay_at(&self, loads: f32) -> bool {
        loads * self.cost as f32 <= PASS_COST
    }

    pub fn fit_into(&self, reader: &Dispatch<'g>) -> bool {
        reader.loaded.is_none() && reader.has_room_for(self.calls())
    }
}

/// Whether no texel of this layout can decode to more than a half float holds. Colour that exceeds its alpha is
/// divided by that alpha before the transfer function, which only 8-bit sRGB is sure to survive.
fn decodes_into_range(Layout { format, color_space, alpha }: Layout) -> bool {
    match format.sample_type() {
        SampleType::Unorm8 if color_space == ColorSpace::Srgb => true,
        SampleType::Unorm8 | SampleType::Unorm10 | SampleType::Unorm16 => {
            alpha != Alpha::Premultiplied
        }
        _ => false,
    }
}

/// Removes each dispatch that its readers can repeat for less than it costs.
pub(super) fn fuse(graph: &RenderGraph, work: &mut Vec<Work>) {
    let mut index = 0;
    while let Some((first, later)) = work[index..].split_first_mut() {
        let fused = first.dispatch().and_then(|producer| {
            let steps = LoadSteps::of(graph, producer)?;
            Some((readers(producer, &steps, later)?, steps))
        });
        let Some((readers, steps)) = fused else {
            index += 1;
            continue;
        };
        for position in readers {
            if let Work::Dispatch(reader) = &mut later[position] {
                reader.loaded = Some(Box::new(steps.clone()));
            }
        }
        work.remove(index);
    }
}

/// The positions in `later` of all the work that reads the producer's result, if all of it can repeat the
/// producer's `steps`, and that pays.
fn readers<'g>(
    producer: &Dispatch<'g>,
    steps: &LoadSteps<'g>,
    later: &[Work<'g>],
) -> Option<SmallVec<[usize; 4]>> {
    let (mut readers, mut loads, mut is_overwritten) = (SmallVec::new(), 0.0, false);
    for (position, work) in later.iter().enumerate() {
        let mut uses = 0;
        work.for_each_use(|index, state| {
            uses += usize::from(index == steps.result.index());
            is_overwritten |= state.writes() && producer.uses(index);
        });
        if uses > 0 {
            let reader = work.dispatch().filter(|it| !is_overwritten && steps.fit_into(it))?;
            let counts = reader.loads_of(steps.result).counts();
            // Any other use may filter the image, and steps cannot run before a filter.
            loads += (counts.clone().count() == uses).then(|| counts.sum::<f32>())?;
            readers.push(position);
        }
    }
    (!readers.is_empty() && steps.pay_at(loads)).then_some(readers)
}
