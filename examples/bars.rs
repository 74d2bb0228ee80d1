//! A ring of bars that follows numbers of your own, here two waves running round it.
//!
//! Up and down change the number of bars.

mod demo;

use std::f64::consts::TAU;

use vkfx::effects::{Fill, RadialBars};
use vkfx::glam::uvec2;
use vkfx::window::Key;

fn main() -> anyhow::Result<()> {
    let mut count = 96_f32;

    demo::run("Radial bars", uvec2(720, 720), Default::default(), |g, input| {
        count = (count + 40.0 * input.axis(Key::ArrowUp, Key::ArrowDown)).clamp(2.0, 1024.0);
        let (bars, time) = (count.round() as i32, g.settings().time);
        input.readout("Bars (up, down)", bars.to_string());

        let height = |bar| {
            let angle = TAU * f64::from(bar) / f64::from(bars);
            0.45 + 0.25 * (3.0 * angle + 2.0 * time).sin()
                + 0.15 * (11.0 * angle - 5.0 * time).sin()
        };
        let values = Some((0..bars).map(height).collect());
        let mut picture = g.canvas(input.size);
        picture = g.apply(Fill::default(), picture);
        g.apply(RadialBars { bars, values, ..Default::default() }, picture)
    })
}
