//! Timings on devices with other clocks, and of frames that never ran.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::OnceLock;

use vkfx::ash::{self, vk};
use vkfx::glam::UVec2;
use vkfx::{Graph, HostDevice, Layout, Timing, Timings};

use super::rig::{Host, Memory};

#[derive(Clone, Copy, Default)]
struct Clock {
    valid_bits: u32,
    period: f32,
    ticks: [u64; 2],
}

thread_local!(static CLOCK: Cell<Clock> = Cell::default());
static DRIVER: OnceLock<ash::InstanceFnV1_0> = OnceLock::new();

unsafe extern "system" fn properties(
    device: vk::PhysicalDevice,
    to: *mut vk::PhysicalDeviceProperties,
) {
    // SAFETY: the driver fills in what the caller gave.
    unsafe {
        (DRIVER.get().unwrap().get_physical_device_properties)(device, to);
        (*to).limits.timestamp_period = CLOCK.get().period;
    }
}

unsafe extern "system" fn families(
    device: vk::PhysicalDevice,
    count: *mut u32,
    to: *mut vk::QueueFamilyProperties,
) {
    // SAFETY: the driver fills in `count` of them, unless there is nowhere to.
    unsafe {
        (DRIVER.get().unwrap().get_physical_device_queue_family_properties)(device, count, to);
        for family in 0..if to.is_null() { 0 } else { *count as usize } {
            (*to.add(family)).timestamp_valid_bits = CLOCK.get().valid_bits;
        }
    }
}

unsafe extern "system" fn results(
    _: vk::Device,
    _: vk::QueryPool,
    _first: u32,
    _count: u32,
    bytes: usize,
    to: *mut c_void,
    _stride: u64,
    flags: vk::QueryResultFlags,
) -> vk::Result {
    assert_eq!((bytes, flags), (16, vk::QueryResultFlags::TYPE_64), "it must not wait");
    // SAFETY: there is room for two, as just checked.
    unsafe { to.cast::<[u64; 2]>().write(CLOCK.get().ticks) };
    vk::Result::SUCCESS
}

/// It has so many passes.
fn canvases(count: usize) -> Graph {
    let mut g = Graph::default();
    for _ in 0..count {
        let canvas = g.canvas(UVec2::splat(8));
        g.download(canvas, Layout::HALF);
    }
    g
}

fn time_by(host: &Host, clock: Clock) -> Option<Timings> {
    CLOCK.set(clock);
    let lent = host.lend_device();
    let (instance, device) = (lent.instance, lent.device);
    let functions = ash::InstanceFnV1_0 {
        get_physical_device_properties: properties,
        get_physical_device_queue_family_properties: families,
        ..DRIVER.get_or_init(|| instance.fp_v1_0().clone()).clone()
    };
    let instance = &ash::Instance::from_parts_1_3(
        instance.handle(),
        functions,
        instance.fp_v1_1().clone(),
        instance.fp_v1_3().clone(),
    );
    let device = &ash::Device::from_parts_1_3(
        device.handle(),
        ash::DeviceFnV1_0 { get_query_pool_results: results, ..device.fp_v1_0().clone() },
        device.fp_v1_1().clone(),
        device.fp_v1_2().clone(),
        device.fp_v1_3().clone(),
    );
    let mut engine = host.engine_on(&HostDevice { instance, device, ..lent }, 1).unwrap();
    engine.timing = Timing::Total;
    host.run(&mut engine, &canvases(1)).unwrap().timings
}

#[test]
fn the_period_and_the_valid_bits_are_those_of_the_device() {
    let host = Host::new(Memory::GpuAllocator);
    let time = |valid_bits, period, ticks| time_by(&host, Clock { valid_bits, period, ticks });
    let slow = time(64, 40.0, [7, 25_007]).unwrap();
    assert_eq!((slow.start_ns, slow.total_us), (280, 1000.0));
    let wrapped = time(36, 52.0833, [(1 << 36) - 5, 10]).unwrap();
    assert!((wrapped.total_us - 0.78125).abs() < 1e-5, "{wrapped:?}");
    assert!(time(0, 1.0, [1, 2]).is_none());
}

#[test]
fn a_frame_that_never_ran_leaves_no_sample_and_steals_none() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(2);
    engine.timing = Timing::Passes;
    let mut last_start = 0;
    for frame in 0..9 {
        let (slot, passes, runs) = (frame % 2, 1 + frame % 2 + frame / 4, frame % 3 != 2);
        let commands = host.record_frame(&mut engine, slot, &canvases(passes)).unwrap();
        if runs {
            host.submit(&[commands])
        } else {
            engine.discard(slot).unwrap()
        }
        // SAFETY: the frame has finished, or was discarded.
        let reports = unsafe { engine.collect(slot) }.unwrap();
        assert_eq!(reports.len(), usize::from(runs));
        for report in reports {
            let timings = report.timings.unwrap();
            assert_eq!((report.frame, timings.passes.len()), (frame as u64, passes));
            assert!(timings.start_ns > last_start, "frame {frame} has an earlier one's sample");
            last_start = timings.start_ns;
        }
    }
}
