//! Shimmer and trails, which a score over a whole frame misses. Each scene is a function of position and frame,
//! with one depth and no motion vectors but zeros, so its truth is that function's mean over each pixel.

use vkfx::effects::Taa;
use vkfx::glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec2};
use vkfx::{Bitmap, Format, Graph, Layout, MotionVectors, Picture, Scene, SceneData, Settings};
use vkfx_testkit::model::scene::{Lens, View};

use super::at_frame;
use crate::support::{difference, gpu, pixels};

const SIZE: UVec2 = uvec2(96, 48);
const FRAMES: u32 = 64;
const DARK: f32 = 0.05;

type Paint<'a> = &'a dyn Fn(Vec2, u32) -> Vec4;

struct Sequence<'a> {
    paint: Paint<'a>,
    factor: u32,
    /// Pixels a frame, for the whole picture.
    pan: Vec2,
    reactive: Option<Paint<'a>>,
    settings: &'a dyn Fn(u32) -> Settings,
}

impl<'a> Sequence<'a> {
    fn of(paint: Paint<'a>, factor: u32) -> Self {
        Self { paint, factor, pan: Vec2::ZERO, reactive: None, settings: &at_frame }
    }

    fn play(&self) -> Vec<Bitmap> {
        let (mut gpu, zoom, size) = (gpu(), self.factor as f32, SIZE / self.factor);
        let taa = Taa { factor: zoom, ..Taa::default() };
        let camera = Some(View::new(size, Lens::VULKAN).camera());
        let depth = Bitmap::from_fn(size, Layout::DEPTH, |_| Vec4::splat(0.98));
        let vectors = Layout { format: Format::RgF32, ..Layout::DEPTH };
        let motion = Bitmap::from_fn(size, vectors, |_| (-self.pan / zoom, 0.0, 0.0).into());
        let frame = |frame: u32| {
            let (jitter, panned) = (taa.jitter(frame.into()), self.pan * frame as f32);
            let sampled = |paint: Paint| {
                let position = |at: UVec2| (at.as_vec2() + 0.5 + jitter) * zoom - panned;
                Bitmap::from_fn(size, Layout::HALF, |at| paint(position(at), frame))
            };
            let mut g = Graph::new((self.settings)(frame));
            let scene = Scene { depth: Some(g.bitmap(&depth)), camera, sun: None };
            let picture = Picture { scene, ..g.load(&sampled(self.paint)) };
            let data = SceneData {
                motion: Some(MotionVectors::pixels(g.bitmap(&motion))),
                reactive: self.reactive.map(|mask| g.bitmap(&sampled(mask))),
                jitter,
                previous_camera: camera,
                ..SceneData::default()
            };
            g.set_scene_data(&picture, data);
            let result = g.apply(taa.clone(), picture);
            g.download(result, Layout::FLOAT);
            gpu.run(&g).unwrap().downloads.remove(0)
        };
        (0..FRAMES).map(frame).collect()
    }
}

fn grey(light: f32) -> Vec4 {
    Vec3::splat(light).extend(1.0)
}

fn either(is_first: bool, first: f32, second: f32) -> Vec4 {
    grey(if is_first { first } else { second })
}

/// Green after Reinhard's curve.
fn shown(color: Vec4) -> f32 {
    color.y / (1.0 + color.y)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f32>() / values.len() as f32
}

/// The root of the mean squared change between the last frames.
fn shimmer(frames: &[Bitmap]) -> f32 {
    let change = |pair: &[Bitmap]| {
        mean(pixels(SIZE).map(|at| (shown(pair[1].get(at)) - shown(pair[0].get(at))).powi(2)))
    };
    mean(frames.windows(2).rev().take(16).map(change)).sqrt()
}

/// The shimmer without antialiasing: the root of the mean squared difference of two samples of a pixel.
fn raw_shimmer(paint: Paint) -> f32 {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sample = |at: UVec2| shown(paint(at.as_vec2() + vec2(random.f32(), random.f32()), 0));
    mean((0..8).flat_map(|_| pixels(SIZE)).map(|at| (sample(at) - sample(at)).powi(2))).sqrt()
}

/// Blocks of random brightness, `side` pixels wide.
fn blocks(at: Vec2, side: f32) -> f32 {
    let [x, y] = (at / side).floor().to_array().map(|cell| (cell + 1e4) as u64);
    // The first values of neighbouring seeds are alike, so one seeds the next.
    fastrand::Rng::with_seed(x << 32 | y).fork().f32()
}

fn wall(at: Vec2) -> f32 {
    0.15 + 0.3 * blocks(at, 4.0)
}

/// Wires that are `WIRE` pixels wide and 12 apart, and nearly vertical, so that whole frames miss them.
fn fence(at: Vec2, _: u32) -> Vec4 {
    either((at.x + 0.02 * at.y + 6.0).rem_euclid(12.0) < WIRE, 1.0, DARK)
}
const WIRE: f32 = 0.4;

