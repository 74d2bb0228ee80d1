//! Attributes GPU time to passes and effects.

use vkfx_core::Timings;
use vkfx_core::plan::{Footprint, PassFootprint};

use super::Summary;

/// What a graph costs.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The GPU time of the whole graph.
    pub total: Summary,
    /// The graph's memory traffic and memory use.
    pub footprint: Footprint,
    /// The timed frames from which the times of passes and effects are computed.
    pub frames: Vec<Timings>,
}

/// The cost of one pass.
#[derive(Clone, Copy, Debug)]
pub struct PassCost<'a> {
    /// The pass's name. A fused pass has the names of its parts, joined with `+`.
    pub name: &'a str,
    /// The pass's GPU time, including the barrier before it.
    pub time: Summary,
    /// The pass's memory traffic, and the driver's pipeline statistics.
    pub footprint: &'a PassFootprint,
}

/// The cost of one use of an effect. Timestamps cannot split a fused pass, so its whole time counts for every
/// effect in it.
#[derive(Clone, Debug)]
pub struct EffectCost<'a> {
    /// The name of the effect, or of a conversion step such as `encode`.
    pub name: &'a str,
    /// The combined time of all passes that do any of this effect's work.
    pub time: Summary,
    /// The median of the part of `time` that is spent in passes fused with other effects.
    pub shared_us: f64,
    /// The effects with which those passes are shared.
    pub shared_with: Vec<&'a str>,
}

impl Profile {
    /// Builds a profile from frames of one graph that the application has timed itself. Returns `None` if
    /// `frames` is empty.
    pub fn new(footprint: Footprint, frames: Vec<Timings>) -> Option<Self> {
        let total = Summary::of(frames.iter().map(|frame| frame.total_us))?;
        Some(Self { total, footprint, frames })
    }

    /// The cost of each pass. Only frames whose passes match the footprint's exactly are used, and the list
    /// is empty if there are none.
    pub fn passes(&self) -> Vec<PassCost<'_>> {
        let passes = self.footprint.passes.iter().enumerate();
        let costs = passes.filter_map(|(index, footprint)| {
            Some(PassCost { name: &footprint.name, time: self.time_of(&[index])?, footprint })
        });
        costs.collect()
    }

    /// The cost of each effect, from the same frames as [`passes`](Self::passes).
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

    /// The combined time of some passes. Times are summed within each frame and then summarised, because a
    /// sum of percentiles is not the percentile of the sum.
    fn time_of(&self, passes: &[usize]) -> Option<Summary> {
        let names = || self.footprint.passes.iter().map(|pass| &pass.name);
        let matching =
            self.frames.iter().filter(|frame| frame.passes.iter().map(|p| &p.name).eq(names()));
        Summary::of(matching.map(|frame| passes.iter().map(|&i| frame.passes[i].time_us).sum()))
    }
}
