//! A scene to time effects in: depth, cameras and motion. Its buffers are built mostly by copying memory, so
//! that the GPU is not left idle for long, even at 8K.

use glam::camera::rh::proj::vulkan;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4Swizzles, vec2, vec3};
use vkfx_core::{Bitmap, Camera, ClipY, ClipZ, Format, Graph, Layout, MotionVectors, SceneData};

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
/// How far the whole picture slides in a frame, in its heights. A turn of the camera would move the sides of
/// the picture twice as fast as its middle, so the lens is shifted instead.
const PAN: Vec2 = vec2(17.0 / 2160.0, 6.0 / 2160.0);
/// How far the camera steps aside in a frame, so that nearer surfaces uncover farther ones.
const STEP: Vec3 = vec3(0.01, 0.0, 0.0);
const MOTION: Layout = Layout { format: Format::RgF16, ..Layout::DEPTH };

/// The [`test_scene`], with the previous frame's camera and the motion since then.
#[derive(Clone, Debug)]
pub struct TestScene {
    /// Depth-buffer values.
    pub depth: Bitmap,
    /// The camera that sees it.
    pub camera: Camera,
    previous_camera: Camera,
    motion: Bitmap,
}

impl TestScene {
    /// If it `moves`, every pixel does so by about 20 pixels a frame at 4K, and in proportion at other sizes.
    ///
    /// # Panics
    /// If a side is 0.
    pub fn new(size: UVec2, moves: bool) -> Self {
        let (depth, camera) = test_scene(size);
        let previous_camera = camera_before(size, if moves { 1.0 } else { 0.0 });
        let reprojection = camera.reprojection_to(&previous_camera);
        // The camera moves across its line of sight, so a pixel's motion depends only on its depth.
        let mut motion = Vec::with_capacity(depth.bytes().len() / size_of::<f32>());
        for run in bytemuck::cast_slice::<u8, f32>(depth.bytes()).chunk_by(|a, b| a == b) {
            let before = reprojection.project_point3(vec3(0.5, 0.5, run[0])).truncate();
            let pixels = if moves { (before - 0.5) * size.as_vec2() } else { Vec2::ZERO };
            let texel = Bitmap::from_fn(UVec2::ONE, MOTION, |_| pixels.extend(0.0).extend(0.0));
            motion.extend([bytemuck::pod_read_unaligned::<u32>(texel.bytes())].repeat(run.len()));
        }
        let motion =
            Bitmap::new(size, MOTION, motion).expect("it has a texel for each of the depth's");
        Self { depth, camera, previous_camera, motion }
    }

    /// Its RG16F motion vectors and its previous camera, for [`Graph::set_scene_data`].
    pub fn data(&self, g: &mut Graph) -> SceneData {
        let motion = Some(MotionVectors::pixels(g.bitmap(&self.motion)));
        SceneData { motion, previous_camera: Some(self.previous_camera), ..Default::default() }
    }
}

/// The camera this many frames ago.
fn camera_before(size: UVec2, frames: f32) -> Camera {
    let aspect = size.x as f32 / size.y as f32;
    let shift = Mat4::from_translation((2.0 * frames * PAN / vec2(aspect, 1.0)).extend(0.0));
    let projection = shift * vulkan::perspective(60_f32.to_radians(), aspect, NEAR, FAR);
    let pose = Mat4::from_translation(EYE - frames * STEP);
    Camera::new(projection, pose, ClipY::Down, ClipZ::ZeroToOne)
        .expect("a perspective camera has an inverse")
}

/// Depth and a camera for effects that need them: a floor through the origin, walls on it that face
/// the camera from 3.5 to 36 units away, and sky.
///
/// # Panics
/// If a side is 0.
pub fn test_scene(size: UVec2) -> (Bitmap, Camera) {
    let (extent, camera) = (size.as_vec2(), camera_before(size, 0.0));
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
    use glam::uvec2;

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

    #[test]
    fn it_moves_by_about_20_pixels_at_4k_as_its_cameras_say() {
        let size = uvec2(3840, 2160) / 40;
        let TestScene { depth, camera, previous_camera, motion } = TestScene::new(size, true);
        let mut sum = 0.0;
        for (index, (depth, motion)) in (0..).zip(depth.values().zip(motion.values())) {
            let at = uvec2(index % size.x, index / size.x).as_vec2() + 0.5;
            let world = (camera.view_to_world() * camera.screen_to_view())
                .project_point3((at / size.as_vec2()).extend(depth.x));
            let before = previous_camera.project(world.extend(1.0));
            let expected = before.xy() / before.w * size.as_vec2() - at;
            assert!(motion.xy().distance(expected) < 2e-3, "{at}: {motion} for {expected}");
            assert!((17.0..26.0).contains(&(40.0 * expected.length())), "{at}: {expected}");
            sum += 40.0 * expected.length();
        }
        assert!((sum / size.element_product() as f32 - 20.0).abs() < 1.0);
        assert!(TestScene::new(size, false).motion.values().all(|way| way.xy() == Vec2::ZERO));
    }
}
