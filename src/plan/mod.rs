//! From a graph to the passes, images and barriers that carry it out. Planning needs no device.

mod barriers;
mod footprint;
mod memory;
mod pass;
mod print;
mod schedule;
#[cfg(test)]
mod tests;
mod traits;

pub(crate) use barriers::Barrier;
pub use footprint::{Footprint, PassFootprint, Statistic};
pub(crate) use memory::{Class, Resource, ResourceId};
pub(crate) use pass::{Dispatch, Pass, PipelineKey, Work};
pub(crate) use traits::Traits;

use crate::graph::Origin;
use crate::{Graph, GraphError};

/// A graph with its dead work culled, its steps fused, its images placed and its barriers derived.
///
/// It prints as text, and [`dot`](Self::dot) gives it to Graphviz.
#[derive(Debug)]
pub struct Plan<'g> {
    pub(crate) graph: &'g Graph,
    /// Downloads come last.
    pub(crate) passes: Vec<Pass<'g>>,
    pub(crate) resources: Vec<Resource<'g>>,
    /// For each of the graph's items, unless it was culled or fused away.
    placement: Vec<Option<ResourceId>>,
    /// Before the first pass: against earlier frames and the host's work.
    pub(crate) opening: Vec<Barrier>,
    /// After the last pass: host images go to the state that was promised.
    pub(crate) closing: Vec<Barrier>,
}

impl<'g> Plan<'g> {
    /// Plans a graph, or reports the first mistake that was made in building it.
    pub fn new(graph: &'g Graph) -> Result<Self, GraphError> {
        graph.check()?;
        let passes = schedule::passes(graph)?;
        let (resources, placement) = memory::place(graph, &passes);
        let (opening, closing) = (Vec::with_capacity(resources.len()), Vec::new());
        let mut plan = Self { graph, passes, resources, placement, opening, closing };
        barriers::derive(&mut plan);
        Ok(plan)
    }

    /// The name of each pass, in order. Fused work is joined with `+`.
    pub fn pass_names(&self) -> impl Iterator<Item = String> {
        self.passes.iter().map(Pass::name)
    }

    /// The memory of the working images and buffers.
    pub fn working_bytes(&self) -> u64 {
        let working = self.resources.iter().filter(|r| matches!(r.origin, Origin::Working));
        working.map(|resource| resource.shape.bytes()).sum()
    }

    pub(crate) fn resource_of(&self, item: usize) -> ResourceId {
        self.placement[item].expect("every item that a pass uses is placed")
    }

    /// The pipeline of each dispatch.
    pub(crate) fn pipelines(&self) -> impl Iterator<Item = PipelineKey> + Clone {
        self.passes.iter().filter_map(Pass::dispatch).map(Dispatch::pipeline)
    }

    /// The pipelines that the same graph would need for other parameter values.
    pub(crate) fn standby(&self) -> impl Iterator<Item = PipelineKey> {
        let traits = Traits::alone(self.graph);
        let alone = self.graph.standby.iter();
        let fused = self.passes.iter().filter_map(Pass::dispatch).flat_map(Dispatch::standby);
        alone.map(move |variant| PipelineKey::new(variant, [], traits)).chain(fused)
    }
}
