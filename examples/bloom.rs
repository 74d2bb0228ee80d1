//! HDR bloom round two neon rings, far brighter than a display can show.
//!
//! Up and down change the intensity, and left and right the radius.

mod demo;

use vkfx::effects::{Bloom, Fill, RadialBars, Tonemap};
use vkfx::glam::uvec2;
use vkfx::param::{Color, Length};
use vkfx::window::Key;

fn main() -> anyhow::Result<()> {
    let (mut intensity, mut radius) = (0.5_f32, 10_f32);

    demo::run("Bloom", uvec2(960, 600), Default::default(), |g, input| {
        intensity = (intensity + input.axis(Key::ArrowUp, Key::ArrowDown)).clamp(0.0, 10.0);
        radius = (radius + 10.0 * input.axis(Key::ArrowRight, Key::ArrowLeft)).clamp(0.5, 50.0);
        input.readout("Intensity (up, down)", format!("{intensity:.2}"));
        input.readout("Radius (left, right)", format!("{radius:.1}%"));

        let mut picture = g.canvas(input.size);
        picture = g.apply(Fill { color: Color::rgb(0.02, 0.02, 0.05) }, picture);
        picture = g.apply(neon(0.15, 5, 0.6, Color::rgb(3.5, 0.6, 1.4)), picture);
        picture = g.apply(neon(0.32, 24, -0.2, Color::rgb(0.4, 2.0, 3.5)), picture);
        let radius = Length::Percent(radius);
        picture = g.apply(Bloom { intensity, radius, ..Default::default() }, picture);
        g.apply(Tonemap::default(), picture)
    })
}

fn neon(inner_radius: f32, bars: i32, rotation_speed: f64, color: Color) -> RadialBars {
    let ring = RadialBars { inner_radius, bars, rotation_speed, color, ..Default::default() };
    let outer = inner_radius + 0.01;
    RadialBars { min_length: outer, max_length: outer, pulsate_strength: 0.0, ..ring }
}
