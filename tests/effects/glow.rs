use vkfx::effects::{Glow, GlowSource};
use vkfx::glam::{Vec3, uvec2};
use vkfx::param::Length;
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::glow::glow_rows;
use vkfx_testkit::model::{Accuracy, Plane, patterns};

use crate::support::render;

#[test]
fn matches_threshold_blur_and_add() {
    for sigma in [0.0, 2.5, 4.0, 30.0] {
        let input = patterns::traps(uvec2(151, 97), Layout::HALF, sigma);
        for (source, knee) in GlowSource::ALL.into_iter().flat_map(|s| [(s, 0.0), (s, 0.6)]) {
            let glow =
                Glow { threshold: 0.5, knee, sigma: Length::Pixels(sigma), intensity: 0.7, source };
            let rows: Vec<u32> = (0..input.size().y).collect();
            let expected = glow_rows(&Plane::of(&input), &glow, &rows);
            let actual = render(&input, |g, picture| g.apply(glow, picture));
            let accuracy = Accuracy::of_rows(&actual, &rows, &expected);
            assert!(
                accuracy.psnr >= 60.0 && accuracy.max_error <= 0.01,
                "σ {sigma}, {source:?}, knee {knee}: {accuracy:?}"
            );
        }
    }
}

#[test]
fn by_default_it_leaves_no_step_in_a_ramp() {
    let size = uvec2(511, 9);
    let ramp =
        Bitmap::from_fn(size, Layout::HALF, |at| Vec3::splat(at.x as f32 / 510.0).extend(1.0));
    let output = render(&ramp, |g, picture| g.apply(Glow::default(), picture));
    let slope = |x| (output.get(uvec2(x + 10, 4)).x - output.get(uvec2(x, 4)).x) * 51.0;
    assert!((0..500).map(slope).all(|slope| (0.9..2.5).contains(&slope)));
}
