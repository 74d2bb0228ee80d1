//! 4:2:0 YUV with a plane of straight alpha, as in WebM.
//!
//! A transparent pixel has no colour, and is stored as black. That black must not reach the chroma
//! that it shares with visible pixels, or their edge darkens.

use glam::{UVec2, Vec3};
use rayon::prelude::*;
use vkfx_assets::{Alpha, Bitmap};

use super::{NEUTRAL, Yuv420, code};

/// Lossy alpha is rarely exactly 0 near an edge. Below this, a pixel counts as transparent.
const FAINT: u8 = 8;
/// How far colour spreads into transparent samples: as far as a player's bicubic filter reaches.
const BLEED_SAMPLES: usize = 2;

impl Yuv420 {
    /// The four planes of an RGBA frame of any size, with chroma weighted by alpha.
    pub fn encode_with_alpha(self, frame: &Bitmap) -> Vec<u8> {
        let (pixels, _) = frame.bytes().as_chunks::<4>();
        let width = frame.size().x as usize;
        let opaque = if frame.layout().alpha == Alpha::Ignored { u8::MAX } else { 0 };
        let alpha: Vec<_> = pixels.iter().map(|pixel| pixel[3] | opaque).collect();
        // In an opaque frame, weighting by alpha changes nothing, so use the faster unweighted path.
        if frame.size() % 2 == UVec2::ZERO && alpha.iter().all(|&alpha| alpha == u8::MAX) {
            return [self.encode(frame), alpha].concat();
        }

        let mut luma = vec![0; pixels.len()];
        let rows = pixels.par_chunks(width).zip(luma.par_chunks_mut(width));
        rows.for_each(|(pixels, luma)| self.encode_luma(pixels, luma));
        bleed([&mut luma], alpha.iter().map(|&alpha| alpha > 0).collect(), width);

        let half = width.div_ceil(2);
        let count = half * (frame.size().y as usize).div_ceil(2);
        let (mut blue, mut red, mut visible) = (vec![0; count], vec![0; count], vec![false; count]);
        let (blue_gain, red_gain) = self.chroma_gains();
        let shares = Vec3::new(self.red, 1.0 - self.red - self.blue, self.blue);
        let row_pairs = (
            pixels.par_chunks(2 * width),
            blue.par_chunks_mut(half),
            red.par_chunks_mut(half),
            visible.par_chunks_mut(half),
        );
        row_pairs.into_par_iter().for_each(|(pair, blue, red, visible)| {
            let weighted = |[r, g, b, a]: [u8; 4]| {
                Vec3::new(r.into(), g.into(), b.into()).extend(1.0) * f32::from(a | opaque)
            };
            let column = |x: usize| weighted(pair[x]) + weighted(pair[pair.len() - width + x]);
            let mut left = column(0);
            for x in 0..half {
                let right = column((2 * x + 1).min(width - 1));
                let sum = left + 2.0 * column(2 * x) + right;
                let color = sum.truncate() / sum.w.max(1.0);
                let luma = color.dot(shares);
                blue[x] = code((color.z - luma) / blue_gain + NEUTRAL) as u8;
                red[x] = code((color.x - luma) / red_gain + NEUTRAL) as u8;
                (visible[x], left) = (sum.w > 0.0, right);
            }
        });
        bleed([&mut blue, &mut red], visible, half);
        [luma, blue, red, alpha].concat()
    }

    /// RGBA pixels from four planes. The chroma of transparent pixels is overwritten.
    pub fn decode_with_alpha(self, planes: &mut [u8], size: UVec2) -> Vec<[u8; 4]> {
        let (width, count) = (size.x as usize, size.element_product() as usize);
        let (colors, alpha) = planes.split_at_mut(Self::frame_bytes(size));
        let visible = alpha.par_chunks(2 * width).flat_map_iter(|pair| {
            let blocks = pair[..width].chunks(2).zip(pair[pair.len() - width..].chunks(2));
            blocks.map(|(upper, lower)| upper.iter().chain(lower).any(|&alpha| alpha >= FAINT))
        });
        let visible: Vec<_> = visible.collect();
        let (blue, red) = colors[count..].split_at_mut(visible.len());
        bleed([blue, red], visible, width.div_ceil(2));

        let mut pixels = self.decode(colors, size);
        pixels.iter_mut().zip(alpha).for_each(|(pixel, alpha)| pixel[3] = *alpha);
        pixels
    }
}

/// Gives each sample near the `visible` ones the mean of its visible neighbours.
fn bleed<const N: usize>(mut planes: [&mut [u8]; N], mut visible: Vec<bool>, width: usize) {
    let height = visible.len() / width;
    let around = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
    for _ in 0..BLEED_SAMPLES {
        let (known, samples) = (&visible, &planes);
        let row = |y: usize| &known[y * width..][..width];
        let border = (0..height).into_par_iter().filter(|&y| row(y).contains(&false));
        let border = border.flat_map_iter(|y| {
            let mut near = vec![false; width + 2];
            for (y, shift) in around(y, height).flat_map(|y| [(y, 0), (y, 1), (y, 2)]) {
                near[shift..].iter_mut().zip(row(y)).for_each(|(near, known)| *near |= known);
            }
            (0..width).filter(move |&x| near[x + 1] && !row(y)[x]).map(move |x| {
                let sources = around(y, height)
                    .flat_map(|y| around(x, width).map(move |x| y * width + x))
                    .filter(|&index| known[index]);
                let count = sources.clone().count();
                let means = samples.each_ref().map(|plane| {
                    let sum: usize = sources.clone().map(|index| usize::from(plane[index])).sum();
                    ((sum + count / 2) / count) as u8
                });
                (y * width + x, means)
            })
        });
        for (index, means) in border.collect::<Vec<_>>() {
            visible[index] = true;
            planes.iter_mut().zip(means).for_each(|(plane, mean)| plane[index] = mean);
        }
    }
}
