//! Writing, through the codec's block interface, so that samples come straight from their place.

use exr::block::writer::ChunksWriter;
use exr::block::{self, UncompressedBlock};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, Compression, LineOrder, SampleType};
use exr::meta::header::Header;

use crate::media::Problem;
use crate::media::still::Sink;
use crate::{Alpha, Bitmap, Format};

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
