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
    /// How much of the current chunk has been written.
    flushed: usize,
    /// What follows that. Mapped memory may lie across a bus, which takes one long write best.
    waiting: Vec<u8>,
}

impl Ring {
    pub fn reset(&mut self) {
        (self.current, self.flushed) = (0, 0);
        self.waiting.clear();
    }

    /// Places `parts` end to end, by the next [`flush`](Self::flush). The range that it returns is
    /// at least `min_range` bytes, to cover all that a shader declares, and so may overlap later ones.
    pub fn write<'a>(
        &mut self,
        device: &Arc<Device>,
        parts: impl Iterator<Item = &'a [u8]> + Clone,
        min_range: usize,
    ) -> Result<BufferRange, Error> {
        let range = parts.clone().map(<[u8]>::len).sum::<usize>().max(min_range);
        Error::check_bytes(range as u64, device.limits.max_storage_buffer_range.into())?;
        while self.chunks.get(self.current).is_some_and(|chunk| self.used() + range > chunk.length)
        {
            self.flush();
            (self.current, self.flushed) = (self.current + 1, 0);
        }
        if self.current == self.chunks.len() {
            self.chunks.push(Buffer::upload(device, range.next_power_of_two().max(MIN_CHUNK))?);
        }
        let offset = self.used() as u64;
        parts.for_each(|part| self.waiting.extend_from_slice(part));
        self.waiting.resize(self.waiting.len().next_multiple_of(ALIGNMENT), 0);
        Ok(BufferRange { buffer: *self.chunks[self.current].raw, offset, range: range as u64 })
    }

    pub fn flush(&mut self) {
        if let Some(chunk) = self.chunks.get_mut(self.current) {
            chunk.bytes_mut()[self.flushed..][..self.waiting.len()].copy_from_slice(&self.waiting);
            self.flushed += self.waiting.len();
            self.waiting.clear();
        }
    }

    fn used(&self) -> usize {
        self.flushed + self.waiting.len()
    }
}
