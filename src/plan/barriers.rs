//! Derives a barrier for every hazard and layout change, and for nothing else.

use ash::vk;

use super::{Pass, Plan, Resource, ResourceId};
use crate::ImageState;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Barrier {
    pub resource: ResourceId,
    pub from: ImageState,
    pub to: ImageState,
}

/// A resource, as the passes so far have left it.
#[derive(Clone, Copy)]
struct Tracker {
    resource: ResourceId,
    /// The uses since the last barrier.
    last: ImageState,
    /// The stages that can read it as `last` does without another barrier.
    readers: vk::PipelineStageFlags2,
}

impl Tracker {
    fn new(resource: ResourceId, last: ImageState) -> Self {
        Self { resource, last, readers: last.stages }
    }

    /// Moves on to another use, and gives the barrier that it needs.
    fn advance(&mut self, to: ImageState) -> Option<Barrier> {
        let Self { resource, last, readers } = *self;
        let reads_again =
            last.layout == to.layout && !last.writes() && last.access.contains(to.access);
        if reads_again && readers.contains(to.stages) {
            self.last.stages |= to.stages;
            return None;
        }
        *self = Self::new(resource, to);
        if reads_again {
            self.readers |= readers;
        }
        // Only writes have anything to make available.
        Some(Barrier { resource, from: ImageState { access: last.written(), ..last }, to })
    }
}

pub(super) fn derive(plan: &mut Plan) {
    let Plan { passes, resources, placement, opening, closing, .. } = plan;
    let start = |(id, resource): (_, &Resource)| {
        Tracker::new(
            id,
            resource.origin.states().map_or(resource.class.earlier, |[before, _]| before),
        )
    };
    let mut trackers: Vec<Tracker> = resources.iter().enumerate().map(start).collect();
    let mut contents = vec![None; resources.len()];
    for pass in passes {
        let Pass { work, barriers } = pass;
        work.for_each_use(|item, state| {
            let id = placement[item].expect("placed from the same uses");
            let tracker = &mut trackers[id];
            match contents[id].replace(item) {
                // First uses wait together at the start, so that they part no independent passes.
                None => opening.extend(tracker.advance(state)),
                Some(held) => {
                    if held != item {
                        tracker.last = tracker.last.discarded();
                    }
                    if let Some(barrier) = tracker.advance(state) {
                        barriers.push(barrier);
                    }
                }
            }
        });
    }
    for (tracker, resource) in trackers.iter_mut().zip(resources) {
        closing.extend(resource.origin.states().and_then(|[_, after]| tracker.advance(after)));
    }
}
