//! Finds the pipelines for a frame, without waiting for one if that can be avoided.

use super::Engine;
use crate::Error;
use crate::gpu::{BuildQueue, FoundPipelines, LogLevel};
use crate::plan::{PipelineKey, Plan};

/// The pipelines to record with.
pub(super) struct Acquired<'g> {
    /// The plan that they belong to, if it is not the one that was asked for.
    pub fallback: Option<Plan<'g>>,
    pub pipelines: FoundPipelines,
}

impl Engine {
    /// Takes the plan's own pipelines if all are built. Otherwise it takes their general pipelines, or else a
    /// fallback plan's, and has jobs build the missing ones. If the fallback was not prepared either, it
    /// builds the missing ones and waits, along with the standby pipelines if `ahead` is set.
    pub(super) fn acquire<'g>(
        &mut self,
        plan: &Plan<'g>,
        ahead: bool,
    ) -> Result<Acquired<'g>, Error> {
        self.pipelines.check_draws(plan)?;
        let cache = &self.pipelines.0;
        let is_ready = |key: &PipelineKey| {
            cache.renew(key) || key.general().is_some_and(|general| cache.renew(&general))
        };
        loop {
            if let Some(pipelines) = cache.acquire(plan) {
                if pipelines.has_stand_ins && self.build_in_background {
                    self.background.request(cache, plan.pipelines());
                }
                return Ok(Acquired { fallback: None, pipelines });
            }
            if self.build_in_background {
                let fallback = plan.fallback(is_ready)?;
                if let Some(pipelines) = cache.acquire(&fallback) {
                    self.background.request(cache, plan.pipelines());
                    return Ok(Acquired { fallback: Some(fallback), pipelines });
                }
            }
            if let Some(key) = plan.pipelines().find(|key| !is_ready(key)) {
                let advice = "prepare the chain before its first frame";
                let message = format_args!("a frame waits for the pipeline `{key}`; {advice}");
                cache.workers.log(LogLevel::Warning, message);
            }
            let keys = plan.pipelines().chain(plan.standby_pipelines().filter(|_| ahead));
            self.pipelines_waited_for += BuildQueue::build_now(cache, keys)?;
        }
    }
}
