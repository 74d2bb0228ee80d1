//! Building pipelines ahead, on any thread.

use std::sync::Arc;

use crate::Error;
use crate::effect::Graph;
use crate::gpu::{PassPipelines, PipelineFamily, Pipelines};
use crate::graph::Command;
use crate::plan::{Footprint, Plan, Work};

/// Builds an engine's pipelines before a frame needs them. Clones can go to other threads.
#[derive(Clone)]
pub struct PipelineBuilder(pub(super) Arc<Pipelines>);

impl PipelineBuilder {
    /// Builds what this graph needs, and what it would need for other parameter values and sizes.
    /// None of its images is touched.
    pub fn prepare(&self, graph: &Graph) -> Result<(), Error> {
        let plan = Plan::new(graph)?;
        self.check_draws(&plan)?;
        self.0.build_all(plan.pipelines().chain(plan.standby_pipelines()))
    }

    /// The graph's [footprint](Plan::footprint), with the driver's statistics for each dispatch if the host
    /// [enabled them](crate::Features::pipeline_executable_info). Gathering statistics recompiles the
    /// shaders, so do not call this on every frame.
    pub fn footprint(&self, graph: &Graph) -> Result<Footprint, Error> {
        let plan = Plan::new(graph)?;
        let mut footprint = plan.footprint();
        for (pass, described) in plan.passes.iter().zip(&mut footprint.passes) {
            if let Some(dispatch) = pass.dispatch() {
                described.statistics = self.0.statistics(&dispatch.pipeline())?;
            }
        }
        Ok(footprint)
    }

    /// Builds only the pipelines that these plans run, in parallel on all cores.
    pub fn build(&self, plans: &[Plan]) -> Result<(), Error> {
        plans.iter().try_for_each(|plan| self.check_draws(plan))?;
        self.0.build_all(plans.iter().flat_map(Plan::pipelines))
    }

    /// Returns the pipeline of each pass that has one, building any that are missing. If any is missing and
    /// `ahead` is set, the standby pipelines for other parameter values are built as well.
    pub(super) fn pipelines(
        &self,
        plan: &Plan,
        ahead: bool,
    ) -> Result<(PassPipelines, PipelineFamily), Error> {
        self.check_draws(plan)?;
        loop {
            if let Some(pipelines) = self.0.acquire(plan) {
                return Ok(pipelines);
            }
            self.0.build_all(plan.pipelines().chain(plan.standby_pipelines().filter(|_| ahead)))?;
        }
    }

    /// Refuses a plan that draws, if the device cannot.
    fn check_draws(&self, plan: &Plan) -> Result<(), Error> {
        let Some(why) = self.0.layout.pipeline.device().cannot_draw else { return Ok(()) };
        plan.passes.iter().try_for_each(|pass| match &pass.work {
            Work::Command(_, Command::Draw(..)) => Err(Error::CannotDrawTarget(why)),
            Work::Command(_, Command::Host(host, _)) if host.attachments().next().is_none() => {
                Ok(())
            }
            Work::Command(_, Command::Host(..) | Command::Raster(_) | Command::Mipmap(..)) => {
                Err(Error::CannotDraw { pass: pass.name(), why })
            }
            _ => Ok(()),
        })
    }
}
