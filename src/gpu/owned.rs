//! Ownership of a single Vulkan handle.

use std::fmt::Display;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::prelude::VkResult;
use ash::vk;

use super::Device;
use crate::Error;

pub(crate) trait Destroy: Copy + vk::Handle {
    /// # Safety
    /// The handle belongs to `device`, and no pending work uses it.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroy_with {
    ($($handle:ident: $method:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: as the caller promises.
                unsafe { device.$method(self, None) }
            }
        }
    )*};
}

destroy_with! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Fence: destroy_fence,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Sampler: destroy_sampler,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}

/// Destroys its handle when dropped. Whoever records a use of it keeps it until that has run.
pub(crate) struct Owned<T: Destroy> {
    handle: T,
    device: Arc<Device>,
}

impl<T: Destroy> Owned<T> {
    /// `create` makes a new object on the device that it is given.
    pub fn new(
        device: &Arc<Device>,
        create: impl FnOnce(&ash::Device) -> VkResult<T>,
    ) -> Result<Self, Error> {
        let handle = create(&device.raw)?;
        device.created.fetch_add(1, Ordering::SeqCst);
        let kind = || format!("{:?}", T::TYPE).replace('_', " ").to_lowercase();
        Ok(Self { handle, device: device.clone() }.named(kind))
    }

    /// Names it for tools, in place of the name of its type.
    pub fn named<D: Display>(self, name: impl FnOnce() -> D) -> Self {
        // SAFETY: it was made on this device, and is not shared yet.
        unsafe { self.device.names.set(self.handle, name) };
        self
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }
}

impl Owned<vk::ShaderModule> {
    /// # Safety
    /// `code` is valid SPIR-V for the device.
    pub unsafe fn shader(device: &Arc<Device>, code: &[u32]) -> Result<Self, Error> {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: as the caller promises.
        Self::new(device, |raw| unsafe { raw.create_shader_module(&info, None) })
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: it was made on this device, and its users kept it until their work had run.
        unsafe { self.handle.destroy(&self.device.raw) };
        self.device.destroyed.fetch_add(1, Ordering::SeqCst);
    }
}
