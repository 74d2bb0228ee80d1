//! Textures and staging buffers that a finished frame passes on for reuse. Video uploads and downloads the
//! same sizes on every frame, and allocating such memory costs more than filling it.

use std::sync::Arc;

use glam::UVec2;
use vkfx_assets::Format;

use super::turns::{IDLE_FRAMES, Turns};
use crate::Error;
use crate::gpu::{Device, DeviceBuffer, Texture};

/// Nothing in here is in use on the device. What a frame does not take is freed when the next begins, except
/// that textures whose sizes take turns get a few more frames.
#[derive(Default)]
pub(super) struct Spares {
    /// Each with the number of the first frame that could take it.
    textures: Vec<(Arc<Texture>, u64)>,
    turns: Turns,
    pub uploads: Vec<DeviceBuffer>,
    pub downloads: Vec<DeviceBuffer>,
}

impl Spares {
    /// Offers newly released textures to a frame.
    pub fn begin_frame(&mut self, frame: u64, released: Vec<Arc<Texture>>) {
        self.turns.begin_frame(frame);
        self.textures
            .retain(|(it, first)| self.turns.includes(it.size) && first + IDLE_FRAMES > frame);
        self.textures.extend(released.into_iter().map(|texture| (texture, frame)));
    }

    pub fn texture(
        &mut self,
        device: &Arc<Device>,
        size: UVec2,
        format: Format,
    ) -> Result<Arc<Texture>, Error> {
        self.turns.want(size);
        match take(&mut self.textures, |(it, _)| (it.size, it.format) == (size, format.into())) {
            Some((texture, _)) => Ok(texture),
            None => Texture::constant(device, size, format).map(Arc::new),
        }
    }

    pub fn upload(&mut self, device: &Arc<Device>, length: usize) -> Result<DeviceBuffer, Error> {
        take(&mut self.uploads, |buffer| buffer.bytes().len() == length)
            .map_or_else(|| DeviceBuffer::upload(device, length), Ok)
    }

    pub fn download(&mut self, device: &Arc<Device>, length: usize) -> Result<DeviceBuffer, Error> {
        take(&mut self.downloads, |buffer| buffer.bytes().len() == length)
            .map_or_else(|| DeviceBuffer::download(device, length), Ok)
    }
}

fn take<T>(spares: &mut Vec<T>, fits: impl Fn(&T) -> bool) -> Option<T> {
    spares.iter().position(fits).map(|index| spares.swap_remove(index))
}
