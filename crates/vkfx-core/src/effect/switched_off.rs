//! Effects that add no work to this frame, but may be back in the next.

use std::fmt;

use super::source::NamedPicture;
use super::{Effect, Graph, Mix, Picture, Source};
use crate::graph::{Backing, RenderGraph};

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
        let (effect, names) = (dyn_clone::clone_box(effect), self.names.clone());
        self.switched_off.push(SwitchedOff { effect, mask, input, names });
    }

    /// For each effect that is switched off, a graph with this one's images and only that effect's nodes.
    /// An effect that could not be applied, such as for lack of depth, is left out.
    pub(crate) fn with_each_switched_on(&self) -> impl Iterator<Item = Graph> {
        let trials = self.switched_off.iter().map(|SwitchedOff { effect, mask, input, names }| {
            let graph = self.graph.without_nodes();
            let mut g = Graph {
                graph,
                names: names.clone(),
                scene_data: self.scene_data.unconverted(),
                ..Graph::new(self.settings)
            };
            let mask = mask.as_ref().map(|mask| g.stored_values_of(mask));
            g.apply_mixed(&**effect, Mix { mask, ..Mix::default() }, *input);
            g
        });
        trials.filter(|g| !g.has_failed())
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
