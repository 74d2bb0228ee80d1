//! The lens effects, `sharpen` and `drop-shadow`. Each model gives the pixel at a position.

use rayon::prelude::*;
use vkfx::effects::{ChromaticAberration, LensDistortion, LensDistortionEdge, Sharpen};
use vkfx::glam::{DVec2, DVec4, I64Vec2, UVec2, Vec3, dvec2, dvec4, i64vec2};
use vkfx::{Bitmap, Layout};

use super::Plane;

/// A model at the centre of every pixel in these rows.
pub fn rows(width: u32, rows: &[u32], model: impl Fn(DVec2) -> DVec4 + Sync) -> Vec<Vec<DVec4>> {
    let row = |&y: &u32| (0..width).map(|x| model(dvec2(x.into(), y.into()) + 0.5)).collect();
    rows.par_iter().map(row).collect()
}

fn clamped(source: &Plane, index: I64Vec2) -> DVec4 {
    let index = index.clamp(I64Vec2::ZERO, source.size.as_i64vec2() - 1);
    source.row(index.y as usize)[index.x as usize]
}

pub fn bilinear(source: &Plane, position: DVec2) -> DVec4 {
    let corner = (position - 0.5).floor();
    let t = position - 0.5 - corner;
    let get = |x, y| clamped(source, corner.as_i64vec2() + i64vec2(x, y));
    get(0, 0).lerp(get(1, 0), t.x).lerp(get(0, 1).lerp(get(1, 1), t.x), t.y)
}

/// Reflects a position into the picture.
fn mirrored(position: DVec2, size: DVec2) -> DVec2 {
    let folded = position.rem_euclid(2.0 * size);
    folded.min(2.0 * size - folded)
}

pub fn chromatic_aberration(source: &Plane, p: &ChromaticAberration, at: DVec2) -> DVec4 {
    let size = source.size.as_dvec2();
    let reach = f64::from(p.amount.pixels(source.size.y)) / (0.5 * size.length());
    let channel = |own: f64| {
        let taps = (-p.samples..=p.samples).map(|k| f64::from(k) / f64::from(p.samples));
        let (sum, total) = taps.fold((DVec4::ZERO, 0.0), |(sum, total), t| {
            let weight = (1.0 - (t - own).abs()).max(0.0);
            let from = at.lerp(p.center.as_dvec2() * size, t * reach);
            (sum + weight * bilinear(source, from), total + weight)
        });
        sum / total
    };
    let [red, green, blue] = [1.0, 0.0, -1.0].map(channel);
    dvec4(red.x, green.y, blue.z, red.w.max(green.w).max(blue.w))
}

/// Without `fit`.
pub fn lens_distortion(source: &Plane, p: &LensDistortion, at: DVec2) -> DVec4 {
    let size = source.size.as_dvec2();
    let centre = p.center.as_dvec2() * size;
    let r = at.distance(centre) / (0.5 * size.length());
    let gain = 1.0 + f64::from(p.k1) * r.powi(2) + f64::from(p.k2) * r.powi(4);
    let from = centre.lerp(at, gain / f64::from(p.zoom));
    match p.edge {
        LensDistortionEdge::Clamp => bilinear(source, from),
        LensDistortionEdge::Mirror => bilinear(source, mirrored(from, size)),
        LensDistortionEdge::Transparent => {
            let overlap = (from + 0.5).min(size) - (from - 0.5).max(DVec2::ZERO);
            overlap.max(DVec2::ZERO).element_product() * bilinear(source, from)
        }
    }
}

/// For an opaque picture.
pub fn sharpen(source: &Plane, p: &Sharpen, at: DVec2) -> DVec4 {
    let cross = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
    let colors = cross.map(|(x, y)| clamped(source, at.as_i64vec2() + i64vec2(x, y)));
    let lights = colors.map(|color| color.dot(dvec4(0.2126, 0.7152, 0.0722, 0.0)));
    let low = lights.into_iter().fold(f64::MAX, f64::min);
    let high = lights.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let detail = lights[0] - lights[1..].iter().sum::<f64>() / 4.0;
    (colors[0] * (f64::from(p.amount) * (low / high).sqrt() * detail / high).exp()).with_w(1.0)
}

/// The mean over a disc, in the mirrored picture: what a thin lens makes of a wall out of focus.
pub fn disc_mean(source: &Plane, radius: f64, at: DVec2) -> DVec4 {
    let (reach, size) = (radius.ceil() as i32, source.size.as_dvec2());
    let (mut sum, mut total) = (DVec4::ZERO, 0.0);
    for (x, y) in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))) {
        let offset = dvec2(x.into(), y.into());
        let weight = (radius + 0.5 - offset.length()).clamp(0.0, 1.0);
        sum += weight * clamped(source, mirrored(at + offset, size).as_i64vec2());
        total += weight;
    }
    sum / total
}

/// A white disc on a transparent canvas, with as much of it in each pixel as `samples` squared
/// points find.
pub fn disc(size: UVec2, samples: u32) -> Bitmap {
    let (centre, radius) = (size.as_dvec2() * 0.49, f64::from(size.min_element()) * 0.44);
    Bitmap::from_fn(size, Layout::HALF, |at| {
        let samples =
            if (at.as_dvec2().distance(centre) - radius).abs() < 2.0 { samples } else { 1 };
        let point = |i: u32| {
            at.as_dvec2()
                + (UVec2::new(i % samples, i / samples).as_dvec2() + 0.5) / f64::from(samples)
        };
        let inside = (0..samples * samples).filter(|&i| point(i).distance(centre) < radius);
        Vec3::ONE.extend(1.0) * inside.count() as f32 / (samples * samples) as f32
    })
}

/// The shadow of the rectangle between two corners, whose blur is a product of two sums.
pub fn rectangle_shadow(corners: [UVec2; 2], sigma: f64, at: DVec2) -> f64 {
    let reach = (6.0 * sigma).ceil() as i64;
    let weight = |k: i64| if k == 0 { 1.0 } else { (-0.5 * (k as f64 / sigma).powi(2)).exp() };
    let total: f64 = (-reach..=reach).map(weight).sum();
    let along = |axis: usize| {
        let [start, end] = corners.map(|corner| f64::from(corner[axis]));
        let overlap = |k: i64| {
            let centre = at[axis] + k as f64;
            ((centre + 0.5).min(end) - (centre - 0.5).max(start)).max(0.0)
        };
        (-reach..=reach).map(|k| weight(k) * overlap(k)).sum::<f64>() / total
    };
    along(0) * along(1)
}

/// Whether a pixel lies in the rectangle between two corners.
pub fn in_rectangle([start, end]: [UVec2; 2], at: UVec2) -> bool {
    at.cmpge(start).all() && at.cmplt(end).all()
}
