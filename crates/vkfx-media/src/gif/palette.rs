//! Colour quantisation: chooses a small palette for a histogram of colours.

use glam::{DVec3, DVec4, IVec3, U8Vec3, U64Vec3};
use rayon::prelude::*;

pub type Rgb = [u8; 3];

/// A colour, and how many pixels have it.
pub type Swatch = (Rgb, u32);

/// The perceptual weights of squared errors in red, green and blue.
const VISIBILITY: [u8; 3] = [3, 4, 2];

pub fn point(color: Rgb) -> IVec3 {
    U8Vec3::from(color).as_ivec3()
}

/// The dot product weighted by `VISIBILITY`, so that distances approximate visible differences.
pub fn dot(a: IVec3, b: IVec3) -> i32 {
    a.dot(b * point(VISIBILITY))
}

/// The entry nearest a colour, in a palette that is in order of green.
///
/// Searches outwards from the colour's green, until green alone is further than the best so far.
pub fn nearest(palette: &[IVec3], color: IVec3, except: Option<usize>) -> usize {
    let (mut best, mut least) = (0, i32::MAX);
    let mut within_reach = |&entry: &usize| {
        let offset = palette[entry] - color;
        let distance = dot(offset, offset);
        if distance < least && Some(entry) != except {
            (best, least) = (entry, distance);
        }
        dot(offset, offset * IVec3::Y) < least
    };
    let middle = palette.partition_point(|entry| entry.y < color.y);
    (middle..palette.len()).take_while(&mut within_reach).for_each(drop);
    (0..middle).rev().take_while(&mut within_reach).for_each(drop);
    best
}

pub fn histogram(pixels: impl ParallelIterator<Item = Rgb>) -> Vec<Swatch> {
    let mut packed: Vec<_> = pixels.map(|[r, g, b]| u32::from_le_bytes([r, g, b, 0])).collect();
    packed.par_sort_unstable();
    let swatch = |run: &[u32]| {
        let [r, g, b, _] = run[0].to_le_bytes();
        ([r, g, b], run.len() as u32)
    };
    packed.chunk_by(u32::eq).map(swatch).collect()
}

/// Chooses at most `count` colours. If the histogram has no more than that, they are kept exactly.
pub fn quantize(swatches: &mut [Swatch], count: usize) -> Vec<Rgb> {
    if swatches.is_empty() {
        return Vec::new();
    }
    let rough = divide(swatches, count);
    settle(rough, swatches)
}

/// Repeatedly splits the cluster with the largest squared error, until there are `count` clusters.
fn divide(swatches: &mut [Swatch], count: usize) -> Vec<IVec3> {
    let mut clusters = vec![Cluster::new(swatches)];
    while clusters.len() < count {
        let error = |&i: &usize| clusters[i].error.element_sum();
        let divisible = (0..clusters.len()).filter(|i| error(i) > 0.0);
        let Some(worst) = divisible.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
        let halves = clusters.swap_remove(worst).split();
        clusters.extend(halves);
    }
    clusters.iter().map(|cluster| cluster.mean.round().as_ivec3()).collect()
}

/// One step of k-means: moves each entry to the mean of the colours that are nearest to it.
fn settle(mut palette: Vec<IVec3>, swatches: &[Swatch]) -> Vec<Rgb> {
    palette.sort_by_key(|entry| entry.y);
    let entries: Vec<_> =
        swatches.par_iter().map(|&(color, _)| nearest(&palette, point(color), None)).collect();
    let mut sums = vec![DVec4::ZERO; palette.len()];
    for (&(color, count), entry) in swatches.iter().zip(entries) {
        sums[entry] += point(color).as_dvec3().extend(1.0) * f64::from(count);
    }
    let used = sums.iter().filter(|sum| sum.w > 0.0);
    used.map(|sum| (sum.truncate() / sum.w).round().as_u8vec3().into()).collect()
}

struct Cluster<'a> {
    swatches: &'a mut [Swatch],
    mean: DVec3,
    error: DVec3,
}

impl<'a> Cluster<'a> {
    fn new(swatches: &'a mut [Swatch]) -> Self {
        let (mut pixels, mut sum, mut squares) = (0, U64Vec3::ZERO, U64Vec3::ZERO);
        for &(color, count) in &*swatches {
            let (color, count) = (U8Vec3::from(color).as_u64vec3(), u64::from(count));
            pixels += count;
            sum += color * count;
            squares += color * color * count;
        }
        let mean = sum.as_dvec3() / pixels as f64;
        let error =
            (squares.as_dvec3() - mean * sum.as_dvec3()) * U8Vec3::from(VISIBILITY).as_dvec3();
        Self { swatches, mean, error }
    }

    /// Cuts at the mean, across the axis with the largest error.
    fn split(self) -> [Self; 2] {
        let axis = self.error.max_position();
        let mut below = 0;
        for i in 0..self.swatches.len() {
            if f64::from(self.swatches[i].0[axis]) < self.mean[axis] {
                self.swatches.swap(i, below);
                below += 1;
            }
        }
        let (low, high) = self.swatches.split_at_mut(below);
        [Self::new(low), Self::new(high)]
    }
}
