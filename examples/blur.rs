//! A Gaussian blur of a picture made in code.
//!
//! Up and down change sigma. The timings hardly move, however wide it gets.

mod demo;

use vkfx::effects::Blur;
use vkfx::glam::{UVec2, Vec4, uvec2, vec4};
use vkfx::param::Length;
use vkfx::window::Key;
use vkfx::{Bitmap, Layout};

const SIZE: UVec2 = uvec2(960, 600);

fn main() -> anyhow::Result<()> {
    // A checkerboard whose squares double in size every 192 columns. It is uploaded only once.
    let checks = Bitmap::from_fn(SIZE, Layout::SRGB8, |at| {
        let square = at / (6 << (at.x / 192));
        let hue = at.y as f32 / SIZE.y as f32;
        if (square.x + square.y) % 2 == 0 { vec4(1.0 - hue, 0.6, hue, 1.0) } else { Vec4::W }
    });
    let mut sigma = 4_f32;

    demo::run("Blur", SIZE, Default::default(), |g, input| {
        sigma = (sigma * 8_f32.powf(input.axis(Key::ArrowUp, Key::ArrowDown))).clamp(0.1, 512.0);
        input.readout("Sigma (up, down)", format!("{sigma:.1} px"));

        let picture = g.load(&checks);
        g.apply(Blur { sigma: Length::Pixels(sigma), ..Default::default() }, picture)
    })
}
