//! Copies pictures to and from mapped memory.

use crate::threads::{cores, for_each};

/// The fewest bytes worth a thread: copying less takes less time than starting one.
const MIN_PART: usize = 1 << 20;
/// More threads than this would only wait for the memory bus.
const MAX_THREADS: usize = 6;

/// Copies on several cores. One core can neither saturate the memory bus nor handle the page faults of
/// freshly allocated memory fast enough.
pub(super) fn copy(from: &[u8], to: &mut [u8]) {
    let threads = (from.len() / MIN_PART).min(MAX_THREADS);
    if threads < 2 {
        return to.copy_from_slice(from);
    }
    let part = from.len().div_ceil(threads.min(cores()));
    for_each(from.chunks(part).zip(to.chunks_mut(part)), |(from, to)| {
        to.copy_from_slice(from);
    });
}
