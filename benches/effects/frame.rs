//! The end of a game's frame: six effects to 8-bit sRGB, on the GPU and on the host.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::{Bloom, Grain, LightRays, ScannerPulse, Tonemap, Vignette};
use vkfx::glam::vec2;
use vkfx::{Effect, Graph, Image, Layout, Settings};
use vkfx_testkit::baselines::calls::PlainFinish;
use vkfx_testkit::model::Accuracy;

use crate::drawings::World;
use crate::glow::pyramid;
use crate::light_rays::hundred_taps;
use crate::table::{Check, Table, groups};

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
    let baseline = |g: &mut Graph, source: Image, target| {
        let [scanned, lit, bloomed, mapped, shaded] =
            [(); 5].map(|()| g.color_image(source.size()));
        world.plain_scanner(g, source, scanned, &scanner);
        hundred_taps(g, scanned, lit, &rays, true);
        pyramid(g, lit, bloomed);
        for (stage, (source, target)) in
            (0..).zip([(bloomed, mapped), (mapped, shaded), (shaded, target)])
        {
            g.dispatch("finish", PlainFinish { source, target, stage }, groups(source));
        }
    };

    let input = table.noise.clone();
    let mut unfused = Graph::new(Settings { fusion: false, ..Default::default() });
    let (source, target) =
        (unfused.bitmap(&input), unfused.readback_image(input.size(), Layout::SRGB8));
    ours(&mut unfused, source, target);
    let expected = table.gpu().run(&unfused)?.downloads.remove(0);
    let check = Check { input: &input, accuracy: &|out| Accuracy::of_colors(out, &expected) };
    table.with_result(input.size(), Layout::SRGB8, |table| {
        let name = "scanner, rays, bloom, tonemap, vignette, grain, to 8-bit sRGB";
        table.row_beside_another_look(name, &ours, &baseline, &[check])?;
        table.host_row("recording that frame, on the CPU", &ours)
    })
}
