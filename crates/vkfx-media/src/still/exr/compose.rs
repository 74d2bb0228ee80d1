//! Assembles the OpenEXR part that holds the rendered picture, from the bitmap and the input's other
//! channels.

use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::{
    ChannelDescription, Compression, IntegerBounds, LineOrder, SampleType, Text,
};
use exr::meta::header::Header;
use half::f16;
use vkfx_assets::{Alpha, Bitmap, Format};

use super::chunks::File;
use super::unpack::{self, Line};
use super::{Sources, inventory};
use crate::{Problem, pixels};

/// The number of scan lines in a ZIP16 chunk.
pub const CHUNK_ROWS: usize = 16;
const COMPRESSION: Compression = Compression::ZIP16;

pub struct Channel {
    pub name: Text,
    pub sample_type: SampleType,
    /// The bitmap's channel that fills the display window.
    slot: Option<usize>,
    /// The input channel that supplies the samples which the bitmap does not.
    old: Option<usize>,
}

pub struct Part<'a> {
    bitmap: &'a Bitmap,
    pub display: IntegerBounds,
    pub data: IntegerBounds,
    /// In alphabetical order, as a file lists them.
    pub channels: Vec<Channel>,
    old_data: IntegerBounds,
    /// Each of the input's channels over its data window, or nothing where it is not needed.
    planes: Vec<(SampleType, Vec<u8>)>,
}

impl<'a> Part<'a> {
    /// The picture alone, as `R`, `G`, `B` and `A`.
    pub fn new(bitmap: &'a Bitmap) -> Self {
        let size = bitmap.size().as_usizevec2();
        let window = IntegerBounds::from_dimensions((size.x, size.y));
        let mut part = Self {
            bitmap,
            display: window,
            data: window,
            channels: Vec::new(),
            old_data: window,
            planes: Vec::new(),
        };
        let count = if bitmap.layout().alpha == Alpha::Ignored { 3 } else { 4 };
        (0..count).for_each(|slot| part.add_slot(["R", "G", "B", "A"][slot].into(), slot, None));
        part
    }

    /// Combines the picture with the other channels and the overscan of the input part that it was read from.
    ///
    /// When the input is overwritten (`in_place`), the picture keeps its channel names. Otherwise it is
    /// written as `R`, `G`, `B` and `A`, and a named layer that it was read from is kept unchanged.
    pub fn over(
        bitmap: &'a Bitmap,
        file: File,
        index: usize,
        sources: Sources<4>,
        in_place: bool,
    ) -> Result<Self, Problem> {
        let header = &file.headers()[index].clone();
        let (display, old_data) = (header.shared_attributes.display_window, header.data_window());
        let mut part = Self { display, data: display, old_data, ..Self::new(bitmap) };
        if !inventory::is_plain(header) {
            return Ok(part);
        }
        part.choose_channels(header, sources, in_place);

        let has_others = part.channels.iter().any(|channel| channel.slot.is_none());
        let keeps_window =
            (in_place || has_others) && part.is_blank_outside(old_data, sources[3].is_some());
        let (start, end) =
            (display.position.min(old_data.position), display.end().max(old_data.end()));
        let union = Vec2(end.x().abs_diff(start.x()), end.y().abs_diff(start.y()));
        part.data = if keeps_window {
            old_data
        } else {
            IntegerBounds::new(start, (union.x() as usize, union.y() as usize))
        };
        pixels::count(glam::uvec2(part.data.size.x() as u32, part.data.size.y() as u32))?;
        if !inventory::has_overscan(header) {
            part.channels.iter_mut().filter(|c| c.slot.is_some()).for_each(|c| c.old = None);
        }
        part.load_planes(file, index, header)?;
        Ok(part)
    }

