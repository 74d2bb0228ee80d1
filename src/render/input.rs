//! What a chain starts from.

use std::path::Path;

use glam::UVec2;

use crate::media::{self, FileFormat, Problem, Video};
use crate::{Bitmap, Format};

/// What a chain starts from.
#[derive(Clone, Debug)]
pub enum Input {
    /// A transparent picture of this size.
    Canvas(UVec2),
    /// The same picture on every frame.
    Picture(media::Still),
    /// A video or a GIF.
    Video(Video),
}

/// The input of one frame.
#[derive(Clone)]
pub(super) struct Start {
    pub bitmap: Option<Bitmap>,
    pub size: UVec2,
    pub stored: Format,
}

impl From<media::Still> for Start {
    fn from(media::Still { bitmap, stored }: media::Still) -> Self {
        Self { size: bitmap.size(), bitmap: Some(bitmap), stored }
    }
}

impl Input {
    /// Reads a picture, or the description of a video.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, media::Error> {
        let path = path.as_ref();
        match media::read(path) {
            Err(error)
                if matches!(error.problem(), Problem::UnknownContent)
                    && FileFormat::from_extension(path).is_err() =>
            {
                Video::open(path).map(Self::Video)
            }
            picture => picture.map(Self::Picture),
        }
    }

    /// The size of every frame.
    pub fn size(&self) -> UVec2 {
        match self {
            Self::Canvas(size) => *size,
            Self::Picture(picture) => picture.bitmap.size(),
            Self::Video(video) => video.size(),
        }
    }

    /// The picture, or a video's first frame.
    pub fn first_picture(self) -> Result<Option<media::Still>, media::Error> {
        let pixels = self.video().map(Video::first_frame).transpose()?.flatten();
        let Start { bitmap, stored, .. } = self.start(pixels);
        Ok(bitmap.map(|bitmap| media::Still { bitmap, stored }))
    }

    pub(super) fn video(&self) -> Option<&Video> {
        if let Self::Video(video) = self { Some(video) } else { None }
    }

    /// What a frame starts from. A video's needs its `pixels`.
    pub(super) fn start(&self, pixels: Option<Bitmap>) -> Start {
        match self {
            Self::Canvas(size) => Start { bitmap: None, size: *size, stored: Format::Rgba8 },
            Self::Picture(picture) => picture.clone().into(),
            Self::Video(video) => {
                Start { bitmap: pixels, size: video.size(), stored: video.stored() }
            }
        }
    }
}
