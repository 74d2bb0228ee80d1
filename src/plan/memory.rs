//! Places images in resources, reusing each after its last reader.

use glam::UVec2;

use super::Pass;
use crate::graph::{ImageInfo, Origin};
use crate::{Format, Graph};

pub(crate) type ResourceId = usize;

/// One Vulkan image. Readback images are `Working` ones here.
#[derive(Debug)]
pub(crate) struct Resource<'g> {
    pub size: UVec2,
    pub format: Format,
    pub origin: &'g Origin,
    /// The last pass that uses its present contents.
    busy_until: usize,
}

impl Resource<'_> {
    pub fn bytes(&self) -> u64 {
        self.size.as_u64vec2().element_product() * self.format.bytes_per_pixel() as u64
    }
}

/// The resources, and the one that holds each of the graph's images.
pub(super) fn place<'g>(
    graph: &'g Graph,
    passes: &[Pass],
) -> (Vec<Resource<'g>>, Vec<Option<ResourceId>>) {
    let mut last_use = vec![0; graph.images.len()];
    for (now, pass) in passes.iter().enumerate() {
        pass.for_each_use(|image, _| last_use[image.index] = now);
    }

    let mut resources = Vec::with_capacity(graph.images.len());
    let mut placement = vec![None; graph.images.len()];
    for (now, pass) in passes.iter().enumerate() {
        pass.for_each_use(|image, _| {
            let (info, until) = (&graph.images[image.index], last_use[image.index]);
            placement[image.index].get_or_insert_with(|| claim(&mut resources, info, now, until));
        });
    }
    // A host's image must reach its promised state even if nothing uses it.
    for (info, place) in graph.images.iter().zip(&mut placement) {
        if matches!(info.origin, Origin::Host(_)) {
            place.get_or_insert_with(|| claim(&mut resources, info, 0, 0));
        }
    }
    (resources, placement)
}

fn claim<'g>(
    resources: &mut Vec<Resource<'g>>,
    info: &'g ImageInfo,
    now: usize,
    busy_until: usize,
) -> ResourceId {
    let origin =
        if matches!(info.origin, Origin::Readback) { &Origin::Working } else { &info.origin };
    let wanted = Resource { size: info.size, format: info.layout.format, origin, busy_until };
    let free = resources.iter().position(|held| {
        matches!((held.origin, origin), (Origin::Working, Origin::Working))
            && (held.size, held.format) == (wanted.size, wanted.format)
            && held.busy_until < now
    });
    match free {
        Some(id) => resources[id] = wanted,
        None => resources.push(wanted),
    }
    free.unwrap_or(resources.len() - 1)
}
