//! `contour-trails` by brute force: every segment as it was given, with no tiles.

use vkfx::glam::{DVec2, DVec4, UVec2, dvec2, uvec2};
use vkfx::{Bitmap, Curve, Space};

use super::{Accuracy, srgb_to_linear};

/// The classic colours.
pub const HEAD: DVec4 = DVec4::new(34.0 / 255.0, 193.0 / 255.0, 295.0 / 255.0, 1.0);
pub const TAIL: DVec4 = DVec4::new(253.0 / 255.0, 187.0 / 255.0, 45.0 / 255.0, 1.0);

/// A head is a hard edge, so a pixel within this many pixels of one may fall on either side.
const HEAD_DOUBT: f64 = 0.125;
/// Likewise where two passes of one curve differ in colour, and in alpha by less than this.
const ALPHA_DOUBT: f64 = 0.02;

pub struct Scene {
    pub curves: Vec<Curve>,
    pub stroke_width: f64,
    pub trail_length: f64,
    pub speeds: Vec<f64>,
    pub time: f64,
    pub space: Space,
}

/// The curves of `polygon`, `smoothing`, `loops` and `scale_step`.
pub fn nested_loops(
    polygon: &[f64],
    smoothing: i32,
    loops: i32,
    step: f64,
    size: UVec2,
) -> Vec<Curve> {
    let mut points: Vec<DVec2> = polygon.chunks(2).map(DVec2::from_slice).collect();
    for _ in 0..smoothing {
        let edges = (0..points.len()).map(|i| (points[i], points[(i + 1) % points.len()]));
        points = edges.flat_map(|(p, q)| [(3.0 * p + q) / 4.0, (p + 3.0 * q) / 4.0]).collect();
    }
    let copy = |k| {
        let place = |&point| size.as_dvec2() / 2.0 + point * (1.0 + f64::from(k) * step);
        Curve::closed(points.iter().map(place).map(|point: DVec2| point.as_vec2()))
    };
    (0..loops).map(copy).collect()
}

/// A curve's segments, each with the arc length at its start, and its whole length.
pub fn segments(curve: &Curve) -> (Vec<(DVec2, DVec2, f64)>, f64) {
    let points = curve.points.iter().chain(curve.points.first().filter(|_| curve.closed));
    let mut points: Vec<DVec2> = points.map(|point| point.as_dvec2()).collect();
    points.dedup();
    let mut length = 0.0;
    let measure = |&[from, to]: &[DVec2; 2]| {
        let start = length;
        length += from.distance(to);
        (from, to, start)
    };
    (points.array_windows().map(measure).collect(), length)
}

impl Scene {
    /// The sRGB colour at distance `d` from the point at `t` on a curve; `None` right at a head.
    pub fn color(&self, curve: usize, length: f64, t: f64, d: f64) -> Option<DVec4> {
        let eta = (self.trail_length / length).min(1.0);
        let behind = (self.speeds[curve % self.speeds.len()] * self.time + eta - t).rem_euclid(1.0);
        let m = behind / eta;
        let coverage = (self.stroke_width / 2.0 + 0.5 - d).clamp(0.0, 1.0);
        let alpha = if m <= 1.0 { (1.0 - 0.99 * m) * coverage } else { 0.0 };
        let at_head = coverage > 0.0 && behind.min(1.0 - behind) * length < HEAD_DOUBT;
        (!at_head).then(|| HEAD.lerp(TAIL, m.min(1.0)).with_w(alpha))
    }

    /// A colour from [`color`](Self::color) laid over a premultiplied one.
    pub fn over(&self, color: DVec4, under: DVec4) -> DVec4 {
        let rgb = color.truncate();
        let rgb = if self.space == Space::Linear { rgb.map(srgb_to_linear) } else { rgb };
        rgb.extend(1.0) * color.w + under * (1.0 - color.w)
    }

    /// These rows of the trails over `input`, with `None` for pixels that are in doubt.
    pub fn draw_rows(&self, input: &Bitmap, rows: &[u32]) -> Vec<Vec<Option<DVec4>>> {
        let width = input.size().x;
        let stored = |y| (0..width).map(|x| Some(input.get(uvec2(x, y)).as_dvec4())).collect();
        let mut result: Vec<Vec<_>> = rows.iter().copied().map(stored).collect();
        for (index, curve) in self.curves.iter().enumerate() {
            let (segments, length) = segments(curve);
            for (&y, row) in rows.iter().zip(&mut result) {
                let passes = self.passes(&segments, curve.closed, width, y);
                for passes in passes.chunk_by(|a, b| a.0 == b.0) {
                    let colors = passes
                        .iter()
                        .map(|&(_, arc, d)| self.color(index, length, arc / length, d));
                    let color = colors.collect::<Option<_>>().and_then(most_opaque);
                    let pixel = &mut row[passes[0].0 as usize];
                    *pixel = color.zip(*pixel).map(|(color, under)| self.over(color, under));
                }
            }
        }
        result
    }

    /// The column, arc length and distance of each local minimum of a pixel's distance to a curve.
    fn passes(
        &self,
        segments: &[(DVec2, DVec2, f64)],
        closed: bool,
        width: u32,
        y: u32,
    ) -> Vec<(u32, f64, f64)> {
        let (reach, y) = (self.stroke_width / 2.0 + 0.5, f64::from(y) + 0.5);
        let mut passes = Vec::new();
        for (i, &(from, to, start)) in segments.iter().enumerate() {
            let (low, high) = (from.min(to) - reach, from.max(to) + reach);
            if y < low.y || y > high.y {
                continue;
            }
            for x in low.x as u32..width.min(high.x as u32 + 1) {
                let pixel = dvec2(f64::from(x) + 0.5, y);
                let share = |i: usize| {
                    let (from, to, _) = segments[i % segments.len()];
                    ((pixel - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)
                };
                let is_minimum = match share(i) {
                    0.0 => !closed && i == 0,
                    1.0 => (!closed && i + 1 == segments.len()) || share(i + 1) == 0.0,
                    _ => true,
                };
                if is_minimum {
                    let nearest = from.lerp(to, share(i));
                    passes.push((x, start + from.distance(nearest), pixel.distance(nearest)));
                }
            }
        }
        passes.sort_by_key(|&(x, ..)| x);
        passes
    }
}

fn most_opaque(colors: Vec<DVec4>) -> Option<DVec4> {
    let best = *colors.iter().max_by(|a, b| a.w.total_cmp(&b.w))?;
    let is_rival = |other: &DVec4| {
        best.w - other.w < ALPHA_DOUBT && (best - *other).abs().max_element() * best.w > ALPHA_DOUBT
    };
    (!colors.iter().any(is_rival)).then_some(best)
}

/// Over the pixels of [`Scene::draw_rows`] that are not in doubt.
pub fn accuracy(actual: &Bitmap, rows: &[u32], expected: &[Vec<Option<DVec4>>]) -> Accuracy {
    Accuracy::of(rows.iter().zip(expected).flat_map(|(&y, row)| {
        (0..)
            .zip(row)
            .filter_map(move |(x, &value)| Some((actual.get(uvec2(x, y)).as_dvec4(), value?)))
    }))
}
