//! Images that last from one frame to the next.

use std::sync::{Arc, Weak};

use ash::vk;
use glam::UVec2;

use super::texel::{Texel, aspects};
use super::{Graph, GraphError, Image, ImageState, Origin};

/// Names an image that lasts from one frame to the next. The engine frees the image when the last
/// clone is gone.
#[derive(Clone, Debug, Default)]
pub struct History {
    name: Arc<()>,
    /// An effect's history has an image for each view, and for each use in that view's graph.
    branch: [u32; 2],
    /// That of the graph, if the history follows the clock.
    pub(crate) time: Option<f64>,
}

/// The same for all clones, and for no other history while any of them lives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HistoryId(usize, [u32; 2]);

impl History {
    /// The state of its images between graphs.
    pub(crate) const AT_REST: ImageState =
        ImageState { stages: vk::PipelineStageFlags2::ALL_COMMANDS, ..ImageState::SAMPLED };

    pub(crate) fn identity(&self) -> HistoryId {
        HistoryId(Arc::as_ptr(&self.name).addr(), self.branch)
    }

    pub(crate) fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.name)
    }
}

impl Graph {
    /// What the last graph with this history wrote, and the image for this one to write.
    /// The first is zero at the start, and again when the size or the format changes.
    /// A host keeps a `History` for each view.
    pub fn history(&mut self, history: &History, size: UVec2, format: vk::Format) -> [Image; 2] {
        if aspects(format) != vk::ImageAspectFlags::COLOR {
            self.fail(GraphError::Format(format));
        }
        if self.histories().any(|other| other.identity() == history.identity()) {
            self.fail(GraphError::HistoryTwice);
        }
        [0, 1].map(|age| {
            self.add_image(size, Texel::usual(format), Origin::History(history.clone(), age))
        })
    }

    /// As [`history`](Self::history), for an effect, whose clones may be applied anywhere. Each
    /// [view](crate::Settings::view), and each use within a graph, has an image of its own.
    ///
    /// It follows the clock. A graph at the time of the last one draws that frame again, from the
    /// same past, and one at an earlier time starts from zero.
    pub(crate) fn effect_history(
        &mut self,
        history: &History,
        size: UVec2,
        format: vk::Format,
    ) -> [Image; 2] {
        let uses = self.histories().filter(|other| Arc::ptr_eq(&other.name, &history.name));
        let branch = [self.settings.view, 1 + uses.count() as u32];
        let time = Some(self.settings.time);
        self.history(&History { branch, time, ..history.clone() }, size, format)
    }

    /// Whether its result may depend on the frames before it.
    pub fn has_history(&self) -> bool {
        self.histories().next().is_some()
    }

    fn histories(&self) -> impl Iterator<Item = &History> {
        self.items.iter().filter_map(|item| match &item.origin {
            Origin::History(history, 0) => Some(history),
            _ => None,
        })
    }
}
