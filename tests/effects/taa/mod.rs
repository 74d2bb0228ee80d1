//! Temporal antialiasing, against ray-traced truth and on the sequences that trouble it.

mod sequences;

use vkfx::effects::{Taa, Tonemap, Vignette};
use vkfx::glam::{UVec2, Vec2, uvec2, vec2};
use vkfx::{Graph, Layout, Plan, SceneData};
use vkfx_testkit::traced::score::{self, Temporal};
use vkfx_testkit::traced::sequence::{at_frame, score_taa};
use vkfx_testkit::traced::{Shot, anchors};

use crate::support::gpu;

#[track_caller]
fn assert_beats(taa: &Taa, size_at: fn(u32) -> UVec2, rivals: [Temporal; 2]) {
    let ours = score_taa(&mut gpu(), taa, size_at).unwrap();
    let best = |metric: fn(&Temporal) -> f64| metric(&rivals[0]).max(metric(&rivals[1]));
    assert!(ours.all > best(|rival| rival.all), "{ours:?}");
    assert!(ours.flicker > best(|rival| rival.flicker), "{ours:?}");
    assert!(ours.uncovered > best(|rival| rival.uncovered), "{ours:?}");
}

const ENLARGING: [Temporal; 2] = [anchors::FSR2_SHARPENED_ENLARGING, anchors::FSR2_ENLARGING];

#[test]
fn it_is_closer_to_the_truth_than_fsr2() {
    assert_beats(&Taa::default(), |_| anchors::SIZE, [anchors::FSR2_SHARPENED, anchors::FSR2]);
}

#[test]
fn it_upscales_closer_to_the_truth_than_fsr2() {
    assert_beats(&Taa { factor: 1.5, ..Taa::default() }, |_| anchors::SMALL_SIZE, ENLARGING);
}

#[test]
fn a_resolution_that_changes_on_every_frame_does_as_well_as_its_least() {
    let [width, height] = anchors::SIZE.to_array().map(|side| Some(side as i32));
    let sizes = |frame| uvec2(16, 9) * [20, 23, 30, 21, 26][frame as usize % 5];
    assert_beats(&Taa { factor: 1.5, width, height, ..Taa::default() }, sizes, ENLARGING);
}

#[test]
fn without_vectors_it_follows_the_cameras() {
    // The shapes that move are then wrong, so the shot is from long after they have left.
    let (mut gpu, taa, size) = (gpu(), Taa::default(), uvec2(160, 90));
    let mut last = |change: fn(SceneData) -> SceneData| {
        let results = (0..12).map(|frame| {
            let (time, jitter) = (frame as f32 * 4.0 - 400.0, taa.jitter(frame.into()));
            let shot = Shot { size, time, step: 4.0, jitter, ..Shot::default() };
            let mut g = Graph::new(at_frame(frame));
            let picture = shot.frame().load_with(&mut g, change);
            let result = g.apply(taa.clone(), picture);
            g.download(result, Layout::FLOAT);
            gpu.run(&g).unwrap().downloads.remove(0)
        });
        Vec::from_iter(results).pop().unwrap()
    };
    let (given, derived) = (last(|data| data), last(|data| SceneData { motion: None, ..data }));
    let agreement = score::hdr(&derived, &score::reinhard(&given));
    assert!(agreement > 45.0, "{agreement}");
}

#[test]
fn the_jitter_is_haltons_sequence_with_eight_phases_to_an_output_pixel() {
    let halton =
        [vec2(1.0 / 2.0, 1.0 / 3.0), vec2(1.0 / 4.0, 2.0 / 3.0), vec2(3.0 / 4.0, 1.0 / 9.0)];
    for (factor, phases, mip_bias) in [(1.0, 8, -1.0), (1.5, 18, -1.585), (2.0, 32, -2.0)] {
        let taa = Taa { factor, ..Taa::default() };
        for (frame, point) in (0..).zip(halton) {
            assert!(taa.jitter(frame).abs_diff_eq(point - 0.5, 1e-6));
        }
        let repeats = (1..100).find(|&frame| taa.jitter(frame) == taa.jitter(0));
        assert_eq!(repeats, Some(phases));
        assert!(taa.jitter(u64::MAX).abs().cmplt(Vec2::splat(0.5)).all());
        assert!((taa.mip_bias() - mip_bias).abs() < 1e-3);
    }
}

#[test]
fn it_is_one_dispatch_with_the_per_pixel_effects_that_follow() {
    let frame = Shot { size: uvec2(32, 18), ..Shot::default() }.frame();
    for factor in [1.0, 2.0] {
        let mut g = Graph::default();
        let picture = frame.load_with(&mut g, |data| SceneData {
            reactive: data.motion.map(|motion| motion.image),
            ..data
        });
        let picture = g.apply(Taa { factor, ..Taa::default() }, picture);
        let picture = g.apply(Tonemap::default(), picture);
        let picture = g.apply(Vignette::default(), picture);
        g.download(picture, Layout::SRGB8);
        let passes = Plan::new(&g).unwrap().footprint().passes;
        assert_eq!(passes.len(), 1, "{passes:?}");
    }
}

#[test]
fn it_names_what_it_lacks_and_refuses_to_shrink() {
    let frame = Shot { size: uvec2(32, 18), ..Shot::default() }.frame();
    for lacking in ["motion", "depth", "camera", "smaller"] {
        let mut g = Graph::default();
        let still = |data| if lacking == "motion" { SceneData::default() } else { data };
        let mut picture = frame.load_with(&mut g, still);
        picture.scene.depth.take_if(|_| lacking == "depth");
        picture.scene.camera.take_if(|_| lacking == "camera");
        g.apply(Taa { width: (lacking == "smaller").then_some(16), ..Taa::default() }, picture);
        let error = Plan::new(&g).unwrap_err().to_string();
        assert!(error.contains("taa") && error.contains(lacking), "{error}");
    }
}
