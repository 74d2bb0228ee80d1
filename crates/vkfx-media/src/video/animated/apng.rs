//! Animated PNG, in and out.

use std::fs::File;
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use glam::UVec2;
use png::{BitDepth, BlendOp, ColorType, DisposeOp, Transformations};
use vkfx_assets::{Alpha, Bitmap, Format, Layout};

use super::canvas::{Disposal, Patch};
use super::{Outline, Patches, Source, array, cut_short};
use crate::{Carried, FrameRate, Problem, pixels, still};

const SIGNATURE: &[u8; 8] = b"\x89PNG\r\n\x1a\n";

fn reader(source: Source) -> Result<png::Reader<Source>, Problem> {
    // The `png` crate counts one row of every frame against its memory limit, so raise the limit. The
    // picture's size is checked separately below.
    let mut decoder = png::Decoder::new_with_limits(source, png::Limits { bytes: 1 << 30 });
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    pixels::count(decoder.read_header_info().map_err(Problem::undecodable)?.size().into())?;
    decoder.read_info().map_err(Problem::undecodable)
}

/// The `png` crate reaches a frame's delay only by decoding those before it, so the chunks are
/// walked here.
pub(super) fn outline(mut source: Source) -> Result<Option<Outline>, Problem> {
    let (mut delays, mut is_animated) = (Vec::new(), false);
    source.seek_relative(SIGNATURE.len() as i64)?;
    loop {
        let [l0, l1, l2, l3, name @ ..] = array::<8>(&mut source)?;
        // The data is followed by a checksum.
        let length = u32::from_be_bytes([l0, l1, l2, l3]) as u64 + 4;
        is_animated |= name == *b"acTL";
        match &name {
            b"IDAT" if !is_animated => return Ok(None),
            b"IEND" => break,
            b"fcTL" if length == 30 => {
                let [.., n0, n1, d0, d1, _, _, _, _, _, _] = array::<30>(&mut source)?;
                let ticks = Some(u16::from_be_bytes([d0, d1])).filter(|&ticks| ticks > 0);
                let seconds = f64::from(u16::from_be_bytes([n0, n1]));
                delays.push(seconds / f64::from(ticks.unwrap_or(100)));
            }
            _ => source.seek_relative(length as i64)?,
        }
    }

    source.rewind()?;
    let reader = reader(source)?;
    let info = reader.info();
    let control = info.animation_control.ok_or_else(|| Problem::undecodable("it has no frames"))?;
    if delays.len() < control.num_frames as usize {
        return Err(cut_short());
    }
    delays.truncate(control.num_frames as usize);
    Ok(Some(Outline {
        size: info.size().into(),
        layout: if info.bit_depth == BitDepth::Sixteen { Layout::SRGB16 } else { Layout::SRGB8 },
        delays,
        plays: control.num_plays,
        extras: Vec::new(),
        unread: Vec::from_iter(info.frame_control.is_none().then_some("fallback picture")),
    }))
}

pub(super) fn patches(source: Source) -> Result<Patches, Problem> {
    let mut reader = reader(source)?;
    let mut samples = pixels::zeroed(reader.output_buffer_size().unwrap_or(usize::MAX))?;
    // A picture with no frame control is a fallback for readers that know no animation.
    if reader.info().frame_control.is_none() {
        reader.next_frame(&mut samples).map_err(Problem::undecodable)?;
    }
    Ok(Box::new(move || {
        let frame = reader.next_frame(&mut samples).map_err(Problem::undecodable)?;
        let control = reader.info().frame_control.ok_or_else(cut_short)?;
        // The rows of an interlaced patch are as far apart as those of the whole picture.
        let stride = match reader.info().interlaced {
            true => samples.len() / reader.info().height as usize,
            false => frame.line_size,
        };
        let rows = samples.chunks(stride).take(frame.height as usize);
        let samples = rows.map(|row| &row[..frame.line_size]).collect::<Vec<_>>().concat();
        let samples = match frame.bit_depth {
            BitDepth::Sixteen => {
                pixels::map(&samples, |v| u16::from_be(v).to_ne_bytes()).into_flattened()
            }
            _ => samples,
        };
        let pixels = match (frame.color_type, frame.bit_depth) {
            (ColorType::Rgba, _) => samples,
            (_, BitDepth::Sixteen) => pixels::map(&samples, |[y, a]: [[u8; 2]; 2]| [y, y, y, a])
                .into_flattened()
                .into_flattened(),
            _ => pixels::map(&samples, |[y, a]: [u8; 2]| [y, y, y, a]).into_flattened(),
        };
        Ok(Patch {
            corner: UVec2::new(control.x_offset, control.y_offset),
            size: UVec2::new(frame.width, frame.height),
            pixels,
            blends: control.blend_op == BlendOp::Over,
            disposal: match control.dispose_op {
                DisposeOp::None => Disposal::Keep,
                DisposeOp::Background => Disposal::Clear,
                DisposeOp::Previous => Disposal::Restore,
            },
        })
    }))
}

