use vkfx::effects::{Fog, Outline};
use vkfx::glam::{DVec2, DVec4, UVec2, Vec3, Vec4, uvec2};
use vkfx::param::{Color, Length};
use vkfx::{Bitmap, Effect, Layout};
use vkfx_testkit::model::finishing;
use vkfx_testkit::model::scene::{Frustum, Lens, View};

use crate::drawn::{assert_modelled, confetti, draw, flat, full_precision_at};

const SIZE: UVec2 = uvec2(40, 30);

fn seen(effect: &dyn Effect, view: &View, input: &Bitmap, depth: &Bitmap) -> Bitmap {
    draw(effect, full_precision_at(0.0), input, Some(depth), Some(view.camera()))
}

#[test]
fn fog_is_its_density_summed_along_the_line_of_sight_in_every_convention() {
    let input = confetti(SIZE, 2.0);
    let color = Color::rgba(0.9, 0.6, 0.3, 0.8);
    let mist = Fog { density: 0.1, color, start: 3.0, falloff: 0.4, height: 1.0, background: 0.7 };
    for lens in Lens::all() {
        let view = View::new(SIZE, lens);
        for fog in [&Fog::default(), &Fog { falloff: 0.0, ..Default::default() }, &mist] {
            let output = seen(fog, &view, &input, &view.depth());
            let model = |at: UVec2, color| finishing::fog(fog, &view, at.as_dvec2() + 0.5, color);
            assert_modelled([&input, &output], 1e-3, model, (lens, fog));
        }
    }
}

fn white_line(width: f32) -> Outline {
    Outline { width: Length::Pixels(width), color: Color::rgb(1.0, 1.0, 1.0), threshold: 0.05 }
}

#[test]
fn a_line_lies_just_inside_a_step_above_the_threshold_in_every_convention() {
    let inside = |at: UVec2, margin: u32| {
        at.cmpge(uvec2(10, 8) + margin).all() && at.cmplt(uvec2(30, 22) - margin).all()
    };
    let black = flat(SIZE, Vec3::ZERO);
    for lens in Lens::all() {
        // The card is 10 away, and the orthographic view is 10 high, so the threshold is 0.5.
        for (wall, width, ink) in [
            (Some(10.45), 2.0, 0.0),
            (Some(10.85), 1.0, 1.0),
            (Some(30.0), 0.25, 0.25),
            (None, 3.0, 1.0),
        ] {
            let depth = Bitmap::from_fn(SIZE, Layout::DEPTH, |at| {
                let ahead = if inside(at, 0) { Some(10.0) } else { wall };
                Vec4::splat(ahead.map_or(lens.far_depth(), |ahead| lens.depth(ahead)) as f32)
            });
            let output = seen(&white_line(width), &View::new(SIZE, lens), &black, &depth);
            let model = |at, color: DVec4| {
                let on_line = inside(at, 0) && !inside(at, width.ceil() as u32);
                color.lerp(DVec4::ONE, if on_line { ink } else { 0.0 })
            };
            assert_modelled([&black, &output], 1e-6, model, (lens, wall));
        }
    }
}

#[test]
fn a_floor_has_no_line_at_any_angle_or_at_the_borders() {
    let black = flat(SIZE, Vec3::ZERO);
    for lens in Lens::all() {
        let view = View::new(SIZE, lens);
        let output = seen(&white_line(2.0), &view, &black, &view.depth());
        let on_floor = |at: DVec2| view.surface(at).is_some_and(|p| p.y.abs() < 1e-6);
        let mut checked = 0;
        for (i, value) in (0..).zip(output.values()) {
            let at = uvec2(i % SIZE.x, i / SIZE.x);
            let mut around = (0..25).map(|k| at.as_dvec2() + uvec2(k % 5, k / 5).as_dvec2() - 1.5);
            if around.all(on_floor) {
                assert_eq!(value, Vec4::W, "at {at}: {lens:?}");
                checked += 1;
            }
        }
        assert!(
            checked > if lens.frustum == Frustum::Orthographic { 100 } else { 300 },
            "{lens:?}"
        );
        assert!(output.values().any(|value| value == Vec4::ONE), "{lens:?}");
    }
}
