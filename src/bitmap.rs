//! Pictures in host memory, and what their numbers mean.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Weak};

use bytemuck::Pod;
use glam::{UVec2, Vec4};
use half::f16;

/// The channels of a pixel and their type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Four `u8`, from 0 to 255.
    Rgba8,
    /// Four `u16`, from 0 to 65,535.
    Rgba16,
    /// Four half floats.
    RgbaF16,
    /// Four `f32`.
    RgbaF32,
    /// One `f32`, for depth.
    RF32,
}

impl Format {
    /// The size of one pixel.
    pub const fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba8 | Self::RF32 => 4,
            Self::Rgba16 | Self::RgbaF16 => 8,
            Self::RgbaF32 => 16,
        }
    }
}

/// How stored colour values relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Proportional to light.
    Linear,
    /// Through the sRGB curve.
    Srgb,
}

/// What the fourth channel means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Colour is already multiplied by alpha.
    Premultiplied,
    /// Colour is independent of alpha.
    Straight,
    /// Read as 1. Written as 1, with the picture over black.
    Ignored,
}

/// Everything needed to read a pixel's colour from its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The channels and their type.
    pub format: Format,
    /// How the colour values relate to light.
    pub encoding: Encoding,
    /// What the fourth channel means.
    pub alpha: Alpha,
}

impl Layout {
    /// 8-bit sRGB with straight alpha, as in PNG.
    pub const SRGB8: Self = Self::new(Format::Rgba8, Encoding::Srgb, Alpha::Straight);
    /// 16-bit sRGB with straight alpha, as in PNG.
    pub const SRGB16: Self = Self::new(Format::Rgba16, Encoding::Srgb, Alpha::Straight);
    /// Linear, premultiplied half floats, as in OpenEXR.
    pub const HALF: Self = Self::new(Format::RgbaF16, Encoding::Linear, Alpha::Premultiplied);
    /// Linear, premultiplied full floats, as in OpenEXR.
    pub const FLOAT: Self = Self::new(Format::RgbaF32, Encoding::Linear, Alpha::Premultiplied);
    /// Depth-buffer values.
    pub const DEPTH: Self = Self::new(Format::RF32, Encoding::Linear, Alpha::Ignored);

    /// A layout from its parts.
    pub const fn new(format: Format, encoding: Encoding, alpha: Alpha) -> Self {
        Self { format, encoding, alpha }
    }
}

/// The samples given for a [`Bitmap`] do not make a picture of its size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{bytes} bytes do not make a {}x{} picture of {format:?} pixels", size.x, size.y)]
pub struct BitmapError {
    size: UVec2,
    format: Format,
    bytes: usize,
}

/// An immutable picture in host memory: rows from the top down, with no padding.
///
/// Clones share their pixels, and an engine uploads those only once.
#[derive(Clone)]
pub struct Bitmap {
    size: UVec2,
    layout: Layout,
    samples: Arc<dyn Samples>,
}

/// Keeps a decoder's vector as it is, whatever its element type, so that nothing is copied.
trait Samples: Any + Send + Sync {
    fn bytes(&self) -> &[u8];
}

impl<T: Pod + Send + Sync> Samples for Vec<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

impl Bitmap {
    /// Wraps samples of any plain type, in native byte order.
    pub fn new<T: Pod + Send + Sync>(
        size: UVec2,
        layout: Layout,
        samples: Vec<T>,
    ) -> Result<Self, BitmapError> {
        let (bytes, format) = (samples.bytes().len(), layout.format);
        let expected = u128::from(size.x) * u128::from(size.y) * format.bytes_per_pixel() as u128;
        if bytes as u128 != expected {
            return Err(BitmapError { size, format, bytes });
        }
        Ok(Self { size, layout, samples: Arc::new(samples) })
    }

    /// A picture whose stored values come from a function of the pixel's column and row.
    /// Integer formats run from 0 to 1.
    pub fn from_fn(size: UVec2, layout: Layout, mut value: impl FnMut(UVec2) -> Vec4) -> Self {
        fn store<T: Pod + Send + Sync>(
            values: impl Iterator<Item = Vec4>,
            pixel: impl Fn(Vec4) -> T,
        ) -> Arc<dyn Samples> {
            Arc::new(values.map(pixel).collect::<Vec<T>>())
        }
        let values = pixels(size).map(&mut value);
        let samples = match layout.format {
            Format::Rgba8 => store(values, |v| (v * 255.0).round().to_array().map(|c| c as u8)),
            Format::Rgba16 => store(values, |v| (v * 65535.0).round().to_array().map(|c| c as u16)),
            Format::RgbaF16 => store(values, |v| v.to_array().map(f16::from_f32)),
            Format::RgbaF32 => store(values, |v| v.to_array()),
            Format::RF32 => store(values, |v| v.x),
        };
        Self { size, layout, samples }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// What the bytes mean.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// All samples, in native byte order.
    pub fn bytes(&self) -> &[u8] {
        self.samples.bytes()
    }

    /// The stored values of one pixel, not decoded. Integer formats run from 0 to 1.
    ///
    /// # Panics
    /// If the pixel lies outside the picture.
    pub fn get(&self, pixel: UVec2) -> Vec4 {
        use bytemuck::pod_read_unaligned as read;
        assert!(pixel.cmplt(self.size).all(), "{pixel} is outside a picture of {}", self.size);
        let width = self.layout.format.bytes_per_pixel();
        let index = pixel.y as usize * self.size.x as usize + pixel.x as usize;
        let bytes = &self.bytes()[index * width..][..width];
        match self.layout.format {
            Format::Rgba8 => Vec4::from(read::<[u8; 4]>(bytes).map(f32::from)) / 255.0,
            Format::Rgba16 => Vec4::from(read::<[u16; 4]>(bytes).map(f32::from)) / 65535.0,
            Format::RgbaF16 => Vec4::from(read::<[f16; 4]>(bytes).map(f32::from)),
            Format::RgbaF32 => Vec4::from(read::<[f32; 4]>(bytes)),
            Format::RF32 => Vec4::new(read(bytes), 0.0, 0.0, 1.0),
        }
    }

    /// The same for all clones, and for no other bitmap while any of them lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.samples).addr()
    }

    /// Tells when the last clone is gone, and reserves the identity until it is dropped itself.
    pub(crate) fn watch(&self) -> Weak<dyn Any + Send + Sync> {
        Arc::<dyn Samples>::downgrade(&self.samples)
    }

    /// The stored values of every pixel, row after row.
    pub fn values(&self) -> impl Iterator<Item = Vec4> {
        pixels(self.size).map(|pixel| self.get(pixel))
    }
}

fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bitmap").field("size", &self.size).field("layout", &self.layout).finish()
    }
}
