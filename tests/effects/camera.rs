//! `Camera`, in every convention, against plain geometry.

use vkfx::glam::{DVec2, Mat4, Vec3, dvec2, dvec3, uvec2, vec3};
use vkfx::{Camera, ClipY, ClipZ};
use vkfx_testkit::model::scene::{Frustum, Lens, View};

const PLACES: [DVec2; 3] = [dvec2(0.5, 0.5), dvec2(0.1, 0.2), dvec2(1.0, 0.9)];

fn views() -> impl Iterator<Item = View> {
    Lens::all().map(|lens| View::new(uvec2(160, 90), lens))
}

#[test]
fn maps_between_the_screen_and_the_world() {
    for (view, uv) in views().flat_map(|view| PLACES.map(|uv| (view, uv))) {
        let (camera, (start, step)) = (view.camera(), view.ray(uv * view.size.as_dvec2()));
        for ahead in [0.2, 10.0] {
            let world = (start + step * ahead).as_vec3();
            let screen = uv.extend(view.lens.depth(ahead)).as_vec3();
            let projected = camera.project(world.extend(1.0));
            assert!(projected.w > 0.0, "{view:?}");
            assert!((projected.truncate() / projected.w).abs_diff_eq(screen, 2e-5), "{view:?}");
            let seen = camera.screen_to_view().project_point3(screen);
            assert!(
                camera.view_to_world().transform_point3(seen).abs_diff_eq(world, 1e-3),
                "{view:?}"
            );
        }
    }
}

#[test]
fn knows_which_depth_is_far() {
    for view in views() {
        assert_eq!(f64::from(view.camera().far_depth()), view.lens.far_depth(), "{view:?}");
    }
}

#[test]
fn an_orthographic_box_about_the_camera_looks_down_negative_z() {
    for (towards_z, far_depth) in [(-0.01, 1.0), (0.01, 0.0)] {
        let projection = Mat4::from_scale(vec3(0.1, 0.1, towards_z));
        let camera = Camera::new(projection, Mat4::IDENTITY, ClipY::Up, ClipZ::MinusOneToOne);
        assert_eq!(camera.unwrap().far_depth(), far_depth);
    }
}

#[test]
fn rays_point_into_the_scene() {
    for (view, uv) in views().flat_map(|view| PLACES.map(|uv| (view, uv))) {
        let ray = view.camera().rays() * uv.extend(1.0).as_vec3();
        assert!(ray.abs_diff_eq(view.ray(uv * view.size.as_dvec2()).1.as_vec3(), 1e-5), "{view:?}");
    }
}

#[test]
fn what_is_behind_a_perspective_camera_has_negative_w() {
    for view in views().filter(|view| view.lens.frustum != Frustum::Orthographic) {
        assert!(view.camera().project(view.turn.z_axis.as_vec3().extend(0.0)).w < 0.0, "{view:?}");
    }
}

#[test]
fn a_singular_matrix_is_named() {
    let error = |projection, pose| {
        Camera::new(projection, pose, ClipY::Up, ClipZ::ZeroToOne).unwrap_err().to_string()
    };
    let flat = Mat4::from_scale(vec3(1.0, 0.0, 1.0));
    for bad in [Mat4::ZERO, flat, Mat4::NAN, Mat4::from_translation(Vec3::INFINITY)] {
        assert!(error(bad, Mat4::IDENTITY).contains("`projection` matrix is singular"));
        assert!(error(Mat4::IDENTITY, bad).contains("`camera_to_world` matrix is singular"));
    }
}

#[test]
fn a_camera_far_from_the_origin_is_not_singular() {
    for view in views() {
        let camera = View { eye: dvec3(6.4e6, 1e7, -3e6), ..view }.camera();
        assert_eq!(camera.rays(), view.camera().rays());
    }
}
