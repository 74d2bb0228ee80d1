//! Places images and buffers in resources, reusing each after its last use.

use ash::vk::{ImageUsageFlags as Usage, PipelineStageFlags2 as Stages};

use super::Pass;
use crate::graph::{Item, Origin, Shape};
use crate::{Graph, ImageState};

pub(crate) type ResourceId = usize;

/// Working resources are shared only within a class, in a graph and between frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub usage: Usage,
    /// All that an earlier frame can have done to one of this class. Assuming it keeps planning
    /// free of state, so a frame can be discarded.
    pub earlier: ImageState,
    /// Whether an image may be larger than its picture.
    pub may_be_larger: bool,
    pub mipmapped: bool,
}

impl Class {
    /// What effects use.
    pub const PLAIN: Self = Self {
        usage: Usage::from_raw(
            Usage::SAMPLED.as_raw() | Usage::STORAGE.as_raw() | Usage::TRANSFER_SRC.as_raw(),
        ),
        earlier: ImageState {
            stages: Stages::from_raw(Stages::COMPUTE_SHADER.as_raw() | Stages::COPY.as_raw()),
            ..ImageState::STORED.discarded()
        },
        may_be_larger: true,
        mipmapped: false,
    };

    fn of(item: &Item) -> Self {
        if !item.exposed
            && Self::PLAIN.usage.contains(item.usage)
            && Self::PLAIN.earlier.stages.contains(item.stages)
        {
            return Self::PLAIN;
        }
        let anything = ImageState {
            stages: Stages::ALL_COMMANDS,
            access: ash::vk::AccessFlags2::MEMORY_WRITE,
            ..ImageState::NEW
        };
        let download = if matches!(item.origin, Origin::Readback(_)) {
            Usage::TRANSFER_SRC
        } else {
            Usage::empty()
        };
        Self {
            usage: item.usage | download | Usage::SAMPLED,
            earlier: anything,
            may_be_larger: !item.exposed,
            mipmapped: item.mipmapped,
        }
    }
}

/// One Vulkan image or buffer. Readback images are `Working` ones here.
#[derive(Debug)]
pub(crate) struct Resource<'g> {
    pub shape: Shape,
    pub class: Class,
    pub origin: &'g Origin,
    /// The last pass that uses its present contents.
    busy_until: usize,
}

/// The resources, and the one that holds each of the graph's items.
pub(super) fn place<'g>(
    graph: &'g Graph,
    passes: &[Pass],
) -> (Vec<Resource<'g>>, Vec<Option<ResourceId>>) {
    let mut last_use = vec![0; graph.items.len()];
    for (now, pass) in passes.iter().enumerate() {
        pass.work.for_each_use(|index, _| last_use[index] = now);
    }

    let mut resources = Vec::with_capacity(graph.items.len());
    let mut placement = vec![None; graph.items.len()];
    for (now, pass) in passes.iter().enumerate() {
        pass.work.for_each_use(|index, _| {
            let (item, until) = (&graph.items[index], last_use[index]);
            placement[index].get_or_insert_with(|| claim(&mut resources, item, now, until));
        });
    }
    // What a host lends must reach its promised state even if nothing uses it.
    for (item, place) in graph.items.iter().zip(&mut placement) {
        if matches!(item.origin, Origin::HostImage(_) | Origin::HostBuffer(..)) {
            place.get_or_insert_with(|| claim(&mut resources, item, 0, 0));
        }
    }
    (resources, placement)
}

fn claim<'g>(
    resources: &mut Vec<Resource<'g>>,
    item: &'g Item,
    now: usize,
    busy_until: usize,
) -> ResourceId {
    let origin =
        if matches!(item.origin, Origin::Readback(_)) { &Origin::Working } else { &item.origin };
    let wanted = Resource { shape: item.shape, class: Class::of(item), origin, busy_until };
    let free = resources.iter().position(|held| {
        matches!((held.origin, origin), (Origin::Working, Origin::Working))
            && (held.shape, held.class) == (wanted.shape, wanted.class)
            && held.busy_until < now
    });
    match free {
        Some(id) => resources[id] = wanted,
        None => resources.push(wanted),
    }
    free.unwrap_or(resources.len() - 1)
}
