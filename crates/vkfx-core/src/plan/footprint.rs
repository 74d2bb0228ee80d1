//! A plan's memory use and memory traffic, and the effects that each pass belongs to.

use ash::vk;

use super::{Pass, Plan, Work};
use crate::graph::{Backing, Label};

/// What is known of a graph's cost without running it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footprint {
    /// The passes that an engine times, in order: all but the downloads.
    pub passes: Vec<PassFootprint>,
    /// The name of each applied effect, and of each conversion such as `encode`, in order of first pass.
    pub effects: Vec<String>,
    /// The memory of the working images and buffers.
    pub working_bytes: u64,
    /// The memory that lasts from frame to frame: history, and bitmaps such as masks and tables.
    pub lasting_bytes: u64,
    /// The part of [`lasting_bytes`](Self::lasting_bytes) that is history.
    pub history_bytes: u64,
}

/// One pass of a [`Footprint`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassFootprint {
    /// As in [`Plan::pass_names`].
    pub name: String,
    /// The effects that the pass belongs to, as indices into [`Footprint::effects`]. A fused pass has
    /// several.
    pub effects: Vec<usize>,
    /// The total size of the resources that the pass reads. Each is counted once, at its full size.
    pub bytes_read: u64,
    /// The total size of the resources that the pass writes.
    pub bytes_written: u64,
    /// Empty unless it comes from [`PipelineBuilder::footprint`](crate::PipelineBuilder::footprint).
    pub statistics: Vec<Statistic>,
}

/// A figure from the driver's shader compiler, such as a count of registers or of spills.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistic {
    /// In the driver's own words, which differ between vendors.
    pub name: String,
    /// The value. A boolean is given as 0 or 1.
    pub value: f64,
}

impl Footprint {
    /// The bytes read plus the bytes written, over all passes.
    pub fn bytes_moved(&self) -> u64 {
        self.passes.iter().map(PassFootprint::bytes_moved).sum()
    }
}

impl PassFootprint {
    /// The bytes read plus the bytes written.
    pub fn bytes_moved(&self) -> u64 {
        self.bytes_read + self.bytes_written
    }
}

impl Plan<'_> {
    /// Estimates the plan's memory use and memory traffic.
    pub fn footprint(&self) -> Footprint {
        let mut owners = Vec::new();
        let timed = self.passes.iter().filter(|pass| pass.download().is_none());
        let passes = timed.map(|pass| self.pass_footprint(pass, &mut owners)).collect();
        let bytes_of = |is_counted: fn(&Backing) -> bool| -> u64 {
            let counted = self.resources.iter().filter(|resource| is_counted(resource.backing));
            counted.map(|resource| resource.shape.bytes()).sum()
        };
        let history_bytes = bytes_of(|backing| matches!(backing, Backing::History(..)));
        Footprint {
            passes,
            effects: owners.into_iter().map(|(name, _)| name).collect(),
            working_bytes: self.working_bytes(),
            lasting_bytes: history_bytes
                + bytes_of(|backing| matches!(backing, Backing::Bitmap(_))),
            history_bytes,
        }
    }

    fn pass_footprint(&self, pass: &Pass, owners: &mut Vec<(String, usize)>) -> PassFootprint {
        let mut effects = Vec::new();
        for Label { effect, part, application } in labels(pass) {
            let owner = ((if effect.is_empty() { part } else { effect }).to_string(), *application);
            let known = owners.iter().position(|known| *known == owner);
            effects.push(known.unwrap_or(owners.len()));
            owners.extend(known.is_none().then_some(owner));
        }
        effects.dedup();

        let mut uses = Vec::new();
        pass.work.for_each_use(|resource, state| uses.push((resource, state.writes())));
        uses.sort_unstable();
        uses.dedup();
        let [bytes_read, bytes_written] = [false, true].map(|written| {
            let resources = uses.iter().filter(|&&(_, writes)| writes == written);
            let sizes =
                resources.map(|&(resource, _)| self.graph.resources[resource].shape.bytes());
            // The size of a host's buffer is not known.
            sizes.filter(|&bytes| bytes != vk::WHOLE_SIZE).sum()
        });
        let statistics = Vec::new();
        PassFootprint { name: pass.name(), effects, bytes_read, bytes_written, statistics }
    }
}

fn labels<'g>(pass: &Pass<'g>) -> Vec<&'g Label> {
    match &pass.work {
        Work::Dispatch(dispatch) => dispatch.labels().collect(),
        Work::Command(node, _) => vec![&node.label],
        Work::Download(_) => Vec::new(),
    }
}
