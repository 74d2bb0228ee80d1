//! `ray-march` by plain sphere tracing. The tests check the scene's bounds against it too.

use vkfx::effects::RayMarch;
use vkfx::glam::Vec2;
use vkfx::param::Cycle;
use vkfx::{Graph, Image, Layout};

use crate::baselines::calls::{PlainMarchCentres, PlainMarchEdges};

/// The same rays and shading as `effect`, into `traced`, whose alpha is left 0.
pub fn plain_march(g: &mut Graph, effect: &RayMarch, traced: Image) {
    let size = traced.size();
    // Nothing reads this picture, so its passes are culled.
    let canvas = g.canvas(size);
    let scene = g.apply(effect.clone(), canvas).scene;
    let (camera, sun) = scene.camera.zip(scene.sun).expect("ray-march writes both");
    let (phase, steps) = (g.settings().phase(effect.speed, Cycle::Turns), effect.steps);

    let centres = if effect.antialias { g.color_image(size) } else { traced };
    let (depth, world_to_screen) = (g.image(size, Layout::DEPTH), camera.world_to_screen());
    let first = PlainMarchCentres {
        camera,
        sun,
        phase,
        steps,
        world_to_screen,
        jitter: Vec2::ZERO,
        footprint: 1.0,
        stores_cost: true,
        traced: centres,
        depth,
    };
    g.compute("centres", first, size);
    if effect.antialias {
        g.compute("edges", PlainMarchEdges { camera, sun, phase, steps, centres, traced }, size);
    }
}
