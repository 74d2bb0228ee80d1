//! The images behind each `History`: a pair that swaps roles on every frame that writes it.

use std::sync::{Arc, Weak};

use ash::vk;
use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::gpu::{Commands, Device, Texture};
use crate::graph::{Backing, History, HistoryId, RenderGraph};

/// One history's images and progress.
#[derive(Clone)]
pub(super) struct Pair {
    /// The image that was written last, then the one to write next.
    textures: [Arc<Texture>; 2],
    /// Whether the initial clear of both images has been recorded.
    cleared: bool,
    /// How many frames have been written.
    frames: u32,
    /// The graph time of the last frame written. Only an effect's history has one.
    time: Option<f64>,
    /// Tells when the last clone of the `History` has been dropped.
    history: Weak<()>,
}

impl Pair {
    /// The pair as a new graph should see it. If the graph has the same time as the last frame, it redraws
    /// that frame, so the last swap is undone and the graph starts from the same past.
    fn before(&self, history: &History) -> Self {
        let mut pair = self.clone();
        if pair.time.take_if(|time| Some(*time) == history.time).is_some() {
            pair.textures.reverse();
            pair.frames -= 1;
        }
        pair
    }
}

/// The images of every live history.
#[derive(Default)]
pub(super) struct Histories(FxHashMap<HistoryId, Pair>);

/// A history's state before a graph was recorded, which is restored if the frame is discarded.
pub(super) struct Undo(HistoryId, Pair);

impl Histories {
    pub fn release_dropped(&mut self) {
        self.0.retain(|_, pair| pair.history.strong_count() > 0);
    }

    /// Frees the pairs that were allocated for a graph which was never recorded.
    pub fn release_blank(&mut self) {
        self.0.retain(|_, pair| pair.cleared);
    }

    /// Both images of a history, the previous frame's first. A new pair replaces the old one if the size or
    /// format has changed, if the graph needs more usage flags, or if time has gone backwards.
    pub fn textures(
        &mut self,
        device: &Arc<Device>,
        graph: &RenderGraph,
        history: &History,
        size: UVec2,
        format: vk::Format,
    ) -> Result<[Arc<Texture>; 2], Error> {
        use vk::ImageUsageFlags as Usage;
        let ours = graph.resources.iter().filter(|resource| {
            matches!(&resource.backing, Backing::History(other, _) if other.identity() == history.identity())
        });
        let usage = ours
            .fold(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, |all, resource| {
                all | resource.usage
            });
        let fits = |Pair { textures: [texture, _], time, .. }: &&Pair| {
            (texture.size, texture.format) == (size, format)
                && texture.usage.contains(usage)
                && *time <= history.time
        };
        if let Some(pair) = self.0.get(&history.identity()).filter(fits) {
            return Ok(pair.before(history).textures);
        }
        let create = || Texture::new(device, size, format, usage).map(Arc::new);
        let textures = [create()?, create()?];
        self.0.insert(
            history.identity(),
            Pair {
                textures: textures.clone(),
                cleared: false,
                frames: 0,
                time: None,
                history: history.watch(),
            },
        );
        Ok(textures)
    }

    /// How many frames the history has seen before the one that the current graph draws.
    pub fn frames_so_far(&self, history: &History) -> u32 {
        self.0.get(&history.identity()).map_or(0, |pair| pair.before(history).frames)
    }

    /// Records a clear for each of the graph's new histories, and swaps the images of those that the graph
    /// writes. The previous states are added to `changes`.
    pub fn record(&mut self, commands: &Commands, graph: &RenderGraph, changes: &mut Vec<Undo>) {
        for resource in &graph.resources {
            let Backing::History(history, 1) = &resource.backing else { continue };
            let Some(pair) = self.0.get_mut(&history.identity()) else { continue };
            changes.push(Undo(history.identity(), pair.clone()));
            if !std::mem::replace(&mut pair.cleared, true) {
                pair.textures.iter().for_each(|texture| commands.clear(texture, History::AT_REST));
            }
            if resource.written {
                *pair = Pair { time: history.time, ..pair.before(history) };
                pair.textures.reverse();
                pair.frames = pair.frames.saturating_add(1);
            }
        }
    }

    pub fn undo(&mut self, changes: Vec<Undo>) {
        self.0.extend(changes.into_iter().rev().map(|Undo(identity, pair)| (identity, pair)));
    }
}
