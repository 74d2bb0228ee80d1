//! Writing many frames to one file.

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::error::writing;
use super::gif::GifEncoder;
use super::pending::PendingFile;
use super::video::{self, Codec, VideoEncoder, y4m};
use super::{Error, FrameRate, Problem, Sound, extension, pixels};
use crate::{Bitmap, Layout};

/// A format for animations. All but GIF and Y4M need the `ffmpeg` program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnimationFormat {
    /// A looping GIF, whose pixels are opaque or transparent. It has no sound.
    Gif,
    /// H.264 in MP4, which has no alpha. An odd width or height grows by one repeated pixel.
    Mp4,
    /// VP9 in WebM, with alpha.
    WebM,
    /// ProRes 4444 in QuickTime, with alpha.
    ProRes,
    /// Uncompressed 4:2:0 YUV, with no alpha and no sound. Odd sizes grow as for MP4.
    Y4m,
}

impl AnimationFormat {
    pub(super) const EXTENSIONS: [(&str, Self); 5] = [
        ("gif", Self::Gif),
        ("mp4", Self::Mp4),
        ("webm", Self::WebM),
        ("mov", Self::ProRes),
        ("y4m", Self::Y4m),
    ];

    /// The layout to render for this format.
    pub fn layout(self) -> Layout {
        match self.codec() {
            Some(codec) => codec.layout,
            None => pixels::with_alpha_if(self == Self::Gif, Layout::SRGB8),
        }
    }

    /// Checks that frames of this size could be written to `path` in this format.
    pub fn check_size(self, path: impl AsRef<Path>, size: UVec2) -> Result<(), Error> {
        let longest_side = if self == Self::Gif { u16::MAX.into() } else { video::LONGEST_SIDE };
        writing(path.as_ref(), || pixels::check_size(size, longest_side))
    }

    fn codec(self) -> Option<&'static Codec> {
        match self {
            Self::Gif | Self::Y4m => None,
            Self::Mp4 => Some(&video::H264),
            Self::WebM => Some(&video::VP9),
            Self::ProRes => Some(&video::PRORES),
        }
    }
}

/// Writes frames, in order, to a GIF or a video, in memory that does not grow with their number.
///
/// The file appears on [`finish`](Self::finish). Until then, and after any failure, an existing file
/// is as it was.
pub struct AnimationWriter {
    path: PathBuf,
    size: UVec2,
    layout: Layout,
    frames: u32,
    // Declared, and so dropped, before the folder that it writes in.
    encoder: Encoder,
    pending: PendingFile,
}

enum Encoder {
    Gif(Box<GifEncoder>),
    Video(VideoEncoder),
    Raw(y4m::Writer),
}

impl AnimationWriter {
    /// Starts a file in the format that its extension names. A video gets as much of `sound` as its
    /// frames last; GIF and Y4M ignore it.
    pub fn create(
        path: impl AsRef<Path>,
        size: UVec2,
        rate: FrameRate,
        sound: Option<Sound>,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let format = extension::look_up(path, &AnimationFormat::EXTENSIONS)?;
        format.check_size(path, size)?;
        writing(path, || {
            let pending = PendingFile::create(path)?;
            let encoder = match format.codec() {
                None if format == AnimationFormat::Y4m => {
                    Encoder::Raw(y4m::Writer::new(&pending.path(), size, rate)?)
                }
                None => Encoder::Gif(GifEncoder::new(&pending.path(), size, rate)?.into()),
                Some(codec) => {
                    Encoder::Video(VideoEncoder::new(&pending, codec, size, rate, sound)?)
                }
            };
            let layout = format.layout();
            Ok(Self { path: path.into(), size, layout, frames: 0, encoder, pending })
        })
    }

    /// Appends a frame in the format's [layout](AnimationFormat::layout). Blocks while the encoder
    /// is busy.
    pub fn push(&mut self, frame: &Bitmap) -> Result<(), Error> {
        writing(&self.path, || {
            pixels::check_layout(frame, self.layout)?;
            if frame.size() != self.size {
                return Err(Problem::Unsuitable("its frames must all have the same size"));
            }
            match &mut self.encoder {
                Encoder::Gif(gif) => gif.push(frame, self.frames),
                Encoder::Video(video) => video.push(frame),
                Encoder::Raw(raw) => raw.push(frame),
            }?;
            self.frames += 1;
            Ok(())
        })
    }

    /// Waits for the encoder, and puts the file in its place.
    pub fn finish(self) -> Result<(), Error> {
        writing(&self.path, || {
            match self.encoder {
                _ if self.frames == 0 => Err(Problem::Unsuitable("it would have no frames")),
                Encoder::Gif(gif) => gif.finish(self.frames),
                Encoder::Video(video) => video.finish(&self.pending, self.frames),
                Encoder::Raw(_) => Ok(()),
            }?;
            Ok(self.pending.commit()?)
        })
    }
}
