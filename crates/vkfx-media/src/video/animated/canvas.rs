//! Blending and disposal, as the APNG specification defines them. GIF and WebP use a subset.

use glam::{UVec2, Vec4};
use vkfx_assets::Layout;

use crate::{Problem, pixels};

/// What happens to a frame's rectangle after the frame has been shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Disposal {
    Keep,
    /// It turns transparent. Players ignore the background colour that GIF and WebP suggest.
    Clear,
    /// It goes back to what it was before the patch.
    Restore,
}

/// One frame as it is stored.
pub struct Patch {
    pub corner: UVec2,
    pub size: UVec2,
    /// Straight RGBA in the canvas's format.
    pub pixels: Vec<u8>,
    /// Whether the patch is alpha-blended over the canvas. Otherwise it replaces the pixels.
    pub blends: bool,
    pub disposal: Disposal,
}

pub struct Canvas {
    pub size: UVec2,
    pub layout: Layout,
    pixel_bytes: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    /// A transparent canvas of 8 or 16 bits.
    pub fn new(size: UVec2, layout: Layout) -> Result<Self, Problem> {
        let pixel_bytes = layout.format.bytes_per_pixel();
        Ok(Self {
            size,
            layout,
            pixel_bytes,
            pixels: pixels::zeroed(pixels::count(size)? * pixel_bytes)?,
        })
    }

    /// Makes `frame` the canvas with a patch on it, and then disposes of the patch.
    pub fn show(&mut self, patch: &Patch, frame: &mut Vec<u8>) {
        frame.clone_from(&self.pixels);
        // A GIF's patch may reach beyond the canvas.
        let visible = patch.size.min(self.size.saturating_sub(patch.corner)).as_usizevec2();
        if visible.x == 0 {
            return;
        }
        let rows = patch.pixels.chunks_exact(patch.size.x as usize * self.pixel_bytes);
        for (y, row) in (patch.corner.y as usize..).zip(rows.take(visible.y)) {
            let start = (y * self.size.x as usize + patch.corner.x as usize) * self.pixel_bytes;
            let place = start..start + visible.x * self.pixel_bytes;
            let shown = &mut frame[place.clone()];
            match (patch.blends, self.pixel_bytes) {
                (false, _) => shown.copy_from_slice(&row[..place.len()]),
                (true, 4) => blend::<u8>(row, shown, 255.0, |code| code as u8),
                (true, _) => blend::<u16>(row, shown, 65_535.0, |code| code as u16),
            }
            match patch.disposal {
                Disposal::Keep => self.pixels[place].copy_from_slice(shown),
                Disposal::Clear => self.pixels[place].fill(0),
                Disposal::Restore => {}
            }
        }
    }
}

/// Lays one row of straight RGBA over another.
fn blend<T: bytemuck::Pod + Into<f32>>(
    upper: &[u8],
    lower: &mut [u8],
    opaque: f32,
    narrow: impl Fn(f32) -> T,
) {
    let read =
        |pixel: &[u8]| Vec4::from(bytemuck::pod_read_unaligned::<[T; 4]>(pixel).map(T::into));
    let bytes = size_of::<[T; 4]>();
    for (upper, lower) in upper.chunks_exact(bytes).zip(lower.chunks_exact_mut(bytes)) {
        let top = read(upper);
        if top.w == opaque {
            lower.copy_from_slice(upper);
        } else if top.w > 0.0 {
            let below = read(lower);
            let through = below.w * (1.0 - top.w / opaque);
            let alpha = top.w + through;
            let mixed = ((top * top.w + below * through) / alpha).with_w(alpha);
            lower.copy_from_slice(bytemuck::bytes_of(&mixed.round().to_array().map(&narrow)));
        }
    }
}
