//! OpenEXR: chooses the part and the channels that form the picture, and decodes them into the display
//! window.

mod attributes;
mod buffer;
mod chroma;
mod chunks;
mod compose;
mod deep;
mod inventory;
mod unpack;
mod write;

use std::io::Seek;

use bytemuck::Pod;
use exr::math::Vec2;
use exr::meta::attribute::{IntegerBounds, SampleType};
use exr::meta::header::Header;
use glam::{I64Vec2, UVec2};
use half::f16;
use rayon::prelude::*;

pub use self::buffer::decode_buffer;
use self::chunks::{File, damaged};
use self::unpack::Line;
pub use self::write::encode;
use vkfx_assets::{Alpha, Bitmap, Format, Layout};

use super::{Decoded, Metadata, Source};
use crate::color::{Chromaticities, ColorTag};
use crate::{Problem, pixels};

/// For each channel of a bitmap, the channel of the file that fills it.
type Sources<const N: usize> = [Option<usize>; N];

pub fn header(source: Source) -> Result<super::Header, Problem> {
    let file = File::open(source)?;
    // A file that only holds depth among other data still has a size.
    let (part, sources) = find(&file, color_channels).unwrap_or((0, [None; 4]));
    let header = file.headers().get(part).ok_or_else(|| damaged("its count of parts"))?;
    let Vec2(width, height) = header.shared_attributes.display_window.size;
    let stored = if are_halves(header, sources) { Format::RgbaF16 } else { Format::RgbaF32 };
    Ok(super::Header::still(UVec2::new(width as u32, height as u32), stored))
}

fn are_halves(header: &Header, sources: Sources<4>) -> bool {
    sources.iter().flatten().all(|&at| header.channels.list[at].sample_type == SampleType::F16)
}

pub fn decode(mut source: Source) -> Result<Decoded, Problem> {
    let attributes = attributes::read(&mut source);
    source.rewind()?;
    let file = File::open(source)?;
    let (part, sources) = find(&file, color_channels)?;
    let (_, attributes) = attributes.map_err(Problem::undecodable)?;
    // Validate the windows first, because the metadata code computes their ends, which could overflow.
    let windows =
        [file.headers()[part].data_window(), file.headers()[part].shared_attributes.display_window];
    windows.iter().try_for_each(|window| window.validate(None)).map_err(Problem::undecodable)?;
    let metadata = inventory::metadata(file.headers(), attributes, part, sources);
    let header = &file.headers()[part];
    let primaries = header.shared_attributes.chromaticities.map(|xy| {
        Chromaticities::new([xy.red, xy.green, xy.blue, xy.white].map(|Vec2(x, y)| (x, y)))
    });

    let layout = |layout| pixels::with_alpha_if(sources[3].is_some(), layout);
    let bitmap = if chroma::is_used(header) {
        let mut canvas = Canvas::<f16, 4>::new(header)?;
        let bounds = IntegerBounds::from_dimensions(header.layer_size);
        let weights = primaries.unwrap_or(Chromaticities::REC_709).luminances();
        canvas.put_pixels(bounds, &chroma::read(file, part, weights)?);
        Ok(canvas.finish(layout(Layout::HALF)))
    } else if channel_named(header, "RY").is_some() && sources[0] == channel_named(header, "Y") {
        Err(Problem::Unsuitable("its chroma is not `RY` and `BY` in every other row and column"))
    } else if are_halves(header, sources) {
        read_part::<f16, 4>(file, part, sources, layout(Layout::HALF))
    } else {
        read_part::<f32, 4>(file, part, sources, layout(Layout::FLOAT))
    }?;
    let color = primaries.map_or(ColorTag::None, ColorTag::Linear);
    Ok(Decoded::new(bitmap, Metadata { color, ..metadata }))
}

/// The first part of the file among whose channel names `choose` finds what it needs.
fn find<const N: usize>(
    file: &File,
    choose: impl Fn(&[String]) -> Option<Sources<N>>,
) -> Result<(usize, Sources<N>), Problem> {
    let mut parts = file.headers().iter().enumerate();
    parts
        .find_map(|(part, header)| Some((part, choose(&channel_names(header))?)))
        .ok_or(Problem::Unsuitable("it has no RGB, luminance or single channel"))
}

fn channel_names(header: &Header) -> Vec<String> {
    header.channels.list.iter().map(|channel| channel.name.to_string()).collect()
}

fn channel_named(header: &Header, name: &str) -> Option<usize> {
    header.channels.list.iter().position(|channel| channel.name == *name)
}

/// Finds a name as it is written, or else in any letter case.
fn position(names: &[String], wanted: &str) -> Option<usize> {
    let in_any_case = || names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    names.iter().position(|name| name == wanted).or_else(in_any_case)
}

/// Finds a channel such as `R`. It prefers the bare name, then a renderer's `Combined` layer, then the first
/// layer that has the channel, such as `diffuse.R`.
fn channel_in_any_layer(names: &[String], channel: &str) -> Option<usize> {
    let ending = |suffix: String| names.iter().position(|name| name.ends_with(&suffix));
    position(names, channel)
        .or_else(|| ending(format!(".Combined.{channel}")))
        .or_else(|| ending(format!(".{channel}")))
        .or_else(|| ending(format!(".{}", channel.to_lowercase())))
}

