//! Working images and buffers, shared by all frames and all graphs.
//!
//! Frames in flight can share these resources, because they run in order on one queue and each plan begins
//! with a barrier against earlier uses.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::turns::{IDLE_FRAMES, Turns};
use crate::Error;
use crate::gpu::{Device, DeviceBuffer, MemoryKind, Texture};
use crate::graph::RenderGraph;
use crate::plan::ResourceClass;

/// Extra rows and columns for images that scale with a host's region. Downsampled images do not scale
/// exactly with the region, and can be a few texels larger than predicted.
const SLACK: u32 = 16;

/// Identifies the graph that used a pooled resource.
#[derive(Clone, Copy, Default)]
struct Use {
    frame: u64,
    /// Counts every graph that the engine has recorded, across frames.
    graph: u64,
    /// That graph's `largest_region`.
    region: Option<UVec2>,
}

struct Entry<T> {
    resource: Arc<T>,
    class: ResourceClass,
    last: Use,
}

#[derive(Default)]
pub(super) struct Pool {
    images: Vec<Entry<Texture>>,
    buffers: Vec<Entry<DeviceBuffer>>,
    now: Use,
    turns: Turns,
}

impl Pool {
    pub fn begin_frame(&mut self, frame: u64) {
        self.now.frame = frame;
        self.turns.begin_frame(frame);
        self.images.retain(|entry| entry.last.frame + IDLE_FRAMES >= frame);
        self.buffers.retain(|entry| entry.last.frame + IDLE_FRAMES >= frame);
    }

    /// Frees every resource that no frame slot holds.
    pub fn release_idle(&mut self) {
        self.images.retain(|entry| Arc::strong_count(&entry.resource) > 1);
        self.buffers.retain(|entry| Arc::strong_count(&entry.resource) > 1);
    }

    /// Makes every resource available again.
    pub fn begin_graph(&mut self, graph: &RenderGraph) {
        self.now.graph += 1;
        self.now.region = graph.largest_region;
        // With dynamic resolution, an image that was needed at one size may be needed again at any time. So
        // keep every image that was used with the same maximum region from expiring. An image of an exact
        // size does expire, or there would be one for each size that the region has had.
        let kept =
            self.images.iter_mut().filter(|it| it.class.may_be_larger && it.last.region.is_some());
        for entry in kept.filter(|entry| entry.last.region == self.now.region) {
            entry.last.frame = self.now.frame;
        }
    }

    /// Returns an image that the current graph is not using yet. If the graph has a host's region, and the
    /// class allows it, the image may be larger than `size`, and a new one is allocated with room for the
    /// region to grow.
    pub fn image(
        &mut self,
        device: &Arc<Device>,
        graph: &RenderGraph,
        size: UVec2,
        format: vk::Format,
        class: ResourceClass,
    ) -> Result<Arc<Texture>, Error> {
        let elastic = graph.largest_region.is_some() && class.may_be_larger;
        let room = if elastic { room(device, graph, size) } else { size };
        let area = |size: UVec2| size.as_u64vec2().element_product();
        let waste = |texture: &Texture| {
            let fits = if elastic { texture.size.cmpge(size).all() } else { texture.size == size };
            (fits && texture.format == format).then(|| area(texture.size) - area(size))
        };
        let texture = |size| {
            let levels = if class.mipmapped { Texture::all_levels(size) } else { 1 };
            Texture::with_levels(device, size, format, class.usage, levels)
        };
        let create = || match texture(room) {
            Err(Error::TooManyBytes { .. }) if room != size => texture(size),
            made => made,
        };
        self.turns.want(size);
        let takes_turns = |texture: &Texture| self.turns.includes(texture.size);
        acquire(&mut self.images, class, self.now, waste, takes_turns, create)
    }

    /// Returns a buffer that the current graph is not using yet.
    pub fn buffer(
        &mut self,
        device: &Arc<Device>,
        bytes: u64,
        class: ResourceClass,
    ) -> Result<Arc<DeviceBuffer>, Error> {
        let length = usize::try_from(bytes).map_err(|_| Error::OutOfMemory)?;
        let waste = |buffer: &DeviceBuffer| (buffer.length == length).then_some(0);
        let create = || DeviceBuffer::new(device, length, MemoryKind::Device);
        acquire(&mut self.buffers, class, self.now, waste, |_| false, create)
    }
}

/// The size to allocate so that an image still fits when the graph's region grows to its maximum. The
/// result is capped, because some images do not scale with the region, and a tiny region would otherwise
/// inflate them enormously.
pub(super) fn room(device: &Device, graph: &RenderGraph, size: UVec2) -> UVec2 {
    let region = graph.largest_region.unwrap_or_default().saturating_add(UVec2::splat(SLACK));
    let limit = UVec2::splat(device.limits.max_image_dimension2_d);
    let largest = region.max(UVec2::splat(RenderGraph::SAFE_SIDE)).min(limit).max(size);
    ((size.as_vec2() * graph.headroom).as_uvec2() + SLACK).min(largest)
}

/// Takes the free entry with the least `waste`, or creates a new one. `waste` returns `None` for a resource
/// that does not fit.
fn acquire<T>(
    entries: &mut Vec<Entry<T>>,
    class: ResourceClass,
    now: Use,
    waste: impl Fn(&T) -> Option<u64>,
    takes_turns: impl Fn(&T) -> bool,
    create: impl Fn() -> Result<T, Error>,
) -> Result<Arc<T>, Error> {
    let free =
        entries.iter_mut().filter(|entry| entry.last.graph != now.graph && entry.class == class);
    let fitting = free.filter_map(|entry| Some((waste(&entry.resource)?, entry)));
    if let Some((_, entry)) = fitting.min_by_key(|(waste, _)| *waste) {
        entry.last = now;
        return Ok(entry.resource.clone());
    }
    // A miss suggests that sizes are changing, so free what neither this frame nor the last has used. Sizes
    // that take turns stay while there is room.
    let is_recent = |entry: &Entry<T>| entry.last.frame + 1 >= now.frame;
    entries.retain(|entry| is_recent(entry) || takes_turns(&entry.resource));
    let resource = Arc::new(match create() {
        Err(Error::OutOfMemory) if !entries.iter().all(is_recent) => {
            entries.retain(is_recent);
            create()
        }
        created => created,
    }?);
    entries.push(Entry { resource: resource.clone(), class, last: now });
    Ok(resource)
}
