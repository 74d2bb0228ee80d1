//! Assigns virtual resources to physical resources. A pooled physical resource is reused once the last batch
//! that needs its contents has run.

use ash::vk::{ImageUsageFlags as Usage, PipelineStageFlags2 as Stages};

use super::Pass;
use crate::graph::{Backing, ImageState, RenderGraph, Shape, VirtualResource};

/// An index into `Plan::resources`.
pub(crate) type PhysicalId = usize;

/// The properties, other than size and format, that must match for a pooled resource to be reused, whether
/// within a graph or by a later frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ResourceClass {
    pub usage: Usage,
    /// The worst-case state in which an earlier graph may have left a resource of this class. Always
    /// assuming it means that planning keeps no state between frames, so a recorded frame can be discarded.
    pub earlier: ImageState,
    /// Whether the pool may supply a larger image than was asked for.
    pub may_be_larger: bool,
    pub mipmapped: bool,
}

impl ResourceClass {
    /// The class of ordinary working images, which only compute shaders and copies touch.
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

    fn of(resource: &VirtualResource) -> Self {
        if !resource.exposed
            && Self::PLAIN.usage.contains(resource.usage)
            && Self::PLAIN.earlier.stages.contains(resource.stages)
        {
            return Self::PLAIN;
        }
        let anything = ImageState {
            stages: Stages::ALL_COMMANDS,
            access: ash::vk::AccessFlags2::MEMORY_WRITE,
            ..ImageState::NEW
        };
        let download = if matches!(resource.backing, Backing::Readback(_)) {
            Usage::TRANSFER_SRC
        } else {
            Usage::empty()
        };
        Self {
            usage: resource.usage | download | Usage::SAMPLED,
            earlier: anything,
            may_be_larger: !resource.exposed,
            mipmapped: resource.mipmapped,
        }
    }
}

/// One Vulkan image or buffer. A readback image has the `Working` backing here, since it too comes from the
/// pool.
#[derive(Debug)]
pub(crate) struct PhysicalResource<'g> {
    pub shape: Shape,
    pub class: ResourceClass,
    pub backing: &'g Backing,
    /// The last batch that uses the virtual resource which currently occupies it.
    busy_until: usize,
}

/// Returns the physical resources and, for each virtual resource, the physical one that it was assigned. A
/// virtual resource that no pass uses gets `None`, unless the host lent it.
pub(super) fn place<'g>(
    graph: &'g RenderGraph,
    passes: &[Pass],
) -> (Vec<PhysicalResource<'g>>, Vec<Option<PhysicalId>>) {
    let mut last_use = vec![0; graph.resources.len()];
    for pass in passes {
        pass.work.for_each_use(|index, _| last_use[index] = pass.batch);
    }

    let mut resources = Vec::with_capacity(graph.resources.len());
    let mut placement = vec![None; graph.resources.len()];
    for pass in passes {
        let now = pass.batch;
        pass.work.for_each_use(|index, _| {
            let (resource, until) = (&graph.resources[index], last_use[index]);
            placement[index].get_or_insert_with(|| claim(&mut resources, resource, now, until));
        });
    }
    // A host's resource must be transitioned to its `after` state even if no pass uses it.
    for (resource, place) in graph.resources.iter().zip(&mut placement) {
        if matches!(resource.backing, Backing::HostImage(_) | Backing::HostBuffer(..)) {
            place.get_or_insert_with(|| claim(&mut resources, resource, 0, 0));
        }
    }
    (resources, placement)
}

/// Finds a matching pooled resource that is free in the batch `now`, or adds a new physical resource.
fn claim<'g>(
    resources: &mut Vec<PhysicalResource<'g>>,
    resource: &'g VirtualResource,
    now: usize,
    busy_until: usize,
) -> PhysicalId {
    let backing = if matches!(resource.backing, Backing::Readback(_)) {
        &Backing::Working
    } else {
        &resource.backing
    };
    let wanted = PhysicalResource {
        shape: resource.shape,
        class: ResourceClass::of(resource),
        backing,
        busy_until,
    };
    let free = resources.iter().position(|candidate| {
        matches!((candidate.backing, backing), (Backing::Working, Backing::Working))
            && (candidate.shape, candidate.class) == (wanted.shape, wanted.class)
            && candidate.busy_until < now
    });
    match free {
        Some(id) => resources[id] = wanted,
        None => resources.push(wanted),
    }
    free.unwrap_or(resources.len() - 1)
}
