//! The compute pipelines that an engine keeps, and which of them it can do without.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use ash::vk;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Owned;
use crate::plan::PipelineKey;

/// Frames for which a pipeline stays whatever the limit, so that chains which take turns keep theirs.
const RECENT_FRAMES: u64 = 8;
const MAX_FAMILIES: usize = 256;

/// The pipeline of each dispatch of a plan.
pub(crate) type Dispatches = SmallVec<[vk::Pipeline; 32]>;

/// A plan's pipelines, and those that stand by for its other values. Using one uses them all, and a
/// frame in flight keeps a clone.
pub(crate) type Family = Arc<[Arc<Built>]>;

pub(crate) struct Built {
    pipeline: Owned<vk::Pipeline>,
    last_frame: AtomicU64,
}

#[derive(Default)]
pub(super) struct Kept {
    built: FxHashMap<PipelineKey, Arc<Built>>,
    /// Spares a steady frame the listing of its standby. Any change to `built` empties it.
    families: FxHashMap<Dispatches, Family>,
    /// Of the shaders in `built` that were loaded at run time.
    owners: Vec<Weak<()>>,
    frame: u64,
}

impl Kept {
    pub fn count(&self) -> usize {
        self.built.len()
    }

    /// Counts a pipeline as used. False if it is missing.
    pub fn renew(&self, key: &PipelineKey) -> bool {
        self.built.get(key).map(|built| built.last_frame.store(self.frame, Relaxed)).is_some()
    }

    pub fn insert(&mut self, key: PipelineKey, pipeline: Owned<vk::Pipeline>) {
        self.families.clear();
        self.owners.extend(key.owners().cloned());
        let built = Built { pipeline, last_frame: self.frame.into() };
        self.built.entry(key).or_insert(built.into());
    }

    /// The pipelines for `keys`, unless one is missing. Their family counts as used.
    pub fn take_up<S: Iterator<Item = PipelineKey>>(
        &mut self,
        keys: impl Iterator<Item = PipelineKey> + Clone,
        standby: impl FnOnce() -> S,
    ) -> Option<(Dispatches, Family)> {
        let handle = |key| self.built.get(&key).map(|built| *built.pipeline);
        let dispatches: Dispatches = keys.clone().map(handle).collect::<Option<_>>()?;
        if self.families.len() > MAX_FAMILIES {
            self.families.clear();
        }
        let family = self.families.entry(dispatches.clone()).or_insert_with(|| {
            keys.chain(standby()).filter_map(|key| self.built.get(&key).cloned()).collect()
        });
        family.iter().for_each(|built| built.last_frame.store(self.frame, Relaxed));
        Some((dispatches, family.clone()))
    }

    pub fn begin_frame(&mut self, frame: u64, limit: usize) {
        self.frame = frame;
        self.release_dropped();
        self.release_oldest(self.built.len().saturating_sub(limit));
    }

    /// Frees the pipelines of shaders that no effect, graph or frame in flight holds any more.
    fn release_dropped(&mut self) {
        let is_alive = |owner: &Weak<()>| owner.strong_count() > 0;
        if self.owners.extract_if(.., |owner| !is_alive(owner)).count() > 0 {
            self.families.clear();
            self.built.retain(|key, _| key.owners().all(is_alive));
        }
    }

    /// Frees up to so many that are neither recent nor in flight.
    fn release_oldest(&mut self, count: usize) {
        let age = |built: &Built| self.frame - built.last_frame.load(Relaxed);
        if count == 0 || self.built.values().all(|built| age(built) <= RECENT_FRAMES) {
            return;
        }
        self.families.clear();
        let is_idle =
            |built: &Arc<Built>| age(built) > RECENT_FRAMES && Arc::strong_count(built) == 1;
        let idle = self.built.iter().filter(|(_, built)| is_idle(built));
        let mut idle: Vec<_> = idle.map(|(key, built)| (age(built), key.clone())).collect();
        idle.sort_unstable_by_key(|&(age, _)| age);
        idle.iter().rev().take(count).for_each(|(_, key)| _ = self.built.remove(key));
        self.owners = self.built.keys().flat_map(PipelineKey::owners).cloned().collect();
    }
}
