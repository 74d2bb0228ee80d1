//! Turns the distances that offline renderers write into depth-buffer values.

use glam::dvec4;
use rayon::prelude::*;
use vkfx_core::{Bitmap, Camera, Layout};

/// What the values in a depth file mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthEncoding {
    /// They are those of a depth buffer, from 0 to 1.
    #[default]
    Buffer,
    /// They are distances along the camera's axis, in the units of its view space.
    Linear,
}

/// Renderers mark the background with 0, infinity or a large number such as 10¹⁰. An infinite projection would
/// put that number just short of the far value.
const BACKGROUND_DISTANCE: f32 = 1e9;

/// `distances` has the layout [`Layout::DEPTH`], as the result does.
pub fn from_linear(distances: &Bitmap, camera: &Camera) -> Bitmap {
    let (to_view, far) = (camera.screen_to_view().as_dmat4(), camera.far_depth());
    let view_z = |depth: f64| {
        let point = to_view * dvec4(0.5, 0.5, depth, 1.0);
        point.z / point.w
    };
    // Whether the camera looks along +z or -z.
    let forward = (view_z(0.5) - view_z(f64::from(1.0 - far))).signum();
    let to_screen = to_view.inverse();
    let depths = values(distances).map(|distance| {
        if distance > 0.0 && distance < BACKGROUND_DISTANCE {
            let screen = to_screen.z_axis * (forward * f64::from(distance)) + to_screen.w_axis;
            (screen.z / screen.w).clamp(0.0, 1.0) as f32
        } else {
            far
        }
    });
    Bitmap::new(distances.size(), Layout::DEPTH, depths.collect()).expect("each pixel has a value")
}

/// Whether depth has values that no depth buffer holds.
pub fn is_beyond_range(depth: &Bitmap) -> bool {
    depth.layout() == Layout::DEPTH && values(depth).any(|value| value > 1.001 && value.is_finite())
}

fn values(depth: &Bitmap) -> impl ParallelIterator<Item = f32> {
    depth.bytes().as_chunks().0.par_iter().map(|&bytes| f32::from_ne_bytes(bytes))
}
