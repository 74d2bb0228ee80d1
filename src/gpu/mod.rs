//! Vulkan objects, each owned by a type that destroys it.

mod allocator;
mod commands;
mod descriptors;
mod device;
mod draw;
mod kept;
mod link;
mod memory;
mod names;
mod owned;
mod pipelines;
mod queries;
mod raster;
mod statistics;

pub use allocator::{Allocation, Allocator, MemoryKind, MemoryRequest};
pub(crate) use commands::{Attachment, Commands, Target, Transition};
pub(crate) use descriptors::{Bindings, BufferRange, DescriptorLayout, DescriptorPools, Sampled};
pub(crate) use device::Device;
pub use device::{Features, HostDevice};
pub(crate) use kept::{Dispatches, Family};
#[cfg(feature = "window")]
pub(crate) use memory::COLOR_RANGE;
pub(crate) use memory::{Buffer, Texture};
pub(crate) use names::Names;
pub(crate) use owned::Owned;
pub(crate) use pipelines::Pipelines;
pub(crate) use queries::{Clock, QueryPools, QueryRange};
pub(crate) use raster::{Rasters, SharedPipeline};
