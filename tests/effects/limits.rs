//! Work at and past the limits of a dispatch, of a chain and of the device.

use vkfx::effects::Fill;
use vkfx::glam::{Vec4, uvec2};
use vkfx::{Error, Graph, HostPass, Layout, Plan};
use vkfx_testkit::model::patterns;

use crate::support::{difference, gpu, render};

#[test]
fn a_long_pass_is_dispatched_in_bands_that_join() {
    let input = patterns::traps(uvec2(70, 150), Layout::HALF, 2.0);
    let veil = Fill { color: vkfx::param::Color(Vec4::splat(0.5)) };
    let veiled = |taps| {
        render(&input, |g, picture| {
            g.expect_taps(taps);
            g.apply(veil.clone(), picture)
        })
    };
    for taps in [300_000, u32::MAX] {
        assert_eq!(difference(&veiled(taps), &veiled(0)), 0.0);
    }
}

#[test]
fn the_dearest_parameters_are_dispatched_in_bands() {
    // At 4K, 2,048 taps a pixel are 15.8 times 2³⁰.
    for (words, bands) in
        [("light-rays method=march samples=2048", 16), ("ray-march steps=1024", 18)]
    {
        let mut g = Graph::default();
        let canvas = g.canvas(uvec2(3840, 2160));
        let result = vkfx::Chain::from_words(words.split(' ')).unwrap().apply(&mut g, canvas);
        g.download(result, Layout::HALF);
        let plan = Plan::new(&g).unwrap().to_string();
        assert!(plan.contains(&format!("in {bands} bands")), "{plan}");
    }
}

#[test]
fn a_buffer_past_the_device_s_limit_is_refused() {
    use vkfx::ash::vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stages};
    let mut g = Graph::default();
    let buffer = g.buffer(u64::MAX - 1);
    let [write, read] = [Access::TRANSFER_WRITE, Access::TRANSFER_READ]
        .map(|access| HostPass::new("huge").buffer(buffer, Stages::COPY, access));
    // SAFETY: they record nothing.
    unsafe {
        g.pass(write, |_| {});
        g.pass(read, |_| {});
    }
    assert!(matches!(gpu().run(&g), Err(Error::TooManyBytes { .. })));
}
