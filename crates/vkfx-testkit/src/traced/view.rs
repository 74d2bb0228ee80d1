//! The world as its camera sees it at one moment: a ray for each pixel, and what is known of its hit.

use std::f32::consts::TAU;

use vkfx::glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use vkfx::{Camera, ClipY, ClipZ};

use super::shape::{Material, Shape, along};
use super::world::World;

const NEAR: f32 = 0.1;
const FAR: f32 = 100.0;
/// The tangents of half the field of view.
const TANGENTS: Vec2 = vec2(0.8, 0.45);
const SUN: Vec3 = vec3(0.48, 0.64, 0.6);
const VISIBILITY_RAYS: u32 = 512;

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    /// Its length along the camera's axis is 1.
    ray: Vec3,
    /// The distance along the camera's axis.
    ahead: f32,
    /// `None` is the sky.
    shape: Option<&'a Shape>,
}

impl Hit<'_> {
    pub fn is_sky(&self) -> bool {
        self.shape.is_none()
    }

    /// The value in a depth buffer.
    pub fn depth(&self) -> f32 {
        if self.is_sky() { 1.0 } else { FAR / (FAR - NEAR) * (1.0 - NEAR / self.ahead) }
    }
}

pub struct View<'a> {
    world: &'a World,
    size: UVec2,
    time: f32,
    eye: Vec3,
    axes: Mat3,
    /// For each shape, the first pixel that may see it and the one past the last.
    bounds: Vec<[UVec2; 2]>,
}

impl<'a> View<'a> {
    pub fn new(world: &'a World, size: UVec2, time: f32) -> Self {
        let (eye, axes) = world.eye(time);
        let view = Self { world, size, time, eye, axes, bounds: Vec::new() };
        Self { bounds: world.shapes.iter().map(|shape| view.bounds_of(shape)).collect(), ..view }
    }

    fn bounds_of(&self, shape: &Shape) -> [UVec2; 2] {
        let corners = shape.corners(self.time).map(|corner| corner - self.eye);
        if corners.iter().any(|corner| corner.dot(self.axes.z_axis) >= 0.0) {
            return [UVec2::ZERO, self.size];
        }
        let pixels = corners.map(|corner| self.project(corner));
        let low = pixels.into_iter().fold(Vec2::INFINITY, Vec2::min) - 1.0;
        let high = pixels.into_iter().fold(Vec2::NEG_INFINITY, Vec2::max) + 2.0;
        [low, high].map(|pixel| pixel.as_uvec2().min(self.size))
    }

    /// Where a direction is seen, in pixels.
    fn project(&self, direction: Vec3) -> Vec2 {
        let seen = along(&self.axes, direction);
        (1.0 + vec2(-seen.x, seen.y) / seen.z / TANGENTS) * self.size.as_vec2() / 2.0
    }

    pub fn camera(&self) -> Camera {
        let deeper = FAR / (NEAR - FAR);
        let projection = Mat4::from_cols(
            Vec4::X / TANGENTS.x,
            Vec4::Y / TANGENTS.y,
            vec4(0.0, 0.0, deeper, -1.0),
            Vec4::Z * deeper * NEAR,
        );
        let pose = Mat4::from_translation(self.eye) * Mat4::from_mat3(self.axes);
        Camera::new(projection, pose, ClipY::Up, ClipZ::ZeroToOne).unwrap()
    }