#[test]
fn a_fence_of_wires_thinner_than_a_pixel_stays_whole_and_still() {
    let expected = WIRE * (shown(grey(1.0)) - shown(grey(DARK)));
    for factor in [1, 2] {
        let frames = Sequence::of(&fence, factor).play();
        let kept = |(frame, y): (&Bitmap, u32)| {
            let across = (0..12).map(|x| frame.get(uvec2(12 * (y % 8) + x, y)));
            across.map(|color| shown(color) - shown(grey(DARK))).sum::<f32>() / expected
        };
        let rows = frames[56..].iter().flat_map(|frame| (0..SIZE.y).map(move |y| (frame, y)));
        let shares = Vec::from_iter(rows.map(kept));
        // About three of a pixel's eight samples hit the wire, so a single row is only roughly right.
        assert!(shares.iter().all(|share| (0.5..2.0).contains(share)), "{factor}: {shares:?}");
        let overall = mean(shares.into_iter());
        assert!((overall - 1.0).abs() < 0.15, "{overall} at factor {factor}");
        assert!(shimmer(&frames) < 0.1 * raw_shimmer(&fence), "{}", shimmer(&frames));
    }
}

#[test]
fn a_fence_stays_whole_while_the_view_pans_along_it_or_across_it() {
    let expected = WIRE / 12.0 * (shown(grey(1.0)) - shown(grey(DARK)));
    for pan in [vec2(0.0, 1.25), vec2(0.3, 0.0), vec2(1.7, 0.0)] {
        let frames = Sequence { pan, ..Sequence::of(&fence, 1) }.play();
        // The top and the left have only just come into view.
        for (frame, y) in (56..64).flat_map(|frame| (32..SIZE.y).map(move |y| (frame, y))) {
            let row = (48..SIZE.x).map(|x| shown(frames[frame].get(uvec2(x, y))));
            let share = (mean(row) - shown(grey(DARK))) / expected;
            // Motion bunches the jitter's samples, so the wire's brightness varies. It must not vanish.
            assert!((0.3..2.5).contains(&share), "{share} in row {y}, panning by {pan}");
        }
    }
}

#[test]
fn foliage_finer_than_a_pixel_settles() {
    let leaves = |at, _| either(blocks(at, 1.0 / 3.0) > 0.6, 0.7, 0.03);
    let frames = Sequence::of(&leaves, 1).play();
    assert!(shimmer(&frames) < 0.1 * raw_shimmer(&leaves), "{}", shimmer(&frames));
    let truth = 0.4 * shown(grey(0.7)) + 0.6 * shown(grey(0.03));
    let actual = mean(frames[63].values().map(shown));
    assert!((actual / truth - 1.0).abs() < 0.1, "{actual}, not {truth}");
}

#[test]
fn small_hdr_lights_hold_steady() {
    for (radius, light) in [(0.45, 100.0), (1.1, 1000.0)] {
        let lamps = |at: Vec2, _| {
            either(
                at.rem_euclid(vec2(16.13, 16.27)).distance(Vec2::splat(8.0)) < radius,
                light,
                DARK,
            )
        };
        let frames = Sequence::of(&lamps, 1).play();
        for lamp in (0..6).flat_map(|x| (0..3).map(move |y| 16 * uvec2(x, y))) {
            let around = || pixels(SIZE).filter(|at| at.max_element() < 16).map(|at| at + lamp);
            let glow =
                |frame: &Bitmap| mean(around().map(|at| shown(frame.get(at)) - shown(grey(DARK))));
            let glows = Vec::from_iter(frames[48..].iter().map(glow));
            let usual = mean(glows.iter().copied());
            assert!(
                glows.iter().all(|glow| (glow / usual - 1.0).abs() < 0.15),
                "{lamp}: {glows:?}"
            );
        }
    }
}

#[test]
fn particles_without_vectors_leave_no_trail() {
    for (factor, radius, speed) in [(1, 0.9, 2.5), (1, 4.0, 0.7), (1, 6.0, 3.0), (2, 6.0, 3.0)] {
        let centre = |frame: u32| vec2(85.0 - speed * (63 - frame) as f32, 24.0);
        let particle = |at: Vec2, frame| either(at.distance(centre(frame)) < radius, 8.0, DARK);
        let last = Sequence::of(&particle, factor).play().pop().unwrap();
        let distance = |at: &UVec2| (at.as_vec2() + 0.5).distance(centre(63));
        for at in pixels(SIZE).filter(|at| distance(at) > radius + 2.0 * factor as f32) {
            assert!(
                (last.get(at).y - DARK).abs() < 0.005,
                "{} at {at}, radius {radius}",
                last.get(at)
            );
        }
        assert!(last.values().any(|color| color.y > 1.0), "the particle of {radius} is lost");
    }
}