    fn choose_channels(&mut self, header: &Header, sources: Sources<4>, in_place: bool) {
        let name = |index: usize| header.channels.list[index].name.clone();
        let (is_grey, first) = (sources[0] == sources[1], name(sources[0].unwrap_or_default()));
        let is_color =
            |name: &Text| ["R", "G", "B", "A", "Y"].iter().any(|c| name.eq_case_insensitive(c));
        let keeps_names = in_place && (!is_grey || self.all(|_, p| p[0] == p[1] && p[1] == p[2]));
        let needs_alpha = !in_place || sources[3].is_some() || !self.all(|_, p| p[3] == 1.0);
        let count = self.channels.len().min(if needs_alpha { 4 } else { 3 });

        self.channels.clear();
        for slot in (0..count).filter(|&slot| !(keeps_names && is_grey && (slot == 1 || slot == 2)))
        {
            let usual = ["R", "G", "B", "A"][slot];
            let layer =
                first.to_string().rsplit_once('.').map(|(layer, _)| format!("{layer}.{usual}"));
            let new =
                layer.filter(|_| keeps_names).and_then(Text::new_or_none).unwrap_or(usual.into());
            let name = sources[slot].filter(|_| keeps_names).map_or(new, name);
            self.add_slot(name, slot, sources[slot]);
        }
        for (index, ChannelDescription { name, sample_type, .. }) in
            header.channels.list.iter().enumerate()
        {
            let is_replaced = sources.contains(&Some(index)) && (keeps_names || is_color(name));
            if !is_replaced {
                // If the names collide, keep the input's unread channel and drop the generated one, such as
                // an added alpha.
                self.channels.retain(|channel| channel.name != *name);
                self.channels.push(Channel {
                    name: name.clone(),
                    sample_type: *sample_type,
                    slot: None,
                    old: Some(index),
                });
            }
        }
        self.channels.sort_by(|a, b| a.name.bytes().cmp(b.name.bytes()));
    }

    fn add_slot(&mut self, name: Text, slot: usize, old: Option<usize>) {
        let is_half = self.bitmap.layout().format == Format::RgbaF16;
        let sample_type = if is_half { SampleType::F16 } else { SampleType::F32 };
        self.channels.insert(0, Channel { name, sample_type, slot: Some(slot), old });
        self.channels.sort_by(|a, b| a.name.bytes().cmp(b.name.bytes()));
    }

    fn all(&self, holds: impl Fn(Vec2<i32>, [f32; 4]) -> bool) -> bool {
        let width = self.bitmap.size().x as usize;
        let place =
            |index: usize| self.display.position + Vec2(index % width, index / width).to_i32();
        self.bitmap.values().enumerate().all(|(index, pixel)| holds(place(index), pixel.into()))
    }

    /// Whether every pixel outside `window` equals what a reader fills in where a file has no data.
    fn is_blank_outside(&self, window: IntegerBounds, has_alpha: bool) -> bool {
        let blank = [0.0, 0.0, 0.0, f32::from(!has_alpha)];
        let is_inside = |at| window.contains(IntegerBounds::new(at, (1, 1)));
        window.contains(self.display) || self.all(|at, pixel| is_inside(at) || pixel == blank)
    }

    fn load_planes(&mut self, file: File, index: usize, header: &Header) -> Result<(), Problem> {
        for (index, ChannelDescription { sample_type, .. }) in
            header.channels.list.iter().enumerate()
        {
            let is_needed = self.channels.iter().any(|channel| channel.old == Some(index));
            let bytes =
                usize::from(is_needed) * header.layer_size.area() * sample_type.bytes_per_sample();
            self.planes.push((*sample_type, pixels::zeroed(bytes)?));
        }
        if self.planes.iter().all(|(_, plane)| plane.is_empty()) {
            return Ok(());
        }
        let place = |bounds: IntegerBounds, bytes: Vec<u8>| {
            for (y, channel, line) in unpack::lines(header, bounds, &bytes) {
                let start = y * header.layer_size.x() + bounds.position.x() as usize;
                let start = start * line.sample_type.bytes_per_sample();
                if let Some(to) = self.planes[channel].1.get_mut(start..start + line.bytes.len()) {
                    to.copy_from_slice(line.bytes);
                }
            }
        };
        file.for_each_chunk(index, |chunk| unpack::flat(header, chunk), place)
    }

