//! A straight edge, and the exact share of a pixel that lies beyond it.

use vkfx::glam::DVec2;

/// The side of a line that `normal` points to.
#[derive(Clone, Copy, Debug)]
pub struct HalfPlane {
    pub point: DVec2,
    /// A unit vector.
    pub normal: DVec2,
}

impl HalfPlane {
    /// Lines through `point` at each of `degrees` from an axis, in all eight octants.
    pub fn in_every_octant(point: DVec2, degrees: f64) -> [Self; 8] {
        std::array::from_fn(|octant| {
            let angle = 90.0 * (octant / 2) as f64 + [degrees, -degrees][octant % 2];
            Self { point, normal: DVec2::from_angle(angle.to_radians()) }
        })
    }

    /// The signed distance from the line, which is positive inside.
    pub fn distance(&self, at: DVec2) -> f64 {
        (at - self.point).dot(self.normal)
    }

    /// The share of the pixel with this centre that is inside. The line must not be level or upright.
    pub fn coverage(&self, centre: DVec2) -> f64 {
        // The area of a right triangle at each corner, by inclusion and exclusion.
        let (half, distance) = (0.5 * self.normal.abs(), self.distance(centre));
        let triangle =
            |x: f64, y: f64| x * y * (distance + x * half.x + y * half.y).max(0.0).powi(2);
        let sum =
            triangle(1.0, 1.0) + triangle(1.0, -1.0) + triangle(-1.0, 1.0) + triangle(-1.0, -1.0);
        sum / (8.0 * half.x * half.y)
    }
}
