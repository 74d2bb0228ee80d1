//! A queue without graphics. Lavapipe has none, so the engine is told that its queue is one, and its
//! barriers are watched as validation would watch them there.

use std::slice;
use std::sync::OnceLock;

use vkfx::ash::vk::PipelineStageFlags2 as Stages;
use vkfx::ash::{self, vk};
use vkfx::{Engine, HostDevice};

use super::{Host, Memory};

static FAMILIES: OnceLock<vk::PFN_vkGetPhysicalDeviceQueueFamilyProperties> = OnceLock::new();
static BARRIER: OnceLock<vk::PFN_vkCmdPipelineBarrier2> = OnceLock::new();

unsafe extern "system" fn families(
    device: vk::PhysicalDevice,
    count: *mut u32,
    to: *mut vk::QueueFamilyProperties,
) {
    // SAFETY: the driver fills in `count` of them, unless there is nowhere to.
    unsafe {
        FAMILIES.get().unwrap()(device, count, to);
        for family in 0..if to.is_null() { 0 } else { *count as usize } {
            (*to.add(family)).queue_flags &= !vk::QueueFlags::GRAPHICS;
        }
    }
}

unsafe extern "system" fn barrier(commands: vk::CommandBuffer, info: *const vk::DependencyInfo) {
    let allowed = Stages::COMPUTE_SHADER
        | Stages::COPY
        | Stages::CLEAR
        | Stages::ALL_TRANSFER
        | Stages::HOST
        | Stages::ALL_COMMANDS;
    macro_rules! check {
        ($barriers:ident, $count:ident) => {
            // SAFETY: the engine passes a valid structure.
            let info = unsafe { &*info };
            if info.$count > 0 {
                // SAFETY: and so as many barriers as it says.
                for one in unsafe { slice::from_raw_parts(info.$barriers, info.$count as usize) } {
                    assert!(allowed.contains(one.src_stage_mask | one.dst_stage_mask), "{one:?}");
                }
            }
        };
    }
    check!(p_memory_barriers, memory_barrier_count);
    check!(p_buffer_memory_barriers, buffer_memory_barrier_count);
    check!(p_image_memory_barriers, image_memory_barrier_count);
    // SAFETY: the arguments are the engine's.
    unsafe { BARRIER.get().unwrap()(commands, info) }
}

impl Host {
    /// A host, and an engine that is dropped before it if the two are bound in this order.
    pub fn compute_only() -> (Self, Engine) {
        let host = Self::on_family(Memory::GpuAllocator, vk::QueueFlags::GRAPHICS);
        let lent = host.lend_device();
        let (instance, device) = (lent.instance, lent.device);
        FAMILIES.get_or_init(|| instance.fp_v1_0().get_physical_device_queue_family_properties);
        BARRIER.get_or_init(|| device.fp_v1_3().cmd_pipeline_barrier2);
        let instance = &ash::Instance::from_parts_1_3(
            instance.handle(),
            ash::InstanceFnV1_0 {
                get_physical_device_queue_family_properties: families,
                ..instance.fp_v1_0().clone()
            },
            instance.fp_v1_1().clone(),
            instance.fp_v1_3().clone(),
        );
        let device = &ash::Device::from_parts_1_3(
            device.handle(),
            device.fp_v1_0().clone(),
            device.fp_v1_1().clone(),
            device.fp_v1_2().clone(),
            ash::DeviceFnV1_3 { cmd_pipeline_barrier2: barrier, ..device.fp_v1_3().clone() },
        );
        let engine = host.engine_on(&HostDevice { instance, device, ..lent }, 1).unwrap();
        (host, engine)
    }
}
