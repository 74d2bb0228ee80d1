//! `ambient-occlusion` on the ray-traced scene, against its true visibility.

use std::cell::Cell;

use anyhow::Result;
use vkfx::effects::AmbientOcclusion;
use vkfx::glam::Vec4;
use vkfx::{Bitmap, Graph, Image, Layout, Picture, SceneData};
use vkfx_testkit::model::Accuracy;
use vkfx_testkit::traced::Shot;
use vkfx_testkit::traced::anchors::OCCLUSION_RADIUS;

use crate::table::{Check, Table};

pub fn rows(table: &mut Table) -> Result<()> {
    let shot = Shot { size: table.size(), ..Shot::default() };
    // The frames take turns, so that no cache holds their depth and normals.
    let frames = [(); 4].map(|()| shot.frame());
    let white = Bitmap::from_fn(shot.size, Layout::HALF, |_| Vec4::ONE);
    let mut row = |name: &str, radius: f32, with_normals: bool, checks: &[Check]| {
        let turn = Cell::new(0);
        let work = |g: &mut Graph, source: Image, target: Image| {
            turn.update(|turn| (turn + 1) % frames.len());
            let rendered = frames[turn.get()].load(g);
            let data = g.scene_data(&rendered);
            let input = Picture { scene: rendered.scene, ..g.import(source) };
            g.set_scene_data(
                &input,
                SceneData { normals: data.normals.filter(|_| with_normals), ..data },
            );
            let result = g.apply(AmbientOcclusion { radius, ..Default::default() }, input);
            g.export(result, target);
        };
        table.row(name, &work, None, checks)
    };
    let truth = shot.visibility(OCCLUSION_RADIUS);
    let checks = [Check { input: &white, accuracy: &|output| Accuracy::of_colors(output, &truth) }];
    row("ambient-occlusion", OCCLUSION_RADIUS, false, &checks)?;
    row("ambient-occlusion, with normals", OCCLUSION_RADIUS, true, &checks)?;
    row("ambient-occlusion, radius 2", 2.0, false, &[])
}
