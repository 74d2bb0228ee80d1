//! Each allocation and each object's creation fails in turn. Dropping the host finds any leak.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use vkfx::ash::vk;
use vkfx::effects::Blur;
use vkfx::glam::{UVec2, uvec2};
use vkfx::gpu_allocator::vulkan;
use vkfx::param::Length;
use vkfx::{
    Allocation, Allocator, Engine, Error, Graph, History, HostDevice, ImageDesc, ImageState,
    Layout, MemoryRequest, Timing,
};
use vkfx_testkit::model::patterns;

use super::rig::{Host, Memory, lend};
use crate::support::turns::aside;

use vkfx_testkit::faulty::{Fault, Faults};

const SIZE: UVec2 = uvec2(24, 16);

/// An allocator that has only so many bytes, and whose calls count among those that can fail.
struct Scarce {
    source: Arc<dyn Allocator>,
    left: AtomicU64,
}

struct Refund(Arc<Scarce>, u64);

impl Drop for Refund {
    fn drop(&mut self) {
        self.0.left.fetch_add(self.1, Ordering::Relaxed);
    }
}

// SAFETY: every allocation is one of its source's.
unsafe impl Allocator for Scarce {
    fn allocate(self: Arc<Self>, request: &MemoryRequest) -> Result<Allocation, Error> {
        let bytes = request.requirements.size;
        if vkfx_testkit::faulty::fault_in("allocate").is_some()
            || self.left.load(Ordering::Relaxed) < bytes
        {
            return Err(Error::OutOfMemory);
        }
        let range = self.source.clone().allocate(request)?;
        self.left.fetch_sub(bytes, Ordering::Relaxed);
        Ok(Allocation { owner: Box::new((range.owner, Refund(self, bytes))), ..range })
    }
}

fn faulty_engine(host: &Host, faults: &Faults, bytes: u64) -> Result<Engine, Error> {
    let lent = host.lend_device();
    let device = faults.wrap(lent.instance, lent.device);
    let source = Arc::new(Mutex::new(vulkan::Allocator::new(&vulkan::AllocatorCreateDesc {
        instance: lent.instance.clone(),
        device: device.clone(),
        physical_device: lent.physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: vkfx::gpu_allocator::AllocationSizes::new(4 << 20, 4 << 20),
    })?));
    let allocator = Arc::new(Scarce { source, left: bytes.into() });
    // SAFETY: the host waits for every submission, and outlives the engine.
    let mut engine =
        unsafe { Engine::with_allocator(&HostDevice { device: &device, ..lent }, 2, allocator) }?;
    (engine.build_ahead, engine.timing) = (false, Timing::Passes);
    Ok(engine)
}

/// A frame with a bitmap, working images, a history, a draw and a download, all of them new.
fn frame(size: UVec2, target: Option<ImageDesc>) -> Graph {
    let mut g = Graph::default();
    let source = g.load(&patterns::traps(size, Layout::HALF, 2.0));
    let result = g.apply(Blur { sigma: Length::Pixels(6.0), ..Default::default() }, source);
    let [_, next] = g.history(&History::default(), size, vk::Format::R16G16B16A16_SFLOAT);
    g.export(result, next);
    if let Some(target) = target {
        let target = lend(&mut g, target);
        g.export(result, target);
    }
    g.download(result, Layout::HALF);
    g
}

/// Fails each call of a frame in turn, first in a new engine and then in one that has run it.
fn fail_each_call(host: &Host, frame: impl Fn() -> Graph) {
    let picture = |engine: &mut Engine| {
        Ok::<_, Error>(host.run(engine, &frame())?.downloads[0].bytes().to_vec())
    };
    let expected = picture(&mut host.engine(1)).unwrap();
    let faults = aside(Faults::take_turn);
    let fail = |engine: &mut Engine, before| {
        let (result, calls) = faults.inject(Fault::NoMoreMemory, before, || picture(engine));
        match result {
            Ok(pixels) => assert!(calls.is_none() && pixels == expected, "{calls:?}"),
            Err(error) => assert!(matches!(error, Error::OutOfMemory), "{calls:?}: {error}"),
        }
        calls
    };

    // Pipelines and pools outlast a failure, and each shortens the list of calls when it does.
    let mut engine = faulty_engine(host, &faults, u64::MAX / 2).unwrap();
    let (mut passed, mut seen, mut count) = (Vec::new(), HashSet::new(), 0);
    while let Some(calls) = fail(&mut engine, passed.len()) {
        let shifted = !calls.starts_with(&passed) && seen.insert(calls.clone());
        passed = if shifted { Vec::new() } else { calls };
        count += 1;
    }

    let at_rest = |engine: &mut Engine| {
        (0..16).for_each(|_| _ = host.record_frame(engine, 0, &Graph::default()).unwrap());
        (engine.usage().bytes, engine.usage().objects)
    };
    let start = at_rest(&mut engine);
    for before in 0.. {
        let Some(calls) = fail(&mut engine, before) else { break };
        assert!(picture(&mut engine).unwrap() == expected, "after {calls:?}");
        assert_eq!(at_rest(&mut engine), start, "after {calls:?}");
        count += 1;
    }
    assert!(count > 50);
    println!("{count} faults injected");
}

#[test]
fn each_call_of_a_frame_can_fail_and_the_next_frame_works() {
    let host = Host::new(Memory::GpuAllocator);
    let (format, usage) = (vk::Format::B8G8R8A8_SRGB, vk::ImageUsageFlags::COLOR_ATTACHMENT);
    let texels = vec![0; 4 * SIZE.element_product() as usize];
    let target = host.image(format, SIZE, usage, ImageState::COLOR_ATTACHMENT, &texels);
    fail_each_call(&host, || frame(SIZE, Some(target)));
}

#[test]
#[cfg(feature = "shader")]
fn each_call_of_users_shaders_can_fail_too() {
    let files = ["tests/dialects/shadertoy/mipmaps.glsl", "examples/effects/passes.glsl"];
    let chain = vkfx::Chain::from_words(files).unwrap();
    fail_each_call(&Host::new(Memory::GpuAllocator), || {
        let mut g = Graph::default();
        let source = g.load(&patterns::traps(SIZE, Layout::HALF, 2.0));
        let result = chain.apply(&mut g, source);
        g.download(result, Layout::HALF);
        g
    });
}

#[test]
fn each_call_of_making_an_engine_can_fail() {
    let (host, faults) = (Host::new(Memory::GpuAllocator), aside(Faults::take_turn));
    let fails = |&before: &usize| {
        let (made, calls) =
            faults.inject(Fault::Memory, before, || faulty_engine(&host, &faults, 0));
        assert_eq!(matches!(made, Err(Error::OutOfMemory)), calls.is_some(), "{calls:?}");
        calls.is_some()
    };
    assert!((0..).take_while(fails).count() >= 4);
}

#[test]
fn a_frame_that_does_not_fit_leaves_the_memory_to_the_next() {
    let (host, faults) = (Host::new(Memory::GpuAllocator), aside(Faults::take_turn));
    // Each has five pictures at least, of 0.5 and of 1.1 MiB.
    let mut engine = faulty_engine(&host, &faults, 5 << 20).unwrap();
    let refused = host.record_frame(&mut engine, 1, &frame(uvec2(384, 384), None));
    assert!(matches!(refused, Err(Error::OutOfMemory)));
    host.run(&mut engine, &frame(uvec2(256, 256), None)).unwrap();
}
