//! `smaa` and `upscale` on the ray-traced scene, scored at the anchors' size against its supersampled truth.

use anyhow::Result;
use vkfx::Layout;
use vkfx::effect::Mix;
use vkfx::effects::{Smaa, Upscale};
use vkfx::glam::{UVec2, Vec2};
use vkfx_testkit::model::patterns::paint;
use vkfx_testkit::traced::{Shot, anchors, score};

use crate::table::{self, Table};
use crate::turns::{Motion, Turns, game_frame, game_shot};

/// The cost depends on the picture, so there is a row for a usual one and a row for the worst.
pub fn smaa(table: &mut Table) -> Result<()> {
    let smaa = Smaa::default();
    let on_noise = table::effect(&smaa, Mix::default());
    let aliased = |shot: Shot| score::reinhard(&shot.frame().color);
    let truth = Shot { mip_bias: anchors::ANTIALIASED_MIP_BIAS, ..Shot::default() }.smooth();
    let score = score::plain(&table.render(&on_noise, &aliased(Shot::default()))?, &truth);

    let scene = aliased(game_shot(table.size()));
    let frames = Turns::copies_of(&paint(scene.size(), Layout::HALF, |at| scene.get(at)));
    let name = format!("smaa, the traced scene, which scores {score:.2}");
    table.row(&name, &frames.under(&smaa), None, &[])?;
    table.row("smaa, noise", &on_noise, None, &[])
}

pub fn upscale(table: &mut Table) -> Result<()> {
    let to_size = |size: UVec2| {
        let [width, height] = size.as_ivec2().to_array().map(Some);
        Upscale { width, height, ..Default::default() }
    };
    let truth = Shot::default().smooth();
    for factor in [1.5, 2.0] {
        let input_for = |size: UVec2| (size.as_vec2() / factor).round().as_uvec2().max(UVec2::ONE);
        let small = Shot { size: input_for(anchors::SIZE), ..Shot::default() }.smooth();
        let enlarged =
            table.gpu().render(&small, |g, small| g.apply(to_size(anchors::SIZE), small))?;
        let score = score::plain(&enlarged, &truth);

        let frame = game_frame(input_for(table.size()), Vec2::ZERO, Motion::Own);
        let frames = Turns::copies_of(&frame.color);
        let name = format!("upscale × {factor} to this size, which scores {score:.2}");
        table.row(&name, &frames.under(&to_size(table.size())), None, &[])?;
    }
    Ok(())
}
