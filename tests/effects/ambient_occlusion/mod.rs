//! `ambient-occlusion`, on scenes whose visibility has a formula, and against the ray-traced truth.

mod geometry;
mod picture;
mod traced;

use vkfx::effects::{AmbientOcclusion, AmbientOcclusionShow};
use vkfx::glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use vkfx::{Bitmap, Layout, NormalEncoding, NormalSpace, Normals, Picture, Scene, SceneData};
use vkfx_testkit::model::scene::{FAR, NEAR, View};

use crate::drawn::flat;
use crate::support::{pixels, render};

fn with_radius(radius: f32) -> AmbientOcclusion {
    AmbientOcclusion { radius, ..Default::default() }
}

fn visibility_only() -> AmbientOcclusion {
    AmbientOcclusion { show: AmbientOcclusionShow::Visibility, ..with_radius(2.0) }
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    /// Through the origin, with this normal.
    Plane(DVec3),
    /// The centre and the radius.
    Ball(DVec3, f64),
    /// Upright and endless: a point on its axis, and the radius.
    Pole(DVec3, f64),
}

const FLOOR: Shape = Shape::Plane(DVec3::Y);

impl Shape {
    /// The steps along a ray to the surface, or NaN, and the normal there.
    fn hit(self, start: DVec3, step: DVec3) -> (f64, DVec3) {
        let round = |from_centre: DVec3, step: DVec3, radius: f64| {
            let nearest = -from_centre.dot(step) / step.length_squared();
            let inside = radius * radius - (from_centre + step * nearest).length_squared();
            let ahead = nearest - (inside / step.length_squared()).sqrt();
            (ahead, (from_centre + step * ahead) / radius)
        };
        match self {
            Self::Plane(normal) => (-start.dot(normal) / step.dot(normal), normal),
            Self::Ball(centre, radius) => round(start - centre, step, radius),
            Self::Pole(axis, radius) => round((start - axis).with_y(0.0), step.with_y(0.0), radius),
        }
    }
}

#[derive(Clone, Copy)]
struct Surface {
    ahead: f64,
    position: DVec3,
    normal: DVec3,
}

/// Shapes as a camera sees them.
struct Still<'a> {
    view: View,
    shapes: &'a [Shape],
    jitter: DVec2,
}

impl<'a> Still<'a> {
    fn new(view: View, shapes: &'a [Shape]) -> Self {
        Self { view, shapes, jitter: DVec2::ZERO }
    }

    fn surface(&self, at: UVec2) -> Option<Surface> {
        let (start, step) = self.view.ray(at.as_dvec2() + 0.5 + self.jitter);
        let hits = self.shapes.iter().map(|shape| shape.hit(start, step));
        let seen = hits.filter(|(ahead, _)| (NEAR..FAR).contains(ahead));
        let (ahead, normal) = seen.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Surface { ahead, position: start + step * ahead, normal })
    }

    fn surfaces(&self) -> impl Iterator<Item = (UVec2, Surface)> {
        pixels(self.view.size).filter_map(|at| Some((at, self.surface(at)?)))
    }

    fn depth(&self) -> Bitmap {
        let View { size, lens, .. } = self.view;
        Bitmap::from_fn(size, Layout::DEPTH, |at| {
            let depth = self.surface(at).map(|surface| lens.depth(surface.ahead));
            Vec4::splat(depth.unwrap_or(lens.far_depth()) as f32)
        })
    }

    /// A buffer of world-space normals, each changed by `change`.
    fn normals(&self, change: impl Fn(DVec3) -> DVec3) -> Bitmap {
        Bitmap::from_fn(self.view.size, Layout::HALF, |at| {
            self.surface(at).map_or(Vec4::W, |surface| change(surface.normal).as_vec3().extend(1.0))
        })
    }

    /// What the effect makes of a white picture.
    fn visibility(&self, radius: f32, normals: Option<&Bitmap>) -> Bitmap {
        render(&flat(self.view.size, Vec3::ONE), |g, picture| {
            let (depth, camera) = (Some(g.bitmap(&self.depth())), Some(self.view.camera()));
            let picture = Picture { scene: Scene { depth, camera, sun: None }, ..picture };
            let (space, encoding) = (NormalSpace::World, NormalEncoding::Signed);
            let normals =
                normals.map(|normals| Normals { image: g.bitmap(normals), space, encoding });
            let jitter = self.jitter.as_vec2();
            g.set_scene_data(&picture, SceneData { normals, jitter, ..Default::default() });
            g.apply(with_radius(radius), picture)
        })
    }
}
