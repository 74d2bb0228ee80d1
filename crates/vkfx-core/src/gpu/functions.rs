//! The functions that are core in Vulkan 1.3, and come from KHR extensions before it.

use std::ffi::CStr;

use ash::{khr, vk};

use super::HostDevice;

impl HostDevice<'_> {
    /// Whether the device offers a function. Ask before using an extension: ash replaces a missing function
    /// with a stub that aborts.
    ///
    /// # Safety
    /// The handles are valid.
    pub(super) unsafe fn offers(&self, function: &CStr) -> bool {
        // SAFETY: as the caller promises.
        unsafe { self.instance.get_device_proc_addr(self.device.handle(), function.as_ptr()) }
            .is_some()
    }

    /// The host's function table, with the functions of any enabled KHR extension in the places of their
    /// core versions. The extension goes first, because a driver may return a core function that the
    /// instance's version does not allow.
    ///
    /// # Safety
    /// The handles are valid.
    pub(super) unsafe fn functions(&self) -> ash::Device {
        let Self { instance, device, .. } = *self;
        let mut table = device.fp_v1_3().clone();
        // SAFETY: as the caller promises.
        if unsafe { self.offers(c"vkCmdPipelineBarrier2KHR") } {
            let extension = khr::synchronization2::Device::new(instance, device);
            table.cmd_pipeline_barrier2 = extension.fp().cmd_pipeline_barrier2_khr;
            table.cmd_write_timestamp2 = extension.fp().cmd_write_timestamp2_khr;
        }
        // SAFETY: as the caller promises.
        if unsafe { self.offers(c"vkCmdBeginRenderingKHR") } {
            let extension = khr::dynamic_rendering::Device::new(instance, device);
            table.cmd_begin_rendering = extension.fp().cmd_begin_rendering_khr;
            table.cmd_end_rendering = extension.fp().cmd_end_rendering_khr;
        }
        let (v1_0, v1_1, v1_2) = (device.fp_v1_0(), device.fp_v1_1(), device.fp_v1_2());
        ash::Device::from_parts_1_3(
            device.handle(),
            v1_0.clone(),
            v1_1.clone(),
            v1_2.clone(),
            table,
        )
    }
}

impl super::Features {
    /// The device extensions to enable for these features, if the instance or the device has only this
    /// version of Vulkan. There are none from 1.3 on.
    pub fn extensions(self, api_version: u32) -> Vec<&'static CStr> {
        let (until_1_2, until_1_3) = (vk::API_VERSION_1_2, vk::API_VERSION_1_3);
        let all = [
            (true, until_1_2, khr::shader_float_controls::NAME),
            (true, until_1_2, khr::spirv_1_4::NAME),
            (self.synchronization2, until_1_3, khr::synchronization2::NAME),
            (self.dynamic_rendering, until_1_2, khr::create_renderpass2::NAME),
            (self.dynamic_rendering, until_1_2, khr::depth_stencil_resolve::NAME),
            (self.dynamic_rendering, until_1_3, khr::dynamic_rendering::NAME),
            (self.robust_image_access, until_1_3, ash::ext::image_robustness::NAME),
        ];
        let needed = all.into_iter().filter(|&(wanted, core, _)| wanted && api_version < core);
        needed.map(|(.., name)| name).collect()
    }
}
