//! Every effect on a host's images and queue.

use vkfx::ash::vk::{Format, ImageUsageFlags as Usage};
use vkfx::effect::Mix;
use vkfx::effects::Blur;
use vkfx::glam::{UVec2, Vec3, Vec4, uvec2};
use vkfx::param::Length;
use vkfx::{
    Bitmap, Chain, Effect, Engine, Graph, Image, ImageDesc, ImageState, Layout, Picture, Region,
    Scene,
};
use vkfx_testkit::model::patterns;
use vkfx_testkit::model::scene::{Lens, View};

use super::images::surrounded;
use super::rig::{Host, lend};
use crate::support::{Require, difference, for_every_effect_with, render};

const SIZE: UVec2 = uvec2(45, 29);
const WHOLE: UVec2 = uvec2(71, 53);
const BAD_PIXEL: UVec2 = uvec2(20, 11);

/// The engine is dropped first.
struct Rig {
    engine: Engine,
    host: Host,
}

fn picture(bad: f32) -> Bitmap {
    let traps = patterns::traps(SIZE, Layout::HALF, 1.0);
    let color = |at| if at == BAD_PIXEL { Vec3::splat(bad) } else { traps.get(at).truncate() };
    Bitmap::from_fn(SIZE, Layout::HALF, |at| color(at).extend(1.0))
}

fn apply(
    g: &mut Graph,
    effect: &dyn Effect,
    color: Picture,
    [depth, motion]: [Image; 2],
) -> Picture {
    let view = View::new(SIZE, Lens::VULKAN);
    let camera = Some(view.camera());
    let input = Picture { scene: Scene { depth: Some(depth), camera, sun: None }, ..color };
    g.set_scene_data(&input, view.scene_data(Some(motion)));
    g.name_picture(Chain::INPUT, input);
    g.apply_mixed(effect, Mix::default(), input)
}

impl Rig {
    fn new() -> Self {
        let (host, engine) = Host::compute_only();
        Self { engine, host }
    }

    /// On a region of larger images, with `outside` round the picture, its depth and its motion.
    fn run(
        &mut self,
        effect: &dyn Effect,
        parts: [&Bitmap; 3],
        region: Region,
        outside: f32,
    ) -> Bitmap {
        let mut g = Graph::default();
        let [color, depth, motion] = parts.map(|part| {
            let all = surrounded(part, region.origin, WHOLE, Vec4::splat(outside));
            let format: Format = all.layout().format.into();
            let image = self.host.image(
                format,
                WHOLE,
                Usage::SAMPLED,
                ImageState::COPIED_FROM,
                all.bytes(),
            );
            lend(&mut g, ImageDesc { region: Some(region), ..image })
        });
        let color = g.import(color);
        let result = apply(&mut g, effect, color, [depth, motion]);
        g.download(result, Layout::HALF);
        self.host.run(&mut self.engine, &g).unwrap().downloads.remove(0)
    }
}

/// Working images are larger than the region too, and hold what larger frames left in them.
#[test]
fn a_compute_only_queue_a_region_and_a_bad_pixel_change_nothing() {
    let view = View::new(SIZE, Lens::VULKAN);
    let (depth, motion) = (view.depth(), view.motion());
    let (black, spoilt) = (picture(0.0), picture(f32::NAN));
    let region = |origin, size| Region { origin, size, max_size: WHOLE };
    let faults = |rig: &mut Rig, effect: &dyn Effect, require: Require| {
        let expected = render(&black, |g, color| {
            let buffers = [&depth, &motion].map(|buffer| g.bitmap(buffer));
            apply(g, effect, color, buffers)
        });
        rig.run(effect, [&black, &depth, &motion], region(UVec2::ZERO, WHOLE), 900.0);
        let cases = [
            (UVec2::ZERO, &black, 900.0),
            (UVec2::ZERO, &spoilt, f32::NAN),
            (uvec2(7, 3), &black, 900.0),
        ];
        for (origin, color, outside) in cases {
            let actual = rig.run(effect, [color, &depth, &motion], region(origin, SIZE), outside);
            let error = difference(&actual, &expected);
            require(error < 0.002, format!("at {origin} in {outside}: {error}"));
        }
    };
    for_every_effect_with(Rig::new, |rig, effect, require| {
        faults(rig, effect, require);
        // By default it is too narrow here to be reduced.
        if effect.info().name == "blur" {
            faults(rig, &Blur { sigma: Length::Pixels(5.0), ..Default::default() }, require);
        }
    });
}
