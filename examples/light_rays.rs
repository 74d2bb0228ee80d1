//! A bright sun behind turning sails.
//!
//! W/S change the exposure, E/D the decay, R/F the weight and T/G the density. Dragging moves the
//! sun. As in every window, V switches vsync and B steps through the buffers.

mod demo;

use vkfx::effects::{Fill, LightRays, RadialBars};
use vkfx::glam::{Vec2, uvec2, vec2};
use vkfx::param::Color;
use vkfx::window::Key;
use vkfx::{Settings, Space};

/// The hub, the radius, the number of blades and the speed of each wheel.
const SAILS: [(f32, f32, f32, i32, f64); 2] =
    [(0.46, 0.45, 0.42, 13, 0.2), (0.7, 0.28, 0.24, 7, -0.5)];

fn main() -> anyhow::Result<()> {
    let mut sun = vec2(0.5, 0.4);
    let mut rays = LightRays { exposure: 0.2, decay: 0.985, weight: 0.2, ..Default::default() };
    let settings = Settings { space: Space::Gamma, ..Default::default() };

    demo::run("Light rays", uvec2(960, 600), settings, |g, input| {
        for (name, value, more, less, per_second, most) in [
            ("Exposure", &mut rays.exposure, Key::W, Key::S, 0.2, 100.0),
            ("Decay", &mut rays.decay, Key::E, Key::D, 0.02, 1.05),
            ("Weight", &mut rays.weight, Key::R, Key::F, 0.1, 100.0),
            ("Density", &mut rays.density, Key::T, Key::G, 0.4, 4.0),
        ] {
            *value = (*value + per_second * input.axis(more, less)).clamp(0.0, most);
            input.readout(format!("{name} ({more:?}/{less:?})"), format!("{value:.3}"));
        }
        sun = input.drag.and(input.pointer).unwrap_or(sun);

        let mut scene = g.canvas(input.size);
        scene = g.apply(Fill { color: Color::rgb(0.12, 0.16, 0.3) }, scene);
        scene = g.apply(wheel(sun, 0.2, Color::rgb(1.3, 1.1, 0.8)), scene);
        for (x, y, radius, bars, rotation_speed) in SAILS {
            let sails = wheel(vec2(x, y), radius, Color::rgb(0.0, 0.0, 0.0));
            scene = g.apply(RadialBars { bars, gap: 0.6, rotation_speed, ..sails }, scene);
        }
        g.apply(LightRays { light: Some(sun), ..rays }, scene)
    })
}

/// Bars of one length with no gaps, which make a disc.
fn wheel(center: Vec2, radius: f32, color: Color) -> RadialBars {
    let still =
        RadialBars { inner_radius: 0.0, gap: 0.0, pulsate_strength: 0.0, ..Default::default() };
    RadialBars { center, color, min_length: radius, max_length: radius, ..still }
}
