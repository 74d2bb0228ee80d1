//! Deep pixels, which hold any number of samples, are flattened from front to back.

use exr::meta::header::Header;

use super::chunks::{Chunk, damaged};
use super::unpack::{self, Line};
use super::{Sources, channel_named};
use crate::{Problem, pixels};

const COUNT_BYTES: usize = size_of::<u32>();

/// The chunk's pixels, row after row. Depth is that of the nearest sample.
pub fn flatten<const N: usize>(
    header: &Header,
    sources: Sources<N>,
    Chunk { bounds, mut counts, samples, unpacked_bytes }: Chunk,
) -> Result<Vec<[f32; N]>, Problem> {
    let (channels, table_bytes) = (&header.channels, bounds.size.area() * COUNT_BYTES);
    // An edge tile may store an uncompressed count table with the size of a whole tile.
    counts.truncate(table_bytes);
    let table = unpack::bytes(header.compression, counts, table_bytes)?;
    // The counts are cumulative within each row: an entry is the index at which a pixel's samples end.
    let ends: Vec<_> = table.as_chunks().0.iter().map(|&end| u32::from_le_bytes(end)).collect();
    let rows = ends.chunks(bounds.size.x());
    let total: u64 = rows.clone().map(|row| u64::from(row[row.len() - 1])).sum();
    let bytes = total.checked_mul(channels.bytes_per_pixel as u64);
    if bytes != Some(unpacked_bytes) || !rows.clone().all(|row| row.is_sorted()) {
        return Err(damaged("a count of samples"));
    }
    let mut pixels = vec![[0.0; N]; bounds.size.area()];
    if total == 0 {
        return Ok(pixels);
    }

    let samples = unpack::bytes(header.compression, samples, unpacked_bytes as usize)?;
    let (depth, alpha) = (channel_named(header, "Z"), channel_named(header, "A"));
    let alpha = sources.get(3).copied().flatten().or(alpha);
    let (mut rest, mut order) = (&samples[..], Vec::new());
    for (row, pixels) in rows.zip(pixels.chunks_mut(bounds.size.x())) {
        let mut line = |sample_type: exr::meta::attribute::SampleType| {
            let length = row[row.len() - 1] as usize * sample_type.bytes_per_sample();
            Line { sample_type, bytes: rest.split_off(..length).expect("the total was checked") }
        };
        let lines: Vec<_> = channels.list.iter().map(|channel| line(channel.sample_type)).collect();
        for ((&start, &end), pixel) in [0].iter().chain(row).zip(row).zip(pixels) {
            order.clear();
            order.extend(start as usize..end as usize);
            if let Some(depth) = depth {
                order.sort_by(|&a, &b| lines[depth].get(a).total_cmp(&lines[depth].get(b)));
            }
            *pixel = sources.map(|source| match source {
                None => 0.0,
                Some(z) if source == depth => order.first().map_or(0.0, |&i| lines[z].get(i)),
                Some(channel) => order.iter().rfold(0.0, |behind, &i| {
                    let cover = alpha.map_or(1.0, |alpha| lines[alpha].get(i).min(1.0));
                    // An opaque sample must hide infinite light behind it, where multiplying by 0 would give
                    // NaN.
                    let through = if cover == 1.0 { 0.0 } else { (1.0 - cover) * behind };
                    pixels::light(lines[channel].get(i)) + through
                }),
            });
        }
    }
    Ok(pixels)
}
