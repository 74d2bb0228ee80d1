//! Writing: the picture's part is packed anew, and the input's other parts are copied as they are.

use std::io::{Seek, SeekFrom, Write};

use exr::meta::attribute::{IntegerBounds, SampleType};
use rayon::prelude::*;
use vkfx_assets::Bitmap;

use super::attributes::{self, Attribute, HAS_DEEP_DATA, HAS_LONG_NAMES, HAS_PARTS, MAGIC};
use super::chunks::File;
use super::compose::{CHUNK_ROWS, Part};
use super::{color_channels, find};
use crate::Problem;
use crate::color::ColorTag;
use crate::still::{self, Carried, Sink};

const VERSION: u32 = 2;
const ZIP: u8 = 3;
/// This many chunks are compressed in parallel at a time.
const BATCH: usize = 64;

pub fn encode(bitmap: &Bitmap, carried: &Carried, sink: &mut Sink) -> Result<(), Problem> {
    let Some(original) = &carried.original else {
        return write(&Part::new(bitmap), 0, vec![Vec::new()], None, carried, sink);
    };
    let open = || File::open(still::open(&original.path)?.1);
    let (file, (_, mut headers)) =
        (open()?, attributes::read(&mut still::open(&original.path)?.1)?);
    let (index, sources) = find(&file, color_channels)?;
    let display = file.headers()[index].shared_attributes.display_window.size;
    if headers.len() != file.headers().len() {
        return Err(Problem::Unsuitable("its input has damaged headers"));
    }
    if !original.has_same_size {
        return write(&Part::new(bitmap), 0, vec![headers.swap_remove(index)], None, carried, sink);
    }
    if bitmap.size().as_usizevec2() != (display.x(), display.y()).into() {
        return Err(Problem::Unsuitable("its input has changed since it was read"));
    }
    let part = Part::over(bitmap, open()?, index, sources, original.in_place)?;
    write(&part, index, headers, Some(file), carried, sink)
}

/// Writes the picture as the part of this `index`, and takes any others from the `input`.
fn write(
    part: &Part,
    index: usize,
    mut headers: Vec<Vec<Attribute>>,
    mut input: Option<File>,
    carried: &Carried,
    sink: &mut Sink,
) -> Result<(), Problem> {
    let has_parts = headers.len() > 1;
    let is_carried =
        |a: &Attribute| carried.tags.native.iter().any(|kept| kept.bytes == a.to_bytes());
    for header in &mut headers {
        header.retain(|attribute| !attribute.is_optional() || is_carried(attribute));
        // All parts must name the same primaries.
        set_primaries(header, &carried.color);
    }
    describe(part, &mut headers[index], has_parts);

    let others = input.iter().flat_map(File::headers).enumerate().filter(|&(at, _)| at != index);
    let mut counts = vec![part.data.size.y().div_ceil(CHUNK_ROWS); headers.len()];
    let mut flags = VERSION | if has_parts { HAS_PARTS } else { 0 };
    let mut longest =
        part.channels.iter().map(|channel| channel.name.bytes().len()).max().unwrap_or(0);
    for (at, header) in others {
        counts[at] = header.chunk_count;
        flags |= if header.deep { HAS_DEEP_DATA } else { 0 };
        longest = header
            .channels
            .list
            .iter()
            .fold(longest, |n, channel| n.max(channel.name.bytes().len()));
    }
    if headers.iter().flatten().fold(longest, |n, attribute| n.max(attribute.name.len())) > 31 {
        flags |= HAS_LONG_NAMES;
    }
    sink.write_all([MAGIC, flags.to_le_bytes()].as_flattened())?;
    for header in &headers {
        header.iter().try_for_each(|attribute| sink.write_all(&attribute.to_bytes()))?;
        sink.write_all(&[0])?;
    }
    sink.write_all(&[0][..usize::from(has_parts)])?;

    // The table of the chunks' offsets is filled in last.
    let table_start = sink.stream_position()?;
    let (mut table, mut end) = (Vec::new(), table_start + 8 * counts.iter().sum::<usize>() as u64);
    sink.seek(SeekFrom::Start(end))?;
    let mut put = |chunk: &[u8]| -> Result<u64, Problem> {
        sink.write_all(chunk)?;
        end += chunk.len() as u64;
        Ok(end - chunk.len() as u64)
    };
    for at in 0..headers.len() {
        table.extend(match &mut input {
            Some(input) if at != index => input.copy_chunks(at, &mut put)?,
            _ => pack_chunks(part, has_parts.then_some(at), &mut put)?,
        });
    }
    sink.seek(SeekFrom::Start(table_start))?;
    Ok(table.iter().try_for_each(|offset| sink.write_all(&offset.to_le_bytes()))?)
}

