use vkfx::ash::{self, vk};
use vkfx::effects::Bloom;
use vkfx::{Engine, Error, Features, Graph, HostDevice, HostImage, ImageDesc, ImageState};

const FRAMES_IN_FLIGHT: usize = 2;

/// Once. Drop the engine after its last frame has finished, and before the device.
unsafe fn engine(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: &ash::Device,
    queue_family: u32,
) -> Result<Engine, Error> {
    let (enabled, pipeline_cache) = (Features::REQUIRED, vk::PipelineCache::null());
    let host =
        HostDevice { instance, physical_device, device, queue_family, enabled, pipeline_cache };
    // SAFETY: the device has those features.
    unsafe { Engine::new(&host, FRAMES_IN_FLIGHT) }
}

/// Each frame, once you have waited for the fence of `slot`, which is below `FRAMES_IN_FLIGHT`.
unsafe fn bloom(
    engine: &mut Engine,
    slot: usize,
    commands: vk::CommandBuffer,
    (image, view, extent): (vk::Image, vk::ImageView, vk::Extent2D),
) -> Result<(), Error> {
    let format = vk::Format::R16G16B16A16_SFLOAT;
    let size = vkfx::glam::uvec2(extent.width, extent.height);
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE;
    // You have just drawn to it, and a fragment shader will sample it next.
    let states = [ImageState::COLOR_ATTACHMENT, ImageState::DRAWN_FROM];
    let mut scene = ImageDesc::new(image, view, format, size, usage, states);
    // A renderer's alpha seldom means coverage.
    scene.alpha = vkfx::Alpha::Ignored;

    let mut g = Graph::default();
    // SAFETY: the description is true, and the image outlives the frame.
    let scene = g.host_image(unsafe { HostImage::new(scene) });
    let picture = g.import(scene);
    let glowing = g.apply(Bloom::default(), picture);
    g.export(glowing, scene);
    // SAFETY: the slot is idle, and `commands` is recording, outside any render pass.
    unsafe { engine.begin_frame(slot)?.record(commands, &g) }
}

#[test]
fn it_blooms_in_place_as_standalone_does() {
    use crate::host::rig::{Host, Memory};
    use crate::support::{difference, render};
    use vkfx::glam::{UVec2, Vec3};
    use vkfx::{Bitmap, Layout};

    let (size, layout) = (UVec2::splat(32), Layout::HALF);
    let lamp = Bitmap::from_fn(size, layout, |at| {
        Vec3::splat(if at == size / 2 { 100.0 } else { 0.0 }).extend(1.0)
    });
    let host = Host::new(Memory::GpuAllocator);
    let HostDevice { instance, physical_device, device, queue_family, .. } = host.lend_device();
    let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::COLOR_ATTACHMENT;
    let scene =
        host.image(layout.format.into(), size, usage, ImageState::COLOR_ATTACHMENT, lamp.bytes());
    let lent = (scene.image, scene.view, vk::Extent2D { width: size.x, height: size.y });

    // SAFETY: the host outlives the engine, and waits for the one frame.
    unsafe {
        let mut engine = engine(instance, physical_device, device, queue_family).unwrap();
        engine.build_ahead = false;
        host.submit(&[host.record(|commands| bloom(&mut engine, 1, commands, lent).unwrap())]);
    }
    let texels = host.read(&ImageDesc { after: ImageState::DRAWN_FROM, ..scene }, 8);
    let result = Bitmap::new(size, layout, texels).unwrap();
    assert!(result.get(size / 2 + 2).x > 0.0, "no light has spread");
    assert_eq!(difference(&result, &render(&lamp, |g, it| g.apply(Bloom::default(), it))), 0.0);
}
