//! The formats of still pictures, and what each can hold.

use std::path::Path;

use glam::UVec2;

use crate::media::error::{reading, writing};
use crate::media::{Error, extension, pixels};
use crate::{Format, Layout};

/// A format for still pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileFormat {
    /// PNG, with 8 or 16 bits.
    Png,
    /// JPEG, which has no alpha.
    Jpeg,
    /// WebP, written without loss.
    WebP,
    /// OpenEXR, with half or full floats.
    Exr,
    /// Radiance HDR, which has no alpha.
    Hdr,
}

impl FileFormat {
    pub(in crate::media) const EXTENSIONS: [(&str, Self); 6] = [
        ("png", Self::Png),
        ("jpg", Self::Jpeg),
        ("jpeg", Self::Jpeg),
        ("webp", Self::WebP),
        ("exr", Self::Exr),
        ("hdr", Self::Hdr),
    ];

    /// The format that an output's extension names, in upper or lower case.
    pub fn from_extension(path: impl AsRef<Path>) -> Result<Self, Error> {
        extension::look_up(path.as_ref(), &Self::EXTENSIONS)
    }

    /// The format of an existing file, by its first bytes. `None` is anything else: a video, say.
    pub fn from_content(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let path = path.as_ref();
        reading(path, || Ok(super::open(path)?.0))
    }

    pub(super) fn from_signature(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [0x76, 0x2f, 0x31, 0x01, ..] => Some(Self::Exr),
            [b'#', b'?', ..] => Some(Self::Hdr),
            _ => None,
        }
    }

    /// The layout to render for this format, given the samples that are worth keeping: an input's
    /// [`stored`](super::Still::stored) format, say.
    ///
    /// PNG has 16 bits for [`Format::Rgba16`]. OpenEXR has full floats where halves would not do.
    pub fn layout(self, keep: Format) -> Layout {
        match (self, keep) {
            (Self::Png, Format::Rgba16) => Layout::SRGB16,
            (Self::Png | Self::WebP, _) => Layout::SRGB8,
            (Self::Jpeg, _) => pixels::opaque(Layout::SRGB8),
            (Self::Exr, Format::Rgba8 | Format::RgbaF16) => Layout::HALF,
            (Self::Exr, _) => Layout::FLOAT,
            (Self::Hdr, _) => pixels::opaque(Layout::FLOAT),
        }
    }

    /// Checks that a picture of this size could be written to `path` in this format.
    pub fn check_size(self, path: impl AsRef<Path>, size: UVec2) -> Result<(), Error> {
        let longest_side = match self {
            // The format allows 65,535, but libjpeg, and so nearly every reader, does not.
            Self::Jpeg => 65_500,
            Self::WebP => 16_383,
            Self::Png | Self::Exr | Self::Hdr => u32::MAX,
        };
        writing(path.as_ref(), || pixels::check_size(size, longest_side))
    }
}