/// Writes whole RGBA frames of 8 or 16 bits.
pub struct ApngEncoder {
    file: File,
    /// Made for the first frame, which sets the depth.
    writer: Option<png::Writer<BufWriter<File>>>,
    rate: FrameRate,
    plays: u32,
    carried: Carried,
}

impl ApngEncoder {
    pub fn new(
        path: &Path,
        rate: FrameRate,
        plays: u32,
        carried: Carried,
    ) -> Result<Self, Problem> {
        let file = File::options().read(true).write(true).create_new(true).open(path)?;
        Ok(Self { file, writer: None, rate, plays, carried })
    }

    fn start(&self, frame: &Bitmap) -> Result<png::Writer<BufWriter<File>>, png::EncodingError> {
        let sink = BufWriter::new(self.file.try_clone()?);
        let mut encoder = png::Encoder::new(sink, frame.size().x, frame.size().y);
        encoder.set_color(ColorType::Rgba);
        let deep = frame.layout().format == Format::Rgba16;
        encoder.set_depth(if deep { BitDepth::Sixteen } else { BitDepth::Eight });
        encoder.set_compression(png::Compression::Fast);
        // The frame count is not known yet. `finish` overwrites this placeholder.
        encoder.set_animated(u32::MAX, self.plays)?;
        let mut writer = encoder.write_header()?;
        for (name, data) in still::png_chunks(&self.carried, deep)? {
            writer.write_chunk(png::chunk::ChunkType(name), &data)?;
        }
        Ok(writer)
    }

    /// Adds a frame that shows during `span`, in seconds.
    pub fn push(&mut self, frame: &Bitmap, span: Range<f64>) -> Result<(), Problem> {
        let mut writer = match self.writer.take() {
            Some(writer) => writer,
            None => self.start(frame).map_err(Problem::encoder)?,
        };
        let opaque = if frame.layout().alpha == Alpha::Ignored { u8::MAX } else { 0 };
        let samples = match frame.layout().format {
            Format::Rgba16 => pixels::map(frame.bytes(), |[r, g, b, a]: [u16; 4]| {
                [r, g, b, a | u16::from_ne_bytes([opaque; 2])].map(u16::to_be_bytes)
            })
            .into_flattened()
            .into_flattened(),
            _ => pixels::map(frame.bytes(), |[r, g, b, a]: [u8; 4]| [r, g, b, a | opaque])
                .into_flattened(),
        };
        let (count, ticks) = delay(span, self.rate);
        writer.set_frame_delay(count, ticks).map_err(Problem::encoder)?;
        writer.write_image_data(&samples).map_err(Problem::encoder)?;
        self.writer = Some(writer);
        Ok(())
    }

    pub fn finish(mut self, frames: u32) -> Result<(), Problem> {
        self.writer.take().map_or(Ok(()), png::Writer::finish).map_err(Problem::encoder)?;
        self.file.seek(SeekFrom::Start(SIGNATURE.len() as u64))?;
        let mut source = Source::new(self.file);
        loop {
            let [l0, l1, l2, l3, name @ ..] = array::<8>(&mut source)?;
            if name == *b"acTL" {
                break;
            }
            source.seek_relative(i64::from(u32::from_be_bytes([l0, l1, l2, l3])) + 4)?;
        }
        let control = [*b"acTL", frames.to_be_bytes(), self.plays.to_be_bytes()];
        let mut checksum = flate2::Crc::new();
        checksum.update(control.as_flattened());
        let place = source.stream_position()?;
        let mut file = source.into_inner();
        file.seek(SeekFrom::Start(place))?;
        Ok(file.write_all([control[1], control[2], checksum.sum().to_be_bytes()].as_flattened())?)
    }
}

/// A delay as a count of ticks and the ticks in a second. It is exact if 16 bits allow that.
fn delay(span: Range<f64>, rate: FrameRate) -> (u16, u16) {
    let (length, own_ticks) = (span.end - span.start, rate.fraction().0);
    let is_exact = |ticks: &u32| (length * f64::from(*ticks) + 1e-4).fract() < 2e-4;
    let exact = [1000, own_ticks].into_iter().filter(is_exact).map(|ticks| (0.0..length, ticks));
    // Rounding both ends, and not the length, keeps errors from adding up.
    let rounded = [10_000, 1000, 100, 1].map(|ticks| (span.clone(), ticks));
    let fitting = exact.chain(rounded).find_map(|(span, ticks)| {
        let tick = |time: f64| (time * f64::from(ticks)).round() as u64;
        let count = (tick(span.end) - tick(span.start)).max(1);
        Some((count.try_into().ok()?, ticks.try_into().ok()?))
    });
    fitting.unwrap_or((u16::MAX, 1))
}
