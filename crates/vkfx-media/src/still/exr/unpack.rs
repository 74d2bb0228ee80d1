//! Decompresses a chunk into lines of samples.
//!
//! The `exr` crate assumes that every channel has one sample in every pixel. For subsampled or deep data, it
//! is given a made-up header that implies the correct decompressed size.

use exr::math::Vec2;
use exr::meta::attribute::{ChannelDescription, Compression, IntegerBounds, SampleType};
use exr::meta::header::Header;
use half::f16;

use super::chunks::{Chunk, damaged};
use crate::Problem;

/// One channel's samples in one row.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub sample_type: SampleType,
    pub bytes: &'a [u8],
}

impl Line<'_> {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.sample_type.bytes_per_sample()
    }

    pub fn get(&self, index: usize) -> f32 {
        let bytes = self.bytes;
        match self.sample_type {
            SampleType::F16 => f16::from_ne_bytes(bytes.as_chunks().0[index]).into(),
            SampleType::F32 => f32::from_ne_bytes(bytes.as_chunks().0[index]),
            SampleType::U32 => u32::from_ne_bytes(bytes.as_chunks().0[index]) as f32,
        }
    }
}

/// The row, the channel and the length in bytes of each line of a flat chunk, in order.
fn lengths(header: &Header, bounds: IntegerBounds) -> impl Iterator<Item = [usize; 3]> {
    let rows = (bounds.position.y() as usize..).take(bounds.size.y());
    rows.flat_map(move |y| {
        let channels = header.channels.list.iter().enumerate();
        channels.filter(move |(_, c)| y.is_multiple_of(c.sampling.y())).map(move |(index, c)| {
            [y, index, bounds.size.x() / c.sampling.x() * c.sample_type.bytes_per_sample()]
        })
    })
}

/// The row and the channel of each line in what [`flat`] returned.
pub fn lines<'a>(
    header: &'a Header,
    bounds: IntegerBounds,
    mut rest: &'a [u8],
) -> impl Iterator<Item = (usize, usize, Line<'a>)> {
    lengths(header, bounds).map(move |[y, channel, length]| {
        let bytes = rest.split_off(..length).expect("the chunk has all its lines");
        (y, channel, Line { sample_type: header.channels.list[channel].sample_type, bytes })
    })
}

pub fn flat(header: &Header, chunk: Chunk) -> Result<Vec<u8>, Problem> {
    let Chunk { bounds, samples, unpacked_bytes, .. } = chunk;
    let length: usize = lengths(header, bounds).map(|[.., length]| length).sum();
    match header.compression {
        _ if length as u64 == unpacked_bytes => decompress(header, samples, bounds),
        _ if length == samples.len() => Ok(samples),
        Compression::B44 | Compression::B44A => planes_of_blocks(header, &samples, bounds),
        Compression::PIZ | Compression::PXR24 | Compression::DWAA(_) | Compression::DWAB(_)
            if length.is_multiple_of(bounds.size.area()) =>
        {
            let mut header = header.clone();
            header.channels.bytes_per_pixel = length / bounds.size.area();
            decompress(&header, samples, bounds)
        }
        compression => bytes(compression, samples, length),
    }
}

/// Decompresses with a method that treats data as plain bytes (RLE or ZIP). `length`, the decompressed size,
/// must be even.
pub fn bytes(method: Compression, packed: Vec<u8>, length: usize) -> Result<Vec<u8>, Problem> {
    use Compression::{RLE, Uncompressed, ZIP1, ZIP16};
    match method {
        _ if packed.len() == length => Ok(packed),
        Uncompressed => Err(damaged("a chunk's length")),
        RLE | ZIP1 | ZIP16 => {
            let channel = ChannelDescription::named("Y", SampleType::F16);
            one_channel(method, channel, packed, Vec2(length / size_of::<f16>(), 1))
        }
        _ => Err(Problem::undecodable(format_args!("{method} of deep or subsampled channels"))),
    }
}

/// B44 packs one whole channel after another, and so they can be unpacked singly.
fn planes_of_blocks(
    header: &Header,
    mut rest: &[u8],
    bounds: IntegerBounds,
) -> Result<Vec<u8>, Problem> {
    /// A block of 4×4 samples takes 14 bytes, or 3 if its third is at least this.
    const FLAT_BLOCK: u8 = 13 << 2;
    let cut_short = || damaged("a chunk's length");
    let mut planes = Vec::new();
    for channel in &header.channels.list {
        let size = channel.subsampled_resolution(bounds.size);
        let raw = size.area() * channel.sample_type.bytes_per_sample();
        if channel.sample_type != SampleType::F16 {
            planes.push(rest.split_off(..raw).ok_or_else(cut_short)?.to_vec());
            continue;
        }
        let mut blocks = 0..size.x().div_ceil(4) * size.y().div_ceil(4);
        let next = |at: usize, _| Some(at + if *rest.get(at + 2)? < FLAT_BLOCK { 14 } else { 3 });
        let packed = blocks.try_fold(0, next).and_then(|length| rest.split_off(..length));
        let mut packed = packed.ok_or_else(cut_short)?.to_vec();
        // The codec treats data of exactly the raw length as uncompressed, so add a byte of padding.
        packed.extend((packed.len() == raw).then_some(0));
        let whole = ChannelDescription { sampling: Vec2(1, 1), ..channel.clone() };
        planes.push(one_channel(header.compression, whole, packed, size)?);
    }
    let mut planes: Vec<_> = planes.iter().map(Vec::as_slice).collect();
    let lines = lengths(header, bounds).map(|[_, c, length]| planes[c].split_off(..length));
    Ok(lines.collect::<Option<Vec<_>>>().ok_or_else(cut_short)?.concat())
}

fn one_channel(
    compression: Compression,
    channel: ChannelDescription,
    packed: Vec<u8>,
    size: Vec2<usize>,
) -> Result<Vec<u8>, Problem> {
    let mut header = Header::new("".into(), size, [channel].into_iter().collect());
    (header.compression, header.blocks) = (compression, exr::meta::BlockDescription::ScanLines);
    decompress(&header, packed, IntegerBounds::from_dimensions(size))
}

fn decompress(header: &Header, packed: Vec<u8>, bounds: IntegerBounds) -> Result<Vec<u8>, Problem> {
    let unpacked =
        header.compression.decompress_image_section_from_le(header, packed, bounds, false);
    unpacked.map_err(Problem::undecodable)
}
