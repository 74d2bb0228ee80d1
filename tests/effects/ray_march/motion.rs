//! The motion that `ray-march` writes, and the jitter that it takes from a later effect.

use std::f64::consts::TAU;

use vkfx::effect::Sampling;
use vkfx::effects::RayMarch;
use vkfx::glam::{DMat3, DVec2, DVec3, Vec2, Vec4Swizzles, dvec3, vec2};
use vkfx::{
    Bitmap, Camera, Chain, ClipY, ClipZ, Graph, Layout, Picture, Plan, SceneData, Settings,
};

use super::{SIZE, assert_levels, looking_from, pixels, projection, uv};
use crate::support::gpu;

const SAMPLING: Sampling = Sampling { jitter: vec2(0.4, -0.3), mip_bias: -1.0 };
const SETTINGS: fn(f64) -> Settings =
    |time| Settings { time, frame_seconds: 0.25, ..Default::default() };

fn chain(words: &str) -> Chain {
    Chain::from_words(words.split(' ')).unwrap()
}

/// The depth and the motion of a picture.
fn buffers(mut g: Graph, picture: Picture) -> [Bitmap; 2] {
    let motion = g.motion(&picture).unwrap();
    g.download(picture.scene.depth.unwrap().into(), Layout::FLOAT);
    g.download(motion.into(), Layout::FLOAT);
    gpu().run(&g).unwrap().downloads.try_into().unwrap()
}

fn to_world(camera: &Camera, uv: DVec2, depth: f64) -> DVec3 {
    let matrix = camera.view_to_world().as_dmat4() * camera.screen_to_view().as_dmat4();
    matrix.project_point3(uv.extend(depth))
}

fn to_uv(camera: &Camera, world: DVec3) -> DVec2 {
    camera.world_to_screen().as_dmat4().project_point3(world).truncate()
}

fn declare(chain: &Chain, time: f64) -> (Graph, Picture) {
    let mut g = Graph::new(SETTINGS(time));
    let canvas = g.canvas(SIZE);
    let picture = g.with_sampling(Some(SAMPLING), |g| chain.apply(g, canvas));
    (g, picture)
}

#[test]
fn jittered_rays_meet_the_geometry_and_lead_to_where_the_last_frames_camera_saw_it() {
    // The camera sways by itself, is moved by keyframes, and sways unseen.
    for more in ["sway=60", "sway=0 yaw=0s:0/2s:30", "sway=60 opacity=0"] {
        let chain = chain(&format!("ray-march pitch=70 distance=11 {more}"));
        let before = declare(&chain, 0.75).1.scene.camera.unwrap();
        let (g, picture) = declare(&chain, 1.0);
        let (camera, data) = (picture.scene.camera.unwrap(), g.scene_data(&picture));
        assert_eq!((data.jitter, data.previous_camera), (SAMPLING.jitter, Some(before)), "{more}");

        let [depth, motion] = buffers(g, picture);
        let shift = SAMPLING.jitter.as_dvec2() / SIZE.as_dvec2();
        assert_levels(&depth, |uv, depth| to_world(&camera, uv + shift, depth));
        let mut longest = 0.0_f64;
        for at in pixels(SIZE) {
            let world = to_world(&camera, uv(at) + shift, depth.get(at).x.into());
            if world.y < 0.45 {
                let expected = (to_uv(&before, world) - uv(at) - shift) * SIZE.as_dvec2();
                let actual = motion.get(at).xy().as_dvec2();
                assert!(actual.distance(expected) < 0.01, "{more}, {at}: {actual} for {expected}");
                longest = longest.max(expected.length());
            }
        }
        assert!(longest > 2.0, "{more}: {longest}");
    }
}

/// Shard `i` drifts out through the ring's gap by 0.12 sin(3 · phase + 2.4 i), and the ring stands still.
#[test]
fn the_shards_carry_their_own_motion() {
    let outwards = DMat3::from_rotation_y(-0.3) * DVec2::from_angle(0.85).extend(0.0);
    let gap = dvec3(2.6, 5.4, -5.6) + 7.6 * outwards;
    let mut pose = looking_from(dvec3(0.0, 0.0, 9.0), DVec3::Y);
    pose.w_axis += gap.extend(0.0);
    let lens = projection(2.4, [0.0, 0.1], [-1.0, 0.0]).as_mat4();
    let camera = Camera::new(lens, pose.as_mat4(), ClipY::Up, ClipZ::ZeroToOne).unwrap();

    let (time, speed) = (1.0, 0.2);
    let mut g = Graph::new(SETTINGS(time));
    let mut canvas = g.canvas(SIZE);
    canvas.scene.camera = Some(camera);
    g.set_scene_data(&canvas, SceneData { previous_camera: Some(camera), ..Default::default() });
    let picture = g.apply(RayMarch { speed, ..Default::default() }, canvas);
    let [depth, motion] = buffers(g, picture);

    let drift = |i: u8, time: f64| 0.12 * (TAU * 3.0 * speed * time + 2.4 * f64::from(i)).sin();
    let shifts: Vec<_> =
        [0.0].into_iter().chain((0..9).map(|i| drift(i, time - 0.25) - drift(i, time))).collect();
    let mut counts = [0; 10];
    for at in pixels(SIZE).filter(|&at| depth.get(at).x > 0.0) {
        let world = to_world(&camera, uv(at), depth.get(at).x.into());
        let fits = |shift: &f64| {
            let expected = (to_uv(&camera, world + outwards * *shift) - uv(at)) * SIZE.as_dvec2();
            motion.get(at).xy().as_dvec2().distance(expected) < 2e-3
        };
        let found = shifts.iter().position(fits);
        counts[found.unwrap_or_else(|| panic!("{at}: {}", motion.get(at)))] += 1;
        assert!(found == Some(0) || world.distance(gap) < 4.5, "{world} moves");
    }
    assert!(counts[1..5].iter().all(|&count| count > 20) && counts[0] > 200, "{counts:?}");
}

/// The jitter of the picture that `ray-march` draws, and the names of the passes.
fn planned(words: &str) -> (Vec2, String) {
    let mut g = Graph::new(Settings { frame: Some(5), ..Default::default() });
    let canvas = g.canvas(SIZE);
    let result = chain(words).apply(&mut g, canvas);
    g.download(result, Layout::HALF);
    (g.scene_data(&result).jitter, Plan::new(&g).unwrap().to_string())
}

#[test]
fn alone_it_traces_edges_and_writes_no_motion() {
    let (jitter, plan) = planned("ray-march tonemap");
    assert!(jitter == Vec2::ZERO && plan.contains("edges") && !plan.contains("motion"), "{plan}");
}