    /// One ray for each pixel of a row, `offset` from its centre.
    pub fn trace_row(&self, y: u32, offset: Vec2) -> Vec<Hit<'a>> {
        let sky = |x: u32| {
            let at = (vec2(x as f32, y as f32) + 0.5 + offset) * 2.0 / self.size.as_vec2() - 1.0;
            let ray = self.axes * vec3(at.x * TANGENTS.x, -at.y * TANGENTS.y, -1.0);
            Hit { ray, ahead: FAR, shape: None }
        };
        let mut hits: Vec<_> = (0..self.size.x).map(sky).collect();
        let shapes = self.world.shapes.iter().zip(&self.bounds);
        for (shape, [low, high]) in shapes.filter(|(_, [low, high])| (low.y..high.y).contains(&y)) {
            for hit in &mut hits[low.x as usize..high.x as usize] {
                let ahead = shape.intersect(self.eye, hit.ray, self.time);
                if ahead < hit.ahead {
                    (hit.ahead, hit.shape) = (ahead, Some(shape));
                }
            }
        }
        hits
    }

    fn point(&self, hit: &Hit) -> Vec3 {
        self.eye + hit.ray * hit.ahead
    }

    /// In the world. The sky's is zero.
    pub fn normal(&self, hit: &Hit) -> Vec3 {
        hit.shape.map_or(Vec3::ZERO, |shape| shape.normal(self.point(hit), self.time))
    }

    /// The light along a ray. `blur` is the width of the texture's filter, as a share of the picture's.
    pub fn shade(&self, hit: &Hit, blur: f32) -> Vec3 {
        let Some(shape) = hit.shape else {
            return vec3(1.1, 1.3, 1.6) - vec3(3.0, 2.8, 1.5) * hit.ray.normalize().y.max(0.0);
        };
        let local = shape.local(self.point(hit), self.time);
        let lit = || {
            let normal = self.normal(hit);
            0.3 + 0.12 * normal.y + 1.3 * normal.dot(SUN).max(0.0)
        };
        let brightness = match shape.material {
            Material::Light => 1.0,
            Material::Plain => lit(),
            Material::Striped => lit() * (1.0 + 0.6 * (30.0 * local.element_sum()).sin()),
            Material::Floor => {
                let width = hit.ahead * blur * 2.0 * TANGENTS.x;
                1.2 * self.world.texture.sample(local, along(&shape.axes, hit.ray), width)
            }
        };
        shape.color * brightness
    }

    /// The pixels from a hit to where an earlier view saw the same surface.
    pub fn motion(&self, hit: &Hit, earlier: &Self) -> Vec2 {
        let was = hit.shape.map_or(hit.ray, |shape| {
            self.point(hit) + shape.velocity * (earlier.time - self.time) - earlier.eye
        });
        earlier.project(was) - self.project(hit.ray)
    }

    /// Whether the hit is on something still, which a moving shape hid from an earlier view.
    pub fn was_covered(&self, hit: &Hit, earlier: &Self) -> bool {
        let sight = self.point(hit) - earlier.eye;
        let hides = |shape: &Shape| shape.intersect(earlier.eye, sight, earlier.time) < 1.0;
        !hit.shape.is_some_and(Shape::moves)
            && self.world.shapes.iter().any(|shape| shape.moves() && hides(shape))
    }

    /// The cosine-weighted share of directions that are free for `radius`. The rays lie on a sunflower
    /// spiral that is turned by `angle` and lifted onto the hemisphere.
    pub fn visibility(&self, hit: &Hit, radius: f32, angle: f32) -> f32 {
        let Some(own) = hit.shape else { return 1.0 };
        let normal = self.normal(hit);
        let from = self.point(hit) + normal * 1e-3;
        // Shapes are convex, so none hides anything from itself.
        let is_near = |shape: &&Shape| {
            !std::ptr::eq(*shape, own) && shape.gaps(from, self.time).max_element() < radius
        };
        let near: Vec<_> = self.world.shapes.iter().filter(is_near).collect();
        if near.is_empty() {
            return 1.0;
        }
        let side = normal.cross(if normal.y.abs() < 0.9 { Vec3::Y } else { Vec3::X }).normalize();
        let axes = Mat3::from_cols(side, normal.cross(side), normal);
        let is_free = |&index: &u32| {
            let area = (index as f32 + 0.5) / VISIBILITY_RAYS as f32;
            let around = Vec2::from_angle(angle + (index as f32 * 0.381_966).fract() * TAU);
            let ray = axes * (around * area.sqrt()).extend((1.0 - area).sqrt());
            near.iter().all(|shape| shape.intersect(from, ray, self.time) >= radius)
        };
        (0..VISIBILITY_RAYS).filter(is_free).count() as f32 / VISIBILITY_RAYS as f32
    }
}
