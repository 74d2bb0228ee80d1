//! YUV4MPEG2 (Y4M): a text header, followed by each frame's uncompressed planes. Piping such frames through
//! ffmpeg would cost more than all the other work, so the common 8-bit 4:2:0 form is read and written here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use glam::UVec2;
use vkfx_assets::Bitmap;

use super::yuv420::{Siting, Yuv420};
use crate::{FrameRate, Problem, pixels};

const FRAME: &[u8] = b"FRAME\n";
const MAX_LINE: u64 = 1024;
const OLD_NAMES: [&str; 3] = ["420JPEG", "420MPEG2", "420PALDV"];

/// The first line of a file that is progressive 8-bit 4:2:0, with square pixels.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub size: UVec2,
    pub rate: FrameRate,
    pub full_range: bool,
    pub siting: Siting,
}

impl Header {
    fn parse(line: &[u8]) -> Option<Self> {
        let (mut size, mut rate, mut full_range) = (UVec2::ZERO, None, false);
        let mut siting = Siting::Centre;
        for field in str::from_utf8(line).ok()?.strip_prefix("YUV4MPEG2 ")?.split_whitespace() {
            match field.split_at_checked(1)? {
                ("W", width) => size.x = width.parse().ok()?,
                ("H", height) => size.y = height.parse().ok()?,
                ("F", ratio) => rate = ratio.replace(':', "/").parse().ok(),
                ("X", "COLORRANGE=FULL") => full_range = true,
                // `XYSCSS` is an older way to declare the chroma subsampling.
                ("X", other)
                    if other
                        .strip_prefix("YSCSS=")
                        .is_some_and(|planes| !OLD_NAMES.contains(&planes)) =>
                {
                    return None;
                }
                ("I", "p" | "?") | ("A", "1:1" | "0:0") | ("X", _) => {}
                ("C", "420" | "420jpeg") => {}
                ("C", "420mpeg2" | "420paldv") => siting = Siting::Left,
                _ => return None,
            }
        }
        pixels::count(size).ok()?;
        Some(Self { size, rate: rate?, full_range, siting })
    }
}

pub struct Reader {
    pub header: Header,
    file: BufReader<File>,
    /// Where the first frame lies.
    start: u64,
}

impl Reader {
    /// Opens a Y4M file. Returns `None` for any other file, and for Y4M variants that this reader does not
    /// support.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut file = BufReader::new(File::open(path)?);
        let line = line(&mut file)?;
        Ok(Header::parse(&line).map(|header| Self { header, file, start: line.len() as u64 }))
    }

    /// The number of frames, computed from the file's length.
    pub fn frames(&self) -> io::Result<u64> {
        let stride = FRAME.len() + Yuv420::frame_bytes(self.header.size);
        Ok(self.file.get_ref().metadata()?.len().saturating_sub(self.start) / stride as u64)
    }

    pub fn skip(&mut self, frames: u32) -> Result<(), Problem> {
        for _ in 0..frames {
            if !self.start_frame()? {
                break;
            }
            self.file.seek_relative(Yuv420::frame_bytes(self.header.size) as i64)?;
        }
        Ok(())
    }

    /// Reads the next frame into `planes`. Returns false at the end of the file.
    pub fn read(&mut self, planes: &mut [u8]) -> Result<bool, Problem> {
        if !self.start_frame()? {
            return Ok(false);
        }
        self.file.read_exact(planes).map(|()| true).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Problem::undecodable("its last frame is cut short"),
            _ => error.into(),
        })
    }

    fn start_frame(&mut self) -> Result<bool, Problem> {
        match line(&mut self.file)?[..] {
            [] => Ok(false),
            [b'F', b'R', b'A', b'M', b'E', .., b'\n'] => Ok(true),
            _ => Err(Problem::undecodable("a frame lacks its header")),
        }
    }
}

/// Whether a file of any Y4M format, which begins with `head`, has a part of a frame at its end.
pub fn ends_within_frame(head: &[u8], length: u64) -> Option<bool> {
    let start = head.iter().position(|&byte| byte == b'\n')? + 1;
    let header =
        str::from_utf8(&head[..start]).ok().filter(|_| head[start..].starts_with(FRAME))?;
    let field = |name| header.split_whitespace().skip(1).find_map(|field| field.strip_prefix(name));
    let side = |name| field(name)?.parse::<u16>().ok().map(u64::from);
    let (width, height, planes) = (side("W")?, side("H")?, field("C")?);
    let others = match planes.get(..3)? {
        "mon" => 0,
        "411" => 2 * width.div_ceil(4) * height,
        "420" => 2 * width.div_ceil(2) * height.div_ceil(2),
        "422" => 2 * width.div_ceil(2) * height,
        _ => (2 + u64::from(planes.ends_with("alpha"))) * width * height,
    };
    // More than 8 bits are spelled as in `444p10` or `mono16`.
    let is_deep = planes.rsplit(['p', 'o']).next()?.parse::<u8>().is_ok_and(|bits| bits > 8);
    let frame = FRAME.len() as u64 + ((width * height + others) << u8::from(is_deep));
    Some(!(length - start as u64).is_multiple_of(frame))
}

fn line(file: &mut BufReader<File>) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    file.take(MAX_LINE).read_until(b'\n', &mut line).map(|_| line)
}

pub struct Writer {
    file: File,
    yuv: Yuv420,
    rate: FrameRate,
    written: u64,
}

impl Writer {
    pub fn new(path: &Path, size: UVec2, rate: FrameRate) -> io::Result<Self> {
        let size = size + size % 2;
        let (frames, seconds) = rate.fraction();
        let mut file = File::create(path)?;
        let tags = "Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED";
        writeln!(file, "YUV4MPEG2 W{} H{} F{frames}:{seconds} {tags}", size.x, size.y)?;
        Ok(Self { file, yuv: Yuv420::untagged(size), rate, written: 0 })
    }

    /// Writes a frame, and repeats it as often as needed for the file to last until the time `end`.
    pub fn push(&mut self, frame: &Bitmap, end: f64) -> Result<(), Problem> {
        let planes = self.yuv.encode(frame);
        let total = ((end * self.rate.per_second()).round() as u64).max(self.written + 1);
        while self.written < total {
            self.file.write_all(FRAME)?;
            self.file.write_all(&planes)?;
            self.written += 1;
        }
        Ok(())
    }
}
