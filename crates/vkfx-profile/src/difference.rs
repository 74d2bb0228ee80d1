//! Measures the difference between two pictures.

use vkfx_core::Bitmap;

/// The difference between the stored values of two pictures, over all four channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The largest absolute difference in any channel of any pixel.
    pub max_error: f64,
    /// The peak signal-to-noise ratio in decibels, for a peak of 1. Infinite for equal pictures.
    pub psnr: f64,
}

impl Difference {
    /// Compares two bitmaps. Returns `None` if their sizes differ.
    pub fn between(a: &Bitmap, b: &Bitmap) -> Option<Self> {
        if a.size() != b.size() {
            return None;
        }
        let errors = a.values().zip(b.values()).map(|(a, b)| (a.as_dvec4() - b.as_dvec4()).abs());
        let (max_error, squares) = errors.fold((0.0, 0.0), |(max, squares), error| {
            (error.max_element().max(max), squares + error.length_squared())
        });
        let samples = 4.0 * a.size().as_dvec2().element_product();
        Some(Self { max_error, psnr: -10.0 * (squares / samples).log10() })
    }
}
