//! WebP. Of an animation, only the first frame is read.

use std::io::{Read, Seek, SeekFrom};

use glam::UVec2;
use image::ImageDecoder;
use image::codecs::webp::WebPDecoder;
use image_webp::{ColorType, WebPEncoder};
use vkfx_assets::{Alpha, Bitmap, Format, Layout};

use super::metadata::{OTHER_FRAMES, Topic};
use super::{Carried, Decoded, Header, Metadata, Sink, Source};
use crate::{Problem, pixels};

/// `RIFF` and the length of what follows.
const RIFF_BYTES: u64 = 8;

pub fn header(source: Source) -> Result<Header, Problem> {
    let decoder = image_webp::WebPDecoder::new(source).map_err(Problem::undecodable)?;
    let is_animated = decoder.is_animated() && decoder.num_frames() > 1;
    Ok(Header { size: decoder.dimensions().into(), stored: Format::Rgba8, is_animated })
}

pub fn decode(mut source: Source) -> Result<Decoded, Problem> {
    let metadata = metadata(&mut source).map_err(Problem::undecodable)?;
    source.rewind()?;
    let decoder = WebPDecoder::new(source).map_err(Problem::undecodable)?;
    let size = UVec2::from(decoder.dimensions());
    let channels = decoder.color_type();
    let mut samples = pixels::zeroed(pixels::count(size)? * usize::from(channels.channel_count()))?;
    decoder.read_image(&mut samples).map_err(Problem::undecodable)?;

    let bitmap = if channels.has_alpha() {
        pixels::bitmap(size, Layout::SRGB8, samples)
    } else {
        pixels::bitmap(size, pixels::opaque(Layout::SRGB8), pixels::add_alpha(&samples))
    };
    Ok(Decoded::new(bitmap, metadata))
}

/// Reads the chunks themselves, since some writers forget the flags that announce them.
pub fn metadata(source: &mut Source) -> std::io::Result<Metadata> {
    let (mut metadata, mut profile, mut frames) = (Metadata::default(), None, 0);
    let head = |source: &mut Source, at| -> std::io::Result<([u8; 4], u64)> {
        let mut head = [[0; 4]; 2];
        source.seek(SeekFrom::Start(at))?;
        source.read_exact(head.as_flattened_mut())?;
        Ok((head[0], u32::from_le_bytes(head[1]).into()))
    };
    let (end, file_length) = (RIFF_BYTES + head(source, 0)?.1, source.get_ref().metadata()?.len());
    let mut at = RIFF_BYTES + 4;
    while at + RIFF_BYTES <= end.min(file_length) {
        let (kind, length) = head(source, at)?;
        at += RIFF_BYTES + length.next_multiple_of(2);
        frames += usize::from(&kind == b"ANMF");
        if matches!(&kind, b"VP8 " | b"VP8L" | b"VP8X" | b"ALPH" | b"ANIM" | b"ANMF") {
            continue;
        }
        let mut data = Vec::new();
        source.take(length).read_to_end(&mut data)?;
        match &kind {
            b"ICCP" => profile = Some(data),
            b"EXIF" => metadata.add_exif(&data),
            // ImageMagick 6 ends the name with a zero.
            b"XMP " | b"XMP\0" => metadata.add_xmp(&data),
            _ => {
                let name = format!("WebP chunk `{}`", kind.escape_ascii());
                metadata.add_native(name, Topic::Other, chunk(&kind, &data));
            }
        }
    }
    metadata.unread.extend((frames > 1).then(|| OTHER_FRAMES.into()));
    metadata.unread.extend((file_length > end + 1).then(|| "data after the picture".into()));
    metadata.set_profile(profile, false);
    Ok(metadata)
}

/// The chunks that follow the frames of an animation, each with its header.
pub fn chunks_for_output(Carried { tags, .. }: &Carried) -> Vec<Vec<u8>> {
    let exif = tags.exif.iter().map(|exif| chunk(b"EXIF", &exif.to_bytes()));
    let xmp = tags.xmp.iter().map(|xmp| chunk(b"XMP ", xmp.bytes()));
    exif.chain(xmp).chain(tags.native.iter().map(|chunk| chunk.bytes.clone())).collect()
}

/// Puts a header before data, and pads it to an even length.
pub fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_le_bytes()[..], data, &[0][..data.len() % 2]].concat()
}

pub fn encode(
    bitmap: &Bitmap,
    Carried { color, tags, .. }: &Carried,
    sink: &mut Sink,
) -> Result<(), Problem> {
    let (mut file, size) = (Vec::new(), bitmap.size());
    let mut encoder = WebPEncoder::new(&mut file);
    encoder.set_icc_profile(color.to_icc().unwrap_or_default());
    encoder.set_exif_metadata(tags.exif.as_ref().map(|exif| exif.to_bytes()).unwrap_or_default());
    encoder.set_xmp_metadata(tags.xmp.as_ref().map(|xmp| xmp.bytes().into()).unwrap_or_default());
    if bitmap.layout().alpha == Alpha::Ignored {
        encoder.encode(&pixels::drop_alpha(bitmap.bytes()), size.x, size.y, ColorType::Rgb8)
    } else {
        encoder.encode(bitmap.bytes(), size.x, size.y, ColorType::Rgba8)
    }
    .map_err(Problem::encoder)?;

    file.extend(tags.native.iter().flat_map(|chunk| &chunk.bytes));
    let length = (file.len() as u64 - RIFF_BYTES) as u32;
    file[4..8].copy_from_slice(&length.to_le_bytes());
    Ok(std::io::Write::write_all(sink, &file)?)
}
