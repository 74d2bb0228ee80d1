//! The picture files that a render writes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Input, Notes, Render, RenderError, Start};
use crate::Bitmap;
use crate::media::{self, Output};

/// A picture file, with all that goes into it besides the pixels.
pub(super) struct PictureFile {
    path: PathBuf,
}

impl PictureFile {
    pub fn write(&self, picture: &Bitmap) -> Result<(), media::Error> {
        media::write(&self.path, picture)
    }
}

impl Render {
    /// Checks, before any work is done, that these frames of `input` may be written to `path`.
    /// `frames` ends at [`media::MAX_FRAMES`] where only the end of a video limits it.
    pub(super) fn check_output(
        &self,
        _input: &Input,
        output: &Output,
        path: &Path,
        _frames: Range<u32>,
        _notes: &Notes,
    ) -> Result<(), RenderError> {
        if !matches!(output, Output::Sequence(..)) {
            media::check_writable(path)?;
        }
        Ok(())
    }

    /// The file at `path`, for the frame that is rendered from `start`.
    pub(super) fn picture_file(
        &self,
        _start: &Start,
        path: PathBuf,
        _notes: &Notes,
    ) -> Result<PictureFile, RenderError> {
        Ok(PictureFile { path })
    }
}
