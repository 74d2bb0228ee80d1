//! `taa` and `motion-blur` on the ray-traced scene.

use anyhow::Result;
use vkfx::effects::{MotionBlur, Taa};
use vkfx::glam::{UVec2, Vec2};
use vkfx_testkit::traced::sequence::score_taa;
use vkfx_testkit::traced::{Shot, anchors, score};

use crate::table::Table;
use crate::turns::{Motion, Turns, game_frame};

pub fn taa(table: &mut Table) -> Result<()> {
    for factor in [1.0, 1.5, 2.0] {
        let input_for = |size: UVec2| (size.as_vec2() / factor).round().as_uvec2().max(UVec2::ONE);
        let taa = Taa { factor, ..Taa::default() };
        let scores = score_taa(table.gpu(), &taa, |_| input_for(anchors::SIZE))?;
        let [width, height] = table.size().as_ivec2().to_array().map(Some);
        let frames = Turns::jittered(input_for(table.size()), |at| taa.jitter(at), Motion::Own);
        let name = format!(
            "taa × {factor} to this size, which scores {:.2}, {:.2} uncovered, {:.2} flicker",
            scores.all, scores.uncovered, scores.flicker
        );
        table.row(&name, &frames.under(&Taa { width, height, ..taa }), None, &[])?;
    }
    Ok(())
}

pub fn motion_blur(table: &mut Table) -> Result<()> {
    let (open, size) = (MotionBlur { shutter: 1.0 }, table.size());
    let shot = Shot::default().with_longest_motion(anchors::LONGEST_MOTION);
    let scored = shot.frame();
    let result = table.render(&Turns::copies_of(&scored).under(&open), &scored.color)?;
    let score = score::hdr(&result, &score::reinhard(&shot.shutter()));

    let frames = |motion| Turns::copies_of(&game_frame(size, Vec2::ZERO, motion));
    let panning = frames(Motion::Panning);
    let name = format!("motion-blur, all moving, shutter 1, which scores {score:.2}");
    table.row(&name, &panning.under(&open), None, &[])?;
    for shutter in [0.5, 4.0] {
        let name = format!("motion-blur, all moving, shutter {shutter}");
        table.row(&name, &panning.under(&MotionBlur { shutter }), None, &[])?;
    }
    table.row("motion-blur, still", &frames(Motion::Still).under(&open), None, &[])
}
