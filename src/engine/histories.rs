//! Pairs of images that take turns to hold the last frame.

use std::sync::{Arc, Weak};

use ash::vk;
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::slot::Slot;
use crate::gpu::{Commands, Device, Texture};
use crate::graph::Origin;
use crate::{Error, Graph, History};

/// The image of the last frame, then the one for this frame.
#[derive(Clone)]
pub(super) struct Pair {
    textures: [Arc<Texture>; 2],
    cleared: bool,
    history: Weak<()>,
}

/// By identity.
#[derive(Default)]
pub(super) struct Histories(FxHashMap<usize, Pair>);

/// How a history stood before a graph was recorded.
pub(super) struct Undo(usize, Pair);

impl Histories {
    pub fn release_dropped(&mut self) {
        self.0.retain(|_, pair| pair.history.strong_count() > 0);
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
        let fits = |Pair { textures: [texture, _], .. }: &&Pair| {
            (texture.size, texture.format) == (size, format) && texture.usage.contains(usage)
        };
        if let Some(pair) = self.0.get(&history.identity()).filter(fits) {
            return Ok(pair.textures.clone());
        }
        let create = || Texture::new(device, size, format, usage).map(Arc::new);
        let textures = [create()?, create()?];
        self.0.insert(
            history.identity(),
            Pair { textures: textures.clone(), cleared: false, history: history.watch() },
        );
        Ok(textures)
    }

    /// Clears those of the graph's histories that are new, and turns those that it writes.
    pub fn record(&mut self, commands: &Commands, graph: &Graph, slot: &mut Slot) {
        for item in &graph.items {
            let Origin::History(history, 1) = &item.origin else { continue };
            let Some(pair) = self.0.get_mut(&history.identity()) else { continue };
            slot.history_changes.push(Undo(history.identity(), pair.clone()));
            if !std::mem::replace(&mut pair.cleared, true) {
                pair.textures.iter().for_each(|texture| commands.clear(texture, History::AT_REST));
            }
            if item.written {
                pair.textures.reverse();
            }
        }
    }

    pub fn undo(&mut self, changes: Vec<Undo>) {
        self.0.extend(changes.into_iter().rev().map(|Undo(identity, pair)| (identity, pair)));
    }
}
