//! Vulkan objects, each owned by a type that destroys it.

mod commands;
mod descriptors;
mod device;
mod memory;
mod owned;
mod pipelines;
mod queries;

pub(crate) use commands::{Commands, ImageBarrier};
pub(crate) use descriptors::{Bindings, DescriptorLayout, DescriptorPools};
pub(crate) use device::Device;
pub use device::HostDevice;
#[cfg(feature = "window")]
pub(crate) use memory::COLOR_RANGE;
pub(crate) use memory::{Buffer, Texture};
pub(crate) use owned::Owned;
pub(crate) use pipelines::Pipelines;
pub(crate) use queries::{Clock, QueryPools, QueryRange};
