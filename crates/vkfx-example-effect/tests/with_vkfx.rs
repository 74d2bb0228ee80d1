//! Another crate's effects draw what they should, and fuse with vkfx's own.

use std::sync::{LazyLock, Mutex, PoisonError};

use vkfx::effects::{Blur, Tonemap, TonemapOperator};
use vkfx::glam::{DVec3, DVec4, UVec2, dvec3, uvec2};
use vkfx::param::{Color, Length};
use vkfx::{
    Bitmap, Effect, Graph, Layout, Options, Picture, Plan, Precision, Settings, Stage, Standalone,
};
use vkfx_example_effect::{Afterimage, Duotone, Mosaic};

mod neighbour {
    include!(concat!(env!("OUT_DIR"), "/neighbour.rs"));
}

use neighbour::effects::Tonemap as SwapRedAndBlue;

const SIZE: UVec2 = uvec2(37, 21);
const MOSAIC: Mosaic = Mosaic { side: 5 };
/// From pure blue to pure yellow, which are the same in sRGB and in linear light.
const DUOTONE: Duotone =
    Duotone { dark: Color::rgb(0.0, 0.0, 1.0), light: Color::rgb(1.0, 1.0, 0.0) };

fn input(at: UVec2) -> DVec3 {
    dvec3(at.x.into(), at.y.into(), ((at.x * 7 + at.y * 3) % 11).into()) / dvec3(36.0, 20.0, 10.0)
}

fn duotone(rgb: DVec3) -> DVec3 {
    let tone = rgb.dot(dvec3(0.2126, 0.7152, 0.0722));
    dvec3(tone, tone, 1.0 - tone)
}

fn mosaic(at: UVec2) -> DVec3 {
    let tile: Vec<_> = pixels().filter(|other| other / 5 == at / 5).map(input).collect();
    tile.iter().sum::<DVec3>() / tile.len() as f64
}

fn reinhard() -> Tonemap {
    Tonemap { operator: TonemapOperator::Reinhard, ..Default::default() }
}

fn pixels() -> impl Iterator<Item = UVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| uvec2(x, y)))
}

fn picture(layout: Layout, rgb: impl Fn(UVec2) -> DVec3 + Sync) -> Bitmap {
    Bitmap::from_fn(SIZE, layout, |at| rgb(at).as_vec3().extend(1.0))
}

fn graph(
    layout: Layout,
    fusion: bool,
    effects: impl FnOnce(&mut Graph, Picture) -> Picture,
) -> Graph {
    let precision = Precision::Full;
    let mut g = Graph::new(Settings { precision, fusion, dither: false, ..Default::default() });
    let source = g.load(&picture(layout, input));
    let result = effects(&mut g, source);
    g.download(result, layout);
    g
}

fn passes(g: &Graph) -> Vec<String> {
    Plan::new(g).unwrap().pass_names().filter(|name| name != "download").collect()
}

fn run(g: &Graph) -> Bitmap {
    static GPU: LazyLock<Mutex<Standalone>> = LazyLock::new(|| {
        let options = Options { validate: true, build_ahead: false, ..Default::default() };
        Mutex::new(Standalone::with_options(&options).unwrap())
    });
    GPU.lock().unwrap_or_else(PoisonError::into_inner).run(g).unwrap().downloads.remove(0)
}

#[track_caller]
fn assert_draws(g: &Graph, tolerance: f64, expected: impl Fn(UVec2) -> DVec3) {
    let drawn = run(g);
    for at in pixels() {
        let (actual, expected) = (DVec4::from(drawn.get(at)), expected(at).extend(1.0));
        assert!(actual.abs_diff_eq(expected, tolerance), "{at}: {actual}, not {expected}");
    }
}

