//! Pairs of images that take turns to hold the last frame.

use std::sync::{Arc, Weak};

use ash::vk;
use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::gpu::{Commands, Device, Texture};
use crate::graph::{HistoryId, Origin};
use crate::{Error, Graph, History};

/// The image of the last frame, then the one for this frame.
#[derive(Clone)]
pub(super) struct Pair {
    textures: [Arc<Texture>; 2],
    cleared: bool,
    /// How many frames have been written, and the time of the last if it follows the clock.
    frames: u32,
    time: Option<f64>,
    history: Weak<()>,
}

impl Pair {
    /// As a graph finds it. One that draws the last frame again finds it as that frame did.
    fn before(&self, history: &History) -> Self {
        let mut pair = self.clone();
        if pair.time.take_if(|time| Some(*time) == history.time).is_some() {
            pair.textures.reverse();
            pair.frames -= 1;
        }
        pair
    }
}

/// By identity.
#[derive(Default)]
pub(super) struct Histories(FxHashMap<HistoryId, Pair>);

/// How a history stood before a graph was recorded.
pub(super) struct Undo(HistoryId, Pair);

impl Histories {
    pub fn release_dropped(&mut self) {
        self.0.retain(|_, pair| pair.history.strong_count() > 0);
    }

    /// Frees those that no graph has recorded yet.
    pub fn release_blank(&mut self) {
        self.0.retain(|_, pair| pair.cleared);
    }

    /// Both images of a history, with all the usage that the graph needs of either.
    pub fn textures(
        &mut self,
        device: &Arc<Device>,
        graph: &Graph,
        history: &History,
        size: UVec2,
        format: vk::Format,
    ) -> Result<[Arc<Texture>; 2], Error> {
        use vk::ImageUsageFlags as Usage;
        let ours = graph.items.iter().filter(|item| {
            matches!(&item.origin, Origin::History(other, _) if other.identity() == history.identity())
        });
        let usage = ours
            .fold(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, |all, item| {
                all | item.usage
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

    /// How many frames lie behind the one that the present graph draws.
    pub fn frames_so_far(&self, history: &History) -> u32 {
        self.0.get(&history.identity()).map_or(0, |pair| pair.before(history).frames)
    }

    /// Clears those of the graph's histories that are new, and turns those that it writes.
    pub fn record(&mut self, commands: &Commands, graph: &Graph, changes: &mut Vec<Undo>) {
        for item in &graph.items {
            let Origin::History(history, 1) = &item.origin else { continue };
            let Some(pair) = self.0.get_mut(&history.identity()) else { continue };
            changes.push(Undo(history.identity(), pair.clone()));
            if !std::mem::replace(&mut pair.cleared, true) {
                pair.textures.iter().for_each(|texture| commands.clear(texture, History::AT_REST));
            }
            if item.written {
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
