//! Still pictures.

mod exr;
mod format;
mod hdr;
mod jpeg;
mod orientation;
mod png;
mod webp;

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use image::metadata::Orientation;

pub use self::format::FileFormat;
pub(super) use self::png::color_tag as png_color_tag;
use super::color::{ColorTag, Conversion};
use super::error::{reading, writing};
use super::pending::PendingFile;
use super::{Error, Problem, pixels};
use crate::{Bitmap, Format, Layout};

type Source = BufReader<File>;
type Sink = BufWriter<File>;

const BUFFER_BYTES: usize = 1 << 18;

/// A picture from a file: upright, with sRGB primaries.
#[derive(Clone, Debug)]
pub struct Still {
    /// The pixels.
    pub bitmap: Bitmap,
    /// The format closest to the file's own samples. A colour conversion widens the bitmap's format
    /// but not this one, and Radiance HDR counts as half floats.
    pub stored: Format,
}

impl Still {
    /// Whether half floats would lose some of the file's precision.
    pub fn needs_full_precision(&self) -> bool {
        matches!(self.stored, Format::Rgba16 | Format::RgbaF32)
    }
}

/// A file's samples, and what remains to be done to them.
struct Decoded {
    bitmap: Bitmap,
    stored: Format,
    color: ColorTag,
    orientation: Orientation,
}

impl Decoded {
    fn new(bitmap: Bitmap, color: ColorTag, exif: Option<&[u8]>) -> Self {
        // Many writers of PNG and WebP keep the prefix that the data has in a JPEG.
        let exif = exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
        let orientation = exif.and_then(Orientation::from_exif_chunk);
        let orientation = orientation.unwrap_or(Orientation::NoTransforms);
        Self { stored: bitmap.layout().format, bitmap, color, orientation }
    }

    fn from_file(path: &Path) -> Result<Self, Problem> {
        let (format, source) = open(path)?;
        let mut decoded = match format.ok_or(Problem::UnknownContent)? {
            FileFormat::Png => png::decode(source),
            FileFormat::Jpeg => jpeg::decode(source),
            FileFormat::WebP => webp::decode(source),
            FileFormat::Exr => exr::decode(source),
            FileFormat::Hdr => hdr::decode(source),
        }?;
        decoded.bitmap = orientation::upright(decoded.bitmap, decoded.orientation);
        Ok(decoded)
    }
}

fn open(path: &Path) -> Result<(Option<FileFormat>, Source), Problem> {
    let mut source = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
    Ok((FileFormat::from_signature(source.fill_buf()?), source))
}

/// Reads a picture of any [`FileFormat`], whatever its name.
///
/// The samples of an sRGB picture are exactly those of the file. Other colour spaces are converted.
pub fn read(path: impl AsRef<Path>) -> Result<Still, Error> {
    let path = path.as_ref();
    reading(path, || {
        let Decoded { bitmap, stored, color, .. } = Decoded::from_file(path)?;
        Ok(Still { bitmap: Conversion::new(&color)?.apply(bitmap)?, stored })
    })
}

/// Reads a picture whose values are data, such as a mask: upright, with no colour conversion.
pub fn read_stored(path: impl AsRef<Path>) -> Result<Bitmap, Error> {
    let path = path.as_ref();
    reading(path, || Ok(Decoded::from_file(path)?.bitmap))
}

/// Reads depth-buffer values as [`Layout::DEPTH`]: the `Z`, red or only channel of an OpenEXR file,
/// or the first channel of a 16-bit PNG.
pub fn read_depth(path: impl AsRef<Path>) -> Result<Bitmap, Error> {
    let path = path.as_ref();
    reading(path, || {
        if let (Some(FileFormat::Exr), source) = open(path)? {
            return exr::decode_depth(source);
        }
        let Decoded { bitmap, stored: Format::Rgba16, .. } = Decoded::from_file(path)? else {
            return Err(Problem::Unsuitable("depth must be an OpenEXR file or a 16-bit PNG"));
        };
        let depth = pixels::map(bitmap.bytes(), |[code, ..]: [u16; 4]| f32::from(code) / 65535.0);
        Ok(pixels::bitmap(bitmap.size(), Layout::DEPTH, depth))
    })
}

/// Writes a bitmap, which has one of the [layouts](FileFormat::layout) of the format that the
/// path's extension names.
///
/// The file appears whole or not at all. An existing file keeps its permissions, and a symbolic
/// link is followed.
pub fn write(path: impl AsRef<Path>, bitmap: &Bitmap) -> Result<(), Error> {
    let path = path.as_ref();
    let format = FileFormat::from_extension(path)?;
    format.check_size(path, bitmap.size())?;
    writing(path, || {
        pixels::check_layout(bitmap, format.layout(bitmap.layout().format))?;
        let pending = PendingFile::create(path)?;
        let mut sink = BufWriter::with_capacity(BUFFER_BYTES, File::create(pending.path())?);
        match format {
            FileFormat::Png => png::encode(bitmap, &mut sink),
            FileFormat::Jpeg => jpeg::encode(bitmap, &mut sink),
            FileFormat::WebP => webp::encode(bitmap, &mut sink),
            FileFormat::Exr => exr::encode(bitmap, &mut sink),
            FileFormat::Hdr => hdr::encode(bitmap, &mut sink),
        }?;
        sink.flush()?;
        drop(sink);
        Ok(pending.commit()?)
    })
}
