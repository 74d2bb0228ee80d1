//! A Vulkan-native effects engine.

mod bitmap;
#[cfg(feature = "media")]
pub mod media;

pub use bitmap::{Alpha, Bitmap, BitmapError, Encoding, Format, Layout};
pub use {ash, glam, half};
