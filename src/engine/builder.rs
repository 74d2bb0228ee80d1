//! Building pipelines ahead, on any thread.

use std::sync::Arc;

use crate::gpu::{Dispatches, Family, Pipelines};
use crate::graph::Command;
use crate::plan::Work;
use crate::{Error, Footprint, Graph, Plan};

/// Builds an engine's pipelines before a frame needs them. Clones can go to other threads.
#[derive(Clone)]
pub struct PipelineBuilder(pub(super) Arc<Pipelines>);

impl PipelineBuilder {
    /// Builds what this graph needs, and what it would need for other parameter values and sizes.
    /// None of its images is touched.
    pub fn prepare(&self, graph: &Graph) -> Result<(), Error> {
        let plan = Plan::new(graph)?;
        self.prepare_draws(&plan)?;
        self.0.build_all(plan.pipelines().chain(plan.standby()))
    }

    /// The graph's [footprint](Plan::footprint), with the driver's statistics for each dispatch if
    /// the host [enabled them](crate::Features::pipeline_executable_info). That compiles its
    /// shaders again, so it is no work for every frame.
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

    /// Builds just what these plans dispatch, all at once and on all cores.
    pub fn build(&self, plans: &[Plan]) -> Result<(), Error> {
        self.0.build_all(plans.iter().flat_map(Plan::pipelines))
    }

    /// The pipeline of each of the plan's dispatches. If one has to be built, `ahead` builds those
    /// for other values too.
    pub(super) fn pipelines(
        &self,
        plan: &Plan,
        ahead: bool,
    ) -> Result<(Dispatches, Family), Error> {
        self.prepare_draws(plan)?;
        loop {
            if let Some(pipelines) = self.0.take_up(plan) {
                return Ok(pipelines);
            }
            self.0.build_all(plan.pipelines().chain(plan.standby().filter(|_| ahead)))?;
        }
    }

    fn prepare_draws(&self, plan: &Plan) -> Result<(), Error> {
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
                (Work::Command(_, Command::Raster(_) | Command::Mipmap(..)), Some(why)) => {
                    return Err(Error::CannotDraw { pass: pass.name(), why });
                }
                (Work::Command(_, Command::Raster(pass)), None) => {
                    let format = plan.graph.items[pass.target.index].texel.format;
                    self.0.rasters.pipeline(&pass.shader, format)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
