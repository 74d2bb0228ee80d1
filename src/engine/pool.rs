//! Working images, shared by all frames and all graphs.
//!
//! Frames run in order on one queue, and each plan opens with a barrier against earlier uses, so
//! frames in flight need no images of their own.

use std::sync::Arc;

use glam::UVec2;

use crate::gpu::{Device, Texture};
use crate::{Error, Format};

/// Frames for which an image outlasts its last use, in case an effect comes back.
const IDLE_FRAMES: u64 = 8;

struct Entry {
    texture: Arc<Texture>,
    last_frame: u64,
    last_graph: u64,
}

#[derive(Default)]
pub(super) struct ImagePool {
    entries: Vec<Entry>,
    graph: u64,
}

impl ImagePool {
    pub fn release_idle(&mut self, frame: u64) {
        self.entries.retain(|entry| entry.last_frame + IDLE_FRAMES >= frame);
    }

    /// Makes every image available again.
    pub fn begin_graph(&mut self) {
        self.graph += 1;
    }

    /// An image that the present graph does not hold yet.
    pub fn acquire(
        &mut self,
        device: &Arc<Device>,
        size: UVec2,
        format: Format,
        frame: u64,
    ) -> Result<Arc<Texture>, Error> {
        let free = self.entries.iter_mut().find(|entry| {
            entry.last_graph != self.graph
                && (entry.texture.size, entry.texture.format) == (size, format)
        });
        if let Some(entry) = free {
            (entry.last_frame, entry.last_graph) = (frame, self.graph);
            return Ok(entry.texture.clone());
        }
        // Sizes are changing, so idle images are unlikely to be wanted again.
        self.entries.retain(|entry| entry.last_frame + 1 >= frame);
        let texture = Arc::new(Texture::working(device, size, format)?);
        self.entries.push(Entry {
            texture: texture.clone(),
            last_frame: frame,
            last_graph: self.graph,
        });
        Ok(texture)
    }
}
