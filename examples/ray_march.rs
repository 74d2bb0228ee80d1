//! A ray-marched scene, whose depth and sun drive the light rays that follow it.
//!
//! Dragging orbits the camera, and up and down move it in and out.

mod demo;

use vkfx::effects::{Bloom, LightRays, RayMarch, Tonemap};
use vkfx::glam::uvec2;
use vkfx::window::Key;

fn main() -> anyhow::Result<()> {
    let mut scene = RayMarch::default();

    demo::run("Ray march", uvec2(960, 540), Default::default(), |g, input| {
        let drag = input.drag.unwrap_or_default();
        scene.yaw = (scene.yaw - 180.0 * drag.x) % 360.0;
        scene.pitch = (scene.pitch + 90.0 * drag.y).clamp(-5.0, 89.0);
        scene.distance -= 20.0 * input.axis(Key::ArrowUp, Key::ArrowDown);
        scene.distance = scene.distance.clamp(4.0, 100.0);
        input.readout("Orbit (drag)", format!("{:.0}°, {:.0}°", scene.yaw, scene.pitch));
        input.readout("Distance (up, down)", format!("{:.1}", scene.distance));

        let mut picture = g.canvas(input.size);
        picture = g.apply(scene.clone(), picture);
        picture = g.apply(LightRays::default(), picture);
        picture = g.apply(Bloom::default(), picture);
        g.apply(Tonemap::default(), picture)
    })
}
