//! Where the picture lies in the room that it has.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::UVec2;

const SCALES: std::ops::RangeInclusive<f32> = 1.0 / 64.0..=64.0;

/// Screen pixels for each of the picture's, and the shift of its centre in points. Without them
/// the picture is fitted.
#[derive(Default)]
pub struct Zoom(Option<(f32, Vec2)>);

/// A picture and its room.
#[derive(Clone, Copy)]
pub struct Framing {
    pub picture: UVec2,
    pub room: Rect,
    pub pixels_per_point: f32,
}

impl Framing {
    /// The picture's size at 1:1.
    fn points(&self) -> Vec2 {
        vec2(self.picture.x as f32, self.picture.y as f32) / self.pixels_per_point
    }
}

impl Zoom {
    pub const FIT: Self = Self(None);
    pub const ACTUAL_PIXELS: Self = Self(Some((1.0, Vec2::ZERO)));

    pub fn is_fit(&self) -> bool {
        self.0.is_none()
    }

    pub fn scale(&self, framing: &Framing) -> f32 {
        self.pose(framing).0
    }

    /// Its corner is on a pixel, so that 1:1 is exact.
    pub fn rect(&self, framing: &Framing) -> Rect {
        let (scale, shift) = self.pose(framing);
        let size = framing.points() * scale;
        let corner = (framing.room.center() + shift - size / 2.0) * framing.pixels_per_point;
        Rect::from_min_size(corner.round() / framing.pixels_per_point, size)
    }

    /// Magnifies about `anchor`, then pans. The picture cannot leave the middle of the room.
    pub fn change(&mut self, framing: &Framing, anchor: Pos2, factor: f32, pan: Vec2) {
        if factor == 1.0 && pan == Vec2::ZERO {
            return;
        }
        let (old, shift) = self.pose(framing);
        let scale = (old * factor).clamp(*SCALES.start(), *SCALES.end());
        let anchor = anchor - framing.room.center();
        let reach = framing.points() * scale / 2.0;
        self.0 =
            Some((scale, (anchor + (shift - anchor) * scale / old + pan).clamp(-reach, reach)));
    }

    fn pose(&self, framing: &Framing) -> (f32, Vec2) {
        let fit = (framing.room.size() / framing.points()).min_elem();
        // Whole magnifications keep pixels equal. A picture made for its room may be half a pixel over.
        let whole = (fit + 0.5 / framing.picture.min_element() as f32).floor();
        let fit = if whole >= 1.0 { whole } else { fit.max(f32::EPSILON) };
        self.0.unwrap_or((fit, Vec2::ZERO))
    }
}
