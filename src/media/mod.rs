//! Files in and out. Nothing here touches a device.
//!
//! Readers return stored samples with a [`Layout`](crate::Layout) that describes them, and writers
//! name the layout that they want, so that decoding, premultiplying and dithering stay on the GPU.

mod animation;
mod camera;
mod color;
mod cube;
mod error;
mod extension;
mod ffmpeg;
mod folder;
mod gif;
mod output;
mod pending;
mod pixels;
mod sound;
mod spectrum;
mod still;
mod svg;
mod text;
mod timeline;
mod video;

pub use animation::{AnimationFormat, AnimationOptions, AnimationWriter};
pub use camera::read_camera;
pub use color::OutputColor;
pub(crate) use color::{ColorTag, OutputSpace, Shaper};
pub use cube::read_cube;
pub(crate) use error::writing;
pub use error::{Error, Problem};
pub use folder::check_writable;
pub(crate) use folder::{check_replaceable, create_folder_for, list_folder, without_detours};
pub use output::{Output, Sequence};
pub use pending::remove_unfinished_files;
pub use pixels::MAX_PIXELS;
pub use sound::Sound;
pub use spectrum::Spectrum;
pub(crate) use still::{Carried, Destination, read_for_gpu, write_with};
pub use still::{
    FileFormat, Header, Keep, Metadata, Still, is_picture_name, read, read_depth, read_header,
    read_stored, write,
};
pub use svg::read_svg;
pub use text::write_bytes;
pub(crate) use text::{read_text, write_text};
pub use timeline::{FrameRange, FrameRate, MAX_FRAMES, Seconds, Timeline, TimelineError};
pub use video::*;
