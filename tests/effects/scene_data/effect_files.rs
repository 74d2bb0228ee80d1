//! `motion` and `normals` among the images of a user's effect file.

use std::fs;

use vkfx::glam::{Vec4, vec4};
use vkfx::graph::GraphError;
use vkfx::{
    Chain, EffectError, Format, Graph, MotionVectors, NormalEncoding, NormalSpace, Normals,
    Picture, SceneData, Stage,
};
use vkfx_testkit::model::scene::{Lens, View};

use super::{SIZE, data, seen, values};

/// An effect that draws `result`, whose function takes these images.
fn effect(images: &[&str], more_header: &str, helpers: &str, result: &str) -> Chain {
    let samplers = images.iter().map(|name| format!(", sampler2D {}", name.trim_end_matches('?')));
    let text = format!(
        "/* vkfx\nimages = {images:?}\n{more_header}\n*/\n{helpers}\n\
         vec4 effect(Params p, vec4 color, Pixel pixel{}) {{ return vec4({result}, 1.0); }}",
        String::from_iter(samplers)
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("own.glsl"), text).unwrap();
    Chain { stages: vec![Stage::load(folder.path().join("own.glsl")).unwrap()] }
}

/// A picture that has moved by (5, -7.5) pixels, and whose normals point along x in this space.
fn moving(g: &mut Graph, space: NormalSpace) -> Picture {
    let vectors = g.bitmap(&data(SIZE / 2, Format::RgF16, |_| vec4(2.5, -3.75, 0.0, 0.0)));
    let image = g.bitmap(&data(SIZE, Format::RgbaF16, |_| 3.0 * Vec4::X));
    let normals = Some(Normals { image, space, encoding: NormalEncoding::Signed });
    let (picture, motion) = (g.canvas(SIZE), Some(MotionVectors::pixels(vectors)));
    g.set_scene_data(&picture, SceneData { motion, normals, ..Default::default() });
    picture
}

#[track_caller]
fn assert_draws(chain: &Chain, start: impl FnOnce(&mut Graph) -> Picture, expected: Vec4) {
    let drawn = values(|g| {
        let picture = start(g);
        chain.apply(g, picture).color
    });
    assert!(drawn.values().all(|it| it.abs_diff_eq(expected, 1e-5)), "{}", drawn.get(SIZE / 2));
}

#[test]
fn an_effect_file_gets_motion_in_pixels_and_normals_in_the_world() {
    let view = View::new(SIZE, Lens::all().next().unwrap());
    let start = |g: &mut Graph| {
        let picture = moving(g, NormalSpace::View);
        seen(g, picture, &view)
    };
    for name in ["motion", "motion?"] {
        let chain = effect(&[name], "", "", "fetch(motion, pixel.index).xy, 0.0");
        assert_draws(&chain, start, vec4(5.0, -7.5, 0.0, 1.0));
    }
    for name in ["normals", "normals?"] {
        let chain = effect(&[name], "", "", "fetch(normals, pixel.index).xyz");
        assert_draws(&chain, start, view.turn.x_axis.as_vec3().extend(1.0));
    }
}

#[test]
fn optional_ones_read_zero_and_say_that_they_are_missing() {
    let chain = effect(
        &["motion?", "normals?"],
        "[data]\nhas_motion = 'bool'\nhas_normals = 'bool'",
        "",
        "fetch(motion, pixel.index).x + fetch(normals, pixel.index).x, p.has_motion, p.has_normals",
    );
    assert_draws(&chain, |g| g.canvas(SIZE), Vec4::W);
    assert_draws(&chain, |g| moving(g, NormalSpace::World), vec4(6.0, 1.0, 1.0, 1.0));
}

#[test]
fn what_an_effect_file_lacks_is_named() {
    let lacks = |name, start: fn(&mut Graph) -> Picture| {
        let mut g = Graph::default();
        let picture = start(&mut g);
        effect(&[name], "", "", "vec3(0.0)").apply(&mut g, picture);
        let Err(GraphError::Effect { error, .. }) = g.check() else { panic!("{name} is accepted") };
        error
    };
    assert_eq!(lacks("motion", |g| g.canvas(SIZE)), EffectError::NeedsMotion);
    assert_eq!(lacks("normals", |g| g.canvas(SIZE)), EffectError::NeedsNormals);
    assert_eq!(lacks("normals?", |g| moving(g, NormalSpace::View)), EffectError::NeedsCamera);
}

#[test]
fn a_pass_reads_motion_and_may_have_the_name_of_a_buffer() {
    let pass = "vec4 normals(Params p, Pixel pixel, sampler2D motion) { return fetch(motion, pixel.index); }\n";
    let header = "[passes]\nnormals = { images = ['motion'] }";
    let chain = effect(&["normals"], header, pass, "2.0 * fetch(normals, pixel.index).xy, 0.0");
    assert_draws(&chain, |g| moving(g, NormalSpace::World), vec4(10.0, -15.0, 0.0, 1.0));
}
