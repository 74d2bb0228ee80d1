//! Writing, through the codec's interface for directories, so that strips are packed on all cores.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use tiff::encoder::TiffEncoder;
use tiff::tags::{Tag, Type};
use tiff::{Directory, TiffResult};
use vkfx_assets::{Alpha, Bitmap, Format};

use super::{
    BITS_PER_SAMPLE, COMPRESSION, EXTRA_SAMPLES, HEIGHT, ICC_PROFILE, IPTC, PHOTOMETRIC, PHOTOSHOP,
    PLANAR, PREDICTOR, SAMPLE_FORMAT, SAMPLES_PER_PIXEL, WIDTH, XMP,
};
use crate::still::metadata::Density;
use crate::still::metadata::ifd::{ASCII, BYTE, Field, LONG, SHORT};
use crate::still::{Carried, Sink};
use crate::{Problem, pixels};

const STRIP_BYTES: usize = 1 << 18;
const UNDEFINED: u16 = 7;
const DEFLATE: u16 = 8;
const YCBCR_POSITIONING: u16 = 531;
/// The length of the header, which a block of EXIF shares with a TIFF file.
const HEADER_BYTES: usize = 8;

pub fn encode(bitmap: &Bitmap, carried: &Carried, sink: &mut Sink) -> Result<(), Problem> {
    write(bitmap, carried, sink).map_err(Problem::encoder)
}

fn write(
    bitmap: &Bitmap,
    Carried { color, tags, .. }: &Carried,
    sink: &mut Sink,
) -> TiffResult<()> {
    let (size, layout) = (bitmap.size(), bitmap.layout());
    let (sample_bytes, is_float) =
        (layout.format.bytes_per_pixel() / 4, layout.format == Format::RgbaF32);
    let channels = if pixels::is_opaque(bitmap) { 3 } else { 4 };
    let row_bytes = size.x as usize * 4 * sample_bytes;
    let rows = STRIP_BYTES.div_ceil(row_bytes);
    let strips = bitmap.bytes().par_chunks(rows * row_bytes);
    let strips = strips.map(|strip| pack(strip, row_bytes, sample_bytes, channels));
    let strips = strips.collect::<io::Result<Vec<_>>>()?;

    let mut exif = tags.exif.clone().unwrap_or_default();
    if exif.density().is_none() {
        exif.set_density(Density { pixels: glam::DVec2::ONE, is_per_inch: false });
    }
    let mut root = std::mem::take(&mut exif.root);
    root.take(YCBCR_POSITIONING);
    let shorts = |tag, values: &[u16]| Field::new(tag, SHORT, bytemuck::cast_slice(values));
    root.set(Field::new(WIDTH, LONG, size.x.to_ne_bytes()));
    root.set(Field::new(HEIGHT, LONG, size.y.to_ne_bytes()));
    root.set(shorts(BITS_PER_SAMPLE, &[8 * sample_bytes as u16; 4][..channels]));
    root.set(shorts(SAMPLE_FORMAT, &[if is_float { 3 } else { 1 }; 4][..channels]));
    root.set(shorts(SAMPLES_PER_PIXEL, &[channels as u16]));
    root.set(shorts(COMPRESSION, &[DEFLATE]));
    root.set(shorts(PREDICTOR, &[if is_float { 1 } else { 2 }]));
    root.set(shorts(PHOTOMETRIC, &[2]));
    root.set(shorts(PLANAR, &[1]));
    if channels == 4 {
        root.set(shorts(
            EXTRA_SAMPLES,
            &[if layout.alpha == Alpha::Premultiplied { 1 } else { 2 }],
        ));
    }
    root.fields.extend(color.to_icc().map(|profile| Field::new(ICC_PROFILE, UNDEFINED, profile)));
    root.fields.extend(tags.xmp.iter().map(|xmp| Field::new(XMP, BYTE, xmp.bytes())));
    if let Some(iptc) = tags.photoshop.iptc() {
        // Readers expect these bytes to be declared as 32-bit numbers.
        root.set(Field::new(IPTC, LONG, [iptc, &[0; 3][..iptc.len().wrapping_neg() % 4]].concat()));
    }
    if !tags.photoshop.is_empty() {
        root.set(Field::new(PHOTOSHOP, BYTE, tags.photoshop.to_bytes()));
    }

    let mut encoder = TiffEncoder::new(sink)?;
    let mut page = encoder.image_directory()?;
    // Write the EXIF directories directly after the header, so that the offsets within the block are also
    // valid in the file.
    exif.big_endian = cfg!(target_endian = "big");
    let (block, pointers) = exif.lay_out();
    if !pointers.is_empty() {
        page.write_data(&block[HEADER_BYTES..])?;
    }
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for strip in strips {
        offsets.push(u32::try_from(page.write_data(&strip[..])?)?);
        lengths.push(strip.len() as u32);
    }
    // Values and directories must start at even offsets.
    let align = |page: &mut tiff::encoder::DirectoryEncoder<_, _>| -> TiffResult<()> {
        let odd = page.write_data(&[0_u8; 0][..])? as usize % 2;
        page.write_data(&[0_u8][..odd]).map(drop)
    };
    let mut entries = Directory::empty();
    for Field { tag, kind, bytes, .. } in root.fields.into_iter().chain(pointers) {
        align(&mut page)?;
        // Only the UTF-8 of Exif 3.0 is unknown to TIFF, whose readers take it as text all the same.
        let kind = Type::from_u16(kind).or(Type::from_u16(ASCII)).expect("ASCII is a type");
        entries.extend([(Tag::from_u16_exhaustive(tag), page.write_entry_bytes(kind, &bytes)?)]);
    }
    align(&mut page)?;
    page.extend_from(&entries);
    page.write_tag(Tag::RowsPerStrip, rows as u32)?;
    page.write_tag(Tag::StripOffsets, &offsets[..])?;
    page.write_tag(Tag::StripByteCounts, &lengths[..])?;
    page.finish()
}

/// Deflates rows of RGBA. Each integer is first replaced by its difference from the pixel before.
fn pack(
    strip: &[u8],
    row_bytes: usize,
    sample_bytes: usize,
    channels: usize,
) -> io::Result<Vec<u8>> {
    fn differences<T: bytemuck::Pod>(
        row: &[u8],
        channels: usize,
        subtract: fn(T, T) -> T,
    ) -> Vec<T> {
        let (mut before, mut samples) =
            ([T::zeroed(); 4], Vec::with_capacity(row.len() / size_of::<T>()));
        for pixel in
            row.chunks_exact(4 * size_of::<T>()).map(bytemuck::pod_read_unaligned::<[T; 4]>)
        {
            samples.extend((0..channels).map(|channel| subtract(pixel[channel], before[channel])));
            before = pixel;
        }
        samples
    }
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(2));
    for row in strip.chunks(row_bytes) {
        match sample_bytes {
            1 => packer.write_all(&differences(row, channels, u8::wrapping_sub)),
            2 => packer.write_all(bytemuck::cast_slice(&differences(
                row,
                channels,
                u16::wrapping_sub,
            ))),
            _ => packer.write_all(bytemuck::cast_slice(&differences(
                row,
                channels,
                |float: u32, _| float,
            ))),
        }?;
    }
    packer.finish()
}
