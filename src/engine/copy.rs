//! Copies pictures to and from mapped memory.

use std::convert::Infallible;

use crate::threads::{cores, try_for_each};

/// Less than this is copied sooner than a thread starts.
const MIN_PART: usize = 1 << 20;
/// More than this many would only wait for the memory bus.
const MAX_THREADS: usize = 6;

/// On several cores, since one can neither fill the bus nor take fresh pages' faults fast enough.
pub(super) fn copy(from: &[u8], to: &mut [u8]) {
    let threads = (from.len() / MIN_PART).min(MAX_THREADS);
    if threads < 2 {
        return to.copy_from_slice(from);
    }
    let part = from.len().div_ceil(threads.min(cores()));
    let Ok(()) = try_for_each(from.chunks(part).zip(to.chunks_mut(part)), |(from, to)| {
        to.copy_from_slice(from);
        Ok::<_, Infallible>(())
    });
}
