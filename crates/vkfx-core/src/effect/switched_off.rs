//! Effects that add no work to this frame, but may be back in the next.

use std::fmt;

use super::source::NamedPicture;
use super::{Effect, Graph, Mix, Picture, Source};
use crate::graph::{Backing, GraphError, RenderGraph};

/// All that is needed to apply an effect after all.
pub(super) struct SwitchedOff {
    effect: Box<dyn Effect>,
    mask: Option<Source>,
    input: Picture,
    names: Vec<NamedPicture>,
}

impl fmt::Debug for SwitchedOff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.effect.info().name)
    }
}

impl Graph {
    /// Notes an effect that is switched off. It adds no pass, but [`prepare`](crate::PipelineBuilder::prepare)
    /// builds its pipelines, so that switching it on never stalls a frame.
    pub fn switched_off(
        &mut self,
        effect: &(dyn Effect + 'static),
        mask: Option<Source>,
        input: Picture,
    ) {
        self.reset_unused_history(effect);
        let (effect, names) = (dyn_clone::clone_box(effect), self.names.clone());
        self.switched_off.push(SwitchedOff { effect, mask, input, names });
    }

    /// A graph with this one's images, and only the nodes of the effects that are switched off. It also
    /// returns the error of each effect that could not be applied.
    pub(crate) fn with_all_switched_on(&self) -> (Graph, Vec<GraphError>) {
        let (graph, scene_data) = (self.graph.without_nodes(), self.scene_data.unconverted());
        let mut g = Graph { graph, scene_data, ..Graph::new(self.settings) };
        // The latest picture whose depth one of these effects has made. Later ones may be given it, too.
        let mut with_new_depth = None;
        let mut errors = Vec::new();
        for SwitchedOff { effect, mask, input, names } in &self.switched_off {
            g.names.clone_from(names);
            let mask = mask.as_ref().map(|mask| g.stored_values_of(mask));
            let mut failures = Vec::new();
            let inputs = Vec::from_iter([*input].into_iter().chain(with_new_depth));
            for &input in &inputs {
                let result = g.apply_mixed(&**effect, Mix { mask, ..Mix::default() }, input);
                failures.extend(g.graph.take_error());
                if result.scene.depth != input.scene.depth {
                    with_new_depth = Some(result);
                }
            }
            if failures.len() == inputs.len() {
                errors.extend(failures.pop());
            }
        }
        (g, errors)
    }

    /// Makes a reset of history reach an effect that adds no pass to this frame.
    pub(super) fn reset_unused_history(&mut self, effect: &dyn Effect) {
        if self.settings.reset_history {
            let view = self.settings.view;
            self.graph
                .unused_resets
                .extend(effect.history().map(|history| (history.clone(), view)));
        }
    }
}

impl RenderGraph {
    /// Makes the histories and readbacks from this index on transient. Nothing outside the graph then needs
    /// the nodes that write them, and the planner culls those.
    pub(super) fn abandon_results(&mut self, first_resource: usize) {
        for resource in &mut self.resources[first_resource..] {
            if matches!(resource.backing, Backing::History(..) | Backing::Readback(_)) {
                resource.backing = Backing::Working;
            }
        }
    }
}
