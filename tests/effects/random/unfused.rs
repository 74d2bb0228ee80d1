//! Fusing changes no picture.

use fastrand::Rng;
use vkfx::glam::{Vec3, uvec2};
use vkfx::{Bitmap, Layout, Settings, Space};

use super::{Values, chain, lineups, pick, seeds};
use crate::support::{render_with, with_scene};

/// A rounding error may tip a pixel of these over a threshold.
const STEPPED: [&str; 6] = ["fxaa", "glow", "halftone", "outline", "palette", "smaa"];
/// In each chain, beside one repeat.
const EFFECTS: usize = 4;

#[test]
fn fused_and_unfused_agree_within_one_code() {
    seeds().for_each(compare);
}

fn compare(seed: u64) {
    let input = Bitmap::from_fn(uvec2(95, 61), Layout::SRGB8, |at| {
        let waves =
            Vec3::new(0.11, 0.23, 0.37) * at.x as f32 + Vec3::new(0.3, -0.1, 0.2) * at.y as f32;
        (0.55 + 0.35 * waves.map(f32::sin)).extend(1.0)
    });
    let random = &mut Rng::with_seed(seed);
    for mut effects in lineups(random, EFFECTS) {
        effects.push(pick(random, &effects));
        random.shuffle(&mut effects);
        let chain = chain(random, &effects, Values::Near);
        let space = if random.u8(..4) == 0 { Space::Gamma } else { Space::Linear };
        let [fused, unfused] = [true, false].map(|fusion| {
            let settings = Settings { fusion, space, time: 1.5, ..Default::default() };
            render_with(settings, &input, Layout::SRGB8, |g, picture| {
                let picture = with_scene(g, picture);
                chain.apply(g, picture)
            })
        });
        let errors = fused.values().zip(unfused.values()).map(|(a, b)| (a - b).abs().max_element());
        let outliers = errors.filter(|error| error * 255.0 > 1.5).count();
        let is_stepped = effects.iter().any(|stage| STEPPED.contains(&stage.info().name));
        let allowed = if is_stepped { input.values().count() / 100 } else { 0 };
        assert!(
            outliers <= allowed,
            "{outliers} pixels differ by over one code in {space:?}: {chain:#?}"
        );
    }
}
