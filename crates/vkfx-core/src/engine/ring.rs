//! Mapped memory for one frame's parameters and lists.

use std::sync::Arc;

use crate::Error;
use crate::gpu::{BufferRange, Device, DeviceBuffer};

const MIN_CHUNK: usize = 64 << 10;
/// The largest offset alignment that a device may ask for.
const ALIGNMENT: usize = 256;

/// A linear allocator over mapped upload buffers. It is reset when its frame slot is reused.
#[derive(Default)]
pub(super) struct Ring {
    chunks: Vec<DeviceBuffer>,
    /// The index of the chunk that is being filled.
    current: usize,
    /// How many bytes have been copied into the current chunk.
    flushed: usize,
    /// Bytes that the next flush will copy. Writes are batched because the mapped memory may be across the
    /// PCIe bus, where one long write is fastest.
    waiting: Vec<u8>,
}

impl Ring {
    pub fn reset(&mut self) {
        (self.current, self.flushed) = (0, 0);
        self.waiting.clear();
    }

    /// Appends `parts` contiguously. They reach the buffer by the next [`flush`](Self::flush). The returned
    /// range is at least `min_range` bytes long, to cover the whole block that a shader declares, so it may
    /// overlap later ranges.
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
            self.chunks
                .push(DeviceBuffer::upload(device, range.next_power_of_two().max(MIN_CHUNK))?);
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
