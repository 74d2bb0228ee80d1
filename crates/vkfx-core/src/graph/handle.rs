//! Handles to a graph's images and buffers.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::UVec2;

/// Identifies a graph, so that a handle left over from an earlier frame's graph is refused. Ids repeat only
/// after 2³² graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GraphId(u32);

impl GraphId {
    pub fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A handle to an image. It is valid only in the [`Graph`](crate::effect::Graph) that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub(super) graph: GraphId,
    index: u32,
    pub(crate) size: UVec2,
}

impl Image {
    pub(super) fn new(graph: GraphId, index: usize, size: UVec2) -> Self {
        Self { graph, index: index as u32, size }
    }

    /// Width and height in pixels.
    pub fn size(self) -> UVec2 {
        self.size
    }

    /// The image's index in `RenderGraph::resources`.
    pub(crate) fn index(self) -> usize {
        self.index as usize
    }
}

/// A handle to a buffer. It is valid only in the [`Graph`](crate::effect::Graph) that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub(super) graph: GraphId,
    index: u32,
}

impl Buffer {
    pub(super) fn new(graph: GraphId, index: usize) -> Self {
        Self { graph, index: index as u32 }
    }

    /// The buffer's index in `RenderGraph::resources`.
    pub(crate) fn index(self) -> usize {
        self.index as usize
    }
}
