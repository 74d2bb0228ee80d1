//! From the samples of each of TIFF's colour models to RGBA.

use bytemuck::Pod;
use rayon::prelude::*;
use vkfx_assets::{Alpha, Bitmap, Layout};

use super::{BLACK_AND_WHITE, COLOR_MAP, Model, Page};
use crate::{Problem, pixels};

impl Page {
    /// Converts each pixel from its samples.
    fn map<S: Sync, T: Send>(
        &self,
        samples: &[S],
        convert: impl Fn(&[S]) -> T + Sync + Send,
    ) -> Vec<T> {
        samples.par_chunks_exact(self.channels).with_min_len(1 << 15).map(convert).collect()
    }

    /// Converts integer samples to RGBA, or to CMYK for a CMYK page.
    pub(super) fn codes<T>(
        &self,
        samples: &[T],
        top: T,
        narrow: fn(u32) -> T,
    ) -> Result<Vec<[T; 4]>, Problem>
    where
        T: Pod + Into<u32> + Send + Sync,
    {
        let (white, stored_top) = (top.into(), (1 << self.bits.min(16)) - 1);
        let code = |sample: T| narrow(sample.into() * (white / stored_top));
        let alpha = |pixel: &[T]| self.alpha.map_or(top, |(channel, _)| code(pixel[channel]));
        let grey = |level: T, pixel: &[T]| [level, level, level, alpha(pixel)];
        Ok(match self.model {
            Model::Grey => self.map(samples, |p| grey(code(p[0]), p)),
            Model::WhiteIsZero => self.map(samples, |p| grey(narrow(white - code(p[0]).into()), p)),
            Model::Rgb => self.map(samples, |p| [code(p[0]), code(p[1]), code(p[2]), alpha(p)]),
            Model::Cmyk => self.map(samples, |p| [p[0], p[1], p[2], p[3]].map(code)),
            Model::Palette => {
                let palette = self.palette(white)?;
                self.map(samples, |p| {
                    let [r, g, b] = palette[p[0].into() as usize].map(narrow);
                    [r, g, b, alpha(p)]
                })
            }
            Model::YCbCr => {
                let to_rgb = self.ycbcr_to_rgb(white as f32);
                self.map(samples, |p| {
                    let [r, g, b] =
                        to_rgb([p[0], p[1], p[2]].map(|c| code(c).into() as f32)).map(narrow);
                    [r, g, b, alpha(p)]
                })
            }
        })
    }

    fn palette(&self, white: u32) -> Result<Vec<[u32; 3]>, Problem> {
        let count = 1_usize << self.bits;
        let map = self.fields.get(COLOR_MAP).filter(|map| map.count() == 3 * count);
        let map = Vec::from_iter(
            map.ok_or_else(|| Problem::undecodable("its palette is missing"))?.numbers(),
        );
        // Writers widen an 8-bit colour by 257 or by 256, and some old ones not at all.
        let is_narrow = map.iter().all(|&value| value < 256.0);
        let code = |value: f64| match (white, value.min(65535.0) as u32) {
            (255, value) if !is_narrow => value >> 8,
            (_, value) => value,
        };
        Ok((0..count)
            .map(|index| [0, 1, 2].map(|color| code(map[color * count + index])))
            .collect())
    }

    /// With the luma weights of ITU-R BT.601, which are TIFF's default.
    fn ycbcr_to_rgb(&self, white: f32) -> impl Fn([f32; 3]) -> [u32; 3] + Sync + use<> {
        let middle = (white + 1.0) / 2.0;
        let given = self
            .fields
            .get(BLACK_AND_WHITE)
            .map(|field| Vec::from_iter(field.numbers().map(|n| n as f32)));
        let levels: [f32; 6] = given
            .and_then(|levels| levels.try_into().ok())
            .unwrap_or([0.0, white, middle, white, middle, white]);
        move |[y, cb, cr]| {
            let level = |code: f32, at: usize| (code - levels[at]) / (levels[at + 1] - levels[at]);
            let (y, cb, cr) =
                (level(y, 0) * white, level(cb, 2) * (middle - 1.0), level(cr, 4) * (middle - 1.0));
            let rgb = [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb];
            rgb.map(|code| code.round().clamp(0.0, white) as u32)
        }
    }

    /// Float samples as premultiplied RGBA.
    pub(super) fn floats<S: Copy + Sync>(&self, samples: &[S], widen: fn(S) -> f32) -> Bitmap {
        let rgba = self.map(samples, |p| {
            let [r, g, b] = [0, 1, 2].map(|color| widen(p[color.min(self.colors() - 1)]));
            match self.alpha.map(|(channel, kind)| (widen(p[channel]), kind)) {
                Some((a, Alpha::Straight)) => [r * a, g * a, b * a, a],
                Some((a, _)) => [r, g, b, a],
                None => [r, g, b, 1.0],
            }
        });
        pixels::bitmap(self.size, pixels::with_alpha_if(self.alpha.is_some(), Layout::FLOAT), rgba)
    }

    /// The alpha of a CMYK picture, for which a bitmap of four inks has no room.
    pub(super) fn alpha_of_inks<T: Copy + Into<u32> + Sync>(
        &self,
        samples: &[T],
    ) -> Option<Vec<f32>> {
        let (channel, _) = self.alpha.filter(|_| self.model == Model::Cmyk)?;
        let top = ((1 << self.bits.min(16)) - 1) as f32;
        Some(self.map(samples, |pixel| pixel[channel].into() as f32 / top))
    }

    pub(super) fn with_alpha(&self, colors: Bitmap, alpha: Option<Vec<f32>>) -> Bitmap {
        let Some(alpha) = alpha else { return colors };
        let layout = Layout { alpha: Alpha::Straight, ..colors.layout() };
        Bitmap::from_fn(self.size, layout, |at| {
            colors.get(at).with_w(alpha[(at.y * self.size.x + at.x) as usize])
        })
    }
}
