//! A wgpu device that also has the Vulkan features that vkfx needs.

use anyhow::{Context, Result, ensure};
use vkfx::Engine;
use vkfx::ash::vk;
use wgpu::hal::api::Vulkan;

/// wgpu always uses the first queue family.
const QUEUE_FAMILY: u32 = 0;

/// Replaces `Adapter::request_device`. wgpu cannot enable a core Vulkan feature that it does not use itself,
/// so this function creates the Vulkan device and hands it to wgpu.
pub fn open() -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    }))?;
    // SAFETY: nothing of the adapter's is destroyed.
    let hal = unsafe { adapter.as_hal::<Vulkan>() }.context("wgpu is not on Vulkan")?;
    let version = hal.physical_device_capabilities().properties().api_version;
    ensure!(version >= Engine::API_VERSION, "{} lacks Vulkan 1.3", adapter.get_info().name);

    let wanted = wgpu::DeviceDescriptor::default();
    let extensions = hal.required_device_extensions(wanted.required_features);
    let mut for_wgpu = hal.physical_device_features(&extensions, wanted.required_features);

    let core = for_wgpu.get_core().shader_storage_image_write_without_format(true);
    // `PhysicalDeviceVulkan13Features` may not be in the same `pNext` chain as wgpu's feature structures, so
    // use the structure for this one feature.
    let mut synchronization2 =
        vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);

    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(QUEUE_FAMILY)
        .queue_priorities(&[1.0])];
    let info = for_wgpu
        .add_to_device_create(vk::DeviceCreateInfo::default())
        .queue_create_infos(&queues)
        .enabled_extension_names(&names)
        .enabled_features(&core)
        .push_next(&mut synchronization2);
    // SAFETY: the device comes from this adapter with all that wgpu asked for, and wgpu owns it.
    unsafe {
        let instance = hal.shared_instance().raw_instance();
        let raw = instance.create_device(hal.raw_physical_device(), &info, None)?;
        let opened = hal.device_from_raw(
            raw,
            None,
            &extensions,
            wanted.required_features,
            &wanted.required_limits,
            &wanted.memory_hints,
            QUEUE_FAMILY,
            0,
        )?;
        Ok(adapter.create_device_from_hal(opened, &wanted)?)
    }
}
