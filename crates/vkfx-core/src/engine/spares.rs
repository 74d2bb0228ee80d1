//! Textures and staging buffers that a finished frame passes on for reuse. Video uploads and downloads the
//! same sizes on every frame, and allocating such memory costs more than filling it.

use std::sync::Arc;

use glam::UVec2;
use vkfx_assets::Format;

use crate::Error;
use crate::gpu::{Device, DeviceBuffer, Texture};

/// Nothing in here is in use on the device. What the next frame does not take is freed.
#[derive(Default)]
pub(super) struct Spares {
    pub textures: Vec<Arc<Texture>>,
    pub uploads: Vec<DeviceBuffer>,
    pub downloads: Vec<DeviceBuffer>,
}

impl Spares {
    pub fn texture(
        &mut self,
        device: &Arc<Device>,
        size: UVec2,
        format: Format,
    ) -> Result<Arc<Texture>, Error> {
        take(&mut self.textures, |texture| (texture.size, texture.format) == (size, format.into()))
            .map_or_else(|| Texture::constant(device, size, format).map(Arc::new), Ok)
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
