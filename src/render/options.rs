//! How a render treats its files.

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::{Render, RenderError};
use crate::media::{Header, Keep, OutputColor};
use crate::param::Value;
use crate::{Error, Graph, Standalone};

/// How a [`Render`] treats its files.
#[derive(Clone, Debug, Default)]
pub struct FileOptions {
    /// The output's colour space. If left out, the input's, where the format can hold it.
    pub color: Option<OutputColor>,
    /// How much of the input's metadata the output gets.
    pub metadata: Keep,
    /// Files that the caller has read for this render, such as the depth's. No output replaces one.
    pub also_read: Vec<PathBuf>,
    /// With these, a picture that is too large is refused before it is decoded.
    pub limits: Option<Limits>,
}

/// How large a picture a device takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    side: u32,
    bytes: u64,
}

impl Limits {
    /// What all but the smallest devices take. Decoding so much does no harm where one does not.
    pub const USUAL: Self = Self { side: 16_384, bytes: 1 << 30 };

    /// Those of a device.
    pub fn of(gpu: &Standalone) -> Self {
        let side = match gpu.check_size(UVec2::splat(Graph::MAX_SIDE)) {
            Err(Error::TooLarge { limit, .. }) => limit,
            _ => Graph::MAX_SIDE,
        };
        Self { side, bytes: gpu.max_image_bytes() }
    }

    /// Checks a picture, at so many bytes for each pixel.
    pub fn check(self, size: UVec2, bytes_per_pixel: usize) -> Result<(), Error> {
        let bytes = size.as_u64vec2().element_product() * bytes_per_pixel as u64;
        if size.max_element() > self.side {
            Err(Error::TooLarge { size, limit: self.side })
        } else if bytes > self.bytes {
            Err(Error::TooManyBytes { bytes, limit: self.bytes })
        } else {
            Ok(())
        }
    }
}

impl Render {
    /// Checks that the device, if its limits are known, takes the picture with this header.
    pub fn check_header(&self, path: &Path, header: Header) -> Result<(), RenderError> {
        let working = self.settings(header.stored).precision.layout().format;
        let bytes = working.bytes_per_pixel().max(header.stored.bytes_per_pixel());
        let fits = self.files.limits.map_or(Ok(()), |limits| limits.check(header.size, bytes));
        fits.map_err(|error| RenderError::Picture { path: path.into(), error: Box::new(error) })
    }

    /// Every file that the render reads, other than its input.
    pub(super) fn other_files(&self) -> Vec<PathBuf> {
        let mut files = self.files.also_read.clone();
        for stage in &self.preset.chain.stages {
            files.extend_from_slice(stage.files());
            files.extend(stage.entries().filter_map(|entry| match entry.value {
                Value::File(path) => Some(path),
                _ => None,
            }));
        }
        files
    }
}
