//! What the library needs of a device, and how a host lends one.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use vkfx::ash::{self, vk};
use vkfx::{Engine, Features, HostDevice, HostServices};

use crate::arguments::{fill, handle, required, unused};
use crate::error::{Result, VkfxError, VkfxResult, guard};
use crate::services::{VkfxAllocator, VkfxJobs, VkfxLog};

/// Nullable, as it is in C.
type GetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;

/// Device features, named as in Vulkan's structures.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(non_snake_case, reason = "Vulkan's names")]
pub struct VkfxFeatures {
    /// In VkPhysicalDeviceVulkan13Features.
    pub synchronization2: bool,
    /// In VkPhysicalDeviceFeatures.
    pub shaderStorageImageWriteWithoutFormat: bool,
    /// In VkPhysicalDeviceVulkan13Features. It lets a target be just a colour attachment.
    pub dynamicRendering: bool,
    /// In VkPhysicalDeviceVulkan13Features. It spares users' effects a check of each fetch.
    pub robustImageAccess: bool,
    /// The instance's VK_EXT_debug_utils. Every pass and object then gets a name.
    pub debugUtils: bool,
    /// Of VK_KHR_pipeline_executable_properties. vkfx_engine_footprint then gives statistics.
    pub pipelineExecutableInfo: bool,
    /// For features that later versions can use.
    pub reserved: [bool; 26],
}

/// What the library needs of a device.
#[repr(C)]
pub struct VkfxRequirements {
    /// The Vulkan version, of the device and in the instance's VkApplicationInfo, that needs no
    /// extension. For Vulkan 1.1 and 1.2, see vkfx_device_extensions.
    pub api_version: u32,
    /// The features that must be enabled.
    pub required: VkfxFeatures,
    /// Those, and all others that it can use without an extension.
    pub usable: VkfxFeatures,
}

/// A device that the host lends. Its objects and callbacks must outlive the engine. Any thread may
/// call the callbacks, and they must not call the engine.
#[repr(C)]
pub struct VkfxDevice {
    /// The library loads no Vulkan of its own: it gets every function from this one.
    pub get_instance_proc_addr: GetInstanceProcAddr,
    /// The instance that the device belongs to.
    pub instance: vk::Instance,
    /// The physical device behind it.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: vk::Device,
    /// The family of the queue that runs the frames. It must support compute.
    pub queue_family: u32,
    /// What the host enabled on the device. Supported does not mean enabled.
    pub enabled: VkfxFeatures,
    /// May be VK_NULL_HANDLE.
    pub pipeline_cache: vk::PipelineCache,
    /// The `pAllocator` of every Vulkan object that the engine creates, or NULL. It is copied.
    pub allocation_callbacks: *const vk::AllocationCallbacks<'static>,
    /// If left 0, the engine allocates its own device memory.
    pub allocator: VkfxAllocator,
    /// If left 0, the engine starts threads, which end with their work.
    pub jobs: VkfxJobs,
    /// If left 0, the engine is silent.
    pub log: VkfxLog,
    /// For later versions. It must be 0.
    pub reserved: [u64; 16],
}

/// Says what to enable on a device.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_requirements() -> VkfxRequirements {
    let describe = |features: Features| VkfxFeatures {
        synchronization2: features.synchronization2,
        shaderStorageImageWriteWithoutFormat: features.storage_write_without_format,
        dynamicRendering: features.dynamic_rendering,
        robustImageAccess: features.robust_image_access,
        debugUtils: features.debug_utils,
        pipelineExecutableInfo: features.pipeline_executable_info,
        reserved: [false; _],
    };
    let [required, usable] = [Features::REQUIRED, Features::ALL].map(describe);
    VkfxRequirements { api_version: Engine::API_VERSION, required, usable }
}

/// Names the device extensions to enable for these features. `api_version` is the lesser of the
/// instance's and the device's, and at least 1.1. From 1.3 on there are none.
///
/// Their number goes to `count`. To learn only that, pass NULL `names` and a `capacity` of 0. The
/// strings are static.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_device_extensions(
    api_version: u32,
    features: Option<&VkfxFeatures>,
    names: *mut *const c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        if api_version < Engine::MIN_API_VERSION {
            return Err(VkfxResult::ErrorUnsupported.because("vkfx needs Vulkan 1.1 or later"));
        }
        let extensions = Features::from(*required("features", features)?).extensions(api_version);
        let extensions = Vec::from_iter(extensions.into_iter().map(CStr::as_ptr));
        // SAFETY: C passes a buffer of this capacity.
        unsafe { fill("names", names, capacity, count, &extensions) }
    })
}

impl VkfxDevice {
    /// # Safety
    /// Its handles are null or valid, and outlive the engine.
    pub(crate) unsafe fn engine(&self, frames_in_flight: usize) -> Result<Engine> {
        unused("VkfxDevice", &self.reserved)?;
        let loader = required("get_instance_proc_addr", self.get_instance_proc_addr)?;
        let raw_instance = handle("instance", self.instance)?;
        let physical_device = handle("physical_device", self.physical_device)?;
        let raw_device = handle("device", self.device)?;
        // ash puts a stand-in that aborts where a function is missing, so these are looked up first.
        // SAFETY: as the caller promises.
        unsafe {
            offered(c"vkGetDeviceProcAddr", |name| loader(raw_instance, name.as_ptr()))?;
            let functions = ash::StaticFn { get_instance_proc_addr: loader };
            let instance = &ash::Instance::load(&functions, raw_instance);
            offered(c"vkGetPhysicalDeviceProperties2", |name| loader(raw_instance, name.as_ptr()))?;
            let services = HostServices {
                allocator: self.allocator.to_rust()?,
                allocation_callbacks: self.allocation_callbacks.as_ref().copied(),
                jobs: self.jobs.to_rust(),
                log: self.log.to_rust(),
            };
            let host = HostDevice {
                instance,
                physical_device,
                device: &ash::Device::load(instance.fp_v1_0(), raw_device),
                queue_family: self.queue_family,
                enabled: self.enabled.into(),
                pipeline_cache: self.pipeline_cache,
            };
            Ok(Engine::with_services(&host, frames_in_flight, &services)?)
        }
    }
}

fn offered(name: &CStr, look_up: impl FnOnce(&CStr) -> vk::PFN_vkVoidFunction) -> Result {
    look_up(name).map(drop).ok_or_else(|| {
        VkfxResult::ErrorUnsupported.because(format_args!(
            "`get_instance_proc_addr` leads to no {}; the device, and `apiVersion` in the \
             instance's VkApplicationInfo, must be Vulkan 1.1 or later",
            name.to_string_lossy()
        ))
    })
}

impl From<VkfxFeatures> for Features {
    fn from(features: VkfxFeatures) -> Self {
        Self {
            synchronization2: features.synchronization2,
            storage_write_without_format: features.shaderStorageImageWriteWithoutFormat,
            dynamic_rendering: features.dynamicRendering,
            robust_image_access: features.robustImageAccess,
            debug_utils: features.debugUtils,
            pipeline_executable_info: features.pipelineExecutableInfo,
        }
    }
}
