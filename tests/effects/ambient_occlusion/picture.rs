//! What the effect does with the visibility, and with inputs that are missing or damaged.

use vkfx::effects::{AmbientOcclusion, Tonemap, Vignette};
use vkfx::glam::{DVec4, UVec2, Vec3, Vec4, uvec2};
use vkfx::{Bitmap, Format, Graph, Layout, Picture, Plan, Scene, Settings, Space};
use vkfx_testkit::model::scene::{Lens, View};
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};

use super::{pixels, visibility_only, with_radius};
use crate::drawn::{assert_modelled, confetti, draw, flat, full_precision_at};
use crate::support::{NOT_FINITE, difference, gpu, render_with, with_scene};

const SIZE: UVec2 = uvec2(97, 71);

fn applied(effect: &AmbientOcclusion, space: Space, input: &Bitmap, output: Layout) -> Bitmap {
    render_with(Settings { space, ..full_precision_at(0.0) }, input, output, |g, picture| {
        let picture = with_scene(g, picture);
        g.apply(effect.clone(), picture)
    })
}

fn visibility() -> Bitmap {
    let visibility =
        applied(&visibility_only(), Space::Linear, &confetti(SIZE, 2.0), Layout::FLOAT);
    assert!(visibility.values().any(|value| value.x < 0.5));
    visibility
}

#[test]
fn light_is_scaled_by_a_power_of_the_visibility_and_alpha_is_kept() {
    let (input, visibility) = (confetti(SIZE, 1e6), visibility());
    for strength in [0.0, 1.0, 2.5] {
        let effect = AmbientOcclusion { strength, ..with_radius(2.0) };
        let output = applied(&effect, Space::Linear, &input, Layout::FLOAT);
        let model = |at, color: DVec4| {
            (color.truncate() * f64::from(visibility.get(at).x.powf(strength))).extend(color.w)
        };
        assert_modelled([&input, &output], 1e-5, model, strength);
    }
}

#[test]
fn in_gamma_space_it_is_still_light_that_is_scaled() {
    let (input, visibility) = (confetti(SIZE, 1.0), visibility());
    let output = applied(&with_radius(2.0), Space::Gamma, &input, Layout::FLOAT);
    let model = |at, color: DVec4| {
        let light =
            (color.truncate() / color.w).map(srgb_to_linear) * f64::from(visibility.get(at).x);
        (light.map(linear_to_srgb) * color.w).extend(color.w)
    };
    assert_modelled([&input, &output], 1e-4, model, "gamma");
}

#[test]
fn the_background_is_untouched_and_so_is_everything_at_radius_zero() {
    let (input, view) = (confetti(SIZE, 2.0), View::new(SIZE, Lens::VULKAN));
    let output = applied(&with_radius(1e9), Space::Linear, &input, Layout::FLOAT);
    let sky: Vec<_> =
        pixels(SIZE).filter(|at| view.surface(at.as_dvec2() + 0.5).is_none()).collect();
    assert!(!sky.is_empty() && sky.iter().all(|&at| output.get(at) == input.get(at)));
    assert_eq!(
        difference(&applied(&with_radius(0.0), Space::Linear, &input, Layout::FLOAT), &input),
        0.0
    );
}

#[test]
fn the_visibility_reaches_an_image_of_one_channel_as_it_is() {
    let (input, visibility) = (confetti(SIZE, 2.0), visibility());
    assert!(visibility.values().all(|value| value == Vec3::splat(value.x).extend(1.0)));
    for (format, step) in
        [(Format::R8, 1.0 / 255.0), (Format::RF16, 1.0 / 2048.0), (Format::RF32, 0.0)]
    {
        for space in [Space::Linear, Space::Gamma] {
            let output =
                applied(&visibility_only(), space, &input, Layout::of_render_target(format));
            let is_close = |at| (output.get(at).x - visibility.get(at).x).abs() <= step;
            assert!(pixels(SIZE).all(is_close), "{format:?}, {space:?}");
        }
    }
}

#[test]
fn depth_that_is_not_finite_is_read_as_its_stand_in() {
    let (white, damaged) = (flat(SIZE, Vec3::ONE), [uvec2(30, 44), uvec2(61, 50)]);
    for reversed in [false, true] {
        let view = View::new(SIZE, Lens { reversed, ..Lens::VULKAN });
        let sound = view.depth();
        let with = |value| {
            let pixel = |at| if damaged.contains(&at) { Vec4::splat(value) } else { sound.get(at) };
            let depth = Bitmap::from_fn(SIZE, Layout::DEPTH, pixel);
            draw(&with_radius(2.0), Settings::default(), &white, Some(&depth), Some(view.camera()))
        };
        for (bad, stand_in) in NOT_FINITE {
            assert_eq!(difference(&with(bad), &with(stand_in)), 0.0, "{bad}");
        }
    }
}

#[test]
fn it_names_the_input_that_it_lacks() {
    type Strip = fn(Scene) -> Scene;
    let cases: [(&str, Strip); 2] = [
        ("depth", |scene| Scene { depth: None, ..scene }),
        ("camera", |scene| Scene { camera: None, ..scene }),
    ];
    for (name, strip) in cases {
        let mut g = Graph::default();
        let canvas = g.canvas(SIZE);
        let picture = with_scene(&mut g, canvas);
        g.apply(AmbientOcclusion::default(), Picture { scene: strip(picture.scene), ..picture });
        let error = gpu().run(&g).unwrap_err().to_string();
        assert!(error.contains("ambient-occlusion") && error.contains(name), "{error}");
    }
}

#[test]
fn per_pixel_effects_after_it_add_no_pass() {
    let passes = |finish: bool| {
        let mut g = Graph::default();
        let picture = g.load(&Bitmap::from_fn(SIZE, Layout::HALF, |_| Vec4::ONE));
        let picture = with_scene(&mut g, picture);
        let mut picture = g.apply(AmbientOcclusion::default(), picture);
        if finish {
            picture = g.apply(Tonemap::default(), picture);
            picture = g.apply(Vignette::default(), picture);
        }
        g.download(picture, Layout::HALF);
        Plan::new(&g).unwrap().pass_names().count()
    };
    assert_eq!(passes(true), passes(false));
}
