//! A game's whole frame of effects, from 1440p to 4K, with warm caches and with cold ones.

use anyhow::Result;
use vkfx::effects::Taa;
use vkfx::glam::uvec2;
use vkfx::profile::TestScene;
use vkfx::{Graph, Layout};

use crate::chains::Case;
use crate::table::{Table, Work, print_lines};
use crate::turns::{Motion, Turns};

const FACTOR: f32 = 1.5;
const AFTER_TAA: &str = "motion-blur auto-exposure bloom tonemap sharpen vignette grain";
/// It stands for the game's rendering. It has other shaders, and moves many times what a cache holds.
const OTHER_WORK: &str = "depth-of-field light-rays lens-flare fxaa halftone";

pub fn rows(table: &mut Table) -> Result<()> {
    let (size, taa) = (table.size(), Taa { factor: FACTOR, ..Taa::default() });
    let input = table.scaled(uvec2(2560, 1440));
    let frames = Turns::jittered(input, |frame| taa.jitter(frame), Motion::Panning);
    let taa = format!("taa factor={FACTOR} width={} height={}", size.x, size.y);
    let Case { name, chain } = Case::parse(&format!("ambient-occlusion {taa} {AFTER_TAA}"))?;
    let ours = |g: &mut Graph, _, target| {
        let input = frames.next().load(g);
        let result = chain.apply(g, input);
        g.export(result, target);
    };
    let (other, scene) = (Case::parse(OTHER_WORK)?, TestScene::new(size, true));
    let other = other.work(&scene);

    let name = format!("{name}, from {} × {} to 8-bit sRGB", input.x, input.y);
    let runs: [(_, &[Work]); 2] = [(&*name, &[]), ("that frame, after other work", &[&other])];
    table.with_result(size, Layout::SRGB8, |table| {
        for (name, other) in runs {
            let profile = table.time(other, &[&ours])?.remove(0);
            print_lines(&table.lines(name, &profile, None));
        }
        Ok(())
    })
}
