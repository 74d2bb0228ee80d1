//! A queue of pipelines to build, which any number of jobs drain.
//!
//! A host's job may start late or never, even after the device has been destroyed. So a job holds only the
//! queue, and borrows the Vulkan objects from it for one build at a time. Dropping the queue's owner takes
//! them back, and waits only for the builds that are under way.

use std::collections::VecDeque;
use std::iter;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::{LogLevel, Pipelines};
use crate::Error;
use crate::plan::PipelineKey;
use crate::threads::{cores, lock};

/// The jobs that build in the background at one time. The host's own threads need the other cores.
const BACKGROUND_JOBS: usize = 2;
/// The longest background queue. Older requests are for frames that are long past, and are forgotten.
const MAX_WAITING: usize = 64;

/// Owns a queue. Dropping it abandons the pipelines that have not been started.
pub(crate) struct BuildQueue(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    build_ended: Condvar,
}

#[derive(Default)]
struct State {
    /// `None` once the owner has been dropped.
    pipelines: Option<Arc<Pipelines>>,
    /// Builds start from the back, where the newest requests are.
    waiting: VecDeque<PipelineKey>,
    building: FxHashSet<PipelineKey>,
    /// These are not tried again, or every frame would start a job.
    failed: Vec<(PipelineKey, Error)>,
}

impl BuildQueue {
    pub fn new(pipelines: &Arc<Pipelines>) -> Self {
        let state = State { pipelines: Some(pipelines.clone()), ..State::default() };
        Self(Arc::new(Shared { state: Mutex::new(state), build_ended: Condvar::new() }))
    }

    /// Builds the pipelines among `keys` that are not cached yet, on this thread and in jobs, and waits for
    /// them. Returns how many there were.
    pub fn build_now(
        pipelines: &Arc<Pipelines>,
        keys: impl Iterator<Item = PipelineKey>,
    ) -> Result<usize, Error> {
        let missing: FxHashSet<_> = keys.filter(|key| !pipelines.renew(key)).collect();
        let (queue, count) = (Self::new(pipelines), missing.len());
        lock(&queue.0.state).waiting.extend(missing);
        (1..count.min(cores())).for_each(|_| queue.start_job(pipelines));
        queue.0.drain();
        queue.close().map_or(Ok(count), Err)
    }

    /// Has jobs build the pipelines among `keys` that are not cached yet. It never waits for them.
    pub fn request(&self, pipelines: &Pipelines, keys: impl Iterator<Item = PipelineKey>) {
        let mut state = lock(&self.0.state);
        for key in keys.filter(|key| !pipelines.renew(key)) {
            let has_failed = state.failed.iter().any(|(failed, _)| *failed == key);
            if !has_failed && !state.building.contains(&key) {
                state.waiting.retain(|waiting| *waiting != key);
                state.waiting.push_back(key);
            }
        }
        let outdated = state.waiting.len().saturating_sub(MAX_WAITING);
        state.waiting.drain(..outdated);
        // Each job holds a reference until it ends or is dropped, so the count needs no bookkeeping.
        let jobs = Arc::strong_count(&self.0) - 1;
        let wanted = state.waiting.len().min(BACKGROUND_JOBS.saturating_sub(jobs));
        drop(state);
        (0..wanted).for_each(|_| self.start_job(pipelines));
    }

    /// How many pipelines are waiting or being built.
    pub fn pending(&self) -> usize {
        let state = lock(&self.0.state);
        state.waiting.len() + state.building.len()
    }

    fn start_job(&self, pipelines: &Pipelines) {
        let shared = self.0.clone();
        pipelines.workers.spawn(move || shared.drain());
    }

    /// Stops further builds, waits for those under way, and returns an error if any build has failed.
    fn close(&self) -> Option<Error> {
        let mut state = lock(&self.0.state);
        state.pipelines = None;
        let idle = self.0.build_ended.wait_while(state, |state| !state.building.is_empty());
        idle.unwrap_or_else(PoisonError::into_inner).failed.pop().map(|(_, error)| error)
    }
}

impl Drop for BuildQueue {
    fn drop(&mut self) {
        self.close();
    }
}

impl Shared {
    fn drain(&self) {
        for (build, pipelines) in iter::from_fn(|| self.start_next()) {
            if let Err(error) = pipelines.build_and_cache(&build.key) {
                pipelines.workers.log(LogLevel::Error, format_args!("`{}`: {error}", build.key));
                lock(&self.state).failed.push((build.key.clone(), error));
            }
            // The owner may destroy the device as soon as the build has ended.
            drop(pipelines);
        }
    }

    fn start_next(&self) -> Option<(Build<'_>, Arc<Pipelines>)> {
        let mut state = lock(&self.state);
        let (pipelines, key) = (state.pipelines.clone()?, state.waiting.pop_back()?);
        state.building.insert(key.clone());
        Some((Build { queue: self, key }, pipelines))
    }
}

/// A build that is under way. It ends when this is dropped, so a panic cannot leave the owner waiting.
struct Build<'q> {
    queue: &'q Shared,
    key: PipelineKey,
}

impl Drop for Build<'_> {
    fn drop(&mut self) {
        lock(&self.queue.state).building.remove(&self.key);
        self.queue.build_ended.notify_all();
    }
}
