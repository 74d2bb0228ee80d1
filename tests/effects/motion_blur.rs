//! Motion blur, against ray-traced truth and against the time that a moving shape covers a pixel.

use vkfx::effects::{MotionBlur, Tonemap};
use vkfx::glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec2};
use vkfx::{Bitmap, Format, Graph, Layout, MotionVectors, Picture, Plan, SceneData, Settings};
use vkfx_testkit::model::scene::{Lens, View};
use vkfx_testkit::traced::{Shot, anchors, score};

use crate::drawn::confetti;
use crate::support::{difference, pixels, render, render_with};

const SIZE: UVec2 = uvec2(256, 160);

/// What a pixel shows: its colour, its motion and its depth.
type Surface = (Vec4, Vec2, f32);

fn blurred(shutter: f32, scene: impl Fn(Vec2) -> Surface) -> Bitmap {
    blurred_with(Settings::default(), shutter, true, scene)
}

fn blurred_with(
    settings: Settings,
    shutter: f32,
    has_depth: bool,
    scene: impl Fn(Vec2) -> Surface,
) -> Bitmap {
    let buffer = |layout, part: fn(Surface) -> Vec4| {
        Bitmap::from_fn(SIZE, layout, |at| part(scene(at.as_vec2() + 0.5)))
    };
    let vectors = Layout { format: Format::RgF32, ..Layout::DEPTH };
    let color = buffer(Layout::HALF, |surface| surface.0);
    let motion = buffer(vectors, |surface| (surface.1, 0.0, 0.0).into());
    let depth = buffer(Layout::DEPTH, |surface| Vec4::splat(surface.2));
    render_with(settings, &color, Layout::FLOAT, |g, mut picture: Picture| {
        if has_depth {
            picture.scene.depth = Some(g.bitmap(&depth));
            picture.scene.camera = Some(View::new(SIZE, Lens::VULKAN).camera());
        }
        let motion = Some(MotionVectors::pixels(g.bitmap(&motion)));
        g.set_scene_data(&picture, SceneData { motion, ..SceneData::default() });
        g.apply(MotionBlur { shutter }, picture)
    })
}

fn grey(light: f32) -> Vec4 {
    Vec3::splat(light).extend(1.0)
}

/// The share of the shutter's time for which a shape covers a point, if it travels by `streak` in that time.
fn covered(shape: impl Fn(Vec2) -> bool, streak: Vec2, at: UVec2) -> f32 {
    let times = (0..400).map(|i| (i as f32 + 0.5) / 400.0 - 0.5);
    times.filter(|time| shape(at.as_vec2() + 0.5 + time * streak)).count() as f32 / 400.0
}

fn square(centre: Vec2, half_side: f32) -> impl Fn(Vec2) -> bool + Copy {
    move |at| (at - centre).abs().max_element() < half_side
}

#[test]
fn it_is_closer_to_the_truth_than_guertins() {
    let shot = Shot::default().with_longest_motion(anchors::LONGEST_MOTION);
    let frame = shot.frame();
    let result = render(&frame.color, |g, _| {
        let picture = frame.load(g);
        g.apply(MotionBlur { shutter: 1.0 }, picture)
    });
    let ours = score::hdr(&result, &score::reinhard(&shot.shutter()));
    assert!(ours > anchors::GUERTIN, "{ours}");
}

#[test]
fn a_pan_is_a_box_filter_centred_on_the_frame() {
    let noise = confetti(SIZE, 4.0);
    for (motion, shutter) in
        [(vec2(20.0, 0.0), 0.5), (vec2(0.0, -7.3), 1.0), (vec2(-30.0, 0.0), 2.0)]
    {
        let actual = blurred(shutter, |at| (noise.get(at.as_uvec2()), motion, 0.9));
        let (length, way) = (motion.length() * shutter, motion.normalize().as_ivec2());
        for at in pixels(SIZE).step_by(7) {
            let tap = |k: i32| {
                let texel = at.saturating_add_signed(k * way).min(SIZE - 1);
                noise.get(texel) * (0.5 * length + 0.5 - k.abs() as f32).clamp(0.0, 1.0) / length
            };
            let expected: Vec4 = (-40..=40).map(tap).sum();
            assert!(actual.get(at).abs_diff_eq(expected, 5e-3), "{at}, {motion}");
        }
    }
}

#[test]
fn a_shape_blurs_past_its_silhouette_wherever_it_lies_among_the_tiles() {
    let streaks = [vec2(20.0, 0.0), vec2(0.0, -45.0), vec2(30.0, 17.0), vec2(150.0, 0.0)];
    for (streak, centre) in streaks.into_iter().flat_map(|s| [(s, 80.0), (s, 91.0)]) {
        for has_depth in [true, false] {
            let shape = square(vec2(32.0 + centre, centre), 16.0);
            let scene = |at| {
                if shape(at) { (grey(1.0), streak, 0.5) } else { (Vec4::ZERO, Vec2::ZERO, 0.9) }
            };
            let actual = blurred_with(Settings::default(), 1.0, has_depth, scene);
            for at in pixels(SIZE) {
                let expected = Vec4::splat(covered(shape, streak, at));
                assert!(
                    actual.get(at).abs_diff_eq(expected, 0.06),
                    "{at}, {streak}: {}",
                    actual.get(at)
                );
            }
        }
    }
}

