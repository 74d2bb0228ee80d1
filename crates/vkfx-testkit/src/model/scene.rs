//! A ball on a plain, seen through every kind of camera. Rays and depths come from geometry, and
//! never from inverting a projection.

use vkfx::glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec4, dvec2, dvec3, dvec4};
use vkfx::{Bitmap, Camera, ClipY, ClipZ, Format, Image, Layout, MotionVectors, SceneData};

pub const NEAR: f64 = 0.1;
pub const FAR: f64 = 100.0;
/// Half the picture's height: one unit from a perspective camera, and anywhere for the other kind.
pub const HALF_HEIGHT: [f64; 2] = [0.5, 5.0];
const BALL: (DVec3, f64) = (dvec3(-3.0, 1.5, -2.0), 1.5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frustum {
    Finite,
    Infinite,
    Orthographic,
}

/// A projection's conventions.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub frustum: Frustum,
    pub reversed: bool,
    pub clip_y: ClipY,
    pub clip_z: ClipZ,
    /// The view-space z along which the camera looks: -1, or 1 if it is left-handed.
    pub forward: f64,
}

impl Lens {
    pub const VULKAN: Self = Self {
        frustum: Frustum::Finite,
        reversed: false,
        clip_y: ClipY::Down,
        clip_z: ClipZ::ZeroToOne,
        forward: -1.0,
    };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..48).map(|i| Self {
            frustum: [Frustum::Finite, Frustum::Infinite, Frustum::Orthographic][i >> 4],
            reversed: i & 1 != 0,
            clip_y: [ClipY::Down, ClipY::Up][i >> 1 & 1],
            clip_z: [ClipZ::ZeroToOne, ClipZ::MinusOneToOne][i >> 2 & 1],
            forward: [-1.0, 1.0][i >> 3 & 1],
        })
    }

    /// The depth of a point this far ahead.
    pub fn depth(self, ahead: f64) -> f64 {
        let depth = match self.frustum {
            Frustum::Finite => FAR * (ahead - NEAR) / (ahead * (FAR - NEAR)),
            Frustum::Infinite => 1.0 - NEAR / ahead,
            Frustum::Orthographic => (ahead - NEAR) / (FAR - NEAR),
        };
        if self.reversed { 1.0 - depth } else { depth }
    }

    pub fn far_depth(self) -> f64 {
        if self.reversed { 0.0 } else { 1.0 }
    }

    fn half_extent(self, size: UVec2) -> DVec2 {
        let half_height = HALF_HEIGHT[usize::from(self.frustum == Frustum::Orthographic)];
        size.as_dvec2() / f64::from(size.y) * half_height
    }

    pub fn matrix(self, size: UVec2) -> DMat4 {
        let ahead = DVec4::Z * self.forward;
        let from_near = ahead - DVec4::W * NEAR;
        let (z, w) = match self.frustum {
            Frustum::Finite => (from_near * FAR / (FAR - NEAR), ahead),
            Frustum::Infinite => (from_near, ahead),
            Frustum::Orthographic => (from_near / (FAR - NEAR), DVec4::W),
        };
        let z = if self.reversed { w - z } else { z };
        let z = if self.clip_z == ClipZ::ZeroToOne { z } else { 2.0 * z - w };
        let up = if self.clip_y == ClipY::Up { 1.0 } else { -1.0 };
        let half = self.half_extent(size);
        DMat4::from_cols(DVec4::X / half.x, DVec4::Y * up / half.y, z, w).transpose()
    }
}

/// A camera somewhere in the scene. Unturned, it looks down the world's -z.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub size: UVec2,
    pub lens: Lens,
    pub eye: DVec3,
    pub turn: DMat3,
}

impl View {
    /// Sees the origin, the ball and some background, a little from the side and rolled.
    pub fn new(size: UVec2, lens: Lens) -> Self {
        let turn = DMat3::from_rotation_y(0.2)
            * DMat3::from_rotation_x(-0.1)
            * DMat3::from_rotation_z(0.15);
        Self { size, lens, eye: dvec3(2.0, 3.0, 11.0), turn }
    }

    pub fn camera_to_world(&self) -> DMat4 {
        DMat4::from_translation(self.eye)
            * DMat4::from_mat3(self.turn)
            * DMat4::from_diagonal(dvec4(1.0, 1.0, -self.lens.forward, 1.0))
    }

    pub fn camera(&self) -> Camera {
        let (projection, pose) = (self.lens.matrix(self.size), self.camera_to_world());
        Camera::new(projection.as_mat4(), pose.as_mat4(), self.lens.clip_y, self.lens.clip_z)
            .unwrap()
    }

    /// The start of the ray through a position in pixels, and its step for one unit ahead.
    pub fn ray(&self, position: DVec2) -> (DVec3, DVec3) {
        let signed = (2.0 * position / self.size.as_dvec2() - 1.0) * dvec2(1.0, -1.0);
        let aside = self.turn * (signed * self.lens.half_extent(self.size)).extend(0.0);
        match self.lens.frustum {
            Frustum::Orthographic => (self.eye + aside, -self.turn.z_axis),
            _ => (self.eye, aside - self.turn.z_axis),
        }
    }

    /// The surface at a position in pixels, unless that is background.
    pub fn surface(&self, position: DVec2) -> Option<DVec3> {
        let (start, step) = self.ray(position);
        self.ahead(position).map(|ahead| start + step * ahead)
    }

    pub fn depth(&self) -> Bitmap {
        Bitmap::from_fn(self.size, Layout::DEPTH, |at| {
            let depth = self.ahead(at.as_dvec2() + 0.5).map(|ahead| self.lens.depth(ahead));
            Vec4::splat(depth.unwrap_or(self.lens.far_depth()) as f32)
        })
    }

    /// The view a frame earlier. Since then the picture has moved by about a tenth of its height.
    pub fn previous(&self) -> Self {
        let turn = DMat3::from_rotation_y(0.04) * self.turn;
        Self { eye: self.eye + dvec3(-0.5, 0.1, 0.0), turn, ..*self }
    }

    /// Half floats, as games store them: the pixels to where [`previous`](Self::previous) saw each surface.
    pub fn motion(&self) -> Bitmap {
        let to_screen = self.previous().camera().world_to_screen().as_dmat4();
        Bitmap::from_fn(self.size, Layout { format: Format::RgF16, ..Layout::DEPTH }, |at| {
            let position = at.as_dvec2() + 0.5;
            let (start, step) = self.ray(position);
            let world = start + step * self.ahead(position).unwrap_or(FAR);
            let before = to_screen.project_point3(world).truncate() * self.size.as_dvec2();
            // The ends of a very wide picture were behind the camera.
            (before - position).clamp_length_max(100.0).as_vec2().extend(0.0).extend(1.0)
        })
    }

    /// The previous camera, and the vectors if an image of [`motion`](Self::motion) is given.
    pub fn scene_data(&self, motion: Option<Image>) -> SceneData {
        let previous_camera = Some(self.previous().camera());
        SceneData {
            motion: motion.map(MotionVectors::pixels),
            previous_camera,
            ..Default::default()
        }
    }

    fn ahead(&self, position: DVec2) -> Option<f64> {
        let (start, step) = self.ray(position);
        let (to_ball, squared) = (BALL.0 - start, step.length_squared());
        let nearest = to_ball.dot(step) / squared;
        let half_chord = (BALL.1.powi(2) - to_ball.distance_squared(step * nearest)) / squared;
        let hits = [-start.y / step.y, nearest - half_chord.sqrt()];
        hits.into_iter().filter(|ahead| (NEAR..0.99 * FAR).contains(ahead)).reduce(f64::min)
    }
}