#[test]
fn a_step_fuses_between_decoding_tone_mapping_and_encoding() {
    let g = graph(Layout::SRGB16, true, |g, picture| {
        let picture = g.apply(DUOTONE, picture);
        g.apply(reinhard(), picture)
    });
    assert_eq!(passes(&g), ["decode+duotone+tonemap+encode"]);
    let decode = |c: f64| if c > 0.04045 { ((c + 0.055) / 1.055).powf(2.4) } else { c / 12.92 };
    let encode =
        |c: f64| if c > 0.003_130_8 { 1.055 * c.powf(1.0 / 2.4) - 0.055 } else { 12.92 * c };
    assert_draws(&g, 1e-4, |at| duotone(input(at).map(decode)).map(|c| encode(c / (1.0 + c))));
}

#[test]
fn a_kernel_hosts_its_own_steps_and_vkfxs() {
    let g = graph(Layout::FLOAT, true, |g, picture| {
        let picture = g.apply(MOSAIC, picture);
        let picture = g.apply(reinhard(), picture);
        g.apply(DUOTONE, picture)
    });
    assert_eq!(passes(&g), ["mosaic/means", "mosaic+tonemap+duotone"]);
    assert_draws(&g, 1e-5, |at| duotone(mosaic(at).map(|c| c / (1.0 + c))));
}

#[test]
fn a_step_fuses_onto_a_built_in_kernel() {
    let blur = Blur { sigma: Length::Pixels(1.0), ..Default::default() };
    let blurred = run(&graph(Layout::FLOAT, true, |g, picture| g.apply(blur.clone(), picture)));
    let g = graph(Layout::FLOAT, true, |g, picture| {
        let picture = g.apply(blur, picture);
        g.apply(DUOTONE, picture)
    });
    assert_eq!(passes(&g), ["blur/gaussian+duotone"]);
    assert_draws(&g, 1e-5, |at| duotone(blurred.get(at).truncate().into()));
}

#[test]
fn stages_take_text_blends_and_masks() {
    let coverage = |at: UVec2| f64::from(at.x) / 36.0;
    let mask = picture(Layout::FLOAT, |at| DVec3::splat(coverage(at)));
    let check = |effect: Box<dyn Effect>, words: &[[&str; 2]], layer: fn(UVec2) -> DVec3| {
        let mut stage = Stage::new(effect);
        for [name, text] in words.iter().chain(&[["blend", "add"], ["opacity", "0.5"]]) {
            stage.set(name, text).unwrap();
        }
        stage.mask = Some(mask.clone().into());
        let g = graph(Layout::FLOAT, true, |g, picture| stage.apply(g, picture));
        assert_draws(&g, 1e-4, |at| input(at) + 0.5 * coverage(at) * layer(at));
    };
    let inks = [["dark", "#0000ff"], ["light", "#ffff00"]];
    check(Box::<Duotone>::default(), &inks, |at| duotone(input(at)));
    check(Box::<Mosaic>::default(), &[["side", "5"]], mosaic);
}

#[test]
fn two_crates_effects_fuse_with_each_other() {
    let effects = |g: &mut Graph, picture| {
        let picture = g.apply(MOSAIC, picture);
        let picture = g.apply(SwapRedAndBlue {}, picture);
        let picture = g.apply(reinhard(), picture);
        g.apply(DUOTONE, picture)
    };
    let [fused, apart] = [true, false].map(|fusion| graph(Layout::FLOAT, fusion, effects));
    assert_eq!(passes(&fused), ["mosaic/means", "mosaic+tonemap+tonemap+duotone"]);
    for g in [fused, apart] {
        assert_draws(&g, 1e-5, |at| {
            let DVec3 { x, y, z } = mosaic(at).map(|c| c / (1.0 + c));
            duotone(dvec3(z, y, x))
        });
    }
}

#[test]
fn passes_in_a_header_need_no_rust_and_remember_the_last_frame() {
    let afterimage = Afterimage { keep: 0.25, ..Default::default() };
    for frame in 1..=3 {
        let settings =
            Settings { time: frame.into(), precision: Precision::Full, ..Default::default() };
        let mut g = Graph::new(settings);
        let source = g.load(&picture(Layout::FLOAT, input));
        let result = g.apply(afterimage.clone(), source);
        g.download(result, Layout::FLOAT);
        assert_draws(&g, 1e-6, |at| input(at) * (1.0 - 0.25_f64.powi(frame)));
    }
}
