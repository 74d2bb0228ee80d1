//! The instance, the window's surface, the device and its one queue.

use anyhow::{Context, Result};
use ash::{khr, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

pub struct Instance {
    pub raw: ash::Instance,
    pub surfaces: khr::surface::Instance,
    pub surface: vk::SurfaceKHR,
    pub window: Window,
    loader: ash::Entry,
}

impl Instance {
    fn new(window: Window) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.into(), window.window_handle()?.into());
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(ash_window::enumerate_required_extensions(display)?);
        // SAFETY: the system's loader is trusted, and it and the window outlive the handles.
        unsafe {
            let loader = ash::Entry::load().context("cannot load Vulkan")?;
            let raw = loader.create_instance(&info, None).context("cannot start Vulkan")?;
            let surfaces = khr::surface::Instance::new(&loader, &raw);
            let mut this = Self { raw, surfaces, surface: vk::SurfaceKHR::null(), window, loader };
            this.surface =
                ash_window::create_surface(&this.loader, &this.raw, display, handle, None)?;
            Ok(this)
        }
    }

    /// The fastest kind of device that has Vulkan 1.3, with a queue family that does everything.
    fn choose_device(&self) -> Result<(vk::PhysicalDevice, u32)> {
        use vk::PhysicalDeviceType as Kind;
        let work = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        // SAFETY: these are queries, on handles of this instance.
        let candidates = unsafe { self.raw.enumerate_physical_devices() }?.into_iter();
        // SAFETY: as above.
        let usable = candidates.filter_map(|device| unsafe {
            let presents = |family| {
                self.surfaces.get_physical_device_surface_support(device, family, self.surface)
            };
            let (family, _) =
                (0..).zip(self.raw.get_physical_device_queue_family_properties(device)).find(
                    |(i, family)| family.queue_flags.contains(work) && presents(*i) == Ok(true),
                )?;
            let about = self.raw.get_physical_device_properties(device);
            (about.api_version >= vk::API_VERSION_1_3).then_some((
                device,
                family,
                about.device_type,
            ))
        });
        let best = usable.max_by_key(|&(.., kind)| (kind == Kind::DISCRETE_GPU, kind != Kind::CPU));
        let (device, family, _) = best.context("no Vulkan 1.3 device can show this window")?;
        Ok((device, family))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device is gone.
        unsafe {
            self.surfaces.destroy_surface(self.surface, None);
            self.raw.destroy_instance(None);
        }
    }
}

/// The Vulkan device. Every object created on it holds an `Rc<Gpu>`, so the device is destroyed last.
pub struct Gpu {
    pub device: ash::Device,
    pub swapchains: khr::swapchain::Device,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub physical_device: vk::PhysicalDevice,
    pub instance: Instance,
}

impl Gpu {
    pub fn new(window: Window) -> Result<Self> {
        let instance = Instance::new(window)?;
        let (physical_device, queue_family) = instance.choose_device()?;
        // These four features make up `Features::ALL`. vkfx requires only `synchronization2` and storage
        // writes without a format.
        let core =
            vk::PhysicalDeviceFeatures::default().shader_storage_image_write_without_format(true);
        let mut newer = vk::PhysicalDeviceVulkan13Features::default()
            .synchronization2(true)
            .dynamic_rendering(true)
            .robust_image_access(true);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let extensions = [khr::swapchain::NAME.as_ptr()];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&core)
            .push_next(&mut newer);
        // SAFETY: the physical device is this instance's, and has that queue.
        unsafe {
            let device = instance.raw.create_device(physical_device, &info, None)?;
            let swapchains = khr::swapchain::Device::new(&instance.raw, &device);
            let queue = device.get_device_queue(queue_family, 0);
            Ok(Self { device, swapchains, queue, queue_family, physical_device, instance })
        }
    }

    pub fn wait_idle(&self) {
        // SAFETY: one thread uses the queue. An error means a lost device, on which nothing runs.
        let _ = unsafe { self.device.device_wait_idle() };
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: every object that was created on the device has been destroyed.
        unsafe { self.device.destroy_device(None) };
    }
}
