//! The input of a render: a blank canvas, a still picture, a numbered sequence or a video.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use vkfx_core::{Bitmap, Format};
use vkfx_media as media;
use vkfx_media::{ColorTag, Header, InputSequence, Metadata, Problem, Still, Video};

use super::color::InputColor;
use super::{Render, RenderError};

/// The image that the first effect of a chain receives.
#[derive(Clone, Debug)]
pub enum Input {
    /// A transparent picture of this size.
    Canvas(UVec2),
    /// The same picture on every frame.
    Picture(media::Still),
    /// A picture for each frame, and the first of them.
    Sequence(InputSequence, media::Still),
    /// A video, or an animated GIF, PNG or WebP.
    Video(Video),
}

/// The input of one frame.
#[derive(Clone)]
pub(super) struct Start {
    pub bitmap: Option<Bitmap>,
    pub size: UVec2,
    pub stored: Format,
    pub metadata: Arc<Metadata>,
    /// What notes call the input. The frames of a sequence share one name, and so one note.
    pub name: PathBuf,
}

impl Render {
    /// Opens an input for [`frames`](Self::frames). It differs from [`Input::open`] in two ways. A picture
    /// that exceeds the [limits](crate::FileOptions::limits) is refused from its header, before it is
    /// decoded. And colour conversion is left to the GPU where possible, which is faster and more accurate.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Input, RenderError> {
        let path = path.as_ref();
        Input::open_with(path, media::read_for_gpu, |path, header| self.check_header(path, header))
    }
}

/// Reads a picture's header. Returns `None` if the file should be tried as a video instead.
fn picture_header(path: &Path) -> Result<Option<Header>, media::Error> {
    // Motion JPEG is one JPEG after another, so only its name tells it from a photograph.
    let extension = path.extension().unwrap_or_default();
    if ["mjpeg", "mjpg"].iter().any(|name| extension.eq_ignore_ascii_case(name)) {
        return Ok(None);
    }
    match media::read_header(path) {
        Err(error)
            if matches!(error.problem(), Problem::UnknownContent)
                && !media::is_picture_name(path) =>
        {
            Ok(None)
        }
        header => header.map(Some),
    }
}

impl Input {
    /// Reads a picture, the first picture of a sequence such as `color_%04d.exr`, or the description
    /// of a video or an animation.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, media::Error> {
        Self::open_with(path.as_ref(), |path| media::read(path), |_, _| Ok(()))
    }

    /// `check` may refuse a picture from its header, before it is decoded.
    fn open_with<E: From<media::Error>>(
        path: &Path,
        read: fn(&Path) -> Result<Still, media::Error>,
        check: impl Fn(&Path, Header) -> Result<(), E>,
    ) -> Result<Self, E> {
        if let Some(files) = InputSequence::find(path)? {
            let first = files.path(0);
            check(&first, media::read_header(&first)?)?;
            return Ok(Self::Sequence(files, read(&first)?));
        }
        let header = picture_header(path)?;
        header.map(|header| check(path, header)).transpose()?;
        Ok(match header {
            Some(Header { is_animated: false, .. }) => Self::Picture(read(path)?),
            _ => Self::Video(Video::open(path)?),
        })
    }

    /// The size of every frame.
    pub fn size(&self) -> UVec2 {
        match self {
            Self::Canvas(size) => *size,
            Self::Picture(picture) | Self::Sequence(_, picture) => picture.bitmap.size(),
            Self::Video(video) => video.size(),
        }
    }

    /// The picture, or the first frame of a sequence or a video.
    pub fn first_picture(self) -> Result<Option<media::Still>, media::Error> {
        let pixels = self.video().map(Video::first_frame).transpose()?.flatten();
        let Start { bitmap, stored, metadata, .. } = self.start(pixels);
        Ok(bitmap.map(|bitmap| Still { bitmap, stored, metadata }.converted()))
    }

    pub(super) fn video(&self) -> Option<&Video> {
        if let Self::Video(video) = self { Some(video) } else { None }
    }

    pub(super) fn sequence(&self) -> Option<&InputSequence> {
        if let Self::Sequence(files, _) = self { Some(files) } else { None }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::Canvas(_) => None,
            Self::Picture(picture) => Some(picture.metadata.path()),
            Self::Sequence(files, _) => Some(files.pattern()),
            Self::Video(video) => Some(video.path()),
        }
    }

    pub(super) fn color(&self) -> InputColor<'_> {
        let plain =
            |tag, stored| InputColor { tag, format: None, stored, has_associated_alpha: false };
        match self {
            Self::Canvas(_) => plain(&ColorTag::None, Format::Rgba8),
            Self::Picture(Still { stored, metadata, .. })
            | Self::Sequence(_, Still { stored, metadata, .. }) => InputColor {
                format: metadata.format,
                has_associated_alpha: metadata.has_associated_alpha,
                ..plain(&metadata.color, *stored)
            },
            Self::Video(video) => InputColor {
                format: video.picture_format(),
                ..plain(video.color(), video.stored())
            },
        }
    }

    /// The input of one frame. For a video, the caller passes the decoded frame as `pixels`.
    pub(super) fn start(&self, pixels: Option<Bitmap>) -> Start {
        let (bitmap, metadata) = match self {
            Self::Picture(picture) | Self::Sequence(_, picture) => {
                (Some(picture.bitmap.clone()), picture.metadata.clone())
            }
            Self::Canvas(_) | Self::Video(_) => (pixels, Arc::default()),
        };
        let name = self.sequence().map_or(metadata.path(), InputSequence::pattern).into();
        Start { bitmap, size: self.size(), stored: self.color().stored, metadata, name }
    }
}
