//! `smaa` and `upscale` on the ray-traced scene, against its supersampled truth.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::{Smaa, Upscale};
use vkfx::glam::UVec2;
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::Accuracy;
use vkfx_testkit::traced::{Shot, anchors, score};

use crate::table::{self, Check, Table, on_picture};

/// The scene at the table's size, with a floor that is as sharp as a game's would be.
fn shot(table: &Table) -> Shot {
    let mip_bias = (anchors::SIZE.x as f32 / table.size().x as f32).log2();
    Shot { size: table.size(), mip_bias, ..Shot::default() }
}

/// The cost depends on the picture, so there is a row for a usual one and a row for the worst.
pub fn smaa(table: &mut Table) -> Result<()> {
    let (smaa, shot) = (Smaa::default(), shot(table));
    let input = score::reinhard(&shot.frame().color);
    let truth = Shot { mip_bias: shot.mip_bias + anchors::ANTIALIASED_MIP_BIAS, ..shot }.smooth();
    let check = Check { input: &input, accuracy: &|out| Accuracy::of_colors(out, &truth) };
    table.row("smaa, the traced scene", &on_picture(&smaa, &input), None, &[check])?;
    table.row("smaa, noise", &table::effect(&smaa, Mix::default()), None, &[])
}

pub fn upscale(table: &mut Table) -> Result<()> {
    let shot = shot(table);
    let truth = shot.smooth();
    let [width, height] = shot.size.as_ivec2().to_array().map(Some);
    let upscale = Upscale { width, height, ..Default::default() };
    for factor in [1.5, 2.0] {
        let size = (shot.size.as_vec2() / factor).round().as_uvec2().max(UVec2::ONE);
        let small = Shot { size, ..shot }.smooth();
        let input = Bitmap::from_fn(size, Layout::HALF, |at| small.get(at));
        let check = Check { input: &input, accuracy: &|out| Accuracy::of_colors(out, &truth) };
        let name = format!("upscale × {factor} to this size");
        table.resized_row(&name, shot.size, &on_picture(&upscale, &input), &[check])?;
    }
    Ok(())
}
