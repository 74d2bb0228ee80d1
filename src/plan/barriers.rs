//! Derives a barrier for every hazard and layout change, and for nothing else.

use ash::vk;

use super::{Plan, Resource, ResourceId};
use crate::ImageState;
use crate::graph::Origin;

/// The accesses that cannot change an image. Any other may.
const READS: vk::AccessFlags2 = vk::AccessFlags2::from_raw(
    vk::AccessFlags2::SHADER_READ.as_raw()
        | vk::AccessFlags2::SHADER_SAMPLED_READ.as_raw()
        | vk::AccessFlags2::SHADER_STORAGE_READ.as_raw()
        | vk::AccessFlags2::INPUT_ATTACHMENT_READ.as_raw()
        | vk::AccessFlags2::COLOR_ATTACHMENT_READ.as_raw()
        | vk::AccessFlags2::DEPTH_STENCIL_ATTACHMENT_READ.as_raw()
        | vk::AccessFlags2::TRANSFER_READ.as_raw()
        | vk::AccessFlags2::HOST_READ.as_raw()
        | vk::AccessFlags2::MEMORY_READ.as_raw(),
);

/// All that an earlier frame can have done to a working image. Assuming it keeps planning free of
/// state, so a frame can be discarded.
pub(super) const EARLIER_FRAME: ImageState = ImageState {
    stages: vk::PipelineStageFlags2::from_raw(
        ImageState::STORED.stages.as_raw() | ImageState::COPIED_FROM.stages.as_raw(),
    ),
    ..ImageState::STORED.discarded()
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Barrier {
    pub resource: ResourceId,
    pub from: ImageState,
    pub to: ImageState,
}

impl Barrier {
    /// `None` where `to` only repeats a read that the last barrier has already made safe.
    fn between(resource: ResourceId, from: ImageState, to: ImageState) -> Option<Self> {
        let repeats = from.layout == to.layout
            && READS.contains(from.access)
            && from.stages.contains(to.stages)
            && from.access.contains(to.access);
        // Only writes have anything to make available.
        let from = ImageState { access: from.access & !READS, ..from };
        (!repeats).then_some(Self { resource, from, to })
    }
}

pub(super) fn derive(plan: &mut Plan) {
    let Plan { passes, resources, placement, opening, closing, .. } = plan;
    let mut states: Vec<Option<ImageState>> = vec![None; resources.len()];
    for pass in passes {
        let mut barriers = std::mem::take(&mut pass.barriers);
        pass.for_each_use(|image, state| {
            let id = placement[image.index].expect("placed from the same uses");
            let last = states[id].replace(state);
            let from = last.unwrap_or_else(|| initial_state(&resources[id]));
            // A pass writes the whole of a working image, so what it held can go.
            let reused = state == ImageState::STORED && last.is_some();
            let barrier = Barrier::between(id, if reused { from.discarded() } else { from }, state);
            // First uses wait together at the start, so that they part no independent passes.
            if last.is_some() { barriers.extend(barrier) } else { opening.extend(barrier) }
        });
        pass.barriers = barriers;
    }
    for (id, resource) in resources.iter().enumerate() {
        if let Origin::Host(host) = resource.origin {
            closing.extend(Barrier::between(id, states[id].unwrap_or(host.before), host.after));
        }
    }
}

fn initial_state(resource: &Resource) -> ImageState {
    match resource.origin {
        Origin::Working | Origin::Readback => EARLIER_FRAME,
        Origin::Bitmap(_) => ImageState::SAMPLED,
        Origin::Host(host) => host.before,
    }
}
