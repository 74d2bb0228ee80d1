//! Working images and buffers, shared by all frames and all graphs.
//!
//! Frames run in order on one queue, and each plan opens with a barrier against earlier uses, so
//! frames in flight need none of their own.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use crate::gpu::{Buffer, Device, Texture};
use crate::plan::Class;
use crate::{Error, Graph, MemoryKind};

/// Frames for which a resource outlasts its last use, in case an effect comes back.
const IDLE_FRAMES: u64 = 8;

/// Spare rows and columns for images that follow a region, whose reductions vary by a few cells.
const SLACK: u32 = 16;

#[derive(Clone, Copy, Default)]
struct Use {
    frame: u64,
    graph: u64,
    region: Option<UVec2>,
}

struct Entry<T> {
    resource: Arc<T>,
    class: Class,
    last: Use,
}

#[derive(Default)]
pub(super) struct Pool {
    images: Vec<Entry<Texture>>,
    buffers: Vec<Entry<Buffer>>,
    now: Use,
}

impl Pool {
    pub fn begin_frame(&mut self, frame: u64) {
        self.now.frame = frame;
        self.images.retain(|entry| entry.last.frame + IDLE_FRAMES >= frame);
        self.buffers.retain(|entry| entry.last.frame + IDLE_FRAMES >= frame);
    }

    /// Frees all that no frame holds.
    pub fn release_idle(&mut self) {
        self.images.retain(|entry| Arc::strong_count(&entry.resource) > 1);
        self.buffers.retain(|entry| Arc::strong_count(&entry.resource) > 1);
    }

    /// Makes every resource available again.
    pub fn begin_graph(&mut self, graph: &Graph) {
        self.now.graph += 1;
        self.now.region = graph.largest_region;
        // What one size of a region needed, another may need again at any time.
        let kept = self.images.iter_mut().filter(|entry| entry.last.region.is_some());
        for entry in kept.filter(|entry| entry.last.region == self.now.region) {
            entry.last.frame = self.now.frame;
        }
    }

    /// An image that the present graph does not hold yet. Where its sizes follow a host's region,
    /// that may be a larger one, and a new one is made for the largest region.
    pub fn image(
        &mut self,
        device: &Arc<Device>,
        graph: &Graph,
        size: UVec2,
        format: vk::Format,
        class: Class,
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
        acquire(&mut self.images, class, self.now, waste, create)
    }

    /// A buffer that the present graph does not hold yet.
    pub fn buffer(
        &mut self,
        device: &Arc<Device>,
        bytes: u64,
        class: Class,
    ) -> Result<Arc<Buffer>, Error> {
        let length = usize::try_from(bytes).map_err(|_| Error::OutOfMemory)?;
        let waste = |buffer: &Buffer| (buffer.length == length).then_some(0);
        let create = || Buffer::new(device, length, MemoryKind::Device);
        acquire(&mut self.buffers, class, self.now, waste, create)
    }
}

/// What an image may grow to with the graph's region. Not all grow in step with that, so a small
/// region must not multiply them without bound.
fn room(device: &Device, graph: &Graph, size: UVec2) -> UVec2 {
    let region = graph.largest_region.unwrap_or_default().saturating_add(UVec2::splat(SLACK));
    let limit = UVec2::splat(device.limits.max_image_dimension2_d);
    let largest = region.max(UVec2::splat(Graph::SAFE_SIDE)).min(limit).max(size);
    ((size.as_vec2() * graph.headroom).as_uvec2() + SLACK).min(largest)
}

/// The free entry that fits with the least `waste`, or else a new one.
fn acquire<T>(
    entries: &mut Vec<Entry<T>>,
    class: Class,
    now: Use,
    waste: impl Fn(&T) -> Option<u64>,
    create: impl FnOnce() -> Result<T, Error>,
) -> Result<Arc<T>, Error> {
    let free =
        entries.iter_mut().filter(|entry| entry.last.graph != now.graph && entry.class == class);
    let fitting = free.filter_map(|entry| Some((waste(&entry.resource)?, entry)));
    if let Some((_, entry)) = fitting.min_by_key(|(waste, _)| *waste) {
        entry.last = now;
        return Ok(entry.resource.clone());
    }
    // Sizes are changing, so idle resources are unlikely to be wanted again.
    entries.retain(|entry| entry.last.frame + 1 >= now.frame);
    let resource = Arc::new(create()?);
    entries.push(Entry { resource: resource.clone(), class, last: now });
    Ok(resource)
}
