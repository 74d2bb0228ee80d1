use vkfx::Layout;
use vkfx::effects::{Glow, GlowSource};
use vkfx::glam::uvec2;
use vkfx::param::Length;

use crate::model::glow::glow_rows;
use crate::model::{Accuracy, Plane, patterns};
use crate::support::render;

#[test]
fn matches_threshold_blur_and_add() {
    for sigma in [0.0, 2.5, 4.0, 30.0] {
        let input = patterns::traps(uvec2(151, 97), Layout::HALF, sigma);
        for source in GlowSource::ALL {
            let glow =
                Glow { threshold: 0.5, sigma: Length::Pixels(sigma), intensity: 0.7, source };
            let rows: Vec<u32> = (0..input.size().y).collect();
            let expected = glow_rows(&Plane::of(&input), &glow, &rows);
            let actual = render(&input, |g, picture| g.apply(glow, picture));
            let accuracy = Accuracy::of_rows(&actual, &rows, &expected);
            assert!(
                accuracy.psnr >= 60.0 && accuracy.max_error <= 0.01,
                "σ {sigma}, {source:?}: {accuracy:?}"
            );
        }
    }
}
