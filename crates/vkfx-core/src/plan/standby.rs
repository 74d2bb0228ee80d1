//! Lists the pipelines that a plan's graph would run for other parameter values.

use vkfx_ir::Loads;

use super::specialization::Loading;
use super::{
    ComputeKey, Dispatch, LoadSteps, PipelineKey, Plan, Specialization, Work, pipeline, schedule,
};
use crate::graph::RenderGraph;

impl Plan<'_> {
    /// The pipelines that the same graph would need for other parameter values. Some may repeat.
    pub fn standby_pipelines(&self) -> impl Iterator<Item = PipelineKey> {
        // Values choose the kernels, and so decide whether steps join their loads. Both cases are listed.
        let (graph, mut work) = (self.graph, schedule::fused_at_stores(self.graph));
        schedule::specialize(graph, &mut work);
        let dispatches = Vec::from_iter(work.iter().filter_map(Work::dispatch));
        let mut keys = Vec::from_iter(pipeline::of_standby_passes(graph));
        for (index, dispatch) in dispatches.iter().enumerate() {
            keys.extend(dispatch.standby());
            if let Some(steps) = LoadSteps::of(graph, dispatch) {
                let candidates = with_steps(graph, &steps, &dispatches[index + 1..]);
                keys.extend(candidates.into_iter().filter_map(|key| loading(graph, key, &steps)));
            }
        }
        keys.into_iter().map(PipelineKey::from)
    }
}

/// Every pipeline that might read the result of `steps`, with those steps appended.
fn with_steps<'g>(
    graph: &RenderGraph,
    steps: &LoadSteps<'g>,
    later: &[&Dispatch<'g>],
) -> Vec<ComputeKey> {
    let mut keys = Vec::new();
    let effect = |dispatch: &Dispatch| dispatch.nodes[0].label.application;
    let readers = later.iter().filter(|dispatch| dispatch.uses(steps.result.index()));
    // Another pass of a reader's effect may take over the reading.
    for dispatch in later.iter().filter(|dispatch| steps.fit_into(dispatch)) {
        if readers.clone().any(|reader| effect(reader) == effect(dispatch)) {
            let loaded = Some(Box::new(steps.clone()));
            let mut joined = Dispatch { nodes: dispatch.nodes.clone(), loaded, ..**dispatch };
            joined.specialization = Specialization::of(graph, &joined);
            keys.extend(joined.standby());
        }
    }
    // So may a pass that is not in this graph.
    if readers.clone().any(|reader| reader.loads_of(steps.result).image.is_some()) {
        let has_fast_path = steps.calls().any(|call| call.arguments.set_flags.is_some());
        for mut key in pipeline::of_standby_passes(graph) {
            key.steps.extend(steps.calls().map(|call| call.step.clone()));
            keys.push(key.clone());
            key.specialization.fast_path = Some(Default::default());
            keys.extend(has_fast_path.then_some(key));
        }
    }
    keys
}

/// Puts `steps`, with which the key ends, into all the loads that its kernel declares. `None` if it declares
/// none, or they are too many to pay.
fn loading(graph: &RenderGraph, mut key: ComputeKey, steps: &LoadSteps) -> Option<ComputeKey> {
    let Loads { input, image } = key.kernel.loads;
    let loads = Loads { input: input.filter(|_| key.specialization.has_input), image };
    key.specialization.loading = Loading::new(graph, steps, loads);
    loads.counts().reduce(|a, b| a + b).is_some_and(|count| steps.pay_at(count)).then_some(key)
}
