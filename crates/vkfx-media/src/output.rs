//! Derives the kind and format of an output from its file name.

use std::path::Path;

use glam::UVec2;
use vkfx_assets::{Format, Layout};

use super::{AnimationFormat, Error, FileFormat, Sequence, extension};

/// The kind of output that a name asks for, known before anything is rendered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// One picture, for [`write`](super::write).
    Picture(FileFormat),
    /// A picture for each frame. They may be written in any order, from any thread.
    Sequence(FileFormat, Sequence),
    /// One file of many frames, for an [`AnimationWriter`](super::AnimationWriter).
    Animation(AnimationFormat),
}

impl Output {
    /// Classifies a path by its extension, in any letter case, and by whether it has a frame number
    /// placeholder.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let pictures = FileFormat::EXTENSIONS.map(|(name, format)| (name, Self::Picture(format)));
        let animations = AnimationFormat::EXTENSIONS.map(|(name, f)| (name, Self::Animation(f)));
        let output = extension::look_up(path, &[&pictures[..], &animations].concat())?;
        Ok(match (output, Sequence::parse(path)) {
            (Self::Picture(format), Some(sequence)) => Self::Sequence(format, sequence),
            (output, _) => output,
        })
    }

    /// The format of a single picture or of a sequence's pictures. `None` for an animation.
    pub fn picture_format(&self) -> Option<FileFormat> {
        match self {
            Self::Picture(format) | Self::Sequence(format, _) => Some(*format),
            Self::Animation(_) => None,
        }
    }

    /// The layout to render. `keep` is as in [`FileFormat::layout`].
    pub fn layout(&self, keep: Format) -> Layout {
        match self {
            Self::Picture(format) | Self::Sequence(format, _) => format.layout(keep),
            Self::Animation(format) => format.layout(),
        }
    }

    /// Checks that pictures of this size could be written to `path`.
    pub fn check_size(&self, path: impl AsRef<Path>, size: UVec2) -> Result<(), Error> {
        match self {
            Self::Picture(format) | Self::Sequence(format, _) => format.check_size(path, size),
            Self::Animation(format) => format.check_size(path, size),
        }
    }
}
