//! Video in.

use std::io::{PipeReader, Read};
use std::path::{Path, PathBuf};

use glam::UVec2;

use super::stream::{Stream, Transport};
use super::yuv420::Yuv420;
use super::{ACCURATE, SHORT_WHITE, gain, y4m};
use crate::media::color::{ColorTag, Conversion};
use crate::media::error::reading;
use crate::media::ffmpeg::{self, Call, Probe, Process};
use crate::media::{Error, FrameRate, Problem, Sound, pixels};
use crate::{Bitmap, Format};

/// How many seconds before the first wanted frame decoding starts, to have all that it refers to.
const RUN_UP: f64 = 2.0;

/// What ffmpeg says of a truncated file, on which it exits with success.
const TRUNCATION_MESSAGES: [&str; 2] = ["ended prematurely", "partial file"];

/// A video or an animated GIF, in any format that the `ffmpeg` program reads.
#[derive(Clone, Debug)]
pub struct Video {
    path: PathBuf,
    stream: Stream,
    has_sound: bool,
}

impl Video {
    /// Reads a file's description.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        reading(path, || {
            if let Some(raw) = y4m::Reader::open(path)? {
                return Ok(Self {
                    path: path.into(),
                    stream: Stream::raw(&raw)?,
                    has_sound: false,
                });
            }
            let probe = Probe::new(path)?;
            let has_sound = probe.stream("audio").is_some();
            Ok(Self { path: path.into(), stream: Stream::new(&probe)?, has_sound })
        })
    }

    /// The file, as the caller named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the file says about its colours. Frames are already converted from that.
    pub(in crate::media) fn color_tag(&self) -> &ColorTag {
        &self.stream.color
    }

    /// The first frame, unless there is none.
    pub fn first_frame(&self) -> Result<Option<Bitmap>, Error> {
        self.frames(self.rate(), 0)?.next().transpose()
    }

    /// The size of the frames, which are upright and have square pixels.
    pub fn size(&self) -> UVec2 {
        self.stream.size
    }

    /// The video's own frame rate.
    pub fn rate(&self) -> FrameRate {
        self.stream.rate
    }

    /// The format closest to the video's samples, as in [`Picture`](crate::media::Still).
    pub fn stored(&self) -> Format {
        self.stream.layout.format
    }

    /// How many frames the file claims to have at this rate. Good for a progress bar; only the end of
    /// [`frames`](Self::frames) is certain.
    pub fn estimated_frames(&self, rate: FrameRate) -> Option<u32> {
        self.stream.duration.map(|seconds| (seconds * rate.per_second()).round() as u32)
    }

    /// The video's sound, from its first frame on.
    pub fn sound(&self) -> Option<Sound> {
        self.has_sound.then(|| Sound { path: self.path.clone(), start: self.stream.delay })
    }

    /// Starts decoding at frame `first`, repeating or dropping frames to make a steady `rate`.
    /// Each frame is the same whatever `first` is.
    pub fn frames(&self, rate: FrameRate, first: u32) -> Result<Frames, Error> {
        reading(&self.path, || {
            let source = match y4m::Reader::open(&self.path)? {
                Some(mut raw) if rate == self.rate() => {
                    raw.skip(first).map(|()| Source::Raw(raw))?
                }
                _ => self.start_ffmpeg(rate, first)?,
            };
            let conversion = Conversion::new(&self.stream.color)?;
            Ok(Frames { video: self.clone(), conversion, source, bytes: Vec::new(), ended: false })
        })
    }

    fn start_ffmpeg(&self, rate: FrameRate, first: u32) -> Result<Source, Problem> {
        let Stream { index, size, matrix, transport, .. } = self.stream;
        let (seek, origin) = match (self.stream.seek_origin, rate.time_of(first) - RUN_UP) {
            (Some(origin), time) if time > 0.0 => {
                (format!("-copyts -noaccurate_seek -ss {time:.6}"), origin.to_string())
            }
            (Some(origin), _) => ("-copyts".into(), origin.to_string()),
            (None, _) => (String::new(), "STARTPTS".into()),
        };
        // `fps` fills in what a seek skipped, so that `trim` always counts from frame 0.
        let timing =
            format!("setpts=PTS-{origin},fps={rate}:start_time=0,trim=start_frame={first}");
        let scale = format!("scale={}:{}:{ACCURATE}", size.x, size.y);
        let to_rgb = format!("{scale}:in_color_matrix={matrix}");
        let (convert, pixel_format) = match transport {
            Transport::Planes(name, _) => (scale, name),
            Transport::Rgba8 => (to_rgb, "rgba"),
            Transport::Rgba16 { from_yuv: false } => (to_rgb, "rgba64"),
            Transport::Rgba16 { from_yuv: true } => {
                (format!("{to_rgb},{}", gain(SHORT_WHITE.recip())), "rgba64")
            }
        };

        let (pipe, writer) = ffmpeg::wide_pipe()?;
        // A change of size in mid-stream must not restart the filters and their counts.
        let process = Call::ffmpeg()
            .options(format!("-xerror -reinit_filter 0 {seek} {}", self.stream.decoder))
            .input(&self.path)
            .options(format!("-map 0:{index} -vf {timing},{convert} -fps_mode passthrough"))
            .options(format!("-pix_fmt {pixel_format} -f rawvideo pipe:1"))
            .stdout(writer)
            .spawn()?;
        Ok(Source::Ffmpeg(process, pipe))
    }
}

enum Source {
    Ffmpeg(Process, PipeReader),
    Raw(y4m::Reader),
}

impl Source {
    /// Makes `bytes` the next frame, of this length, unless the video has ended.
    fn read(&mut self, bytes: &mut Vec<u8>, length: usize) -> Result<bool, Problem> {
        match self {
            Self::Raw(file) => {
                bytes.resize(length, 0);
                file.read(bytes)
            }
            Self::Ffmpeg(process, pipe) => {
                bytes.clear();
                bytes.reserve_exact(length);
                if pipe.take(length as u64).read_to_end(bytes)? == length {
                    return Ok(true);
                }
                let log = process.wait()?;
                let truncated = TRUNCATION_MESSAGES.iter().any(|message| log.contains(message));
                if truncated || !bytes.is_empty() {
                    Err(Problem::Undecodable(log))
                } else {
                    Ok(false)
                }
            }
        }
    }
}

/// A video's frames, with sRGB primaries. A damaged file ends in an error. Dropping this stops
/// the decoder.
pub struct Frames {
    video: Video,
    conversion: Conversion,
    source: Source,
    /// The last frame as it arrived, kept for its memory.
    bytes: Vec<u8>,
    ended: bool,
}

impl Iterator for Frames {
    type Item = Result<Bitmap, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let Stream { size, layout, transport, .. } = self.video.stream;
        let frame = reading(&self.video.path, || {
            let length = match transport {
                Transport::Planes(..) => Yuv420::frame_bytes(size),
                _ => pixels::count(size)? * layout.format.bytes_per_pixel(),
            };
            if !self.source.read(&mut self.bytes, length)? {
                return Ok(None);
            }
            let samples = match transport {
                Transport::Planes(_, yuv) => yuv.decode(&self.bytes, size).into_flattened(),
                _ => std::mem::take(&mut self.bytes),
            };
            self.conversion.apply(pixels::bitmap(size, layout, samples)).map(Some)
        });
        self.ended = !matches!(frame, Ok(Some(_)));
        frame.transpose()
    }
}
