//! What an engine reports of its memory, against what the driver is asked for.

use std::alloc::{self, Layout as Block};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Mutex, OnceLock};

use vkfx::ash::{self, vk};
use vkfx::glam::UVec2;
use vkfx::{Chain, Engine, Graph, HostDevice, HostServices, Layout};

use super::rig::{Host, Memory};

/// The size of each live memory object, and whether it came with allocation callbacks.
static LIVE: Mutex<BTreeMap<vk::DeviceMemory, (u64, bool)>> = Mutex::new(BTreeMap::new());
static DRIVER: OnceLock<ash::DeviceFnV1_0> = OnceLock::new();
/// What the driver has taken through the allocation callbacks, by address.
static BLOCKS: Mutex<BTreeMap<usize, Block>> = Mutex::new(BTreeMap::new());

unsafe extern "system" fn allocate_memory(
    device: vk::Device,
    info: *const vk::MemoryAllocateInfo,
    callbacks: *const vk::AllocationCallbacks,
    memory: *mut vk::DeviceMemory,
) -> vk::Result {
    // SAFETY: the arguments are the engine's.
    unsafe {
        let result = (DRIVER.get().unwrap().allocate_memory)(device, info, callbacks, memory);
        LIVE.lock().unwrap().insert(*memory, ((*info).allocation_size, !callbacks.is_null()));
        result
    }
}

unsafe extern "system" fn free_memory(
    device: vk::Device,
    memory: vk::DeviceMemory,
    callbacks: *const vk::AllocationCallbacks,
) {
    assert_eq!(LIVE.lock().unwrap().remove(&memory).unwrap().1, !callbacks.is_null());
    // SAFETY: the arguments are the engine's.
    unsafe { (DRIVER.get().unwrap().free_memory)(device, memory, callbacks) }
}

unsafe extern "system" fn take(
    _: *mut c_void,
    size: usize,
    alignment: usize,
    _: vk::SystemAllocationScope,
) -> *mut c_void {
    let block = Block::from_size_align(size.max(1), alignment).unwrap();
    // SAFETY: the size is not 0.
    let start = unsafe { alloc::alloc(block) };
    BLOCKS.lock().unwrap().insert(start.addr(), block);
    start.cast()
}

unsafe extern "system" fn resize(
    user: *mut c_void,
    old: *mut c_void,
    size: usize,
    alignment: usize,
    scope: vk::SystemAllocationScope,
) -> *mut c_void {
    let kept = BLOCKS.lock().unwrap().get(&old.addr()).map_or(0, |block| block.size().min(size));
    // SAFETY: both blocks hold at least `kept` bytes.
    unsafe {
        let new = take(user, size, alignment, scope);
        ptr::copy(old.cast::<u8>(), new.cast(), kept);
        give_back(user, old);
        new
    }
}

unsafe extern "system" fn give_back(_: *mut c_void, start: *mut c_void) {
    if !start.is_null() {
        // SAFETY: `take` allocated it so.
        unsafe {
            alloc::dealloc(start.cast(), BLOCKS.lock().unwrap().remove(&start.addr()).unwrap())
        }
    }
}

fn bloom(side: u32) -> Graph {
    let mut g = Graph::default();
    let picture = g.canvas(UVec2::splat(side));
    let result = Chain::from_words(["fill", "bloom"]).unwrap().apply(&mut g, picture);
    g.download(result, Layout::HALF);
    g
}

#[test]
fn usage_equals_what_is_allocated_and_trimming_gives_it_back() {
    let host = Host::new(Memory::GpuAllocator);
    let real = &host.device;
    DRIVER.get_or_init(|| real.fp_v1_0().clone());
    let watched = &ash::Device::from_parts_1_3(
        real.handle(),
        ash::DeviceFnV1_0 { allocate_memory, free_memory, ..real.fp_v1_0().clone() },
        real.fp_v1_1().clone(),
        real.fp_v1_2().clone(),
        real.fp_v1_3().clone(),
    );
    let callbacks = vk::AllocationCallbacks::default()
        .pfn_allocation(Some(take))
        .pfn_reallocation(Some(resize))
        .pfn_free(Some(give_back));
    for allocation_callbacks in [None, Some(callbacks)] {
        let (lent, services) = (
            HostDevice { device: watched, ..host.lend_device() },
            HostServices { allocation_callbacks, ..HostServices::default() },
        );
        // SAFETY: the host waits for every submission.
        let mut engine = unsafe { Engine::with_services(&lent, 1, &services) }.unwrap();
        engine.build_ahead = false;
        let allocated = |engine: &Engine| {
            let live = LIVE.lock().unwrap();
            assert!(live.values().all(|&(_, with)| with == allocation_callbacks.is_some()));
            let total: u64 = live.values().map(|&(bytes, _)| bytes).sum();
            assert_eq!(engine.usage().bytes, total);
            total
        };
        host.run(&mut engine, &bloom(1024)).unwrap();
        // Two pictures of 8 MiB and a download of as much.
        assert!(allocated(&engine) >= 24 << 20);
        for _ in 0..2 {
            host.record_frame(&mut engine, 0, &Graph::default()).unwrap();
        }
        let idle = allocated(&engine);
        engine.trim();
        assert!(allocated(&engine) + (16 << 20) <= idle && engine.usage().used_bytes < 1 << 20);
        assert_eq!(BLOCKS.lock().unwrap().is_empty(), allocation_callbacks.is_none());
        drop(engine);
        assert!(LIVE.lock().unwrap().is_empty() && BLOCKS.lock().unwrap().is_empty());
    }
}
