//! Animated GIF, PNG and WebP. All three paint a sequence of patches on a canvas.

mod apng;
mod canvas;
mod gif;
mod webp;

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use glam::{UVec2, Vec2Swizzles};
use image::metadata::Orientation;

pub use self::apng::ApngEncoder;
use self::canvas::{Canvas, Patch};
pub use self::webp::WebPEncoder;
use vkfx_assets::{Format, Layout};

use super::FrameTimes;
use super::stream::{Stream, Transport};
use crate::color::{ColorTag, Conversion};
use crate::{AnimationFormat, MAX_FRAMES, Metadata, Problem, pixels, still};

type Source = BufReader<File>;
type Patches = Box<dyn FnMut() -> Result<Patch, Problem> + Send>;

/// How long players show a frame that asks for no time at all, in seconds.
const DEFAULT_DELAY: f64 = 0.1;

/// A block of a GIF's metadata, which another GIF can take over as it is.
#[derive(Clone, Debug)]
pub struct Extra {
    /// The block's name in warnings to the user.
    pub label: &'static str,
    /// Whether it is of a kind that can hold a location.
    pub may_locate: bool,
    /// The whole block, with its header.
    pub bytes: Vec<u8>,
}

/// What a walk through a file's blocks finds, with no decoding.
struct Outline {
    size: UVec2,
    layout: Layout,
    /// The duration of each frame, in seconds.
    delays: Vec<f64>,
    plays: u32,
    extras: Vec<Extra>,
    unread: Vec<&'static str>,
}

/// The description of an animated picture.
#[derive(Debug)]
pub struct Animated {
    pub format: AnimationFormat,
    pub times: FrameTimes,
    frames: u32,
    /// The size before frames are turned upright.
    canvas: UVec2,
    orientation: Orientation,
    /// How often it plays, where 0 is for ever.
    pub plays: u32,
    pub extras: Vec<Extra>,
    /// The metadata of a PNG or a WebP. It is empty for a GIF.
    pub metadata: Box<Metadata>,
    /// The names, for warnings, of the content that no output keeps.
    pub unread: Vec<&'static str>,
}

impl Animated {
    /// Opens an animated picture. Returns `None` for any other file, including a PNG or WebP that is not
    /// animated.
    pub fn open(path: &Path) -> Result<Option<(Stream, Self)>, Problem> {
        let mut source = BufReader::new(File::open(path)?);
        let (format, outline) = match source.fill_buf()? {
            [b'G', b'I', b'F', b'8', ..] => (AnimationFormat::Gif, gif::outline(source).map(Some)),
            [0x89, b'P', b'N', b'G', ..] => (AnimationFormat::Apng, apng::outline(source)),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                (AnimationFormat::WebP, webp::outline(source))
            }
            _ => return Ok(None),
        };
        let outline = outline.map_err(|problem| match problem {
            Problem::Io(error) if error.kind() == ErrorKind::UnexpectedEof => cut_short(),
            problem => problem,
        })?;
        let Some(Outline { size, layout, delays, plays, extras, mut unread }) = outline else {
            return Ok(None);
        };
        pixels::count(size)?;
        let frames = match u32::try_from(delays.len()) {
            Ok(0) => return Err(Problem::undecodable("it has no frames")),
            Ok(frames @ ..=MAX_FRAMES) => frames,
            _ => return Err(Problem::Unsuitable("it has too many frames")),
        };
        let (metadata, orientation) = Metadata::of_animation(path)?;
        let (mut color, metadata) = (metadata.color.clone(), metadata.into());
        if Conversion::new(&color).is_err() {
            unread.push("colour profile, which is unreadable");
            color = ColorTag::None;
        }
        let canvas = size;
        let size = match orientation.to_exif() {
            5..=8 => size.yx(),
            _ => size,
        };

        let ends = delays.iter().scan(0.0, |time, &delay| {
            *time += if delay > 0.0 { delay } else { DEFAULT_DELAY };
            Some(*time)
        });
        let times = FrameTimes::without_rate([0.0].into_iter().chain(ends).collect());
        let transport = match layout.format {
            Format::Rgba16 => Transport::Rgba16 { from_yuv: false },
            _ => Transport::Rgba8,
        };
        let (rate, duration) = (times.rate(), Some(times.time_of(frames)));
        let stream = Stream { size, layout, rate, duration, transport, color };
        Ok(Some((
            stream,
            Self { format, canvas, orientation, times, frames, plays, extras, metadata, unread },
        )))
    }

    pub fn play(&self, path: &Path, stream: &Stream) -> Result<Player, Problem> {
        let source = BufReader::new(File::open(path)?);
        let patches = match self.format {
            AnimationFormat::Gif => gif::patches(source),
            AnimationFormat::Apng => apng::patches(source),
            _ => webp::patches(source, self.canvas),
        }?;
        let canvas = Canvas::new(self.canvas, stream.layout)?;
        Ok(Player {
            patches,
            canvas,
            orientation: self.orientation,
            times: self.times.clone(),
            numbers: 0..self.frames,
        })
    }
}

/// Decodes an animated picture from its start.
pub struct Player {
    patches: Patches,
    canvas: Canvas,
    orientation: Orientation,
    times: FrameTimes,
    numbers: std::ops::Range<u32>,
}

impl Player {
    /// Makes `bytes` the next frame and returns its time, unless the animation has ended.
    pub fn read(&mut self, bytes: &mut Vec<u8>) -> Result<Option<f64>, Problem> {
        let Some(number) = self.numbers.next() else { return Ok(None) };
        self.canvas.show(&(self.patches)()?, bytes);
        if self.orientation != Orientation::NoTransforms {
            let frame = pixels::bitmap(self.canvas.size, self.canvas.layout, std::mem::take(bytes));
            bytes.extend(still::upright(frame, self.orientation).bytes());
        }
        Ok(Some(self.times.time_of(number)))
    }
}

fn cut_short() -> Problem {
    Problem::undecodable("the file is cut short")
}

fn array<const N: usize>(source: &mut Source) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map(|()| bytes)
}

/// Appends the next bytes of a file. Memory grows only as they arrive, whatever `length` claims.
fn append(source: &mut Source, length: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    match source.take(length).read_to_end(bytes)? as u64 == length {
        true => Ok(()),
        false => Err(ErrorKind::UnexpectedEof.into()),
    }
}
