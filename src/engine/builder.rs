//! Building pipelines ahead, on any thread.

use std::sync::Arc;

use crate::gpu::Pipelines;
use crate::graph::Command;
use crate::plan::{Dispatch, Pass, Work};
use crate::{Error, Graph, Plan};

/// Builds an engine's pipelines before a frame needs them. Clones can go to other threads.
#[derive(Clone)]
pub struct PipelineBuilder(pub(super) Arc<Pipelines>);

impl PipelineBuilder {
    /// Builds what this graph needs, and what it would need for other parameter values and sizes.
    /// None of its images is touched.
    pub fn prepare(&self, graph: &Graph) -> Result<(), Error> {
        let plan = Plan::new(graph)?;
        self.build(&plan)?;
        self.0.build_all(plan.standby()).map(drop)
    }

    /// Builds what the plan itself needs, and says whether any dispatch's pipeline was missing.
    pub(super) fn build(&self, plan: &Plan) -> Result<bool, Error> {
        let cannot_draw = self.0.layout.pipeline.device().cannot_draw;
        for pass in &plan.passes {
            match (&pass.work, cannot_draw) {
                (Work::Command(_, Command::Draw(..)), Some(why)) => {
                    return Err(Error::CannotDrawTarget(why));
                }
                (Work::Command(_, Command::Draw(_, target)), None) => {
                    self.0.draw(plan.graph.items[target.index].texel.format)?;
                }
                (Work::Command(_, Command::Host(host, _)), Some(why))
                    if host.attachments().next().is_some() =>
                {
                    return Err(Error::CannotDraw { pass: pass.name(), why });
                }
                _ => {}
            }
        }
        let keys = plan.passes.iter().filter_map(Pass::dispatch).map(Dispatch::pipeline);
        Ok(self.0.build_all(keys)? > 0)
    }
}
