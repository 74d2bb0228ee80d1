use vkfx::ash::{Device, vk};
use vkfx::{Graph, HostPass, Picture, glam::UVec2};

unsafe fn scene(g: &mut Graph, size: UVec2, draw: fn(&Device, vk::CommandBuffer)) -> Picture {
    let color = g.raw_image(size, vk::Format::R16G16B16A16_SFLOAT);
    let depth = g.raw_image(size, vk::Format::D32_SFLOAT);
    let pass = HostPass::new("scene").color(color, Some([0.0; 4])).depth(depth, Some(1.0));
    // SAFETY: `draw` only draws to those attachments.
    unsafe { g.pass(pass, move |cx| draw(cx.device, cx.commands)) };
    g.import(color)
}

#[test]
fn what_it_draws_is_the_picture() {
    fn whiten_the_first_pixel(device: &Device, commands: vk::CommandBuffer) {
        let white = vk::ClearValue { color: vk::ClearColorValue { float32: [1.0; 4] } };
        let clear = vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let pixel = vk::ClearRect::default().rect(vk::Extent2D { width: 1, height: 1 }.into());
        // SAFETY: rendering has begun, to a colour attachment.
        unsafe {
            device.cmd_clear_attachments(
                commands,
                &[clear.clear_value(white)],
                &[pixel.layer_count(1)],
            )
        }
    }
    let mut g = Graph::default();
    // SAFETY: it only clears a part of the attachment.
    let picture = unsafe { scene(&mut g, UVec2::new(2, 1), whiten_the_first_pixel) };
    g.download(picture, vkfx::Layout::HALF);
    let result = crate::support::gpu().run(&g).unwrap().downloads.remove(0);
    assert_eq!(Vec::from_iter(result.values().map(|v| v.to_array())), [[1.0; 4], [0.0; 4]]);
}
