//! Fallback plans, which let a frame run while its best pipelines are still being built.
//!
//! A fused pipeline depends on every effect in its dispatch, so a chain of *n* effects that can be switched
//! off has on the order of 2ⁿ of them. They cannot all be built ahead. But a node that runs alone, in its
//! general specialization, needs a pipeline that depends on no other node. Those few are built ahead, and
//! a fallback plan uses them in place of each dispatch whose own pipeline is missing.

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::{
    ComputeKey, Dispatch, Pass, PipelineKey, Plan, Specialization, Work, pipeline, schedule,
};
use crate::graph::{GraphError, Node, RenderGraph};

impl<'g> Plan<'g> {
    /// The same graph, with each dispatch whose pipeline is not ready split into its nodes.
    pub(crate) fn fallback(
        &self,
        is_ready: impl Fn(&PipelineKey) -> bool,
    ) -> Result<Plan<'g>, GraphError> {
        let graph = self.graph;
        let mut passes = Vec::with_capacity(graph.nodes.len());
        let mut stored = FxHashSet::default();
        for pass in schedule::passes(graph)? {
            match pass.dispatch().filter(|dispatch| !is_ready(&dispatch.pipeline().into())) {
                Some(fused) => {
                    // The first reader that cannot repeat some nodes stores their result for the others.
                    let is_first =
                        fused.loaded.as_ref().is_some_and(|it| stored.insert(it.result.index()));
                    let before = fused.loaded_nodes().iter().filter(|_| is_first);
                    passes.extend(
                        before
                            .chain(&fused.nodes)
                            .map(|node| Pass::new(Work::Dispatch(alone(graph, node)))),
                    );
                }
                None => passes.push(pass),
            }
        }
        Ok(Self::with_passes(graph, passes))
    }
}

/// Every pipeline that a fallback plan of this graph could need, for any parameter values and with any
/// effects left out. Culled nodes count, since leaving out a later effect can revive them. Some may repeat.
pub(crate) fn pipelines(graph: &RenderGraph) -> Vec<PipelineKey> {
    let mut keys = Vec::new();
    for node in &graph.nodes {
        match node.command.as_deref() {
            Some(command) => keys.extend(pipeline::of_command(graph, command)),
            None => {
                let dispatch = alone(graph, node);
                let general =
                    dispatch.standby().filter(|key| key.specialization.fast_path.is_none());
                keys.extend(general.map(PipelineKey::from));
            }
        }
    }
    keys.extend(pipeline::of_standby_passes(graph).map(PipelineKey::from));
    // Plain copies come and go with the frame: for an export in place when every effect is left out, and
    // for colour or depth in a region that has moved off its image's corner.
    keys.extend([true, false].map(|half_output| {
        let copy = Specialization { has_input: true, half_output, ..Specialization::alone(graph) };
        PipelineKey::from(ComputeKey::new(&pipeline::PER_PIXEL, [], copy))
    }));
    keys
}

/// A dispatch of one node, without the specializations that only make it faster.
fn alone<'g>(graph: &RenderGraph, node: &'g Node) -> Dispatch<'g> {
    let mut dispatch = Dispatch { nodes: smallvec![node], ..Dispatch::default() };
    dispatch.specialization = Specialization {
        fast_path: None,
        depth_image: None,
        ..Specialization::of(graph, &dispatch)
    };
    dispatch
}
