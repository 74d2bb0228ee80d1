//! The graph that an engine runs before a frame in which histories change their size.

use vkfx_assets::Space;

use super::{Graph, Settings};
use crate::generated::calls;
use crate::graph::{HostImage, PlanOptions};

impl Graph {
    /// A graph that stretches the first image of each pair over the second. `options` are those of the
    /// frame's own graph, which has named these pipelines as standby.
    pub(crate) fn rescaling(
        options: PlanOptions,
        pairs: impl Iterator<Item = [HostImage; 2]>,
    ) -> Self {
        let space = if options.linear_space { Space::Linear } else { Space::Gamma };
        let mut g = Self::new(Settings { space, ..Settings::default() });
        for pair in pairs {
            let [source, target] = pair.map(|image| g.host_image(image));
            let (source_size, source) = (source.size().as_vec2(), g.fetched_by_engine(source));
            let call = calls::RescaleHistory { source_size, source, target };
            g.compute("rescale history", call, target.size());
        }
        g
    }
}
