//! The end of a game's frame: six effects to 8-bit sRGB, on the GPU and on the host.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::{Bloom, Grain, LightRays, ScannerPulse, Tonemap, Vignette};
use vkfx::glam::vec2;
use vkfx::{Effect, Graph, Image, Layout};
use vkfx_testkit::baselines::calls::PlainFinish;

use crate::drawings::World;
use crate::glow::pyramid;
use crate::light_rays::at_half_size;
use crate::table::{Baseline, Check, Table};

pub fn rows(table: &mut Table) -> Result<()> {
    let world = World::new(table.size());
    let scanner = ScannerPulse { radius: Some(6.0), ..Default::default() };
    let rays = LightRays { light: Some(vec2(0.5, 0.25)), ..Default::default() };
    let (tonemap, vignette, grain) = (Tonemap::default(), Vignette::default(), Grain::default());
    let effects: [&dyn Effect; 6] =
        [&scanner, &rays, &Bloom::default(), &tonemap, &vignette, &grain];

    let ours = |g: &mut Graph, source, target| {
        let input = world.picture(g, source);
        let apply = |picture, effect: &dyn Effect| g.apply_mixed(effect, Mix::default(), picture);
        let result = effects.into_iter().fold(input, apply);
        g.export(result, target);
    };
    let usual = |g: &mut Graph, source: Image, target: Image| {
        let [scanned, lit, bloomed] = [(); 3].map(|()| g.color_image(source.size()));
        world.plain_scanner(g, source, scanned, &scanner);
        at_half_size(g, scanned, lit, &rays, Some(scanned));
        pyramid(g, lit, bloomed);
        g.compute("finish", PlainFinish { source: bloomed, target }, target.size());
    };

    let input = table.noise.clone();
    table.with_result(input.size(), Layout::SRGB8, |table| {
        let accuracy = table.against_no_fusion(&ours)?;
        let name = "scanner, rays, bloom, tonemap, vignette, grain, to 8-bit sRGB";
        let baseline = Baseline::with_another_look("the baselines in turn", &usual);
        table.row_beside(
            name,
            &ours,
            &[baseline],
            &[Check { input: &input, accuracy: &accuracy }],
        )?;
        table.host_row("recording that frame, on the CPU", &ours)
    })
}
