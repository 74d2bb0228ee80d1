//! Decodes several frames at once, and yields them in order.

use std::collections::VecDeque;
use std::iter;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

/// Enough frames to keep the device busy, and few enough that 4K frames with all their buffers take about a
/// gigabyte.
const FRAMES_AT_ONCE: usize = 4;

/// Calls `read` for each frame. Each call has a thread of its own, and not a task in rayon's pool: decoders use
/// that pool, and the caller may be waiting on one of its threads.
pub fn read_ahead<T: Send + 'static>(
    mut frames: Range<u32>,
    read: impl Fn(u32) -> T + Send + Sync + 'static,
) -> impl Iterator<Item = T> + Send {
    let (read, mut running) = (Arc::new(read), VecDeque::new());
    iter::from_fn(move || {
        for frame in frames.by_ref().take(FRAMES_AT_ONCE - running.len()) {
            let read = read.clone();
            running.push_back(thread::spawn(move || read(frame)));
        }
        Some(running.pop_front()?.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
