//! Frames in flight, resizing, dynamic resolution and pipelines.

use vkfx::ash::vk::{Format, ImageUsageFlags as Usage};
use vkfx::effects::{Bloom, Blur, LightRays};
use vkfx::glam::{UVec2, uvec2};
use vkfx::param::Length;
use vkfx::{Bitmap, Engine, Graph, ImageDesc, ImageState, Layout, Region, Timing};
use vkfx_testkit::model::patterns;

use super::rig::{Host, Memory, lend};
use crate::support::{difference, render};

fn blur(sigma: f32) -> Blur {
    Blur { sigma: Length::Pixels(sigma), ..Default::default() }
}

fn image(host: &Host, picture: &Bitmap) -> ImageDesc {
    let usage = Usage::SAMPLED | Usage::STORAGE;
    host.image(
        Format::R16G16B16A16_SFLOAT,
        picture.size(),
        usage,
        ImageState::SAMPLED,
        picture.bytes(),
    )
}

fn in_place(image: ImageDesc, effect: impl vkfx::Effect) -> Graph {
    let mut g = Graph::default();
    let target = lend(&mut g, image);
    let source = g.import(target);
    let result = g.apply(effect, source);
    g.export(result, target);
    g
}

#[test]
fn frames_recorded_before_any_is_submitted_equal_their_solo_renders() {
    let jobs = [(61, 1.0), (61, 0.5), (87, 6.0), (61, 0.8)];
    let pictures =
        jobs.map(|(width, sigma)| patterns::traps(uvec2(width, 35), Layout::HALF, sigma));
    for &memory in Memory::ALL {
        let host = Host::new(memory);
        let mut engine = host.engine(jobs.len());
        engine.timing = Timing::Total;
        let images = pictures.each_ref().map(|picture| image(&host, picture));
        let record = |slot: usize| {
            host.record_frame(&mut engine, slot, &in_place(images[slot], blur(jobs[slot].1)))
                .unwrap()
        };
        host.submit(&[0, 1, 2, 3].map(record));
        for (slot, picture) in pictures.iter().enumerate() {
            let actual =
                Bitmap::new(picture.size(), Layout::HALF, host.read(&images[slot], 8)).unwrap();
            let expected = render(picture, |g, source| g.apply(blur(jobs[slot].1), source));
            assert_eq!(difference(&actual, &expected), 0.0, "frame {slot} with {memory:?}");
            // SAFETY: every frame has finished.
            let report = unsafe { engine.collect(slot) }.unwrap().remove(0);
            assert!(report.frame == slot as u64 && report.timings.is_some());
        }
    }
}

#[test]
fn resizing_gives_its_memory_back_to_either_allocator() {
    for &memory in Memory::ALL {
        let host = Host::new(memory);
        let mut engine = host.engine(1);
        let run = |engine: &mut Engine, size| {
            let mut g = Graph::default();
            let canvas = g.canvas(size);
            g.download(canvas, Layout::HALF);
            host.run(engine, &g).unwrap();
            (engine.usage().bytes, engine.usage().objects)
        };
        let settled = |engine: &mut Engine| (0..12).map(|_| run(engine, uvec2(40, 30))).last();
        let before = settled(&mut engine);
        (0..200).for_each(|step| _ = run(&mut engine, uvec2(5 + step, 9 + step % 31)));
        assert_eq!(settled(&mut engine), before, "{memory:?}");
    }
}

#[test]
fn a_region_can_change_on_every_frame_without_a_new_object() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    engine.build_ahead = true;
    let max_size = uvec2(201, 113);
    let whole = image(&host, &patterns::traps(max_size, Layout::HALF, 1.0));
    let mut created_after = |percent: u32| {
        let region = Some(Region { origin: UVec2::ZERO, size: max_size * percent / 100, max_size });
        let bloom = Bloom { radius: Length::Pixels(60.0), ..Default::default() };
        host.run(&mut engine, &in_place(ImageDesc { region, ..whole }, bloom)).unwrap();
        engine.usage().objects_created
    };
    let counts = [60, 60, 73, 100, 51, 88, 99, 67].map(&mut created_after);
    assert!(counts[1..].iter().all(|&count| count == counts[1]), "{counts:?}");
}

/// The grid of the rays is large at any size, and would be 2 GiB if it grew as the region can.
#[test]
fn a_small_region_of_a_large_image_takes_bounded_memory() {
    let host = Host::new(Memory::GpuAllocator);
    let (mut engine, max_size) = (host.engine(1), UVec2::splat(512));
    let whole = image(&host, &Bitmap::from_fn(max_size, Layout::HALF, |_| Default::default()));
    let region = Some(Region { origin: UVec2::ZERO, size: UVec2::splat(4), max_size });
    let graph = in_place(ImageDesc { region, ..whole }, LightRays::default());
    host.record_frame(&mut engine, 0, &graph).unwrap();
    assert!(engine.usage().bytes < 300 << 20, "{:?}", engine.usage());
}
