//! Derives the kind and format of an output from its file name.

use std::path::{Path, PathBuf};

use glam::UVec2;
use vkfx_assets::{Format, Layout};

use super::{AnimationFormat, Error, FileFormat, extension};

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

/// The names of numbered pictures, such as `frame_%04d.png`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Sequence {
    /// Finds the frame number placeholder in the file name: the first `%01d` to `%09d`, or a `%d` that no
    /// letter follows. Any other `%` is literal. Returns `None` if there is no placeholder.
    pub fn parse(pattern: impl AsRef<Path>) -> Option<Self> {
        let pattern = pattern.as_ref();
        let name = pattern.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(percent, _)| {
            let (width, after) = name[percent + 1..].split_once('d')?;
            let digits = match width.as_bytes() {
                [] if !after.starts_with(char::is_alphabetic) => 1,
                [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                _ => return None,
            };
            let before = name[..percent].into();
            Some(Self { pattern: pattern.into(), before, digits, after: after.into() })
        })
    }

    /// The frame number in `file`'s name, if the name belongs to this sequence.
    pub fn number_of(&self, file: &Path) -> Option<u32> {
        let name = file.file_name()?.to_str()?;
        let number = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (self.path(number).file_name() == file.file_name()).then_some(number)
    }

    /// The numbers of the frames that exist, in order.
    pub fn existing(&self) -> Vec<u32> {
        let folder = super::without_detours(&self.pattern).with_file_name(".");
        let files = super::list_folder(&folder).unwrap_or_default();
        let mut numbers = Vec::from_iter(files.iter().filter_map(|file| self.number_of(file)));
        numbers.sort();
        numbers
    }

    /// The name of one frame.
    pub fn path(&self, frame: u32) -> PathBuf {
        let Self { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}
