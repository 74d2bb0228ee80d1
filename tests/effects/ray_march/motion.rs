//! The motion that `ray-march` writes, and the jitter that it takes from a later effect.

use std::f64::consts::TAU;

use vkfx::effect::Sampling;
use vkfx::effects::{RayMarch, Taa};
use vkfx::glam::{DMat3, DVec2, DVec3, UVec2, Vec2, Vec4, Vec4Swizzles, dvec3, vec2};
use vkfx::{
    Bitmap, Camera, Chain, ClipY, ClipZ, Graph, Layout, Picture, Plan, SceneData, Settings,
};
use vkfx_testkit::traced::score;

use super::{SIZE, assert_levels, looking_from, pixels, projection, uv};
use crate::support::{gpu, with_scene};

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
            if (0.01..0.45).contains(&world.y) {
                let expected = (to_uv(&before, world) - uv(at) - shift) * SIZE.as_dvec2();
                let actual = motion.get(at).xy().as_dvec2();
                assert!(actual.distance(expected) < 0.01, "{more}, {at}: {actual} for {expected}");
                longest = longest.max(expected.length());
            }
        }
        assert!(longest > 1.0, "{more}: {longest}");
    }
}

/// In flat water, the face of the ring would be seen where its mirror image stands.
#[test]
fn a_reflection_moves_as_the_mirror_image_would() {
    let (g, picture) = declare(&chain("ray-march sway=40 pitch=8"), 0.0);
    let (camera, before) = (picture.scene.camera.unwrap(), g.scene_data(&picture).previous_camera);
    let [depth, motion] = buffers(g, picture);
    let (mirrored_centre, facing) = (dvec3(2.6, -5.4, -5.6), DMat3::from_rotation_y(-0.3).z_axis);
    let mut errors = Vec::new();
    for at in pixels(SIZE).filter(|&at| depth.get(at).x > 0.0) {
        let uv = uv(at) + SAMPLING.jitter.as_dvec2() / SIZE.as_dvec2();
        let [near, water] = [1.0, depth.get(at).x.into()].map(|depth| to_world(&camera, uv, depth));
        let ahead = |point: DVec3| (point - mirrored_centre).dot(facing) - 0.7;
        let image = near.lerp(water, ahead(near) / (ahead(near) - ahead(water)));
        let is_ring = (7.3..8.0).contains(&image.distance(mirrored_centre)) && image.y < -3.0;
        if water.y.abs() < 1e-3 && is_ring {
            let [expected, of_water] =
                [image, water].map(|point| (to_uv(&before.unwrap(), point) - uv) * SIZE.as_dvec2());
            let error = motion.get(at).xy().as_dvec2().distance(expected);
            errors.push(error / of_water.distance(expected));
        }
    }
    // Ripples send some rays past the ring.
    let right = errors.iter().filter(|&&error| error < 0.1).count();
    assert!(right > 30 && 4 * right > 3 * errors.len(), "{errors:?}");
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

/// Whether a chain's plan traces edges, and whether it writes motion.
fn passes(words: &str) -> [bool; 2] {
    let mut g = Graph::default();
    let canvas = g.canvas(SIZE);
    let canvas = with_scene(&mut g, canvas);
    let result = chain(words).apply(&mut g, canvas);
    g.download(result, Layout::HALF);
    let passes = Plan::new(&g).unwrap().footprint().passes;
    ["ray-march/edges", "ray-march/motion"].map(|name| passes.iter().any(|pass| pass.name == name))
}

#[test]
fn edges_are_left_to_a_taa_that_gets_the_picture_and_motion_is_written_only_if_read() {
    for (words, expected) in [
        ("ray-march tonemap", [true, false]),
        ("ray-march motion-blur", [true, true]),
        ("ray-march taa", [false, true]),
        ("ray-march fog bloom enabled=false taa factor=2 tonemap", [false, true]),
        ("ray-march taa enabled=false", [true, false]),
        ("taa ray-march", [true, false]),
        ("ray-march name=traced fill taa input=@traced", [false, true]),
        ("ray-march name=traced taa input=@input composite picture=@traced", [true, false]),
    ] {
        assert_eq!(passes(words), expected, "{words}");
    }
    for unseen in ["ray-march taa opacity=0", "ray-march taa opacity=0s:0/1s:1"] {
        assert!(passes(unseen)[0], "{unseen}");
    }
}

#[test]
fn the_jitter_is_that_of_the_taa_with_a_chain_and_without() {
    // Twelve is 1100 in base 2 and 110 in base 3. A `taa` that does not enlarge has only eight phases.
    let halton = vec2(3.0 / 16.0, 4.0 / 27.0) - 0.5;
    let mut g = Graph::new(Settings { frame: Some(11), ..Default::default() });
    let (canvas, taa) = (g.canvas(SIZE), Taa { factor: 2.0, ..Default::default() });
    let fed = g.feeding(&taa, |g| g.apply(RayMarch::default(), canvas));
    let chained = g.feeding(&taa, |g| chain("ray-march fog").apply(g, canvas));
    let asked = chain("fog taa factor=2").sampling(g.settings(), SIZE.y).unwrap();
    for jitter in [g.scene_data(&fed).jitter, g.scene_data(&chained).jitter, asked.jitter] {
        assert!(jitter.abs_diff_eq(halton, 1e-6), "{jitter}");
    }
    let after = g.apply(RayMarch::default(), canvas);
    assert_eq!(g.scene_data(&after).jitter, Vec2::ZERO);
}

/// The truth is the same moment at four times the size, averaged as a display shows it.
#[test]
fn through_taa_a_quarter_of_the_rays_beat_one_for_every_pixel() {
    const LAST_FRAME: u32 = 47;
    let draw = |chain: &Chain, size, frame: u32| {
        let mut g = Graph::new(Settings { time: f64::from(frame) / 60.0, ..Default::default() });
        let canvas = g.canvas(size);
        let result = chain.apply(&mut g, canvas);
        g.download(result, Layout::HALF);
        score::reinhard(&gpu().run(&g).unwrap().downloads[0])
    };
    let (plain, temporal) = (chain("ray-march antialias=false"), chain("ray-march taa factor=2"));
    let fine = draw(&plain, 8 * SIZE, LAST_FRAME);
    let truth = Bitmap::from_fn(2 * SIZE, Layout::FLOAT, |at| {
        pixels(UVec2::splat(4)).map(|offset| fine.get(4 * at + offset)).sum::<Vec4>() / 16.0
    });
    (0..LAST_FRAME).for_each(|frame| drop(draw(&temporal, SIZE, frame)));
    let [gathered, aliased] = [(&temporal, SIZE), (&plain, 2 * SIZE)]
        .map(|(chain, size)| score::plain(&draw(chain, size, LAST_FRAME), &truth));
    assert!(gathered > aliased + 1.0, "{gathered} dB against {aliased}");
}
