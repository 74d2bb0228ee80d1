//! Decodes luminance/chroma OpenEXR images. They store `Y` at full resolution, and `RY` = R/Y − 1 and `BY` =
//! B/Y − 1 in every other row and column.

use exr::meta::header::Header;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::chunks::File;
use super::{channel_named, unpack};
use crate::{Problem, pixels};

/// Half of the format's windowed sinc, from the nearest sample outwards.
const FILTER: [f32; 7] = [0.627123, -0.186077, 0.087929, -0.043159, 0.019597, -0.00754, 0.002128];

pub fn is_used(header: &Header) -> bool {
    let sampling = |name| Some(header.channels.list[channel_named(header, name)?].sampling.into());
    ["R", "Y", "RY", "BY"].map(sampling) == [None, Some((1, 1)), Some((2, 2)), Some((2, 2))]
}

/// The pixels of the part's data window. `weights` are the luminances of its primaries.
pub fn read(file: File, part: usize, weights: Vec3) -> Result<Vec<[f32; 4]>, Problem> {
    let header = &file.headers()[part].clone();
    let (width, height) = header.layer_size.into();
    let [y, a, ry, by] = ["Y", "A", "RY", "BY"].map(|name| channel_named(header, name));
    let mut pixels = pixels::zeroed::<[f32; 4]>(width * height)?;
    let mut chroma = pixels::zeroed::<[f32; 2]>(width * height / 4)?;
    file.for_each_chunk(
        part,
        |chunk| unpack::flat(header, chunk),
        |bounds, bytes| {
            for (row, channel, line) in unpack::lines(header, bounds, &bytes) {
                let slot = |of: [_; 2]| of.iter().position(|&wanted| wanted == Some(channel));
                let samples = (0..line.len()).map(|x| line.get(x));
                if let Some(slot) = slot([y, a]) {
                    pixels[row * width..]
                        .iter_mut()
                        .zip(samples)
                        .for_each(|(p, v)| p[3 * slot] = v);
                } else if let Some(slot) = slot([ry, by]) {
                    chroma[row * width / 4..]
                        .iter_mut()
                        .zip(samples)
                        .for_each(|(p, v)| p[slot] = if v.is_finite() { v } else { 0.0 });
                }
            }
        },
    )?;

    let widen = |row: &[[f32; 2]]| -> Vec<_> {
        (0..width).map(|x| between(x, row.len(), |i| row[i].into())).collect()
    };
    let rows: Vec<_> = chroma.par_chunks(width / 2).map(widen).collect();
    pixels.par_iter_mut().enumerate().for_each(|(index, pixel)| {
        let ratios = between(index / width, rows.len(), |i| rows[i][index % width]);
        // The sums below would make NaN of infinite light.
        let (luminance, alpha) = (pixels::light(pixel[0]).min(half::f16::MAX.into()), pixel[3]);
        let [red, blue] = ((ratios + 1.0) * luminance).to_array();
        let green = (luminance - red * weights.x - blue * weights.z) / weights.y;
        *pixel = [red, green, blue, alpha];
    });

    let saturations: Vec<_> = pixels.par_iter().map(|&p| saturation(rgb(p))).collect();
    pixels.par_iter_mut().enumerate().for_each(|(index, pixel)| {
        let beside = |at: usize, count: usize| [at.saturating_sub(1), (at + 1).min(count - 1)];
        let (columns, rows) = (beside(index % width, width), beside(index / width, height));
        let corners = rows.map(|y| columns.map(|x| saturations[y * width + x]));
        let around = corners.as_flattened().iter().sum::<f32>() / 4.0;
        *pixel = without_ringing(rgb(*pixel), around, weights).extend(pixel[3]).into();
    });
    Ok(pixels)
}

fn rgb(pixel: [f32; 4]) -> Vec3 {
    Vec4::from(pixel).truncate()
}

/// Upsamples chroma along one axis: the value at `pixel`, given `count` samples at the even pixels.
fn between(pixel: usize, count: usize, sample: impl Fn(usize) -> Vec2) -> Vec2 {
    let before = pixel / 2;
    if pixel.is_multiple_of(2) {
        return sample(before);
    }
    let pair =
        |k: usize| sample(before.saturating_sub(k)) + sample((before + 1 + k).min(count - 1));
    FILTER.iter().enumerate().map(|(k, &weight)| weight * pair(k)).sum()
}

fn saturation(color: Vec3) -> f32 {
    if color.max_element() > 0.0 { 1.0 - color.min_element() / color.max_element() } else { 0.0 }
}

/// Removes the oversaturation that the chroma filter's ringing causes at sharp edges. A pixel's saturation is
/// limited to three quarters of the way from that of its neighbours (`around`) to full. Its luminance is
/// preserved.
fn without_ringing(color: Vec3, around: f32, weights: Vec3) -> Vec3 {
    let share = (0.75 + 0.25 * around.min(1.0)) / saturation(color);
    if share >= 1.0 {
        return color;
    }
    let paler = Vec3::splat(color.max_element()).lerp(color, share).max(Vec3::ZERO);
    let luminance = paler.dot(weights);
    if luminance > 0.0 { paler * (color.dot(weights) / luminance) } else { paler }
}
