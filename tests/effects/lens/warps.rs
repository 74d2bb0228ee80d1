//! `chromatic-aberration` and `lens-distortion`.

use vkfx::effects::{ChromaticAberration, LensDistortion, LensDistortionEdge};
use vkfx::glam::{Vec2, uvec2, vec2};
use vkfx::param::Length;
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::{Plane, lens, patterns};

use super::{accuracy, applied, pixels};

/// A GPU's filter places a tap to 1/256 of a pixel, on each axis.
const FILTER_ERROR: f64 = 0.008;

#[test]
fn aberration_matches_its_spectrum() {
    let input = patterns::traps(uvec2(83, 47), Layout::HALF, 2.0);
    let source = Plane::of(&input);
    for (pixels, center, samples) in
        [(3.0, [0.5, 0.5], 1), (1.3, [0.2, 0.9], 2), (40.0, [-1.0, 0.4], 16)]
    {
        let p =
            ChromaticAberration { amount: Length::Pixels(pixels), center: center.into(), samples };
        let found =
            accuracy(&applied(&p, &input), |at| lens::chromatic_aberration(&source, &p, at));
        assert!(found.max_error < FILTER_ERROR, "{p:?}: {found:?}");
    }
}

#[test]
fn distortion_matches_browns_model() {
    let input = patterns::traps(uvec2(83, 47), Layout::HALF, 2.0);
    let source = Plane::of(&input);
    for edge in LensDistortionEdge::ALL {
        for (k1, k2, center, zoom) in [(0.3, 0.1, [0.5, 0.5], 1.0), (-0.2, 0.05, [0.3, 0.8], 0.3)] {
            let p = LensDistortion { k1, k2, center: center.into(), fit: false, zoom, edge };
            let found = accuracy(&applied(&p, &input), |at| lens::lens_distortion(&source, &p, at));
            assert!(found.max_error < FILTER_ERROR, "{p:?}: {found:?}");
        }
    }
}

#[test]
fn a_fitted_picture_just_fills_the_frame() {
    let size = uvec2(120, 70);
    let positions = Bitmap::from_fn(size, Layout::HALF, |at| at.as_vec2().extend(0.0).extend(1.0));
    for (k1, k2) in [(0.4, 0.1), (-0.2, 0.0), (0.3, -0.25)] {
        for center in [Vec2::splat(0.5), vec2(0.4, 0.45)] {
            let p = LensDistortion { k1, k2, center, ..Default::default() };
            let (mut least_alpha, mut least_gap) = (1.0, f64::MAX);
            for (_, from) in pixels(&applied(&p, &positions)) {
                let gaps = [
                    from.x,
                    from.y,
                    f64::from(size.x - 1) - from.x,
                    f64::from(size.y - 1) - from.y,
                ];
                least_alpha = from.w.min(least_alpha);
                least_gap = gaps.into_iter().fold(least_gap, f64::min);
            }
            assert!(least_alpha > 0.999 && least_gap < 0.1, "{p:?}: {least_alpha}, {least_gap}");
        }
    }
}
