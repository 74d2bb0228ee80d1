//! Reads an image back to the CPU.
//!
//! A lost device may signal the fence of work that it never finished, leaving garbage in mapped memory. To
//! detect that, the device writes a marker word after the pixels once the copy is done. A download without
//! the marker is reported as a lost device.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use vkfx_assets::{Bitmap, Layout};

use super::copy::copy;
use super::spares::Spares;
use crate::Error;
use crate::gpu::{Commands, Device, DeviceBuffer};

const STAMP: u32 = u32::from_ne_bytes(*b"done");
const WORD: usize = size_of::<u32>();

pub(super) struct Download {
    pub buffer: DeviceBuffer,
    size: UVec2,
    layout: Layout,
}

impl Download {
    pub fn new(
        device: &Arc<Device>,
        spares: &mut Spares,
        size: UVec2,
        layout: Layout,
    ) -> Result<Self, Error> {
        let bytes = size.as_u64vec2().element_product() * layout.format.bytes_per_pixel() as u64;
        let length = usize::try_from(bytes.next_multiple_of(WORD as u64) + WORD as u64)
            .map_err(|_| Error::OutOfMemory)?;
        let mut buffer = spares.download(device, length)?;
        buffer.bytes_mut()[length - WORD..].fill(0);
        Ok(Self { buffer, size, layout })
    }

    pub fn record(&self, commands: &Commands, image: vk::Image) {
        commands.download(image, self.size, &self.buffer, STAMP);
    }

    /// The picture, once its frame has run.
    pub fn read(&self) -> Result<Bitmap, Error> {
        let pixels = self.buffer.bytes().strip_suffix(&STAMP.to_ne_bytes());
        let pixels = pixels.ok_or(Error::DeviceLost)?;
        let fill = |bytes: &mut [u8]| copy(&pixels[..bytes.len()], bytes);
        Bitmap::filled(self.size, self.layout, fill).ok_or(Error::OutOfMemory)
    }
}
