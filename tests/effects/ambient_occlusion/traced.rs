//! The ray-traced scene.

use vkfx::glam::{Vec3, vec2};
use vkfx::{Bitmap, Layout, SceneData, Settings};
use vkfx_testkit::traced::anchors::{OCCLUSION_RADIUS, XEGTAO_TUNED};
use vkfx_testkit::traced::{Frame, Shot, score};

use super::with_radius;
use crate::drawn::flat;
use crate::support::render_with;

fn visibility(shot: Shot, with_normals: bool) -> Bitmap {
    let frame = Frame { color: flat(shot.size, Vec3::ONE), ..shot.frame() };
    render_with(Settings::default(), &frame.color, Layout::FLOAT, |g, _| {
        let keep =
            |data: SceneData| SceneData { normals: data.normals.filter(|_| with_normals), ..data };
        let picture = frame.load_with(g, keep);
        g.apply(with_radius(OCCLUSION_RADIUS), picture)
    })
}

#[test]
fn it_is_closer_to_the_truth_than_tuned_xegtao_and_closer_still_with_normals() {
    let shot = Shot::default();
    let truth = shot.visibility(OCCLUSION_RADIUS);
    let [without, with] =
        [false, true].map(|normals| score::plain(&visibility(shot, normals), &truth));
    assert!(without > XEGTAO_TUNED && with > without, "{without}, {with}");
}

/// The change from one frame to the next, less the truth's, is what the eye sees as shimmer. It must be smaller
/// than the error of the best public shader in a single frame.
#[test]
fn it_holds_steady_under_a_moving_and_jittering_camera() {
    let shots = [Shot::default(), Shot { time: 1.0, jitter: vec2(0.4, -0.3), ..Shot::default() }];
    let change = |[first, second]: [Bitmap; 2]| {
        Bitmap::from_fn(first.size(), Layout::FLOAT, |at| second.get(at) - first.get(at))
    };
    let ours = change(shots.map(|shot| visibility(shot, false)));
    let steadiness =
        score::plain(&ours, &change(shots.map(|shot| shot.visibility(OCCLUSION_RADIUS))));
    assert!(steadiness > XEGTAO_TUNED, "{steadiness}");
}
