//! A picture on its way to the host.
//!
//! A lost device may signal the fence of work that it never finished, and leave anything in mapped
//! memory. So the device stamps the word after the picture, and one without its stamp is an error.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::copy::copy;
use super::spares::Spares;
use crate::gpu::{Buffer, Commands, Device};
use crate::{Bitmap, Error, Layout};

const STAMP: u32 = u32::from_ne_bytes(*b"done");
const WORD: usize = size_of::<u32>();

pub(super) struct Download {
    pub buffer: Buffer,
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
        let length = usize::try_from(bytes + WORD as u64).map_err(|_| Error::OutOfMemory)?;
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
        // Words, so that the samples of every format are aligned.
        let words = bytemuck::try_zeroed_vec::<u32>(pixels.len() / WORD);
        let mut words = words.map_err(|()| Error::OutOfMemory)?;
        copy(pixels, bytemuck::cast_slice_mut(&mut words));
        Ok(Bitmap::new(self.size, self.layout, words).expect("the buffer fits this picture"))
    }
}
