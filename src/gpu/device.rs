//! A device that a host lends, with an allocator on it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use glam::UVec2;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes};

use super::Clock;
use crate::Error;

const NVIDIA: u32 = 0x10de;
const MIB: u64 = 1 << 20;

/// The Vulkan 1.3 device on which an [`Engine`](crate::Engine) records.
///
/// It must have `synchronization2` and `shaderStorageImageWriteWithoutFormat` enabled.
#[derive(Clone, Copy)]
pub struct HostDevice<'a> {
    /// The instance that the device belongs to.
    pub instance: &'a ash::Instance,
    /// The physical device behind it.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: &'a ash::Device,
    /// The family of the queue that runs the frames. It must support compute.
    pub queue_family: u32,
}

pub(crate) struct Device {
    pub raw: ash::Device,
    limits: vk::PhysicalDeviceLimits,
    /// `None` where the queue has no timestamps.
    pub clock: Option<Clock>,
    /// Whether `packHalf2x16` is known to round to nearest. Vulkan lets it truncate, and some do.
    pub packing_rounds: bool,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    allocator: Mutex<Allocator>,
    pub(super) created: AtomicUsize,
    pub(super) destroyed: AtomicUsize,
}

impl Device {
    /// # Safety
    /// The handles are valid, and outlive the result and all that is made from it.
    pub unsafe fn new(host: &HostDevice) -> Result<Arc<Self>, Error> {
        let (instance, physical) = (host.instance.clone(), host.physical_device);
        // SAFETY: the caller vouches for the handles.
        let (vk::PhysicalDeviceProperties { limits, vendor_id, .. }, families) = unsafe {
            (
                instance.get_physical_device_properties(physical),
                instance.get_physical_device_queue_family_properties(physical),
            )
        };
        let bits = families.get(host.queue_family as usize).map_or(0, |f| f.timestamp_valid_bits);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: host.device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            // Blocks start small, so that a small picture starts quickly.
            allocation_sizes: AllocationSizes::new(32 * MIB, 4 * MIB)
                .with_max_device_memblock_size(256 * MIB)
                .with_max_host_memblock_size(64 * MIB),
        })?;
        Ok(Arc::new(Self {
            raw: host.device.clone(),
            limits,
            clock: Clock::new(bits, limits.timestamp_period),
            packing_rounds: vendor_id == NVIDIA,
            instance,
            physical,
            allocator: Mutex::new(allocator),
            created: AtomicUsize::new(0),
            destroyed: AtomicUsize::new(0),
        }))
    }

    pub fn allocated_bytes(&self) -> u64 {
        self.allocator().generate_report().total_allocated_bytes
    }

    /// How many objects have been created, and how many of them are alive.
    pub fn objects(&self) -> (usize, usize) {
        let created = self.created.load(Ordering::Relaxed);
        (created, created - self.destroyed.load(Ordering::Relaxed))
    }

    pub fn check_size(&self, size: UVec2) -> Result<(), Error> {
        let limit = self.limits.max_image_dimension2_d;
        if size.max_element() > limit { Err(Error::TooLarge { size, limit }) } else { Ok(()) }
    }

    pub(super) fn is_software(&self) -> bool {
        // SAFETY: the handles outlive `self`.
        let properties = unsafe { self.instance.get_physical_device_properties(self.physical) };
        properties.device_type == vk::PhysicalDeviceType::CPU
    }

    pub(super) fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: the handles outlive `self`.
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format) }
            .optimal_tiling_features
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        // Objects are freed while unwinding too.
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<AllocationError> for Error {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Allocator(other.to_string()),
        }
    }
}
