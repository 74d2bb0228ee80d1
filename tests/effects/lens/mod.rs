//! The effects that read a pixel's surroundings as a lens or a finishing filter does.

mod depth_of_field;
mod drop_shadow;
mod filters;
mod flare;
mod warps;

use vkfx::effect::Mix;
use vkfx::effects::{
    ChromaticAberration, DepthOfField, DropShadow, Fxaa, LensDistortion, LensFlare, Sharpen,
};
use vkfx::glam::{DVec2, DVec4, Vec4, uvec2};
use vkfx::param::{Color, Length};
use vkfx::{Bitmap, Effect, Graph, Layout, Plan, effects};
use vkfx_testkit::model::{Accuracy, lens};

use crate::support::{difference, render, with_scene};

fn applied(effect: &dyn Effect, input: &Bitmap) -> Bitmap {
    render(input, |g, picture| g.apply_mixed(effect, Mix::default(), picture))
}

fn accuracy(actual: &Bitmap, model: impl Fn(DVec2) -> DVec4 + Sync) -> Accuracy {
    let rows: Vec<u32> = (0..actual.size().y).collect();
    Accuracy::of_rows(actual, &rows, &lens::rows(actual.size().x, &rows, model))
}

/// Each pixel's centre, with its value.
fn pixels(bitmap: &Bitmap) -> impl Iterator<Item = (DVec2, DVec4)> {
    let width = bitmap.size().x;
    let centres = (0..).map(move |i| uvec2(i % width, i / width).as_dvec2() + 0.5);
    centres.zip(bitmap.values().map(|value| value.as_dvec4()))
}

fn neutral_effects() -> [Box<dyn Effect>; 7] {
    let none = Length::Pixels(0.0);
    [
        Box::new(ChromaticAberration { amount: none, ..Default::default() }),
        Box::new(LensDistortion { k1: 0.0, ..Default::default() }),
        Box::new(LensFlare { intensity: 0.0, ..Default::default() }),
        Box::new(DepthOfField { radius: none, ..Default::default() }),
        Box::new(Sharpen { amount: 0.0 }),
        Box::new(Fxaa { threshold: 1.0, ..Default::default() }),
        Box::new(DropShadow { color: Color(Vec4::ZERO), ..Default::default() }),
    ]
}

#[test]
fn neutral_settings_leave_every_code() {
    let input = Bitmap::from_fn(uvec2(256, 9), Layout::SRGB8, |at| {
        let code = |stride: u32| ((at.x * stride + at.y * 101) % 256) as f32 / 255.0;
        Vec4::new(code(1), code(255), code(77), 1.0)
    });
    for effect in neutral_effects() {
        let output = render(&input, |g, picture| {
            let picture = with_scene(g, picture);
            g.apply_mixed(&*effect, Mix::default(), picture)
        });
        assert_eq!(difference(&output, &input), 0.0, "{}", effect.info().name);
    }
}

#[test]
fn what_follows_joins_the_last_dispatch() {
    let input = lens::disc(uvec2(64, 48), 1);
    for effect in neutral_effects() {
        let passes = [false, true].map(|followed| {
            let mut g = Graph::default();
            let picture = g.load(&input);
            let picture = with_scene(&mut g, picture);
            let mut result = g.apply_mixed(&*effect, Mix::default(), picture);
            if followed {
                result = g.apply(effects::Tonemap::default(), result);
            }
            g.download(result, if followed { Layout::SRGB8 } else { Layout::HALF });
            Plan::new(&g).unwrap().pass_names().count()
        });
        assert_eq!(passes[0], passes[1], "{}", effect.info().name);
    }
}
