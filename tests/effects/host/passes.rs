//! A host's own passes, buffers and history.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use vkfx::ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stages};
use vkfx::effect::Mix;
use vkfx::effects::Fill;
use vkfx::glam::{UVec2, Vec4, uvec2, vec4};
use vkfx::param::Color;
use vkfx::{
    Blend, BufferState, Graph, History, HostBuffer, HostPass, ImageState, Layout, Plan, Settings,
    Space, Timing,
};

use super::rig::{Host, Memory, whole};

const SIZE: UVec2 = uvec2(8, 4);
const HALF: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

#[test]
fn raster_and_transfer_passes_get_barriers_memory_and_timings() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    engine.timing = Timing::Passes;
    let (lent, mapped) = host.buffer(128);

    let mut g = Graph::default();
    let (color, depth) = (g.raw_image(SIZE, HALF), g.raw_image(SIZE, vk::Format::D32_SFLOAT));
    let (between, read_by_host) =
        (g.buffer(128), BufferState { stages: Stages::HOST, access: Access::HOST_READ });
    // SAFETY: the buffer lives as long as the host, and each pass keeps to what it declares.
    unsafe {
        let lent = g.host_buffer(HostBuffer::new(lent, [read_by_host; 2]));
        g.pass(
            HostPass::new("clear")
                .color(color, Some([0.5, 0.25, 0.0, 1.0]))
                .depth(depth, Some(0.75)),
            |_| (),
        );
        g.pass(HostPass::new("left half").color(color, None), |cx| {
            let white = vk::ClearValue { color: vk::ClearColorValue { float32: [1.0; 4] } };
            let clear = vk::ClearAttachment::default()
                .aspect_mask(vk::ImageAspectFlags::COLOR)
                .clear_value(white);
            let rect = vk::ClearRect::default()
                .rect(vk::Extent2D { width: 4, height: 4 }.into())
                .layer_count(1);
            cx.device.cmd_clear_attachments(cx.commands, &[clear], &[rect]);
        });
        let pass = HostPass::new("depth out").image(depth, ImageState::COPIED_FROM);
        g.pass(pass.buffer(between, Stages::COPY, Access::TRANSFER_WRITE), move |cx| {
            let (layout, region) =
                (ImageState::COPIED_FROM.layout, [whole(SIZE, vk::ImageAspectFlags::DEPTH)]);
            cx.device.cmd_copy_image_to_buffer(
                cx.commands,
                cx.image(depth),
                layout,
                cx.buffer(between),
                &region,
            );
        });
        let pass = HostPass::new("to host").buffer(between, Stages::COPY, Access::TRANSFER_READ);
        g.pass(pass.buffer(lent, Stages::COPY, Access::TRANSFER_WRITE), move |cx| {
            cx.device.cmd_copy_buffer(
                cx.commands,
                cx.buffer(between),
                cx.buffer(lent),
                &[vk::BufferCopy::default().size(128)],
            );
        });
    }
    let picture = g.import(color);
    g.download(picture, Layout::HALF);

    // The second frame meets what the first has left.
    for _ in 0..2 {
        let report = host.run(&mut engine, &g).unwrap();
        let names: Vec<_> =
            report.timings.unwrap().passes.into_iter().map(|pass| pass.name).collect();
        assert_eq!(names, ["clear", "left half", "depth out", "to host", "store"]);
        assert_eq!(
            [3, 4].map(|x| report.downloads[0].get(uvec2(x, 3))),
            [Vec4::ONE, vec4(0.5, 0.25, 0.0, 1.0)]
        );
        // SAFETY: the frame has finished, and the buffer is this long.
        assert_eq!(unsafe { mapped.cast::<[f32; 32]>().read() }, [0.75; 32]);
    }
}

#[test]
fn an_unneeded_pass_is_culled_and_buffers_are_reused() {
    let recorded = Arc::new(AtomicBool::new(false));
    let mut g = Graph::default();
    let [unread, first, second] = [(); 3].map(|()| g.buffer(1000));
    let fill = |buffer| HostPass::new("fill").buffer(buffer, Stages::CLEAR, Access::TRANSFER_WRITE);
    let flag = recorded.clone();
    // SAFETY: they record nothing.
    unsafe {
        g.pass(fill(unread), move |_| flag.store(true, Ordering::Relaxed));
        for buffer in [first, second] {
            g.pass(fill(buffer), |_| ());
            g.pass(
                HostPass::new("read").buffer(
                    buffer,
                    Stages::COMPUTE_SHADER,
                    Access::SHADER_STORAGE_READ,
                ),
                |_| (),
            );
        }
    }
    assert_eq!(Plan::new(&g).unwrap().working_bytes(), 1000);
    let host = Host::new(Memory::GpuAllocator);
    host.run(&mut host.engine(1), &g).unwrap();
    assert!(!recorded.load(Ordering::Relaxed));
}

#[test]
fn each_view_has_its_own_history_and_a_discarded_frame_is_no_part_of_it() {
    let count = |history: &History, size| {
        let mut g = Graph::new(Settings { space: Space::Gamma, ..Default::default() });
        let [previous, current] = g.history(history, size, HALF);
        let before = g.import(previous);
        let add = Mix { blend: Some(Blend::Add), ..Mix::default() };
        let after = g.apply_mixed(&Fill { color: Color::rgb(1.0, 0.0, 0.0) }, add, before);
        g.export(after, current);
        g.download(after, Layout::HALF);
        g
    };
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    let views = [History::default(), History::default()];
    // A view, its size, and the count that it should reach unless the frame is discarded.
    let frames = [
        (0, SIZE, None),
        (0, SIZE, Some(1.0)),
        (0, SIZE, Some(2.0)),
        (1, SIZE, Some(1.0)),
        (0, SIZE, None),
        (0, SIZE, Some(3.0)),
        (1, SIZE, Some(2.0)),
        (1, SIZE + 1, None),
        (1, SIZE + 1, Some(3.0)),
    ];
    for (view, size, expected) in frames {
        let g = count(&views[view], size);
        match expected {
            Some(expected) => assert_eq!(
                host.run(&mut engine, &g).unwrap().downloads[0].get(UVec2::ZERO).x,
                expected
            ),
            None => host.record_frame(&mut engine, 0, &g).and_then(|_| engine.discard(0)).unwrap(),
        }
    }
}