#[test]
fn a_reactive_pixel_keeps_no_history() {
    let flickering = |at, frame: u32| grey(wall(at + frame as f32 * 40.0));
    let mask = |at: Vec2, _| Vec4::splat(if at.x < 48.0 { 7.0 } else { f32::NAN });
    let marked = Sequence { reactive: Some(&mask), ..Sequence::of(&flickering, 1) }.play();
    let always_cut = |frame| Settings { reset_history: true, ..at_frame(frame) };
    let single = Sequence { settings: &always_cut, ..Sequence::of(&flickering, 1) }.play();
    let plain = Sequence::of(&flickering, 1).play();
    for at in pixels(SIZE).filter(|at| at.x < 48) {
        assert!(marked[63].get(at).abs_diff_eq(single[63].get(at), 1e-3), "{at}");
    }
    for at in pixels(SIZE).filter(|at| at.x > 72) {
        assert!(marked[63].get(at).abs_diff_eq(plain[63].get(at), 1e-3), "{at}");
    }
}

#[test]
fn a_reactive_particle_leaves_no_trail_even_over_foliage() {
    let distance = |at: Vec2, frame: u32| at.distance(vec2(85.0 - 3.0 * (63 - frame) as f32, 24.0));
    // Only the particle has any red.
    let paint = |at, frame| {
        let channel = if distance(at, frame) < 7.0 { Vec4::X } else { Vec4::Y };
        (channel * if blocks(at, 1.0 / 3.0) > 0.6 { 0.7 } else { 0.03 }).with_w(1.0)
    };
    for factor in [1, 2] {
        // The mask includes the texels that are interpolated with the particle's.
        let reach = 7.0 + 1.5 * factor as f32;
        let mask = |at, frame| Vec4::splat(f32::from(distance(at, frame) < reach));
        let frames = Sequence { reactive: Some(&mask), ..Sequence::of(&paint, factor) }.play();
        for at in pixels(SIZE).filter(|at| distance(at.as_vec2() + 0.5, 63) > reach + 1.0) {
            assert!(frames[63].get(at).x < 1e-3, "{at} at factor {factor}");
        }
    }
}

#[test]
fn a_cut_out_keeps_its_coverage_and_its_colour() {
    for light in [0.05, 1.0] {
        let half_plane = |at: Vec2, _| if at.x < 40.5 { grey(light) } else { Vec4::ZERO };
        let edge = Sequence::of(&half_plane, 1).play()[63].get(uvec2(40, 20));
        assert!((edge.w - 0.5).abs() < 0.07, "{edge}");
        assert!((edge.y / edge.w / light - 1.0).abs() < 0.1, "{edge}");
    }
}

#[test]
fn a_cut_leaves_nothing_behind() {
    let after = |at: Vec2, _| grey(0.1 + blocks(at + 500.0, 12.0));
    let cut =
        |at, frame| if frame < 60 { fence(at, frame) * grey(wall(at)) } else { after(at, frame) };
    let reset = |frame| Settings { reset_history: frame == 60, ..at_frame(frame) };
    let [told, only_after] = [&cut as Paint, &after]
        .map(|paint| Sequence { settings: &reset, ..Sequence::of(paint, 1) }.play());
    assert_eq!(difference(&told[60], &only_after[60]), 0.0);
    // Without being told, it has caught up by the fourth frame.
    let untold = Sequence::of(&cut, 1).play();
    let error =
        mean(pixels(SIZE).map(|at| (shown(untold[63].get(at)) - shown(told[63].get(at))).abs()));
    assert!(error < 0.005, "{error}");
}

#[test]
fn a_sudden_change_of_exposure_shows_at_once() {
    for gain in [4.0, 0.25] {
        let lit = |at, frame| grey(wall(at) * if frame < 60 { 1.0 } else { gain });
        let frames = Sequence::of(&lit, 1).play();
        let ratio = mean(pixels(SIZE).map(|at| frames[60].get(at).y / frames[59].get(at).y));
        assert!((ratio / gain - 1.0).abs() < 0.05, "{ratio}, not {gain}");
    }
}

#[test]
fn frames_add_up_while_time_stands_still() {
    let paused = Sequence { settings: &|_| Settings::default(), ..Sequence::of(&fence, 1) }.play();
    assert_eq!(difference(&paused[63], &Sequence::of(&fence, 1).play()[63]), 0.0);
}

#[test]
fn a_flat_colour_keeps_its_value_at_any_exposure_and_alpha() {
    for color in [Vec4::new(1e-3, 0.5, 30_000.0, 1.0), Vec4::new(-0.25, 0.125, 2.0, 0.5)] {
        for actual in Sequence::of(&|_, _| color, 3).play()[63].values() {
            assert!((actual / color).abs_diff_eq(Vec4::ONE, 1e-3), "{actual}, not {color}");
        }
    }
}
