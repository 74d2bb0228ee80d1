//! A Vulkan-native effects engine.

mod bitmap;

pub use bitmap::{Alpha, Bitmap, BitmapError, Encoding, Format, Layout};
pub use {ash, glam, half};
