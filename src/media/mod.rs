//! Files in and out. Nothing here touches a device.
//!
//! Readers return stored samples with a [`Layout`](crate::Layout) that describes them, and writers
//! name the layout that they want, so that decoding, premultiplying and dithering stay on the GPU.

mod color;
mod error;
mod pending;
mod pixels;
mod still;
mod text;

pub use error::{Error, Problem};
pub use pending::remove_unfinished_files;
pub use pixels::MAX_PIXELS;
pub use still::{FileFormat, Picture, read, read_depth, read_stored, write};
pub(crate) use text::{read_text, write_text};
