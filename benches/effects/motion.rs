//! `taa` and `motion-blur` on the ray-traced scene, with grain so that the GPU cannot compress it.

use std::cell::Cell;

use anyhow::Result;
use vkfx::effects::{MotionBlur, Taa};
use vkfx::glam::{UVec2, Vec2, Vec4, vec2};
use vkfx::{Bitmap, Effect, Format, Graph, Image, Layout, effect::Mix};
use vkfx_testkit::traced::sequence::score_taa;
use vkfx_testkit::traced::{Frame, Shot, anchors, score};

use crate::table::Table;

/// The pan that is added to the scene's own motion, as a share of the width: 20 pixels at 4K.
const PAN: Vec2 = vec2(19.2 / 3840.0, 5.6 / 3840.0);

/// Four frames, which take turns so that no cache holds them. `motion` changes each vector.
fn frames(size: UVec2, motion: impl Fn(Vec2) -> Vec2) -> [Frame; 4] {
    let mip_bias = (anchors::SIZE.x as f32 / size.x as f32).log2();
    let mut random = fastrand::Rng::with_seed(1);
    [0, 1, 2, 3].map(|index| {
        let jitter = Taa::default().jitter(index);
        let frame = Shot { size, step: 0.25, jitter, mip_bias, ..Shot::default() }.frame();
        let mut grain = || Vec4::splat(0.98 + 0.04 * random.f32()).with_w(1.0);
        let vectors = Layout { format: Format::RgF16, ..Layout::DEPTH };
        let vector = |at| (motion(frame.motion.get(at).truncate().truncate()), 0.0, 0.0).into();
        Frame {
            color: Bitmap::from_fn(size, Layout::HALF, |at| frame.color.get(at) * grain()),
            motion: Bitmap::from_fn(size, vectors, vector),
            ..frame
        }
    })
}

fn on_frames(effect: &dyn Effect, frames: &[Frame]) -> impl Fn(&mut Graph, Image, Image) {
    let turn = Cell::new(0);
    move |g, _, target| {
        turn.update(|turn| (turn + 1) % frames.len());
        let input = frames[turn.get()].load(g);
        let result = g.apply_mixed(effect, Mix::default(), input);
        g.export(result, target);
    }
}

pub fn taa(table: &mut Table) -> Result<()> {
    for factor in [1.0, 1.5, 2.0] {
        let input_for = |size: UVec2| (size.as_vec2() / factor).round().as_uvec2().max(UVec2::ONE);
        let taa = Taa { factor, ..Taa::default() };
        let scores = score_taa(table.gpu(), &taa, |_| input_for(anchors::SIZE))?;
        let [width, height] = table.size().as_ivec2().to_array().map(Some);
        let (timed, frames) =
            (Taa { width, height, ..taa }, frames(input_for(table.size()), |v| v));
        let name = format!(
            "taa × {factor} to this size, which scores {:.2}, {:.2} uncovered, {:.2} flicker",
            scores.all, scores.uncovered, scores.flicker
        );
        table.row(&name, &on_frames(&timed, &frames), None, &[])?;
    }
    Ok(())
}

pub fn motion_blur(table: &mut Table) -> Result<()> {
    let (open, size) = (MotionBlur { shutter: 1.0 }, table.size());
    let shot = Shot::default().with_longest_motion(anchors::LONGEST_MOTION);
    let scored = [shot.frame()];
    let result = table.render(&on_frames(&open, &scored), &scored[0].color)?;
    let score = score::hdr(&result, &score::reinhard(&shot.shutter()));

    let panning = frames(size, |own| own + PAN * size.x as f32);
    let name = format!("motion-blur, all moving, shutter 1, which scores {score:.2}");
    table.row(&name, &on_frames(&open, &panning), None, &[])?;
    for shutter in [0.5, 4.0] {
        let name = format!("motion-blur, all moving, shutter {shutter}");
        table.row(&name, &on_frames(&MotionBlur { shutter }, &panning), None, &[])?;
    }
    table.row("motion-blur, still", &on_frames(&open, &frames(size, |_| Vec2::ZERO)), None, &[])
}
