//! OpenEXR, through the codec's block interface, so that samples go straight to their place.

use bytemuck::Pod;
use exr::block::reader::{ChunksReader, Reader};
use exr::block::writer::ChunksWriter;
use exr::block::{self, UncompressedBlock};
use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, Compression, LineOrder, SampleType};
use exr::meta::header::Header;
use glam::{I64Vec2, UVec2};
use half::f16;

use super::{Decoded, Sink, Source};
use crate::media::color::{ColorTag, Primaries};
use crate::media::{Problem, pixels};
use crate::{Alpha, Bitmap, Format, Layout};

/// For each channel of a bitmap, the channel of the file that fills it.
type Sources<const N: usize> = [Option<usize>; N];

pub fn decode(source: Source) -> Result<Decoded, Problem> {
    let reader = block::read(source, false).map_err(Problem::undecodable)?;
    let (part, sources) = find(&reader, color_channels)?;
    let header = &reader.headers()[part];
    let color = header.shared_attributes.chromaticities.map_or(ColorTag::None, |xy| {
        let points = [xy.red, xy.green, xy.blue, xy.white];
        ColorTag::Linear(Primaries::new(points.map(|Vec2(x, y)| (x, y))))
    });

    let is_half = |&channel: &usize| header.channels.list[channel].sample_type == SampleType::F16;
    let layout = |layout| pixels::with_alpha_if(sources[3].is_some(), layout);
    let bitmap = if sources.iter().flatten().all(is_half) {
        read_part::<f16, 4>(reader, part, sources, layout(Layout::HALF))
    } else {
        read_part::<f32, 4>(reader, part, sources, layout(Layout::FLOAT))
    }?;
    Ok(Decoded::new(bitmap, color, None))
}

pub fn decode_depth(source: Source) -> Result<Bitmap, Problem> {
    let reader = block::read(source, false).map_err(Problem::undecodable)?;
    let named_z = |names: &[String]| Some([Some(channel_in_any_layer(names, "Z")?)]);
    let (part, sources) = find(&reader, named_z)
        .or_else(|_| find(&reader, |names| color_channels(names).map(|[red, ..]| [red])))?;
    read_part::<f32, 1>(reader, part, sources, Layout::DEPTH)
}

/// The first part of the file among whose channel names `choose` finds what it needs.
fn find<const N: usize>(
    reader: &Reader<Source>,
    choose: impl Fn(&[String]) -> Option<Sources<N>>,
) -> Result<(usize, Sources<N>), Problem> {
    let names = |header: &Header| -> Vec<String> {
        header.channels.list.iter().map(|channel| channel.name.to_string()).collect()
    };
    let mut parts = reader.headers().iter().enumerate();
    parts
        .find_map(|(part, header)| Some((part, choose(&names(header))?)))
        .ok_or(Problem::Unsuitable("it has no RGB, luminance or single channel"))
}

/// Finds `R` itself, or else a renderer's main layer, or else the first such as `diffuse.R`.
fn channel_in_any_layer(names: &[String], channel: &str) -> Option<usize> {
    let ending = |suffix: String| names.iter().position(|name| name.ends_with(&suffix));
    (names.iter().position(|name| name == channel))
        .or_else(|| ending(format!(".Combined.{channel}")))
        .or_else(|| ending(format!(".{channel}")))
}

fn color_channels(names: &[String]) -> Option<Sources<4>> {
    let named = |wanted: &str| names.iter().position(|name| name == wanted);
    if names.len() == 1 {
        Some([Some(0), Some(0), Some(0), None])
    } else if let Some(red) = channel_in_any_layer(names, "R") {
        let layer = names[red].strip_suffix('R')?;
        Some(["R", "G", "B", "A"].map(|channel| named(&format!("{layer}{channel}"))))
    } else {
        // With chroma beside it, luminance alone would be the wrong picture.
        let luminance = named("Y").filter(|_| named("RY").is_none())?;
        Some([Some(luminance), Some(luminance), Some(luminance), named("A")])
    }
}

/// A bitmap's sample type, which takes a file's samples of any type.
trait Sample: Pod + Send + Sync + From<f16> {
    fn from_f32(value: f32) -> Self;
}

