//! What a chain starts from.

use std::iter;
use std::path::Path;

use glam::UVec2;

use crate::media::{self, FileFormat, FrameRate, Problem, Video};
use crate::{Bitmap, Format};

/// What a chain starts from.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a render has one")]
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

type Starts = Box<dyn Iterator<Item = Result<Start, media::Error>> + Send>;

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
        let rate = self.video().map(Video::rate).unwrap_or_default();
        let start = self.starts(rate, 0)?.next().transpose()?;
        Ok(start.and_then(|Start { bitmap, stored, .. }| {
            Some(media::Still { bitmap: bitmap?, stored })
        }))
    }

    pub(super) fn video(&self) -> Option<&Video> {
        if let Self::Video(video) = self { Some(video) } else { None }
    }

    /// The input of each frame from `first` on. Only a video's come to an end.
    pub(super) fn starts(self, rate: FrameRate, first: u32) -> Result<Starts, media::Error> {
        let still = match self {
            Self::Canvas(size) => Start { bitmap: None, size, stored: Format::Rgba8 },
            Self::Picture(picture) => picture.into(),
            Self::Video(video) => {
                let stored = video.stored();
                let start = move |bitmap| media::Still { bitmap, stored }.into();
                return Ok(Box::new(video.frames(rate, first)?.map(move |f| f.map(start))));
            }
        };
        Ok(Box::new(iter::repeat(still).map(Ok)))
    }
}
