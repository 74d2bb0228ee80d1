//! The lens effects, `sharpen`, `fxaa` and `drop-shadow`.
//!
//! Where the cost depends on the picture, there is a row for a usual one and a row for the worst.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::{
    ChromaticAberration, DepthOfField, DropShadow, Fxaa, LensDistortion, LensFlare, Sharpen,
};
use vkfx::glam::{DVec2, DVec4, Vec2, Vec4};
use vkfx::param::Length;
use vkfx::{Bitmap, Effect, Graph, Image, Layout};
use vkfx_testkit::model::{Accuracy, Plane, lens, patterns};

use crate::drawings::World;
use crate::table::{self, Check, Table, Work};
use crate::turns::Turns;

pub fn rows(table: &mut Table) -> Result<()> {
    let noise = table.noise.clone();
    let source = Plane::of(&noise);

    let p = ChromaticAberration::default();
    let model = |at| lens::chromatic_aberration(&source, &p, at);
    row(table, "chromatic-aberration", &on_noise(&p), &noise, model)?;
    let p = LensDistortion { fit: false, ..Default::default() };
    let model = |at| lens::lens_distortion(&source, &p, at);
    row(table, "lens-distortion", &on_noise(&p), &noise, model)?;
    let p = Sharpen::default();
    row(table, "sharpen", &on_noise(&p), &noise, |at| lens::sharpen(&source, &p, at))?;
    table.row("lens-flare", &on_noise(&LensFlare::default()), None, &[])?;

    fxaa(table)?;
    drop_shadow(table, "drop-shadow", DropShadow::default())?;
    let narrow = DropShadow { sigma: Length::Pixels(3.0), ..Default::default() };
    drop_shadow(table, "drop-shadow, σ 3", narrow)?;
    depth_of_field(table)
}

fn fxaa(table: &mut Table) -> Result<()> {
    let (p, size) = (Fxaa::default(), table.size());
    let posts = patterns::silhouettes(size, Vec2::splat(0.3));
    table.row("fxaa, posts and wires", &Turns::copies_of(&posts).under(&p), None, &[])?;
    table.row("fxaa, noise", &on_noise(&p), None, &[])
}

fn drop_shadow(table: &mut Table, name: &str, p: DropShadow) -> Result<()> {
    let (size, noise) = (table.size(), table.noise.clone());
    let corners = [size / 5, size * 4 / 5];
    let card = Bitmap::from_fn(size, Layout::HALF, |at| {
        if lens::in_rectangle(corners, at) { noise.get(at) } else { Vec4::ZERO }
    });
    let fall = p.distance.pixels(size.y) * Vec2::from_angle(p.angle.to_radians());
    let model = |at: DVec2| {
        let own = card.get(at.as_uvec2()).as_dvec4();
        let shadow =
            lens::rectangle_shadow(corners, p.sigma.pixels(size.y).into(), at - fall.as_dvec2());
        own + (1.0 - own.w) * shadow * p.color.0.as_dvec4()
    };
    row(table, name, &Turns::copies_of(&card).under(&p), &card, model)
}

fn depth_of_field(table: &mut Table) -> Result<()> {
    let (p, size) = (DepthOfField::default(), table.size());
    let world = World::new(size);
    table.row("depth-of-field", &world.effect(&p), None, &[])?;

    let p = DepthOfField { focus: Some(1e-6), ..p };
    let input = patterns::traps(size, Layout::HALF, 16.0);
    let source = Plane::of(&input);
    let model = |at| lens::disc_mean(&source, p.radius.pixels(size.y).into(), at);
    row(table, "depth-of-field, all out of focus", &world.effect(&p), &input, model)
}

fn on_noise(effect: &dyn Effect) -> impl Fn(&mut Graph, Image, Image) {
    table::effect(effect, Mix::default())
}

fn row(
    table: &mut Table,
    name: &str,
    ours: Work,
    input: &Bitmap,
    model: impl Fn(DVec2) -> DVec4 + Sync,
) -> Result<()> {
    let rows = table.sample_rows();
    let expected = lens::rows(table.size().x, &rows, model);
    let check = Check { input, accuracy: &|out| Accuracy::of_rows(out, &rows, &expected) };
    table.row(name, ours, None, &[check])
}