impl Sample for f16 {
    fn from_f32(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl Sample for f32 {
    fn from_f32(value: f32) -> Self {
        value
    }
}

/// Reads a part's largest level into its display window, which is zero where there is no data.
fn read_part<T: Sample, const N: usize>(
    reader: Reader<Source>,
    part: usize,
    sources: Sources<N>,
    layout: Layout,
) -> Result<Bitmap, Problem> {
    let header = reader.headers()[part].clone();
    let (display, data) = (header.shared_attributes.display_window, header.data_window());
    let extent = |Vec2(x, y): Vec2<usize>| UVec2::new(x as u32, y as u32);
    let corner = |Vec2(x, y): Vec2<i32>| I64Vec2::new(x.into(), y.into());
    let (size, offset) = (extent(display.size), corner(data.position) - corner(display.position));
    pixels::count(extent(data.size))?;
    let mut samples = bytemuck::zeroed_vec::<T>(pixels::count(size)? * N);

    let place = |block: UncompressedBlock| {
        for line in block.lines(&header.channels) {
            let start = extent(line.location.position).as_i64vec2() + offset;
            if !(0..size.y.into()).contains(&start.y) || start.x >= size.x.into() {
                continue;
            }
            let row_length = size.x as usize * N;
            let row = &mut samples[start.y as usize * row_length..][..row_length];
            let (row, hidden) = (&mut row[start.x.max(0) as usize * N..], -start.x.min(0) as usize);
            let channel = line.location.channel;
            let sample_type = header.channels.list[channel].sample_type;
            let bytes = line.value.get(hidden * sample_type.bytes_per_sample()..).unwrap_or(&[]);
            for slot in (0..N).filter(|&slot| sources[slot] == Some(channel)) {
                let pixels = row.as_chunks_mut::<N>().0;
                match sample_type {
                    SampleType::F16 => scatter(bytes, pixels, slot, <T as From<f16>>::from),
                    SampleType::F32 => scatter(bytes, pixels, slot, T::from_f32),
                    SampleType::U32 => scatter(bytes, pixels, slot, |n: u32| T::from_f32(n as f32)),
                }
            }
        }
    };
    for_each_block(reader, part, place).map_err(Problem::undecodable)?;
    Ok(pixels::bitmap(size, layout, samples))
}

fn for_each_block(
    reader: Reader<Source>,
    part: usize,
    mut visit: impl FnMut(UncompressedBlock),
) -> exr::error::UnitResult {
    // A pedantic look at the offset table catches a render that was stopped halfway.
    reader
        .filter_chunks(true, |_, _, block| block.layer == part && block.level == Vec2(0, 0))?
        .decompress_parallel(false, |_, block| {
            visit(block);
            Ok(())
        })
}

fn scatter<S: Pod, T, const N: usize>(
    bytes: &[u8],
    pixels: &mut [[T; N]],
    slot: usize,
    convert: impl Fn(S) -> T,
) {
    for (pixel, sample) in pixels.iter_mut().zip(bytes.chunks_exact(size_of::<S>())) {
        pixel[slot] = convert(bytemuck::pod_read_unaligned(sample));
    }
}

pub fn encode(bitmap: &Bitmap, sink: &mut Sink) -> Result<(), Problem> {
    match bitmap.layout().format {
        Format::RgbaF16 => write_part::<2>(bitmap, SampleType::F16, sink),
        _ => write_part::<4>(bitmap, SampleType::F32, sink),
    }
    .map_err(Problem::encoder)
}

fn write_part<const BYTES: usize>(
    bitmap: &Bitmap,
    sample_type: SampleType,
    sink: &mut Sink,
) -> exr::error::UnitResult {
    // A file lists its channels in alphabetical order.
    let channels = [("A", 3), ("B", 2), ("G", 1), ("R", 0)];
    let channels = &channels[usize::from(bitmap.layout().alpha == Alpha::Ignored)..];
    let descriptions =
        channels.iter().map(|&(name, _)| ChannelDescription::named(name, sample_type));
    let size = bitmap.size().as_usizevec2();
    let mut header = Header::new("".into(), (size.x, size.y), descriptions.collect())
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing);
    header.own_attributes.layer_name = None;

    let (pixels, _) = bitmap.bytes().as_chunks::<BYTES>().0.as_chunks::<4>();
    block::write(sink, [header].into_iter().collect(), true, |meta, writer| {
        let blocks = meta.collect_ordered_block_data(|block| {
            let list = &meta.headers[0].channels;
            UncompressedBlock::collect_block_data_from_lines(list, block, |line| {
                let row = &pixels[line.location.position.y() * size.x..];
                let (_, slot) = channels[line.location.channel];
                for (sample, pixel) in line.value.as_chunks_mut().0.iter_mut().zip(row) {
                    *sample = pixel[slot];
                }
            })
        });
        writer.on_progress(|_| {}).compress_all_blocks_parallel(&meta, blocks)
    })
}
