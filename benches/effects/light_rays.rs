//! `light-rays`, alone, beside a hundred taps a pixel at half size.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::LightRays;
use vkfx::glam::camera::rh::proj::vulkan;
use vkfx::glam::{Mat4, Vec2, Vec4, vec2};
use vkfx::{Bitmap, Blend, Camera, ClipY, ClipZ, Graph, Image, Layout, Picture, Scene};
use vkfx_testkit::baselines::calls::HundredTaps;
use vkfx_testkit::model::patterns;
use vkfx_testkit::model::rays::Rays;

use crate::table::{self, Baseline, Check, Table};
use crate::usual_filters::{half_size_image, resample};

const INSIDE: Vec2 = vec2(0.5, 0.4);
const OUTSIDE: Vec2 = vec2(1.25, -0.3);
/// A name, then the light, density, decay and threshold.
const CASES: [(&str, Vec2, f32, f32, f32); 13] = [
    ("light inside", INSIDE, 0.9, 0.97, 0.0),
    ("light in a corner", vec2(0.02, 0.03), 0.9, 0.97, 0.0),
    ("light outside", OUTSIDE, 0.9, 0.97, 0.0),
    ("light far above", vec2(0.5, -2.0), 0.9, 0.97, 0.0),
    ("light inside, threshold", INSIDE, 0.9, 0.97, 0.3),
    ("light outside, threshold", OUTSIDE, 0.9, 0.97, 0.3),
    ("density 1", INSIDE, 1.0, 0.97, 0.0),
    ("density 0.25, decay 1", INSIDE, 0.25, 1.0, 0.0),
    ("short: decay 0.9", INSIDE, 0.9, 0.9, 0.0),
    ("short: decay 0.5", INSIDE, 0.9, 0.5, 0.0),
    ("short: decay 0.5, light outside", OUTSIDE, 0.9, 0.5, 0.0),
    ("short: density 0.04, decay 1", INSIDE, 0.04, 1.0, 0.0),
    ("short: density 0.005", INSIDE, 0.005, 0.97, 0.0),
];
/// Enough for a line one pixel wide to count.
const CHECKED_PIXELS: u32 = 30_000;
/// The baseline stops at the first tap that weighs less than this.
const LEAST_WEIGHT: f32 = 0.002;

pub fn rows(table: &mut Table) -> Result<()> {
    for (name, light, density, decay, threshold) in CASES {
        let rays =
            LightRays { light: Some(light), density, decay, threshold, ..Default::default() };
        let input = patterns::silhouettes(table.size(), light);
        let expected = Rays::new(&rays, &input).expected(CHECKED_PIXELS);
        let check = Check { input: &input, accuracy: &|out| expected.accuracy(out) };
        let usual = |g: &mut Graph, source, target| at_half_size(g, source, target, &rays, None);
        let baseline = Baseline::new("half size", &usual);
        let ours = table::effect(&rays, Mix { blend: Some(Blend::Replace), ..Default::default() });
        table.row_beside(&format!("light-rays, {name}"), &ours, &[baseline], &[check])?;
    }
    occluded_row(table)
}

/// As in a game: added to the picture, with its lower half in front of the sky.
fn occluded_row(table: &mut Table) -> Result<()> {
    let size = table.size();
    let depth = Bitmap::from_fn(size, Layout::DEPTH, |at| {
        Vec4::splat(if at.y < size.y / 2 { 1.0 } else { 0.5 })
    });
    let projection = vulkan::perspective(1.0, 1.0, 0.1, 100.0);
    let camera = Camera::new(projection, Mat4::IDENTITY, ClipY::Down, ClipZ::ZeroToOne)?;
    let ours = |g: &mut Graph, source, target| {
        let scene = Scene { depth: Some(g.bitmap(&depth)), camera: Some(camera), sun: None };
        let input = Picture { scene, ..g.import(source) };
        let lit = g.apply(LightRays::default(), input);
        g.export(lit, target);
    };
    table.row("light-rays, defaults, added, with depth", &ours, None, &[])
}

/// The usual light rays, alone or added to `base`. `rays` must name its `light`.
pub fn at_half_size(
    g: &mut Graph,
    source: Image,
    result: Image,
    rays: &LightRays,
    base: Option<Image>,
) {
    let &LightRays { light, density, decay, threshold, .. } = rays;
    let (light, gain) = (light.unwrap(), rays.exposure * rays.weight);
    let taps = (0..100).take_while(|&tap| decay.powi(tap) > LEAST_WEIGHT).count() as i32;
    let [half, target] = [(); 2].map(|()| half_size_image(g, source));
    let source = resample(g, source, half, None);
    let march = HundredTaps { light, density, decay, threshold, gain, taps, source, target };
    g.compute("taps", march, target.size());
    resample(g, target, result, base);
}
