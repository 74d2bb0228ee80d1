//! Times shared out among passes and effects.

use super::Summary;
use crate::{Footprint, PassFootprint, Timings};

/// What a graph costs.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The whole graph.
    pub total: Summary,
    /// What it moves and holds.
    pub footprint: Footprint,
    /// The runs from which the times of passes and effects come.
    pub frames: Vec<Timings>,
}

/// The cost of one pass.
#[derive(Clone, Copy, Debug)]
pub struct PassCost<'a> {
    /// Fused work is joined with `+`.
    pub name: &'a str,
    /// With the barrier before it.
    pub time: Summary,
    /// What it moves, and the driver's statistics.
    pub footprint: &'a PassFootprint,
}

/// The cost of one use of an effect. No timestamp can part a fused pass, so that counts in full
/// for each effect in it.
#[derive(Clone, Debug)]
pub struct EffectCost<'a> {
    /// Its name, or that of a conversion such as `encode`.
    pub name: &'a str,
    /// Of all the passes that do any of its work.
    pub time: Summary,
    /// The median time of those that do other work too.
    pub shared_us: f64,
    /// Whose work that is.
    pub shared_with: Vec<&'a str>,
}

impl Profile {
    /// From a host's own frames of one graph. `None` if there is no frame.
    pub fn new(footprint: Footprint, frames: Vec<Timings>) -> Option<Self> {
        let total = Summary::of(frames.iter().map(|frame| frame.total_us))?;
        Some(Self { total, footprint, frames })
    }

    /// Each pass, from the frames that timed exactly the footprint's passes. Empty if none did.
    pub fn passes(&self) -> Vec<PassCost<'_>> {
        let passes = self.footprint.passes.iter().enumerate();
        let costs = passes.filter_map(|(index, footprint)| {
            Some(PassCost { name: &footprint.name, time: self.time_of(&[index])?, footprint })
        });
        costs.collect()
    }

    /// Each effect, from the same frames.
    pub fn effects(&self) -> Vec<EffectCost<'_>> {
        (0..self.footprint.effects.len()).filter_map(|effect| self.effect(effect)).collect()
    }

    fn effect(&self, effect: usize) -> Option<EffectCost<'_>> {
        let Footprint { passes, effects, .. } = &self.footprint;
        let own: Vec<_> =
            (0..passes.len()).filter(|&pass| passes[pass].effects.contains(&effect)).collect();
        let shared: Vec<_> =
            own.iter().copied().filter(|&pass| passes[pass].effects.len() > 1).collect();
        let is_partner = |&other: &usize| {
            other != effect && shared.iter().any(|&pass| passes[pass].effects.contains(&other))
        };
        Some(EffectCost {
            name: &effects[effect],
            time: self.time_of(&own)?,
            shared_us: if shared.is_empty() { 0.0 } else { self.time_of(&shared)?.median_us },
            shared_with: (0..effects.len()).filter(is_partner).map(|i| &*effects[i]).collect(),
        })
    }

    /// Summed within each frame, since percentiles do not add.
    fn time_of(&self, passes: &[usize]) -> Option<Summary> {
        let names = || self.footprint.passes.iter().map(|pass| &pass.name);
        let matching =
            self.frames.iter().filter(|frame| frame.passes.iter().map(|p| &p.name).eq(names()));
        Summary::of(matching.map(|frame| passes.iter().map(|&i| frame.passes[i].time_us).sum()))
    }
}
