//! `ambient-occlusion` on the ray-traced scene, scored at the anchors' size against its true visibility.

use anyhow::Result;
use vkfx::effects::AmbientOcclusion;
use vkfx::glam::{Vec2, Vec4};
use vkfx::{Bitmap, Graph, Image, Layout, SceneData};
use vkfx_testkit::traced::anchors::OCCLUSION_RADIUS;
use vkfx_testkit::traced::{Frame, Shot, score};

use crate::table::Table;
use crate::turns::{Motion, Turns, game_frame};

pub fn rows(table: &mut Table) -> Result<()> {
    let frames = Turns::copies_of(&game_frame(table.size(), Vec2::ZERO, Motion::Own));
    let shot = Shot::default();
    let white = Bitmap::from_fn(shot.size, Layout::HALF, |_| Vec4::ONE);
    let scored = Turns::copies_of(&Frame { color: white.clone(), ..shot.frame() });
    let truth = shot.visibility(OCCLUSION_RADIUS);
    for (name, with_normals) in [("", false), (", with normals", true)] {
        let result = table.render(&work(&scored, OCCLUSION_RADIUS, with_normals), &white)?;
        let name =
            format!("ambient-occlusion{name}, which scores {:.2}", score::plain(&result, &truth));
        table.row(&name, &work(&frames, OCCLUSION_RADIUS, with_normals), None, &[])?;
    }
    table.row("ambient-occlusion, radius 2", &work(&frames, 2.0, false), None, &[])
}

fn work(
    frames: &Turns<Frame>,
    radius: f32,
    with_normals: bool,
) -> impl Fn(&mut Graph, Image, Image) {
    move |g, _, target| {
        let input = frames.next().load_with(g, |data| SceneData {
            normals: data.normals.filter(|_| with_normals),
            ..data
        });
        let result = g.apply(AmbientOcclusion { radius, ..Default::default() }, input);
        g.export(result, target);
    }
}
