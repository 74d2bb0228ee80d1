//! Copies pictures to and from mapped memory.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::{iter, thread};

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
    let part =
        from.len().div_ceil(threads.min(thread::available_parallelism().map_or(1, NonZero::get)));
    let parts = Mutex::new(from.chunks(part).zip(to.chunks_mut(part)));
    let next = || parts.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || iter::from_fn(next).for_each(|(from, to)| to.copy_from_slice(from));
    thread::scope(|scope| {
        // Where no thread can be had, this one does its share too.
        for _ in 1..from.len().div_ceil(part) {
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
