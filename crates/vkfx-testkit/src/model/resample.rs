//! Resampling, with each filter normalised over the pixels that exist.

use std::f64::consts::PI;

use vkfx::effects::ResizeMethod;
use vkfx::glam::{DVec4, UVec2};

use super::Plane;

/// The given rows of the picture at a new size.
pub fn resize_rows(
    source: &Plane,
    size: UVec2,
    method: ResizeMethod,
    rows: &[u32],
) -> Vec<Vec<DVec4>> {
    let all_taps = |axis: usize| -> Vec<_> {
        (0..size[axis]).map(|at| taps(at, size[axis], source.size[axis], method)).collect()
    };
    let (across, down) = (all_taps(0), all_taps(1));
    // Limiting the overshoot makes the order matter: the smaller picture lies between the axes.
    let across_first = size.x * source.size.y < source.size.x * size.y;
    let pixel = |x: usize, y: usize| {
        let (row, column) = (&across[x], &down[y]);
        let sum = match across_first {
            true => filter(column, |y| filter(row, |x| source.row(y)[x])),
            false => filter(row, |x| filter(column, |y| source.row(y)[x])),
        };
        if method == ResizeMethod::Lanczos { sum / sum.w.max(1.0) } else { sum }
    };
    rows.iter().map(|&y| (0..size.x as usize).map(|x| pixel(x, y as usize)).collect()).collect()
}

struct Tap {
    source: usize,
    weight: f64,
    /// Whether it lies within about 1.4 of Lanczos's lobes.
    is_inner: bool,
}

/// The weighted sum, held to within an eighth of the range of the inner taps.
fn filter(taps: &[Tap], value: impl Fn(usize) -> DVec4) -> DVec4 {
    let (mut sum, mut low, mut high) = (DVec4::ZERO, DVec4::MAX, DVec4::MIN);
    for tap in taps {
        let value = value(tap.source);
        sum += tap.weight * value;
        if tap.is_inner {
            (low, high) = (low.min(value), high.max(value));
        }
    }
    sum.clamp(low - low.abs() / 8.0, high + high.abs() / 8.0)
}

/// The source pixels that count towards one of `count` results, each with its weight.
fn taps(index: u32, count: u32, source_count: u32, method: ResizeMethod) -> Vec<Tap> {
    let edge = |at: f64| at * f64::from(source_count) / f64::from(count);
    let [start, centre, end] = [0.0, 0.5, 1.0].map(|part| edge(f64::from(index) + part));
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    let weight = |left: f64| match method {
        ResizeMethod::Nearest => f64::from(left == centre.floor()),
        ResizeMethod::Area => (end.min(left + 1.0) - start.max(left)).max(0.0),
        ResizeMethod::Lanczos => match (left + 0.5 - centre) / (end - start).max(1.0) {
            x if x.abs() < 3.0 => sinc(x) * sinc(x / 3.0),
            _ => 0.0,
        },
    };
    let weights = (0..source_count).map(|from| (from as usize, weight(from.into())));
    let taps: Vec<_> = weights.filter(|&(_, weight)| weight != 0.0).collect();
    let total: f64 = taps.iter().map(|(_, weight)| weight).sum();
    let pairs = (1.4 * (end - start).max(1.0)).round();
    let is_inner = |from| (-pairs..pairs).contains(&(from as f64 - (centre + 0.5).floor()));
    let tap = |(source, weight)| Tap { source, weight: weight / total, is_inner: is_inner(source) };
    taps.into_iter().map(tap).collect()
}