    /// The header that the codec needs in order to pack a chunk.
    pub fn header(&self) -> Header {
        let channels =
            self.channels.iter().map(|c| ChannelDescription::named(c.name.clone(), c.sample_type));
        Header::new("".into(), self.data.size, channels.collect()).with_encoding(
            COMPRESSION,
            BlockDescription::ScanLines,
            LineOrder::Increasing,
        )
    }

    /// The packed samples of the chunk that starts at this row of the data window.
    pub fn chunk(&self, header: &Header, top: usize) -> Result<Vec<u8>, Problem> {
        let (width, rows) = (self.data.size.x(), CHUNK_ROWS.min(self.data.size.y() - top));
        let mut bytes = pixels::zeroed(width * rows * header.channels.bytes_per_pixel)?;
        let mut rest = &mut bytes[..];
        for y in (self.data.position.y() + top as i32..).take(rows) {
            for channel in &self.channels {
                let line = rest.split_off_mut(..width * channel.sample_type.bytes_per_sample());
                self.fill(channel, y, line.expect("the chunk has room for all its lines"));
            }
        }
        let bounds = IntegerBounds::new((0, top as i32), (width, rows));
        COMPRESSION.compress_image_section_to_le(header, bytes, bounds).map_err(Problem::encoder)
    }

    fn fill(&self, channel: &Channel, y: i32, line: &mut [u8]) {
        let bytes = channel.sample_type.bytes_per_sample();
        let store = |to: &mut [u8], value: f32| match channel.sample_type {
            SampleType::F16 => to.copy_from_slice(&f16::from_f32(value).to_ne_bytes()),
            _ => to.copy_from_slice(&value.to_ne_bytes()),
        };
        if let Some((to, from)) = self.overlap(self.old_data, y) {
            let to = &mut line[to.start * bytes..to.end * bytes];
            match channel.old.map(|old| &self.planes[old]) {
                Some((kind, plane)) if *kind == channel.sample_type => {
                    to.copy_from_slice(&plane[from * bytes..][..to.len()]);
                }
                Some((sample_type, plane)) => {
                    let old = Line { sample_type: *sample_type, bytes: plane };
                    (from..).zip(to.chunks_mut(bytes)).for_each(|(at, to)| store(to, old.get(at)));
                }
                // Pixels outside the display window of a file with no alpha are opaque.
                None if channel.slot == Some(3) => {
                    to.chunks_mut(bytes).for_each(|to| store(to, 1.0))
                }
                None => {}
            }
        }
        if let (Some(slot), Some((to, from))) = (channel.slot, self.overlap(self.display, y)) {
            let (to, from) = (
                &mut line[to.start * bytes..to.end * bytes],
                &self.bitmap.bytes()[from * 4 * bytes..],
            );
            if bytes == 2 { gather::<2>(to, from, slot) } else { gather::<4>(to, from, slot) }
        }
    }

    /// The columns of the data window that another window covers in a row, and the index of the
    /// first such pixel among those of that window.
    fn overlap(&self, window: IntegerBounds, y: i32) -> Option<(std::ops::Range<usize>, usize)> {
        let start = window.position.x().max(self.data.position.x());
        let end = window.end().x().min(self.data.end().x());
        (start < end && (window.position.y()..window.end().y()).contains(&y)).then(|| {
            let column = |x: i32, of: IntegerBounds| x.abs_diff(of.position.x()) as usize;
            let row = y.abs_diff(window.position.y()) as usize;
            (
                column(start, self.data)..column(end, self.data),
                row * window.size.x() + column(start, window),
            )
        })
    }
}

fn gather<const BYTES: usize>(line: &mut [u8], rgba: &[u8], slot: usize) {
    let (pixels, _) = rgba.as_chunks::<BYTES>().0.as_chunks::<4>();
    line.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(sample, pixel)| *sample = pixel[slot]);
}
