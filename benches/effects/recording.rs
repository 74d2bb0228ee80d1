//! The host's time to declare, plan and record a frame.

use anyhow::Result;
use vkfx::{Chain, Picture, Scene};

use crate::model::scene::{Lens, View};
use crate::table::Table;

const EFFECTS: [&str; 6] = ["scanner-pulse", "light-rays", "bloom", "tonemap", "vignette", "grain"];

pub fn rows(table: &mut Table) -> Result<()> {
    let (chain, view) = (Chain::from_words(EFFECTS)?, View::new(table.size(), Lens::VULKAN));
    let (depth, camera) = (view.depth(), view.camera());
    table.host_row("recording six effects, on the CPU", &|g, source, target| {
        let scene = Scene { depth: Some(g.bitmap(&depth)), camera: Some(camera), sun: None };
        let input = Picture { scene, ..g.import(source) };
        let result = chain.apply(g, input);
        g.export(result, target);
    })
}