#[test]
fn shapes_that_cross_each_blur_their_own_way() {
    let (across, down) = (square(vec2(100.0, 80.0), 10.0), square(vec2(138.0, 80.0), 10.0));
    let (fast, slow) = (vec2(30.0, 0.0), vec2(0.0, 20.0));
    let actual = blurred(1.0, |at| match (across(at), down(at)) {
        (true, _) => (Vec4::X, fast, 0.5),
        (_, true) => (Vec4::Y, slow, 0.5),
        _ => (Vec4::ZERO, Vec2::ZERO, 0.9),
    });
    for at in pixels(SIZE) {
        let expected = Vec4::new(covered(across, fast, at), covered(down, slow, at), 0.0, 0.0);
        assert!(actual.get(at).abs_diff_eq(expected, 0.01), "{at}: {}", actual.get(at));
    }
}

#[test]
fn a_pole_that_the_camera_passes_blurs_evenly_from_tile_to_tile() {
    // Everything moves away from one point, and the pole six times as fast as the background.
    let (ahead, is_pole) = (vec2(20.0, 80.0), |at: Vec2| (at.x - 120.0).abs() < 3.0);
    let speed = |at| if is_pole(at) { 0.24 } else { 0.04 };
    let scene = |at| (grey(f32::from(is_pole(at))), (ahead - at) * speed(at), 1.0 - speed(at));
    let actual = blurred(1.0, scene);
    for at in pixels(SIZE).filter(|at| (16..SIZE.y - 16).contains(&at.y)) {
        let expected = covered(is_pole, vec2(24.0, 0.0), at);
        assert!((actual.get(at).x - expected).abs() < 0.06, "{at}: {}", actual.get(at));
    }
}

#[test]
fn a_still_light_in_front_of_a_pan_neither_blurs_nor_smears() {
    let lamp = square(vec2(100.0, 80.0), 3.0);
    let scene = |at| {
        if lamp(at) { (grey(500.0), Vec2::ZERO, 0.5) } else { (grey(0.25), vec2(24.0, 0.0), 0.9) }
    };
    let expected = Bitmap::from_fn(SIZE, Layout::FLOAT, |at| scene(at.as_vec2() + 0.5).0);
    assert!(difference(&blurred(1.0, scene), &expected) < 1e-3);
}

#[test]
fn a_silhouette_changes_nothing_beyond_its_reach() {
    let (noise, pan, speck) =
        (confetti(SIZE, 1.0), vec2(17.0, 9.0), square(vec2(100.0, 80.0), 2.0));
    let panning = |at: Vec2| (noise.get(at.as_uvec2()), pan, 0.9);
    let without = blurred(1.0, panning);
    let with =
        blurred(1.0, |at| if speck(at) { (grey(1.0), Vec2::ZERO, 0.5) } else { panning(at) });
    for at in pixels(SIZE).filter(|at| at.as_vec2().distance(vec2(100.0, 80.0)) > 16.0) {
        assert!(with.get(at).abs_diff_eq(without.get(at), 2e-3), "{at}");
    }
}

#[test]
fn stillness_a_closed_shutter_a_cut_and_vectors_that_are_not_numbers_blur_nothing() {
    let noise = Bitmap::from_fn(SIZE, Layout::HALF, |at| grey((at.x * 7 + at.y * 13) as f32 % 5.0));
    for (motion, shutter, reset_history) in
        [(0.0, 1.0, false), (20.0, 0.0, false), (20.0, 1.0, true), (f32::NAN, 1.0, false)]
    {
        let settings = Settings { reset_history, ..Settings::default() };
        let scene = |at: Vec2| (noise.get(at.as_uvec2()), Vec2::splat(motion), 0.9);
        assert_eq!(
            difference(&blurred_with(settings, shutter, true, scene), &noise),
            0.0,
            "{motion}"
        );
    }
}

#[test]
fn a_streak_stops_at_256_pixels() {
    let ramp = |motion| blurred(1.0, |at| (grey(at.x / 256.0), vec2(motion, 0.0), 0.9));
    for motion in [1000.0, f32::INFINITY] {
        assert!(difference(&ramp(motion), &ramp(256.0)) < 1e-3, "{motion}");
    }
}

#[test]
fn it_fuses_with_what_follows_and_names_what_it_lacks() {
    let frame = Shot { size: uvec2(32, 18), ..Shot::default() }.frame();
    let passes = |change: fn(SceneData) -> SceneData| {
        let mut g = Graph::default();
        let picture = frame.load_with(&mut g, change);
        let picture = g.apply(MotionBlur::default(), picture);
        let picture = g.apply(Tonemap::default(), picture);
        g.download(picture, Layout::SRGB8);
        Plan::new(&g).map(|plan| plan.footprint().passes.len()).map_err(|error| error.to_string())
    };
    // The tiles and the blur, and without vectors the camera's motion.
    assert_eq!(passes(|data| data), Ok(2));
    assert_eq!(passes(|data| SceneData { motion: None, ..data }), Ok(3));
    assert!(passes(|_| SceneData::default()).unwrap_err().contains("motion vectors"));
}