fn pack_chunks(
    part: &Part,
    number: Option<usize>,
    put: &mut impl FnMut(&[u8]) -> Result<u64, Problem>,
) -> Result<Vec<u64>, Problem> {
    let (header, mut offsets) = (part.header(), Vec::new());
    for tops in Vec::from_iter((0..part.data.size.y()).step_by(CHUNK_ROWS)).chunks(BATCH) {
        let chunks = tops.par_iter().map(|&top| {
            let packed = part.chunk(&header, top)?;
            let place = [part.data.position.y() + top as i32, packed.len() as i32];
            let head = number.map(|number| number as i32).into_iter().chain(place);
            Ok([Vec::from_iter(head.flat_map(i32::to_le_bytes)), packed].concat())
        });
        for chunk in chunks.collect::<Result<Vec<_>, Problem>>()? {
            offsets.push(put(&chunk)?);
        }
    }
    Ok(offsets)
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn set_primaries(header: &mut Vec<Attribute>, color: &ColorTag) {
    header.retain(|attribute| !attribute.is("chromaticities"));
    if let ColorTag::Linear(primaries) = color {
        header.push(Attribute::new(
            "chromaticities",
            "chromaticities",
            floats(&primaries.coordinates()),
        ));
    }
}

/// Gives a header the attributes that the format requires.
fn describe(part: &Part, header: &mut Vec<Attribute>, has_parts: bool) {
    let window = |window: IntegerBounds| {
        let (first, last) = (window.position, window.max());
        [first.x(), first.y(), last.x(), last.y()].map(i32::to_le_bytes).concat()
    };
    let mut channels = Vec::new();
    for channel in &part.channels {
        let kind: i32 = match channel.sample_type {
            SampleType::U32 => 0,
            SampleType::F16 => 1,
            SampleType::F32 => 2,
        };
        // After the type come a hint for lossy packing, and the steps between samples.
        channels.extend(
            [channel.name.bytes(), &[0], &[kind, 0, 1, 1].map(i32::to_le_bytes).concat()].concat(),
        );
    }
    channels.push(0);

    header.retain(|attribute| !attribute.describes_storage());
    let mut required = vec![
        Attribute::new("channels", "chlist", channels),
        Attribute::new("compression", "compression", [ZIP]),
        Attribute::new("dataWindow", "box2i", window(part.data)),
        Attribute::new("displayWindow", "box2i", window(part.display)),
        Attribute::new("lineOrder", "lineOrder", [0]),
        Attribute::new("pixelAspectRatio", "float", floats(&[1.0])),
        Attribute::new("screenWindowCenter", "v2f", floats(&[0.0; 2])),
        Attribute::new("screenWindowWidth", "float", floats(&[1.0])),
        Attribute::new("type", "string", "scanlineimage"),
    ];
    let count = part.data.size.y().div_ceil(CHUNK_ROWS) as i32;
    required.extend(has_parts.then(|| Attribute::new("chunkCount", "int", count.to_le_bytes())));
    required.retain(|attribute| header.iter().all(|given| given.name != attribute.name));
    header.extend(required);
    header.sort_by(|a, b| a.name.cmp(&b.name));
}
