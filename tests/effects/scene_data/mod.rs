//! Motion, normals, jitter and the rest of what a renderer knows, against the geometry of a ball on a plain.

mod buffers;
mod debug_view;
mod effect_files;
mod history;
mod routes;
mod up;

use vkfx::glam::{DMat3, DVec2, DVec3, UVec2, Vec4, dvec2, dvec3, uvec2};
use vkfx::{Bitmap, Format, Graph, Image, Layout, Picture, Scene};
use vkfx_testkit::model::scene::{Frustum, HALF_HEIGHT, View};

use crate::drawn::full_precision_at;
use crate::support::{gpu, pixels};

const SIZE: UVec2 = uvec2(40, 30);
/// The centre of the ball that a [`View`] sees.
const BALL: DVec3 = dvec3(-3.0, 1.5, -2.0);

fn centre(at: UVec2) -> DVec2 {
    at.as_dvec2() + 0.5
}

fn data(size: UVec2, format: Format, value: impl FnMut(UVec2) -> Vec4) -> Bitmap {
    Bitmap::from_fn(size, Layout { format, ..Layout::FLOAT }, value)
}

/// The picture with a view's depth and camera.
fn seen(g: &mut Graph, picture: Picture, view: &View) -> Picture {
    let scene =
        Scene { depth: Some(g.bitmap(&view.depth())), camera: Some(view.camera()), sun: None };
    Picture { scene, ..picture }
}

/// The view a frame earlier.
fn earlier(view: &View) -> View {
    View {
        eye: view.eye + dvec3(0.3, -0.1, 0.2),
        turn: DMat3::from_rotation_y(-0.02) * view.turn,
        ..*view
    }
}

/// Where a view sees a point, in pixels.
fn project(view: &View, point: DVec3) -> DVec2 {
    let local = view.turn.transpose() * (point - view.eye);
    let half_height = match view.lens.frustum {
        Frustum::Orthographic => HALF_HEIGHT[1],
        _ => HALF_HEIGHT[0] * -local.z,
    };
    0.5 * (view.size.as_dvec2() + dvec2(local.x, -local.y) / half_height * f64::from(view.size.y))
}

fn normal_at(point: DVec3) -> DVec3 {
    if point.y.abs() < 1e-9 { DVec3::Y } else { (point - BALL).normalize() }
}

/// The values in the image that `declare` returns.
fn values(declare: impl FnOnce(&mut Graph) -> Image) -> Bitmap {
    let mut g = Graph::new(full_precision_at(0.0));
    let image = declare(&mut g);
    let picture = g.import(image);
    g.download(picture, Layout::FLOAT);
    gpu().run(&g).unwrap().downloads.remove(0)
}
