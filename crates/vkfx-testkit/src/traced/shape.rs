//! Boxes and balls that move in straight lines, and where rays meet them.

use vkfx::glam::{Mat3, Vec3, vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    /// Textured, and not lit.
    Floor,
    /// Far brighter than white.
    Light,
    /// Striped, so that wrong motion shows. Only these shapes move.
    Striped,
    Plain,
}

pub struct Shape {
    /// The centre at time 0.
    pub start: Vec3,
    pub velocity: Vec3,
    pub axes: Mat3,
    /// Half the box's sides. All three are the radius of a ball.
    pub half: Vec3,
    pub is_ball: bool,
    pub color: Vec3,
    pub material: Material,
}

/// The axes of something that is turned about the vertical, tipped forwards, and then rolled.
pub fn axes(heading: f32, pitch: f32, roll: f32) -> Mat3 {
    let z = vec3(heading.sin() * pitch.cos(), pitch.sin(), heading.cos() * pitch.cos());
    let level = vec3(heading.cos(), 0.0, -heading.sin());
    let x = level * roll.cos() + z.cross(level) * roll.sin();
    Mat3::from_cols(x, z.cross(x), z)
}

/// A vector's components along orthonormal axes.
pub fn along(axes: &Mat3, vector: Vec3) -> Vec3 {
    vec3(vector.dot(axes.x_axis), vector.dot(axes.y_axis), vector.dot(axes.z_axis))
}

impl Shape {
    pub fn moves(&self) -> bool {
        self.material == Material::Striped
    }

    pub fn centre(&self, time: f32) -> Vec3 {
        self.start + self.velocity * time
    }

    pub fn corners(&self, time: f32) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            self.centre(time) + self.axes * (self.half * Vec3::from(signs))
        })
    }

    /// A point of the world in the shape's own axes.
    pub fn local(&self, point: Vec3, time: f32) -> Vec3 {
        along(&self.axes, point - self.centre(time))
    }

    /// How many lengths of the ray it is to the surface, or infinity.
    pub fn intersect(&self, from: Vec3, ray: Vec3, time: f32) -> f32 {
        if self.is_ball {
            let (from, squared) = (from - self.centre(time), ray.length_squared());
            let closest = -from.dot(ray) / squared;
            let inside = self.half.x * self.half.x - (from + ray * closest).length_squared();
            let is_hit = inside > 0.0 && closest > 0.0;
            return if is_hit { closest - (inside / squared).sqrt() } else { f32::INFINITY };
        }
        let inverse = along(&self.axes, ray).recip();
        let (middle, span) = (-self.local(from, time) * inverse, self.half * inverse.abs());
        let (enter, leave) = ((middle - span).max_element(), (middle + span).min_element());
        if enter < leave && enter > 0.0 { enter } else { f32::INFINITY }
    }

    /// How far a point is outside the shape's box, along each of its axes.
    pub fn gaps(&self, point: Vec3, time: f32) -> Vec3 {
        self.local(point, time).abs() - self.half
    }

    /// The normal in the world, at a point of the surface.
    pub fn normal(&self, point: Vec3, time: f32) -> Vec3 {
        let face = Vec3::AXES[self.gaps(point, time).max_position()];
        let outward = self.local(point, time) * if self.is_ball { Vec3::ONE } else { face };
        (self.axes * outward).normalize()
    }
}
