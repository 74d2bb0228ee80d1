//! Sharing work between cores, without a pool.

use std::num::NonZero;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{iter, thread};

/// The fewest bytes worth a thread in [`copy`]: copying less takes less time than starting one.
const MIN_PART: usize = 1 << 20;
/// More threads than this would only wait for the memory bus.
const MAX_THREADS: usize = 6;

/// Locks a mutex and ignores poisoning. A panic on another thread cannot leave the state behind any of
/// vkfx's locks half updated.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn cores() -> usize {
    // On Linux, each query reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// Works on every item, on up to as many threads as there are items and cores.
pub fn for_each<T>(items: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let threads = items.len().min(cores());
    let queue = Mutex::new(items);
    let drain = || iter::from_fn(|| lock(&queue).next()).for_each(&work);
    thread::scope(|scope| {
        // If a thread cannot be spawned, the remaining threads drain the queue without it.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, drain)));
        drain();
    });
}

/// Copies on several cores. One core can neither saturate the memory bus nor handle the page faults of
/// freshly allocated memory fast enough.
pub fn copy(from: &[u8], to: &mut [u8]) {
    let threads = (from.len() / MIN_PART).min(MAX_THREADS);
    if threads < 2 {
        return to.copy_from_slice(from);
    }
    let part = from.len().div_ceil(threads.min(cores()));
    for_each(from.chunks(part).zip(to.chunks_mut(part)), |(from, to)| {
        to.copy_from_slice(from);
    });
}
