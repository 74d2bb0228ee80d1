//! Synthetic inputs for timing: noise, and a depth buffer with its camera. Both are built mostly by copying
//! memory, so that the GPU is not left idle for long, even at 8K.

use glam::camera::rh::proj::vulkan;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, uvec2, vec3};
use vkfx_core::{Bitmap, Camera, ClipY, ClipZ, Layout};

/// The number of pixels after which the noise repeats. It is prime, so that rows differ from each other.
const NOISE_PERIOD: u32 = 65_521;

const EYE: Vec3 = vec3(0.0, 1.5, 6.0);
const NEAR: f32 = 0.1;
const FAR: f32 = 100.0;
/// The middle of the top edge of each wall, from far to near, and its width.
const WALLS: [(Vec3, f32); 7] = [
    (vec3(-14.0, 7.0, -30.0), 14.0),
    (vec3(13.0, 9.0, -18.0), 5.0),
    (vec3(1.0, 4.0, -10.0), 4.0),
    (vec3(-6.0, 6.0, -5.0), 1.0),
    (vec3(4.5, 2.5, -2.0), 2.0),
    (vec3(-1.5, 1.0, 1.0), 1.2),
    (vec3(1.6, 3.5, 2.5), 0.3),
];

/// Opaque white noise.
pub(super) fn noise(size: UVec2, layout: Layout) -> Bitmap {
    let pixels = size.x as usize * size.y as usize;
    let period = pixels.clamp(1, NOISE_PERIOD as usize);
    let mut random = fastrand::Rng::with_seed(1);
    let once = Bitmap::from_fn(uvec2(period as u32, 1), layout, |_| {
        Vec4::new(random.f32(), random.f32(), random.f32(), 1.0)
    });
    let mut words =
        bytemuck::pod_collect_to_vec::<_, u32>(once.bytes()).repeat(pixels.div_ceil(period));
    words.truncate(pixels * layout.format.bytes_per_pixel() / size_of::<u32>());
    Bitmap::new(size, layout, words).expect("it was cut to this size")
}

/// Depth and a camera for effects that need them: a floor through the origin, walls on it that face
/// the camera from 3.5 to 36 units away, and sky.
///
/// # Panics
/// If a side is 0.
pub fn test_scene(size: UVec2) -> (Bitmap, Camera) {
    let extent = size.as_vec2();
    let projection = vulkan::perspective(60_f32.to_radians(), extent.x / extent.y, NEAR, FAR);
    let camera =
        Camera::new(projection, Mat4::from_translation(EYE), ClipY::Down, ClipZ::ZeroToOne)
            .expect("a perspective camera has an inverse");
    let screen = |world: Vec3| {
        let point = camera.project(world.extend(1.0));
        (point.xy() / point.w * extent, point.z / point.w)
    };
    let width = size.x as usize;

    // The camera is level, so the floor's depth is constant along a row and linear in the row number.
    let [(near, near_depth), (far, far_depth)] = [0.0, -20.0].map(|z| screen(vec3(0.0, 0.0, z)));
    let mut depth = Vec::with_capacity(width * size.y as usize);
    for row in 0..size.y {
        let along = (row as f32 + 0.5 - near.y) / (far.y - near.y);
        depth.extend([(near_depth + along * (far_depth - near_depth)).min(1.0)].repeat(width));
    }
    for (top, wall_width) in WALLS {
        let half = Vec3::X * wall_width / 2.0;
        let [(from, value), (to, _)] = [top - half, top.with_y(0.0) + half].map(screen);
        let [from, to] = [from, to].map(|at| at.round().clamp(Vec2::ZERO, extent).as_uvec2());
        let span = [value].repeat((to.x - from.x) as usize);
        for row in depth.chunks_mut(width).take(to.y as usize).skip(from.y as usize) {
            row[from.x as usize..to.x as usize].copy_from_slice(&span);
        }
    }
    (Bitmap::new(size, Layout::DEPTH, depth).expect("every row was filled"), camera)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_of_the_scene_is_floor_wall_or_sky() {
        let (size, mut counts) = (uvec2(96, 54), [0; 3]);
        let (depth, camera) = test_scene(size);
        for (index, value) in (0..).zip(depth.values()) {
            let at = (uvec2(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
            let world = (camera.view_to_world() * camera.screen_to_view())
                .project_point3(at.extend(value.x));
            let on_wall = WALLS.iter().any(|(top, _)| (world.z - top.z).abs() < 0.01);
            let kinds = [value.x == 1.0, on_wall, world.y.abs() < 0.01];
            counts[kinds.iter().position(|&is| is).unwrap_or_else(|| panic!("{world}"))] += 1;
        }
        assert!(counts.iter().all(|&count| count > 96 * 54 / 6), "{counts:?}");
    }
}
