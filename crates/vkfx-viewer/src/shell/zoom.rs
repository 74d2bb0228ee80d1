//! Zoom and pan: where the picture lies within the viewport.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::UVec2;

const SCALES: std::ops::RangeInclusive<f32> = 1.0 / 64.0..=64.0;

/// The scale, in screen pixels per picture pixel, and the offset of the picture's centre, in points. `None`
/// fits the picture to the viewport.
#[derive(Default)]
pub struct Zoom(Option<(f32, Vec2)>);

/// The size of a picture, and the viewport (`room`) in which it is shown.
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

    /// The picture's rectangle on screen. Its corner is snapped to a pixel, so that 1:1 is exact.
    pub fn rect(&self, framing: &Framing) -> Rect {
        let (scale, shift) = self.pose(framing);
        let size = framing.points() * scale;
        let corner = (framing.room.center() + shift - size / 2.0) * framing.pixels_per_point;
        Rect::from_min_size(corner.round() / framing.pixels_per_point, size)
    }

    /// Zooms by `factor` about `anchor`, then pans. The picture always covers the centre of the viewport.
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
        // Enlarge only by whole factors, so that all pixels have the same size. Allow half a pixel of excess,
        // because a picture that was sized for the viewport may have been rounded up.
        let whole = (fit + 0.5 / framing.picture.min_element() as f32).floor();
        let fit = if whole >= 1.0 { whole } else { fit.max(f32::EPSILON) };
        self.0.unwrap_or((fit, Vec2::ZERO))
    }
}
