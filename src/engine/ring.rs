//! Mapped memory for one frame's parameters and lists.

use std::sync::Arc;

use crate::Error;
use crate::gpu::{Buffer, BufferRange, Device};

const MIN_CHUNK: usize = 64 << 10;
/// The largest offset alignment that a device may ask for.
const ALIGNMENT: usize = 256;

#[derive(Default)]
pub(super) struct Ring {
    chunks: Vec<Buffer>,
    current: usize,
    used: usize,
}

impl Ring {
    pub fn reset(&mut self) {
        (self.current, self.used) = (0, 0);
    }

    /// Writes `parts` end to end. The range that it returns is at least `min_range` bytes, to
    /// cover all that a shader declares, and so may overlap later ones.
    pub fn write<'a>(
        &mut self,
        device: &Arc<Device>,
        parts: impl Iterator<Item = &'a [u8]> + Clone,
        min_range: usize,
    ) -> Result<BufferRange, Error> {
        let range = parts.clone().map(<[u8]>::len).sum::<usize>().max(min_range);
        while self.chunks.get(self.current).is_some_and(|c| self.used + range > c.bytes().len()) {
            (self.current, self.used) = (self.current + 1, 0);
        }
        if self.current == self.chunks.len() {
            self.chunks.push(Buffer::upload(device, range.next_power_of_two().max(MIN_CHUNK))?);
        }
        let (chunk, offset) = (&mut self.chunks[self.current], self.used);
        let bytes = chunk.bytes_mut();
        for part in parts {
            bytes[self.used..][..part.len()].copy_from_slice(part);
            self.used += part.len();
        }
        self.used = self.used.next_multiple_of(ALIGNMENT);
        Ok(BufferRange { buffer: *chunk.raw, offset: offset as u64, range: range as u64 })
    }
}
