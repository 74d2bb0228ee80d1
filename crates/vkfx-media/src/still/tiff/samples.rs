//! Reads a page's samples from its strips or tiles.
//!
//! The `tiff` crate rejects palette images and omits extra channels, but returns every channel of a greyscale
//! image. So the file is patched as the crate reads it, to make the wanted page appear first and greyscale.

use std::io::{self, Read, Seek, SeekFrom};

use bytemuck::Pod;
use glam::UVec2;
use tiff::decoder::{Decoder, Limits};

use super::{
    COMPRESSION, FILL_ORDER, Model, PHOTOMETRIC, PLANAR, Page, Reader, SUBSAMPLING, Source,
};
use crate::{Problem, pixels};

/// The size limit for a decompressed strip or tile.
const MAX_CHUNK_BYTES: usize = 4 << 30;
const JPEG: u32 = 7;

/// File offsets, each with the byte that the decoder reads there instead of the real one.
pub type Patches = Vec<(u64, u8)>;

pub fn patches<R>(page: &Page, reader: &Reader<R>) -> Patches {
    let integer = |at: u64, length: usize, value: u64| {
        (0..length as u64).map(move |index| {
            let place = if reader.big_endian { length as u64 - 1 - index } else { index };
            (at + index, (value >> (8 * place)) as u8)
        })
    };
    let model = page.fields.get(PHOTOMETRIC).into_iter();
    let grey = model.flat_map(|field| integer(field.offset, field.bytes.len().min(8), 1));
    integer(reader.offset_bytes as u64, reader.offset_bytes, page.offset).chain(grey).collect()
}

struct Patched {
    source: Source,
    position: u64,
    patches: Patches,
    /// Fax machines fill each byte from its low end.
    reverses_bits: bool,
}

impl Read for Patched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let place = self.position..self.position + count as u64;
        for &(at, byte) in self.patches.iter().filter(|(at, _)| place.contains(at)) {
            buffer[(at - place.start) as usize] = byte;
        }
        if self.reverses_bits {
            buffer[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        self.position = place.end;
        Ok(count)
    }
}

impl Seek for Patched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.source.seek(to)?;
        Ok(self.position)
    }
}

/// Reads all samples, with the channels interleaved. A sample of fewer than 8 bits is widened to a byte.
pub fn read<T: Pod>(mut source: Source, page: &Page, patches: Patches) -> Result<Vec<T>, Problem> {
    check_compression(page)?;
    source.rewind()?;
    let patched = Patched { source, position: 0, patches, reverses_bits: false };
    let mut decoder =
        Decoder::new(patched).map_err(Problem::undecodable)?.with_limits(Limits::unlimited());
    decoder.inner().reverses_bits = page.fields.integer(FILL_ORDER) == Some(2);
    // If a field occurs twice, the `tiff` crate may have used a different value than `Page` did.
    let bits = decoder.colortype().map_err(Problem::undecodable)?;
    if decoder.dimensions().ok() != Some(page.size.into())
        || (u32::from(bits.bit_depth()), usize::from(bits.num_samples()))
            != (page.bits, page.channels)
    {
        return Err(Problem::undecodable("its fields contradict each other"));
    }

    let planes = if page.fields.integer(PLANAR) == Some(2) { page.channels } else { 1 };
    let (interleaved, width) = (page.channels / planes, page.size.x as usize);
    let row_bytes = |pixels: u32| (pixels as usize * interleaved * page.bits as usize).div_ceil(8);
    let chunk = UVec2::from(decoder.chunk_dimensions());
    if row_bytes(chunk.x) > MAX_CHUNK_BYTES / chunk.y.min(u16::MAX.into()).min(page.size.y) as usize
    {
        return Err(Problem::Unsuitable("one of its strips or tiles is over the limit of 4 GiB"));
    }
    let (across, down) = (page.size.x.div_ceil(chunk.x), page.size.y.div_ceil(chunk.y));
    let mut samples = pixels::zeroed::<T>(pixels::count(page.size)? * page.channels)?;

    let places = (0..planes).flat_map(|plane| (0..across * down).map(move |at| (plane, at)));
    for (index, (plane, at)) in (0..).zip(places) {
        let corner = UVec2::new(at % across, at / across) * chunk;
        let given = UVec2::from(decoder.chunk_data_dimensions(index));
        let stride = row_bytes(given.x);
        let mut bytes = pixels::zeroed::<u8>(stride.saturating_mul(given.y as usize))?;
        decoder.read_chunk_bytes(index, &mut bytes).map_err(Problem::undecodable)?;

        let visible = given.min(page.size - corner).as_usizevec2();
        for (y, row) in (corner.y as usize..).zip(bytes.chunks(stride).take(visible.y)) {
            let line = &mut samples[(y * width + corner.x as usize) * page.channels..]
                [..visible.x * page.channels];
            if planes == 1 && page.bits >= 8 {
                let line = bytemuck::cast_slice_mut(line);
                line.copy_from_slice(&row[..line.len()]);
            } else {
                let wanted = line[plane..].iter_mut().step_by(planes);
                wanted
                    .enumerate()
                    .for_each(|(index, to)| *to = sample(row, index, page.bits as usize));
            }
        }
    }
    Ok(samples)
}

fn sample<T: Pod>(row: &[u8], index: usize, bits: usize) -> T {
    let at = index * bits;
    match bits {
        8.. => bytemuck::pod_read_unaligned(&row[at / 8..][..bits / 8]),
        _ => bytemuck::pod_read_unaligned(&[row[at / 8] << (at % 8) >> (8 - bits)]),
    }
}

fn check_compression(page: &Page) -> Result<(), Problem> {
    let compression = page.fields.integer(COMPRESSION).unwrap_or(1);
    let is_subsampled =
        page.fields.get(SUBSAMPLING).is_none_or(|steps| steps.numbers().any(|n| n != 1.0));
    Err(Problem::UnsupportedFormat(match compression {
        2 | 3 => "Group 3 fax TIFF",
        6 => "old-style JPEG TIFF",
        34925 => "LZMA TIFF",
        50000 => "Zstandard TIFF",
        _ if page.model == Model::YCbCr && is_subsampled && compression != JPEG => {
            "subsampled YCbCr TIFF"
        }
        _ => return Ok(()),
    }))
}
