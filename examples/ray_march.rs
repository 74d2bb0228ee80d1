//! A ray-marched scene, whose depth and sun drive the light rays that follow it.
//!
//! While it plays, it traces one ray for every four pixels, and `taa` makes the whole picture from those.
//! Dragging orbits the camera, and up and down move it in and out.

mod demo;

use vkfx::SceneData;
use vkfx::effects::{Bloom, LightRays, RayMarch, Taa, Tonemap};
use vkfx::glam::uvec2;
use vkfx::window::Key;

fn main() -> anyhow::Result<()> {
    let mut scene = RayMarch::default();
    let (mut taa, mut previous_camera) = (Taa { factor: 2.0, ..Default::default() }, None);

    demo::run("Ray march", uvec2(960, 540), Default::default(), |g, input| {
        let drag = input.drag.unwrap_or_default();
        scene.yaw = (scene.yaw - 180.0 * drag.x) % 360.0;
        scene.pitch = (scene.pitch + 90.0 * drag.y).clamp(-5.0, 89.0);
        scene.distance -= 20.0 * input.axis(Key::ArrowUp, Key::ArrowDown);
        scene.distance = scene.distance.clamp(4.0, 100.0);
        input.readout("Orbit (drag)", format!("{:.0}°, {:.0}°", scene.yaw, scene.pitch));
        input.readout("Distance (up, down)", format!("{:.1}", scene.distance));

        let mut picture = if input.elapsed > 0.0 {
            let canvas = g.canvas((input.size + 1) / 2);
            // The effect knows how its camera sways, but not where it was before a drag.
            g.set_scene_data(&canvas, SceneData { previous_camera, ..Default::default() });
            [taa.width, taa.height] = input.size.as_ivec2().to_array().map(Some);
            let jittered = g.feeding(&taa, |g| g.apply(scene.clone(), canvas));
            previous_camera = jittered.scene.camera;
            g.apply(taa.clone(), jittered)
        } else {
            // A still picture has no frames to gather, so it gets all its rays at once.
            let canvas = g.canvas(input.size);
            g.apply(scene.clone(), canvas)
        };
        picture = g.apply(LightRays::default(), picture);
        picture = g.apply(Bloom::default(), picture);
        g.apply(Tonemap::default(), picture)
    })
}
