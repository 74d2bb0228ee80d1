//! Polylines whose vertices store their original arc length, so that simplifying a curve does not change
//! the timing of its trail.

use glam::{DVec2, UVec2};
use vkfx_core::Curves;

/// How far, in pixels along each axis, simplifying may move the point at any arc length.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub position: DVec2,
    /// The distance from the first point, along the curve as it was given.
    pub arc: f64,
}

/// Vertices in order of arc length. A closed polyline repeats its first point at the end.
#[derive(Debug)]
pub(crate) struct Polyline {
    pub(super) vertices: Vec<Vertex>,
    pub(super) closed: bool,
}

impl Polyline {
    pub fn new(points: impl Iterator<Item = DVec2> + Clone, closed: bool) -> Self {
        let closing = points.clone().next().filter(|_| closed);
        let mut last: Option<Vertex> = None;
        let measure = |position: DVec2| {
            let arc = last.map_or(0.0, |last| last.arc + last.position.distance(position));
            *last.insert(Vertex { position, arc })
        };
        Self { vertices: points.chain(closing).map(measure).collect(), closed }
    }

    pub fn length(&self) -> f64 {
        self.vertices.last().map_or(0.0, |last| last.arc)
    }

    /// Returns the polyline scaled and translated into pixels, without the vertices that make no visible
    /// difference at that scale.
    pub fn placed(&self, scale: f64, offset: DVec2) -> Self {
        let mut placed = self.simplified(TOLERANCE / scale.abs());
        for Vertex { position, arc } in &mut placed.vertices {
            (*position, *arc) = (*position * scale + offset, *arc * scale.abs());
        }
        placed
    }

    /// Drops vertices in one greedy pass, which extends each segment as far as `tolerance` allows.
    ///
    /// Think of arc length as time. Each skipped vertex confines the segment's velocity to a box,
    /// within which it passes near that vertex at the right moment.
    fn simplified(&self, tolerance: f64) -> Self {
        const ANY_VELOCITY: (DVec2, DVec2) = (DVec2::NEG_INFINITY, DVec2::INFINITY);
        let mut vertices: Vec<Vertex> = self.vertices.first().copied().into_iter().collect();
        let (mut low, mut high) = ANY_VELOCITY;
        for &[previous, next] in self.vertices.array_windows() {
            if next.arc == previous.arc {
                continue;
            }
            let velocity = |from: Vertex| (next.position - from.position) / (next.arc - from.arc);
            let mut start = vertices[vertices.len() - 1];
            if velocity(start).cmplt(low).any() || velocity(start).cmpgt(high).any() {
                vertices.push(previous);
                (start, (low, high)) = (previous, ANY_VELOCITY);
            }
            let slack = tolerance / (next.arc - start.arc);
            (low, high) = (low.max(velocity(start) - slack), high.min(velocity(start) + slack));
        }
        vertices.extend(self.vertices.last());
        Self { vertices, closed: self.closed }
    }
}

/// A polygon after `smoothing` rounds of Chaikin's rule, at each of the scales, about `centre`.
pub(crate) fn nested_loops(
    polygon: Vec<DVec2>,
    smoothing: i32,
    scales: impl Iterator<Item = f64> + Clone,
    centre: DVec2,
) -> impl Iterator<Item = Polyline> {
    let points = (0..smoothing).fold(polygon, |points, _| cut_corners(&points));
    // Simplify once, finely enough for the largest copy, so that each copy starts from few points.
    let largest = scales.clone().map(f64::abs).fold(0.0, f64::max);
    let outline =
        Polyline::new(points.iter().copied(), true).simplified(TOLERANCE / largest / 16.0);
    scales.map(move |scale| outline.placed(scale, centre))
}

fn cut_corners(points: &[DVec2]) -> Vec<DVec2> {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    edges.flat_map(|(&from, &to)| [from.lerp(to, 0.25), from.lerp(to, 0.75)]).collect()
}

/// Returns the curves with their canvas fitted to, and centred in, a picture of this size.
pub fn placed(curves: &Curves, size: UVec2) -> impl Iterator<Item = Polyline> {
    let size = size.as_dvec2();
    let canvas = curves.canvas().map_or(size, |canvas| canvas.as_dvec2());
    let scale = (size / canvas).min_element();
    let offset = (size - scale * canvas) / 2.0;
    curves.as_slice().iter().map(move |curve| {
        let points = curve.points.iter().map(|point| point.as_dvec2());
        Polyline::new(points, curve.closed).placed(scale, offset)
    })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn a_simplified_circle_has_few_points_and_its_true_timing() {
        let on_circle = |arc: f64| 500.0 * DVec2::from_angle(arc / 500.0);
        let points = (0..100_000).map(|i| DVec2::from_angle(TAU * f64::from(i) / 1e5));
        let circle = Polyline::new(points, true).placed(500.0, DVec2::ZERO);
        assert!((circle.length() - 500.0 * TAU).abs() < 1e-5);
        // A chord of √(8 · 500 · 0.01) is 0.01 from its arc, and 497 of them go round.
        assert!(circle.vertices.len() <= 500, "{}", circle.vertices.len());
        for [from, to] in circle.vertices.array_windows() {
            let error = from.position.midpoint(to.position) - on_circle(from.arc.midpoint(to.arc));
            assert!(error.abs().max_element() <= TOLERANCE);
        }
    }

    #[test]
    fn a_line_that_doubles_back_keeps_its_turns() {
        let points = [0.0, 4.0, 4.0, 10.0, 6.0, 20.0].map(|x| DVec2::new(x, 0.0));
        let line = Polyline::new(points.into_iter(), false).placed(1.0, DVec2::ZERO);
        let kept: Vec<_> = line.vertices.iter().map(|v| (v.position.x, v.arc)).collect();
        assert_eq!(kept, [(0.0, 0.0), (10.0, 10.0), (6.0, 14.0), (20.0, 28.0)]);
    }
}
