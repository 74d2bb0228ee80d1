//! The engine's cache of built pipelines, and its eviction policy. This is not a `VkPipelineCache`.
//!
//! A pipeline is freed when one of its shaders has been dropped, or when the cache is over its limit and
//! the pipeline is among the least recently used.
//!
//! A plan also has *standby* pipelines: ones that it does not run now, but would run if a parameter
//! changed. They must not be evicted while the plan is in use, so use is tracked by [`PipelineFamily`].

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use ash::vk;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Owned;
use crate::plan::PipelineKey;

/// A pipeline that was used within this many frames is kept even if the cache is over its limit. Otherwise
/// effect chains that alternate between frames would keep evicting each other's pipelines.
const RECENT_FRAMES: u64 = 8;
/// `PipelineCache::families` is cleared when it grows beyond this many entries.
const MAX_FAMILIES: usize = 256;

/// The pipeline handles of a plan, in pass order. Passes without a pipeline, such as copies, have no entry.
pub(crate) type PassPipelines = SmallVec<[vk::Pipeline; 32]>;

/// A plan's pipelines, together with those of its standby pipelines that have been built. Acquiring the
/// plan marks all of them as used. A frame in flight holds a clone, which keeps them alive.
pub(crate) type PipelineFamily = Arc<[Arc<CachedPipeline>]>;

/// The pipelines to record a plan with.
pub(crate) struct FoundPipelines {
    /// They stay valid for as long as `family` is held.
    pub handles: PassPipelines,
    pub family: PipelineFamily,
    /// Whether a general pipeline stands in for a fast path that has not been built.
    pub has_stand_ins: bool,
}

pub(crate) struct CachedPipeline {
    pipeline: Owned<vk::Pipeline>,
    /// The number of the last frame that used the pipeline. It is atomic because families share the entry.
    last_frame: AtomicU64,
    /// Whether a fallback plan may need it. Such a pipeline is seldom used, and yet must always be there.
    pinned: AtomicBool,
}

#[derive(Default)]
pub(super) struct PipelineCache {
    built: FxHashMap<PipelineKey, Arc<CachedPipeline>>,
    /// Remembers each plan's family, so that a frame which repeats a plan need not enumerate its standby
    /// pipelines again. It is cleared whenever `built` changes.
    families: FxHashMap<PassPipelines, PipelineFamily>,
    /// The owner tokens of the run-time-loaded shaders in `built`. Checking these on each frame finds
    /// dropped shaders without a scan of every key.
    owners: Vec<Weak<()>>,
    /// The number of the current frame.
    frame: u64,
}

impl PipelineCache {
    pub fn count(&self) -> usize {
        self.built.len()
    }

    /// Marks a pipeline as used in the current frame. Returns false if it is not in the cache.
    pub fn renew(&self, key: &PipelineKey) -> bool {
        self.built.get(key).map(|built| built.last_frame.store(self.frame, Relaxed)).is_some()
    }

    /// Exempts a pipeline from eviction. Returns false if it is not in the cache.
    pub fn pin(&self, key: &PipelineKey) -> bool {
        self.built.get(key).map(|built| built.pinned.store(true, Relaxed)).is_some()
    }

    /// Adds a pipeline. If another thread has built the same one in the meantime, the new one is dropped.
    pub fn insert(&mut self, key: PipelineKey, pipeline: Owned<vk::Pipeline>) {
        self.families.clear();
        self.owners.extend(key.owners().cloned());
        let built =
            CachedPipeline { pipeline, last_frame: self.frame.into(), pinned: false.into() };
        self.built.entry(key).or_insert(built.into());
    }

    /// Looks up the pipelines for `keys`, and marks their whole family as used. A general pipeline stands in
    /// for a missing fast path. Returns `None` if one of `keys` has neither. `standby` is called only if the
    /// family is not known yet.
    pub fn acquire<S: Iterator<Item = PipelineKey>>(
        &mut self,
        keys: impl Iterator<Item = PipelineKey> + Clone,
        standby: impl FnOnce() -> S,
    ) -> Option<FoundPipelines> {
        let mut has_stand_ins = false;
        let handle = |key: PipelineKey| {
            let built = self.built.get(&key).or_else(|| {
                has_stand_ins = true;
                self.built.get(&key.general()?)
            });
            built.map(|built| *built.pipeline)
        };
        let handles: PassPipelines = keys.clone().map(handle).collect::<Option<_>>()?;
        if self.families.len() > MAX_FAMILIES {
            self.families.clear();
        }
        let family = self.families.entry(handles.clone()).or_insert_with(|| {
            let stand_ins = keys.clone().filter(|key| !self.built.contains_key(key));
            let all = keys.chain(stand_ins.filter_map(|key| key.general())).chain(standby());
            all.filter_map(|key| self.built.get(&key).cloned()).collect()
        });
        family.iter().for_each(|built| built.last_frame.store(self.frame, Relaxed));
        Some(FoundPipelines { handles, family: family.clone(), has_stand_ins })
    }

    /// Frees the pipelines of dropped shaders, then evicts towards `limit` pipelines.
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

    /// Frees up to `count` pipelines, least recently used first. Pipelines that are pinned, that were used
    /// recently or that a frame in flight holds are kept.
    fn release_oldest(&mut self, count: usize) {
        let age = |built: &CachedPipeline| self.frame - built.last_frame.load(Relaxed);
        let is_old =
            |built: &CachedPipeline| age(built) > RECENT_FRAMES && !built.pinned.load(Relaxed);
        if count == 0 || !self.built.values().any(|built| is_old(built)) {
            return;
        }
        // Families hold references too. With them cleared, a count above 1 means that a frame holds the
        // pipeline.
        self.families.clear();
        let is_idle = |built: &Arc<CachedPipeline>| is_old(built) && Arc::strong_count(built) == 1;
        let idle = self.built.iter().filter(|(_, built)| is_idle(built));
        let mut idle: Vec<_> = idle.map(|(key, built)| (age(built), key.clone())).collect();
        idle.sort_unstable_by_key(|&(age, _)| age);
        idle.iter().rev().take(count).for_each(|(_, key)| _ = self.built.remove(key));
        self.owners = self.built.keys().flat_map(PipelineKey::owners).cloned().collect();
    }
}
