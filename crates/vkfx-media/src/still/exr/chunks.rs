//! The chunks of one part of a file. The codec's own reader refuses deep and subsampled channels.

use std::io::{Read, Seek, SeekFrom};

use exr::math::Vec2;
use exr::meta::attribute::IntegerBounds;
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use rayon::prelude::*;

use super::Source;
use crate::Problem;

/// The size limit for a decompressed chunk, which holds at most 256 rows or one tile.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// About this many bytes of chunks are decompressed in parallel at a time.
const BATCH_BYTES: u64 = 32 << 20;

pub struct Chunk {
    /// The rectangle that the chunk covers, relative to the corner of the data window.
    pub bounds: IntegerBounds,
    /// In a deep part, the packed table of how many samples each pixel has.
    pub counts: Vec<u8>,
    pub samples: Vec<u8>,
    /// How long the samples are when unpacked, if no channel is subsampled.
    pub unpacked_bytes: u64,
}

pub struct File {
    source: Source,
    meta: MetaData,
    /// Where the tables of the chunks' offsets start.
    tables: u64,
}

pub fn damaged(what: &str) -> Problem {
    Problem::undecodable(format_args!("{what} is wrong"))
}

impl File {
    pub fn open(mut source: Source) -> Result<Self, Problem> {
        let meta =
            MetaData::read_from_buffered(&mut source, false).map_err(Problem::undecodable)?;
        Ok(Self { tables: source.stream_position()?, source, meta })
    }

    pub fn headers(&self) -> &[Header] {
        &self.meta.headers
    }

    /// Unpacks each chunk of a part's largest level, and visits the results in any order.
    pub fn for_each_chunk<T: Send>(
        mut self,
        part: usize,
        unpack: impl Fn(Chunk) -> Result<T, Problem> + Sync,
        mut visit: impl FnMut(IntegerBounds, T),
    ) -> Result<(), Problem> {
        let mut places = self.places(part)?.into_iter().peekable();
        while places.peek().is_some() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some((offset, tile)) = places.next_if(|_| bytes < BATCH_BYTES) {
                let chunk = self.chunk(part, offset, tile)?;
                bytes += chunk.unpacked_bytes + (chunk.counts.len() + chunk.samples.len()) as u64;
                batch.push(chunk);
            }
            let batch = batch.into_par_iter().map(|chunk| Ok((chunk.bounds, unpack(chunk)?)));
            for (bounds, unpacked) in batch.collect::<Result<Vec<_>, Problem>>()? {
                visit(bounds, unpacked);
            }
        }
        Ok(())
    }

    /// Passes each chunk of one part of a multi-part file to `put`, still compressed. Returns the new offsets
    /// that `put` reported, in the order of the part's offset table.
    pub fn copy_chunks(
        &mut self,
        part: usize,
        put: &mut impl FnMut(&[u8]) -> Result<u64, Problem>,
    ) -> Result<Vec<u64>, Problem> {
        let Header { deep, blocks, chunk_count, .. } = self.headers()[part];
        self.seek_table(part)?;
        let mut places = (0..chunk_count)
            .map(|index| Ok((self.long()?, index)))
            .collect::<Result<Vec<_>, Problem>>()?;
        places.sort();
        let mut table = vec![0; places.len()];
        for (offset, index) in places {
            self.source.seek(SeekFrom::Start(offset)).map_err(|_| damaged("a chunk's place"))?;
            let address = self.bytes(if blocks.has_tiles() { 20 } else { 8 })?;
            if address[..4] != (part as i32).to_le_bytes() {
                return Err(damaged("a chunk's place"));
            }
            let lengths = self.bytes(if deep { 24 } else { 4 })?;
            let length = match lengths.as_chunks().0 {
                &[counts, samples, _] => {
                    u64::from_le_bytes(counts).saturating_add(u64::from_le_bytes(samples))
                }
                _ => u32::from_le_bytes(lengths.as_chunks().0[0]).into(),
            };
            table[index] = put(&[address, lengths, self.bytes(length)?].concat())?;
        }
        Ok(table)
    }

    fn seek_table(&mut self, part: usize) -> Result<(), Problem> {
        let skipped = self.headers()[..part]
            .iter()
            .fold(0_u64, |n, h| n.saturating_add(h.chunk_count as u64));
        let start = self.tables.saturating_add(skipped.saturating_mul(size_of::<u64>() as u64));
        self.source.seek(SeekFrom::Start(start)).map(drop).map_err(|_| damaged("a count of chunks"))
    }

    /// Each chunk's file offset, with its column and row in the grid of chunks, sorted by offset.
    fn places(&mut self, part: usize) -> Result<Vec<(u64, Vec2<usize>)>, Problem> {
        let header = &self.headers()[part];
        let (size, tile) = (header.layer_size, header.max_block_pixel_size());
        let (across, down) = (size.x().div_ceil(tile.x()), size.y().div_ceil(tile.y()));
        self.seek_table(part)?;
        let place = |index| Ok((self.long()?, Vec2(index % across, index / across)));
        let mut places = (0..across * down).map(place).collect::<Result<Vec<_>, Problem>>()?;
        places.sort_by_key(|&(offset, _)| offset);
        Ok(places)
    }

    fn chunk(&mut self, part: usize, offset: u64, tile: Vec2<usize>) -> Result<Chunk, Problem> {
        let header = &self.meta.headers[part];
        let (deep, full) = (header.deep, header.max_block_pixel_size());
        let corner = tile * full;
        let bounds = IntegerBounds::new(corner.to_i32(), full.min(header.layer_size - corner));
        let flat_bytes = bounds.size.area() as u64 * header.channels.bytes_per_pixel as u64;

        // Each chunk starts with its own coordinates. Checking them detects a file that was only partly
        // written.
        let mut address =
            Vec::from_iter(self.meta.requirements.is_multilayer().then_some(part as i32));
        match header.blocks {
            BlockDescription::ScanLines => {
                address.push(header.data_window().position.y() + bounds.position.y());
            }
            BlockDescription::Tiles(_) => address.extend([tile.x() as i32, tile.y() as i32, 0, 0]),
        }
        if self.source.stream_position()? != offset {
            self.source.seek(SeekFrom::Start(offset)).map_err(|_| damaged("a chunk's place"))?;
        }
        for expected in address {
            if i32::from_le_bytes(self.array()?) != expected {
                return Err(damaged("a chunk's place"));
            }
        }

        let [counts, samples, unpacked_bytes] = match deep {
            true => [self.long()?, self.long()?, self.long()?],
            false => [0, u32::from_le_bytes(self.array()?).into(), flat_bytes],
        };
        if unpacked_bytes > MAX_UNPACKED_BYTES {
            return Err(Problem::Unsuitable("one of its chunks is over the limit of 1 GiB"));
        }
        Ok(Chunk {
            bounds,
            counts: self.bytes(counts)?,
            samples: self.bytes(samples)?,
            unpacked_bytes,
        })
    }

    fn long(&mut self) -> Result<u64, Problem> {
        self.array().map(u64::from_le_bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Problem> {
        Ok(self.bytes(N as u64)?.try_into().expect("so many were read"))
    }

    /// Reads `count` bytes. The buffer grows as data arrives, so a false count cannot cause a huge
    /// allocation.
    fn bytes(&mut self, count: u64) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::with_capacity(count.min(BATCH_BYTES) as usize);
        if (&mut self.source).take(count).read_to_end(&mut bytes)? as u64 != count {
            return Err(Problem::undecodable("it is cut short"));
        }
        Ok(bytes)
    }
}
