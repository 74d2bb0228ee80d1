use vkfx::effect::Mix;
use vkfx::effects::{Fog, RayMarch, ScannerPulse, ScannerPulseShape, StippleSky};
use vkfx::glam::{Mat3, Mat4, Vec3};
use vkfx::{Camera, Effect, Graph, Settings, UpAxis};
use vkfx_testkit::model::scene::{Lens, View};

use super::SIZE;
use crate::drawn::{backdrop, draw, full_precision_at};
use crate::support::difference;

const AXES: [(UpAxis, Vec3); 5] = [
    (UpAxis::Z, Vec3::Z),
    (UpAxis::X, Vec3::X),
    (UpAxis::MinusY, Vec3::NEG_Y),
    (UpAxis::MinusZ, Vec3::NEG_Z),
    (UpAxis::MinusX, Vec3::NEG_X),
];

#[test]
fn a_world_that_is_turned_with_its_up_axis_looks_the_same() {
    let (view, input) = (View::new(SIZE, Lens::VULKAN), backdrop(SIZE));
    let cylinder = ScannerPulse {
        shape: ScannerPulseShape::Cylinder,
        radius: Some(4.0),
        ..Default::default()
    };
    let effects: [&dyn Effect; 3] = [&Fog::default(), &StippleSky::default(), &cylinder];
    let drawn = |effect, up, turn| {
        let (lens, pose) = (view.lens, Mat4::from_mat3(turn) * view.camera_to_world().as_mat4());
        let camera = Camera::new(lens.matrix(SIZE).as_mat4(), pose, lens.clip_y, lens.clip_z).ok();
        draw(effect, Settings { up, ..full_precision_at(0.0) }, &input, Some(&view.depth()), camera)
    };
    for effect in effects {
        let expected = drawn(effect, UpAxis::Y, Mat3::IDENTITY);
        for (up, vector) in AXES {
            let aside = if vector.z == 0.0 { Vec3::Z } else { Vec3::X };
            let turn = Mat3::from_cols(aside, vector, aside.cross(vector));
            let case = (effect.info().name, up);
            assert!(difference(&drawn(effect, up, turn), &expected) < 1e-3, "{case:?}");
            // A cylinder looks the same upside down.
            if case != ("scanner-pulse", UpAxis::MinusY) {
                assert!(difference(&drawn(effect, UpAxis::Y, turn), &expected) > 0.01, "{case:?}");
            }
        }
    }
}

#[test]
fn ray_march_gives_its_sun_and_camera_in_the_hosts_world() {
    let march = RayMarch { sun_elevation: 30.0, pitch: 0.0, ..Default::default() };
    for (up, vector) in AXES {
        let mut g = Graph::new(Settings { up, ..Default::default() });
        let canvas = g.canvas(SIZE);
        let scene = g.apply_mixed(&march, Mix::default(), canvas).scene;
        assert!((scene.sun.unwrap().dot(vector) - 0.5).abs() < 1e-6, "{up:?}");
        // A level camera is as high as the point that it orbits.
        let eye = scene.camera.unwrap().view_to_world().w_axis.truncate();
        assert!((eye.dot(vector) - 2.8).abs() < 1e-5, "{up:?}");
    }
}
