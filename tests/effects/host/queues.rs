//! A chain on a compute queue, between two stretches of work on the graphics queue. On a device with one
//! queue, such as lavapipe, both are that queue, and no ownership changes hands.

use vkfx::ash::vk::{self, ImageUsageFlags as Usage, PipelineStageFlags2 as Stages};
use vkfx::glam::UVec2;
use vkfx::{Chain, Graph, HostDevice, ImageDesc, ImageState};

use super::rig::{Host, Memory, lend, range};

const SIZE: UVec2 = UVec2::new(256, 144);

fn image(host: &Host) -> ImageDesc {
    let texels =
        Vec::from_iter((0..SIZE.element_product() * 4).map(|index| (index * 7 % 251) as u8));
    let usage = Usage::SAMPLED | Usage::STORAGE;
    host.image(vk::Format::R8G8B8A8_UNORM, SIZE, usage, ImageState::DRAWN_FROM, &texels)
}

fn in_place(image: ImageDesc) -> Graph {
    let mut g = Graph::default();
    let image = lend(&mut g, image);
    let picture = g.import(image);
    let result =
        Chain::from_words(["bloom", "blur", "sigma=3", "tonemap"]).unwrap().apply(&mut g, picture);
    g.export(result, image);
    g
}

/// The graphics queue's half of an ownership transfer.
fn transfer(host: &Host, image: &ImageDesc, [from, to]: [u32; 2]) -> vk::CommandBuffer {
    let barrier = [vk::ImageMemoryBarrier2::default()
        .src_stage_mask(Stages::ALL_COMMANDS)
        .dst_stage_mask(Stages::ALL_COMMANDS)
        .old_layout(image.before.layout)
        .new_layout(image.before.layout)
        .src_queue_family_index(from)
        .dst_queue_family_index(to)
        .image(image.image)
        .subresource_range(range(image, vk::ImageAspectFlags::COLOR))];
    let dependency = vk::DependencyInfo::default().image_memory_barriers(&barrier);
    // SAFETY: the buffer is recording.
    host.record(|commands| unsafe { host.device.cmd_pipeline_barrier2(commands, &dependency) })
}

#[test]
fn a_chain_on_a_compute_queue_beside_graphics_work_gives_the_same_picture() {
    let host = Host::new(Memory::GpuAllocator);
    let (graphics, compute) = (host.lend_device().queue_family, host.compute_family());
    println!("graphics is queue family {graphics}, and compute is {compute}");
    let mut on_graphics = host.engine(1);
    let mut on_compute =
        host.engine_on(&HostDevice { queue_family: compute, ..host.lend_device() }, 1).unwrap();
    let (stays, travels) = (image(&host), image(&host));
    let untouched = host.read(&stays, 4);
    let graph =
        in_place(ImageDesc { acquire_from: Some(graphics), release_to: Some(graphics), ..travels });
    let beside = host.record_frame(&mut on_graphics, 0, &in_place(stays)).unwrap();

    let device = &host.device;
    // SAFETY: each object is new, and is destroyed once the device is idle. Validation checks the rest.
    unsafe {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(compute);
        let pool = device.create_command_pool(&pool, None).unwrap();
        let one =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let effects = device.allocate_command_buffers(&one).unwrap()[0];
        device.begin_command_buffer(effects, &Default::default()).unwrap();
        on_compute.begin_frame(0).unwrap().record(effects, &graph).unwrap();
        device.end_command_buffer(effects).unwrap();

        let [drawn, processed] =
            [(); 2].map(|()| device.create_semaphore(&Default::default(), None).unwrap());
        let submit = |family, wait: &[vk::Semaphore], commands, signal: &[vk::Semaphore]| {
            let (commands, stages) =
                ([commands], vec![vk::PipelineStageFlags::ALL_COMMANDS; wait.len()]);
            let info = vk::SubmitInfo::default()
                .wait_dst_stage_mask(&stages)
                .wait_semaphores(wait)
                .command_buffers(&commands)
                .signal_semaphores(signal);
            device
                .queue_submit(device.get_device_queue(family, 0), &[info], vk::Fence::null())
                .unwrap();
        };
        submit(graphics, &[], transfer(&host, &travels, [graphics, compute]), &[drawn]);
        submit(compute, &[drawn], effects, &[processed]);
        submit(graphics, &[], beside, &[]);
        submit(graphics, &[processed], transfer(&host, &travels, [compute, graphics]), &[]);
        device.device_wait_idle().unwrap();
        [drawn, processed]
            .into_iter()
            .for_each(|semaphore| device.destroy_semaphore(semaphore, None));
        device.destroy_command_pool(pool, None);
    }
    let expected = host.read(&stays, 4);
    assert!(expected != untouched && host.read(&travels, 4) == expected);
}

#[test]
fn a_family_or_a_stage_that_does_not_exist_is_refused_by_name() {
    let (host, mut engine) = Host::compute_only();
    let usage = Usage::SAMPLED | Usage::STORAGE;
    let image =
        host.image(vk::Format::R8G8B8A8_UNORM, UVec2::ONE, usage, ImageState::SAMPLED, &[0; 4]);
    let image = ImageDesc { name: "scene", ..image };
    for (wrong, cause) in [
        (ImageDesc { release_to: Some(99), ..image }, "`release_to` is 99"),
        (ImageDesc { before: ImageState::COLOR_ATTACHMENT, ..image }, "set `acquire_from`"),
        (ImageDesc { usage: Usage::STORAGE, ..image }, "SAMPLED usage"),
    ] {
        let error = host.record_frame(&mut engine, 0, &in_place(wrong)).unwrap_err().to_string();
        assert!(error.contains("`scene`") && error.contains(cause), "{error}");
    }
}
