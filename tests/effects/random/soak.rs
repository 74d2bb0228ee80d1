//! A long run that is meant for a real GPU. `VKFX_SOAK_FRAMES` shortens it for a software driver.
#![cfg(target_os = "linux")]

use std::time::Instant;

use fastrand::Rng;
use vkfx::ash::{self, vk};
use vkfx::glam::uvec2;
use vkfx::{Bitmap, Chain, Graph, Layout, Options, Scene, Settings, Standalone};
use vkfx_testkit::model::scene::{Lens, View};

use super::{Values, chain, lineups, noise};

const FRAMES_A_CHAIN: u32 = 20;
const FRAMES_A_SIZE: u32 = 50;
const STRETCHES: u32 = 10;
/// Lengths are shares of the height and choose kernels, so with few heights there are few pipelines.
const HEIGHTS: [u32; 3] = [48, 61, 90];
/// What allocators may keep in hand. A leak of 200 bytes a frame would pass it.
const SLACK: u64 = 12 << 20;

/// Every effect twice, in chains of three.
fn chains() -> Vec<Chain> {
    let random = &mut Rng::with_seed(1);
    let lineups = [lineups(random, 3), lineups(random, 3)].concat();
    lineups.iter().map(|effects| chain(random, effects, Values::Usual)).collect()
}

struct Input {
    color: Bitmap,
    depth: Bitmap,
    view: View,
}

impl Input {
    fn new(random: &mut Rng) -> Self {
        let height = HEIGHTS[random.usize(..HEIGHTS.len())];
        Self::with_height(random, height)
    }

    fn with_height(random: &mut Rng, height: u32) -> Self {
        let size = uvec2(random.u32(32..160), height);
        let view = View::new(size, Lens::VULKAN);
        Self { color: noise(random, size, Layout::SRGB8), depth: view.depth(), view }
    }

    fn graph(&self, chain: &Chain, frame: u32) -> Graph {
        let mut g = Graph::new(Settings { time: f64::from(frame) / 60.0, ..Default::default() });
        let mut start = g.load(&self.color);
        let (depth, camera) = (Some(g.bitmap(&self.depth)), Some(self.view.camera()));
        start.scene = Scene { depth, camera, sun: None };
        let result = chain.apply(&mut g, start);
        g.download(result, Layout::SRGB8);
        g
    }
}

pub fn resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    resident.split_whitespace().next().unwrap().parse::<u64>().unwrap() << 10
}

/// Asks the drivers what this process holds in device-local heaps, if they can say.
struct Heaps(ash::Instance, #[expect(dead_code, reason = "it keeps the loader")] ash::Entry);

impl Heaps {
    fn new() -> Self {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: the instance lasts as long as the process.
        unsafe {
            let entry = ash::Entry::load().unwrap();
            Self(entry.create_instance(&info, None).unwrap(), entry)
        }
    }

    fn used_bytes(&self) -> u64 {
        let used = |device| {
            let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
            let mut all = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
            // SAFETY: the device is the instance's, and one without the extension skips its part.
            unsafe { self.0.get_physical_device_memory_properties2(device, &mut all) };
            let heaps = all.memory_properties.memory_heaps.into_iter().zip(budget.heap_usage);
            let local =
                heaps.filter(|(heap, _)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
            local.map(|(_, used)| used).sum::<u64>()
        };
        let is_gpu = |&device: &_| {
            // SAFETY: the device is the instance's.
            let kind = unsafe { self.0.get_physical_device_properties(device) }.device_type;
            kind != vk::PhysicalDeviceType::CPU
        };
        // SAFETY: the instance is alive.
        let devices = unsafe { self.0.enumerate_physical_devices() }.unwrap();
        devices.into_iter().filter(is_gpu).map(used).sum()
    }
}

#[test]
#[ignore = "100,000 frames"]
fn memory_stays_flat_and_the_last_picture_is_a_fresh_engine_s() {
    let frames: u32 = std::env::var("VKFX_SOAK_FRAMES").map_or(100_000, |n| n.parse().unwrap());
    let new_gpu =
        || Standalone::with_options(&Options { build_ahead: false, ..Default::default() });
    let (mut gpu, heaps, start) = (new_gpu().unwrap(), Heaps::new(), Instant::now());
    let random = &mut Rng::with_seed(2);
    let probe = Input::new(random);
    println!(
        "{}\n frames seconds pipelines objects engine_KiB driver_KiB host_KiB",
        gpu.device().name
    );

    // Builds the pipelines, which are too few to be freed.
    for input in HEIGHTS.map(|height| Input::with_height(random, height)) {
        chains().iter().for_each(|chain| _ = gpu.run(&input.graph(chain, 0)).unwrap());
    }

    let (mut readings, mut pictures) = (Vec::new(), 0);
    for stretch in 0..STRETCHES {
        let (all, mut chain, mut input) = (chains(), 0, Input::new(random));
        for frame in stretch * frames / STRETCHES..(stretch + 1) * frames / STRETCHES {
            if frame.is_multiple_of(FRAMES_A_CHAIN) {
                chain = random.usize(..all.len());
            }
            if frame.is_multiple_of(FRAMES_A_SIZE) {
                input = Input::new(random);
            }
            pictures += gpu.submit(&[input.graph(&all[chain], frame)]).unwrap().len();
        }
        pictures += gpu.finish().unwrap().len();

        // The same frames before each reading, so that the engine needs the same.
        drop((all, input));
        let steady = probe.graph(&Chain::default(), 0);
        (0..16).for_each(|_| _ = gpu.run(&steady).unwrap());
        let (usage, driver, host) = (gpu.usage(), heaps.used_bytes(), resident_bytes());
        let (objects, seconds) = (usage.objects - usage.pipelines, start.elapsed().as_secs_f32());
        let [engine_kib, driver_kib, host_kib] =
            [usage.bytes, driver, host].map(|bytes| bytes >> 10);
        println!(
            "{pictures:7} {seconds:7.1} {:9} {objects:7} {engine_kib:10} {driver_kib:10} {host_kib:8}",
            usage.pipelines
        );
        readings.push(((usage.bytes, objects), [driver, host]));
    }
    assert_eq!(pictures, frames as usize);

    let mut fresh = new_gpu().unwrap();
    for chain in chains() {
        let last = probe.graph(&chain, frames);
        let [worn, fresh] = [&mut gpu, &mut fresh].map(|gpu| gpu.run(&last).unwrap().downloads);
        assert!(worn[0].bytes() == fresh[0].bytes(), "{chain:?}");
    }
    // The first stretches fill the allocators' pockets.
    let (warm, last) = (readings[2], readings[readings.len() - 1]);
    assert_eq!(last.0, warm.0);
    assert!(last.1.into_iter().zip(warm.1).all(|(last, warm)| last < warm + SLACK));
}
