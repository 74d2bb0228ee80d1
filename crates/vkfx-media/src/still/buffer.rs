//! Files that hold a renderer's data, such as depth or motion, in place of colour.

use std::path::Path;

use vkfx_assets::{Bitmap, Format, Layout};

use super::{Content, Decoded, FileFormat, exr, open};
use crate::error::reading;
use crate::{Error, Problem, pixels};

/// What [`read_buffer`] looks for in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneBuffer {
    /// One channel, as [`Layout::DEPTH`].
    Depth,
    /// Two channels. Blender's `Vector` pass has y up, and is turned to have y down.
    Motion,
    /// Three channels.
    Normals,
    /// Two channels.
    OctahedralNormals,
    /// One channel.
    Reactive,
}

/// Reads depth-buffer values as [`Layout::DEPTH`]: the depth layer or the `Z`, red or only channel of an
/// OpenEXR file, or the first channel of a 16-bit PNG, or of a TIFF of 16 bits or of floats.
pub fn read_depth(path: impl AsRef<Path>) -> Result<Bitmap, Error> {
    read_buffer(path.as_ref(), SceneBuffer::Depth, None)
}

/// Reads a buffer into the first channels of a bitmap, with no colour conversion.
///
/// `layer` names a layer, a part or a channel of an OpenEXR file. Without it, the buffer is found by the
/// names that renderers give to it, or else is the file's only layer.
pub fn read_buffer(path: &Path, buffer: SceneBuffer, layer: Option<&str>) -> Result<Bitmap, Error> {
    reading(path, || {
        if let (Content::Format(FileFormat::Exr), source) = open(path)? {
            return exr::decode_buffer(source, buffer, layer);
        }
        if layer.is_some() {
            return Err(Problem::Unsuitable("only an OpenEXR file has layers"));
        }
        let Decoded { bitmap, stored, .. } = Decoded::from_file(path)?;
        if buffer != SceneBuffer::Depth {
            return Ok(bitmap);
        }
        let depth = match (stored, bitmap.layout().format) {
            (Format::Rgba16, Format::Rgba16) => {
                pixels::map(bitmap.bytes(), |[code, ..]: [u16; 4]| f32::from(code) / 65535.0)
            }
            (Format::RgbaF32, _) => pixels::map(bitmap.bytes(), |[depth, ..]: [f32; 4]| depth),
            _ => {
                return Err(Problem::Unsuitable(
                    "depth must be an OpenEXR file, a 16-bit PNG or a 16-bit or float TIFF",
                ));
            }
        };
        Ok(pixels::bitmap(bitmap.size(), Layout::DEPTH, depth))
    })
}
