//! Distinguishes sizes that take turns, as upright and wide photographs do, from a size that keeps changing, as
//! a window's does. Images of the first kind are worth keeping: creating one is slow, and NVIDIA's driver leaks
//! about 100 bytes for each.

use glam::UVec2;

/// How many frames an unused resource is kept for, in case its effect or its size comes back.
pub(super) const IDLE_FRAMES: u64 = 8;

struct Wanted {
    size: UVec2,
    last_frame: u64,
    /// Whether it has been wanted again after a frame without it.
    has_come_back: bool,
}

/// The sizes that recent frames have wanted.
#[derive(Default)]
pub(super) struct Turns {
    recent: Vec<Wanted>,
    frame: u64,
}

impl Turns {
    pub fn begin_frame(&mut self, frame: u64) {
        self.frame = frame;
        self.recent.retain(|wanted| wanted.last_frame + IDLE_FRAMES >= frame);
    }

    pub fn want(&mut self, size: UVec2) {
        if let Some(wanted) = self.recent.iter_mut().find(|wanted| wanted.size == size) {
            wanted.has_come_back |= wanted.last_frame + 1 < self.frame;
            wanted.last_frame = self.frame;
        } else {
            self.recent.push(Wanted { size, last_frame: self.frame, has_come_back: false });
        }
    }

    /// Whether this is one of the sizes that take turns.
    pub fn includes(&self, size: UVec2) -> bool {
        self.recent.iter().any(|wanted| wanted.size == size && wanted.has_come_back)
    }
}
