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
    let across: Vec<_> = (0..size.x).map(|x| taps(x, size.x, source.size.x, method)).collect();
    let resize_row = |&y: &u32| {
        let mut row = vec![DVec4::ZERO; source.size.x as usize];
        for (from, weight) in taps(y, size.y, source.size.y, method) {
            row.iter_mut().zip(source.row(from)).for_each(|(sum, &pixel)| *sum += weight * pixel);
        }
        let pixel = |taps: &Vec<(usize, f64)>| {
            let sum: DVec4 = taps.iter().map(|&(from, weight)| weight * row[from]).sum();
            if method == ResizeMethod::Lanczos {
                sum.max(DVec4::ZERO) / sum.w.max(1.0)
            } else {
                sum
            }
        };
        across.iter().map(pixel).collect()
    };
    rows.iter().map(resize_row).collect()
}

/// The source pixels that count towards one of `count` results, each with its weight.
fn taps(index: u32, count: u32, source_count: u32, method: ResizeMethod) -> Vec<(usize, f64)> {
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
    taps.into_iter().map(|(from, weight)| (from, weight / total)).collect()
}
