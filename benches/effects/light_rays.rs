//! `light-rays`, alone, beside a hundred taps a pixel.

use anyhow::Result;
use vkfx::effects::LightRays;
use vkfx::glam::{UVec2, Vec2, vec2};
use vkfx::{Blend, Graph, Image, Mix};

use crate::baselines::calls::HundredTaps;
use crate::model::patterns;
use crate::model::rays::Rays;
use crate::table::{self, Check, Table};

const INSIDE: Vec2 = vec2(0.5, 0.4);
const OUTSIDE: Vec2 = vec2(1.25, -0.3);
/// A name, then the light, density, decay and threshold.
const CASES: [(&str, Vec2, f32, f32, f32); 11] = [
    ("light inside", INSIDE, 0.9, 0.97, 0.0),
    ("light in a corner", vec2(0.02, 0.03), 0.9, 0.97, 0.0),
    ("light outside", OUTSIDE, 0.9, 0.97, 0.0),
    ("light far above", vec2(0.5, -2.0), 0.9, 0.97, 0.0),
    ("light inside, threshold", INSIDE, 0.9, 0.97, 0.3),
    ("light outside, threshold", OUTSIDE, 0.9, 0.97, 0.3),
    ("defaults", INSIDE, 0.99, 0.96, 0.5),
    ("density 1", INSIDE, 1.0, 0.97, 0.0),
    ("density 0.25, decay 1", INSIDE, 0.25, 1.0, 0.0),
    ("short: decay 0.9", INSIDE, 0.9, 0.9, 0.0),
    ("short: decay 0.5", INSIDE, 0.9, 0.5, 0.0),
];
/// Enough for a line one pixel wide to count.
const CHECKED_PIXELS: u32 = 40_000;

pub fn rows(table: &mut Table) -> Result<()> {
    for (name, light, density, decay, threshold) in CASES {
        let rays =
            LightRays { light: Some(light), density, decay, threshold, ..Default::default() };
        let input = patterns::silhouettes(table.size(), light);
        let expected = Rays::new(&rays, &input).expected(CHECKED_PIXELS);
        let check = Check { input: &input, accuracy: &|out| expected.accuracy(out) };
        let baseline = |g: &mut Graph, source, target| hundred_taps(g, source, target, &rays);
        let ours = table::effect(&rays, Mix { blend: Some(Blend::Replace), ..Default::default() });
        table.row(&format!("light-rays, {name}"), &ours, Some(&baseline), &[check])?;
    }
    Ok(())
}

/// The usual light rays, alone. `rays` must name its `light`.
pub fn hundred_taps(g: &mut Graph, source: Image, target: Image, rays: &LightRays) {
    let &LightRays { light, density, decay, threshold, .. } = rays;
    let (light, gain) = (light.unwrap(), rays.exposure * rays.weight);
    let groups = (source.size() + UVec2::new(15, 7)) / UVec2::new(16, 8);
    g.dispatch(
        "taps",
        HundredTaps { light, density, decay, threshold, gain, source, target },
        groups,
    );
}