fn color_channels(names: &[String]) -> Option<Sources<4>> {
    let in_layer = |red: usize, channels: [&str; 4]| {
        let layer = &names[red][..names[red].len() - channels[0].len()];
        channels.map(|channel| position(names, &format!("{layer}{channel}")))
    };
    if names.len() == 1 {
        Some([Some(0), Some(0), Some(0), None])
    } else if let Some(red) = channel_in_any_layer(names, "R") {
        Some(in_layer(red, ["R", "G", "B", "A"]))
    } else if let Some(red) = channel_in_any_layer(names, "red") {
        Some(in_layer(red, ["red", "green", "blue", "alpha"]))
    } else {
        let luminance = position(names, "Y")?;
        Some([Some(luminance), Some(luminance), Some(luminance), position(names, "A")])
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

/// Reads a part's largest level.
fn read_part<T: Sample, const N: usize>(
    file: File,
    part: usize,
    sources: Sources<N>,
    layout: Layout,
) -> Result<Bitmap, Problem> {
    let header = &file.headers()[part].clone();
    let mut canvas = Canvas::<T, N>::new(header)?;
    if sources.iter().flatten().any(|&c| header.channels.list[c].sampling != Vec2(1, 1)) {
        return Err(Problem::Unsuitable("only chroma may be subsampled"));
    }
    if header.deep {
        let flatten = |chunk| deep::flatten(header, sources, chunk);
        file.for_each_chunk(part, flatten, |bounds, pixels| canvas.put_pixels(bounds, &pixels))?;
    } else {
        let place = |bounds: IntegerBounds, bytes: Vec<u8>| {
            for (y, channel, line) in unpack::lines(header, bounds, &bytes) {
                for slot in (0..N).filter(|&slot| sources[slot] == Some(channel)) {
                    canvas.put_line(Vec2(bounds.position.x(), y as i32), slot, line);
                }
            }
        };
        file.for_each_chunk(part, |chunk| unpack::flat(header, chunk), place)?;
    }
    Ok(canvas.finish(layout))
}

/// A part's display window, which is zero where there is no data.
struct Canvas<T, const N: usize> {
    size: UVec2,
    /// The origin of the data window, relative to the display window.
    offset: I64Vec2,
    samples: Vec<T>,
}

impl<T: Sample, const N: usize> Canvas<T, N> {
    fn new(header: &Header) -> Result<Self, Problem> {
        let (display, data) = (header.shared_attributes.display_window, header.data_window());
        data.validate(None).map_err(Problem::undecodable)?;
        let extent = |Vec2(x, y): Vec2<usize>| UVec2::new(x as u32, y as u32);
        pixels::count(extent(data.size))?;
        let divides = |Vec2(x, y): Vec2<usize>| {
            data.size.x().is_multiple_of(x) && data.size.y().is_multiple_of(y)
        };
        let only_whole = header.deep || header.blocks.has_tiles();
        let mut samplings = header.channels.list.iter().map(|channel| channel.sampling);
        if !samplings.all(|steps| steps == Vec2(1, 1) || (divides(steps) && !only_whole)) {
            return Err(damaged("a channel's sampling"));
        }
        let (size, offset) = (extent(display.size), point(data.position) - point(display.position));
        Ok(Self { size, offset, samples: pixels::zeroed(pixels::count(size)? * N)? })
    }

    /// The canvas row from `place`, a position in the data window, to the right edge. Also returns how many
    /// input pixels to skip because they lie left of the display window.
    fn row_from(&mut self, place: Vec2<i32>) -> (&mut [[T; N]], usize) {
        let (start, width) = (point(place) + self.offset, self.size.x as usize);
        if !(0..self.size.y.into()).contains(&start.y) || start.x >= self.size.x.into() {
            return (&mut [], 0);
        }
        let row = &mut self.samples.as_chunks_mut().0[start.y as usize * width..][..width];
        (&mut row[start.x.max(0) as usize..], -start.x.min(0) as usize)
    }

    fn put_line(&mut self, place: Vec2<i32>, slot: usize, Line { sample_type, bytes }: Line) {
        let (pixels, hidden) = self.row_from(place);
        let bytes = bytes.get(hidden * sample_type.bytes_per_sample()..).unwrap_or(&[]);
        match sample_type {
            SampleType::F16 => scatter(bytes, pixels, slot, <T as From<f16>>::from),
            SampleType::F32 => scatter(bytes, pixels, slot, T::from_f32),
            SampleType::U32 => scatter(bytes, pixels, slot, |n: u32| T::from_f32(n as f32)),
        }
    }

    fn put_pixels(&mut self, bounds: IntegerBounds, pixels: &[[f32; N]]) {
        for (y, row) in (0..).zip(pixels.chunks(bounds.size.x())) {
            let (to, hidden) = self.row_from(bounds.position + Vec2(0, y));
            to.iter_mut().zip(row.iter().skip(hidden)).for_each(|(to, p)| *to = p.map(T::from_f32));
        }
    }

    fn finish(mut self, layout: Layout) -> Bitmap {
        if N == 4 && layout.alpha == Alpha::Ignored {
            // A mask reads a bitmap's stored alpha, whatever its layout says.
            let (pixels, one) = (self.samples.as_chunks_mut::<N>().0, T::from_f32(1.0));
            pixels.par_iter_mut().for_each(|pixel| pixel[N - 1] = one);
        }
        pixels::bitmap(self.size, layout, self.samples)
    }
}

fn point(Vec2(x, y): Vec2<i32>) -> I64Vec2 {
    I64Vec2::new(x.into(), y.into())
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
