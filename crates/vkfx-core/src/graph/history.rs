//! Images that last from one frame to the next.

use std::sync::{Arc, Weak};

use ash::vk;
use glam::{UVec2, Vec2};

use super::format::{aspects, shader_format};
use super::{Backing, GraphError, Image, ImageState, RenderGraph};
use crate::generated::calls;

/// Names an image that lasts from one frame to the next. The engine frees the image when the last
/// clone is gone.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Shared by all clones. Its address is the history's identity, and its reference count tells the
    /// engine when to free the images.
    name: Arc<()>,
    /// The view, and the number of the use within that view's graph. One effect's history has separate
    /// images for each combination. A host's history has `[0, 0]`.
    branch: [u32; 2],
    /// The graph's moment, for an effect's history.
    pub(crate) moment: Option<Moment>,
    /// Whether the graph asks for the history to start afresh.
    pub(crate) reset: bool,
}

/// When a frame was drawn. The engine compares it with the previous frame's to detect a frame that is drawn
/// again, or a jump backwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    pub time: f64,
    pub jitter: Vec2,
}

/// Identifies one pair of history images: the address of `History::name`, and the branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HistoryId(usize, [u32; 2]);

impl HistoryId {
    /// Whether this is one of the pairs that `history` has in this view.
    pub(crate) fn belongs_to(self, history: &History, view: u32) -> bool {
        (self.0, self.1[0]) == (history.identity().0, view)
    }
}

impl History {
    /// The state in which a history's images are left between graphs.
    pub(crate) const AT_REST: ImageState =
        ImageState { stages: vk::PipelineStageFlags2::ALL_COMMANDS, ..ImageState::SAMPLED };

    pub(crate) fn identity(&self) -> HistoryId {
        HistoryId(Arc::as_ptr(&self.name).addr(), self.branch)
    }

    /// A weak reference that dies when the last clone of the history is dropped.
    pub(crate) fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.name)
    }
}

impl RenderGraph {
    /// Declares a history's two images: the previous frame's, then the one that this frame writes.
    pub(crate) fn history(
        &mut self,
        history: &History,
        size: UVec2,
        format: vk::Format,
        reset: bool,
    ) -> [Image; 2] {
        if aspects(format) != vk::ImageAspectFlags::COLOR {
            self.fail(GraphError::Format(format));
        }
        if self.histories().any(|other| other.identity() == history.identity()) {
            self.fail(GraphError::HistoryTwice);
        }
        if shader_format(format).is_some() {
            self.standby_resampler(&calls::RESCALE_HISTORY, format);
        }
        let backing = |age| Backing::History(History { reset, ..history.clone() }, age);
        [0, 1].map(|age| self.raw_image(size, format, backing(age)))
    }

    /// Declares an effect's history. Each `view`, and each use within this graph, gets its own pair of
    /// images.
    pub(crate) fn effect_history(
        &mut self,
        history: &History,
        size: UVec2,
        format: vk::Format,
        (view, moment, reset): (u32, Moment, bool),
    ) -> [Image; 2] {
        let uses = self.histories().filter(|other| Arc::ptr_eq(&other.name, &history.name));
        let (branch, moment) = ([view, 1 + uses.count() as u32], Some(moment));
        self.history(&History { branch, moment, ..history.clone() }, size, format, reset)
    }

    /// Whether the graph uses a history, so that its result may depend on earlier frames.
    pub fn has_history(&self) -> bool {
        self.histories().next().is_some()
    }

    fn histories(&self) -> impl Iterator<Item = &History> {
        self.resources.iter().filter_map(|resource| match &resource.backing {
            Backing::History(history, 0) => Some(history),
            _ => None,
        })
    }
}
