//! Sharing work between cores, without a pool.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{iter, thread};

/// Locks a mutex and ignores poisoning. A panic on another thread cannot leave the state behind any of
/// vkfx's locks half updated.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Works on every item, on up to as many threads as there are items and cores.
pub fn try_for_each<T, E: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = items.len().min(cores());
    let queue = Mutex::new(items);
    let drain = || iter::from_fn(|| lock(&queue).next()).try_for_each(&work);
    thread::scope(|scope| {
        // If a thread cannot be spawned, the remaining threads drain the queue without it.
        let others: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, drain)).collect();
        drain()?;
        others
            .into_iter()
            .try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
