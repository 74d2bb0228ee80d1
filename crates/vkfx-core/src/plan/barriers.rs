//! Derives a barrier for every hazard and layout change, and for nothing else.
//!
//! The passes are walked in order, tracking the last state of each physical resource. The barriers go to
//! three places: `Plan::opening` for each resource's first use, `Pass::barriers` of the first pass of a batch for
//! later uses, and `Plan::closing` for resources that must be left in a particular state.

use ash::vk;
use smallvec::SmallVec;

use super::{PhysicalId, PhysicalResource, Plan};
use crate::graph::ImageState;

/// An image or buffer memory barrier: `from` is its source scope and old layout, and `to` is its
/// destination scope and new layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Barrier {
    pub resource: PhysicalId,
    pub from: ImageState,
    pub to: ImageState,
}

/// The synchronization state of one physical resource, after the passes visited so far.
#[derive(Clone, Copy)]
struct Tracker {
    resource: PhysicalId,
    /// The combined uses since the last barrier. The next barrier must wait for these.
    last: ImageState,
    /// The stages that are already synchronized with the last write, for the access and layout in `last`.
    /// They can read again without a barrier. Unlike `last.stages`, this set survives a barrier that only
    /// adds another reading stage.
    readers: vk::PipelineStageFlags2,
}

impl Tracker {
    fn new(resource: PhysicalId, last: ImageState) -> Self {
        Self { resource, last, readers: last.stages }
    }

    /// Records the next use, and returns the barrier that must precede it, if one is needed.
    fn advance(&mut self, to: ImageState) -> Option<Barrier> {
        let Self { resource, last, readers } = *self;
        // A read after a read in the same layout is no hazard. It needs a barrier only if its stage has not
        // yet been synchronized with the last write.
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
        // Reads need only an execution dependency, so the source access mask keeps just the writes.
        Some(Barrier { resource, from: ImageState { access: last.written(), ..last }, to })
    }
}

/// Fills in the plan's opening, per-pass and closing barriers.
pub(super) fn derive(plan: &mut Plan) {
    let Plan { passes, resources, placement, opening, closing, .. } = plan;
    // A pooled resource has no known state, so assume the worst that an earlier graph can have left.
    let start = |(id, resource): (_, &PhysicalResource)| {
        Tracker::new(
            id,
            resource.backing.states().map_or(resource.class.earlier, |[before, _]| before),
        )
    };
    let mut trackers: Vec<Tracker> = resources.iter().enumerate().map(start).collect();
    // For each physical resource, the virtual resource that currently occupies it.
    let mut contents = vec![None; resources.len()];
    for batch in passes.chunk_by_mut(|a, b| a.batch == b.batch) {
        let mut barriers = SmallVec::new();
        let mut visit = |resource: usize, state| {
            let id = placement[resource].expect("placed from the same uses");
            let tracker = &mut trackers[id];
            match contents[id].replace(resource) {
                // The barriers for first uses are batched before the first pass. Between passes, they would
                // keep independent passes from overlapping.
                None => opening.extend(tracker.advance(state)),
                Some(previous) => {
                    // Another virtual resource takes over the memory, so the old contents can go.
                    if previous != resource {
                        tracker.last = tracker.last.discarded();
                    }
                    if let Some(barrier) = tracker.advance(state) {
                        barriers.push(barrier);
                    }
                }
            }
        };
        batch.iter().for_each(|pass| pass.work.for_each_use(&mut visit));
        batch[0].barriers = barriers;
    }
    for (tracker, resource) in trackers.iter_mut().zip(resources) {
        closing.extend(resource.backing.states().and_then(|[_, after]| tracker.advance(after)));
    }
}
