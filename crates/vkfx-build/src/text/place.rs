//! Places in a shader's files, and the faults that are found there.

use std::fmt;

/// A file's number, among those of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId(pub u32);

impl FileId {
    /// vkfx's own GLSL around a file, which users never see.
    pub const PRELUDE: Self = Self(0);
    /// The file that the user named.
    pub const MAIN: Self = Self(1);
}

/// A line of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
}

impl Place {
    /// The place of an error that concerns the whole shader, and no particular line.
    pub const NOWHERE: Self = Self { file: FileId::PRELUDE, line: 0 };

    pub fn fault<T>(self, message: impl Into<String>) -> Result<T> {
        Err(Fault { place: self, message: message.into() })
    }

    /// A `#line` directive that tells glslang that the following text comes from this place. The file's
    /// number is quoted, so that glslang takes it as a file name and repeats it in messages.
    pub fn directive(self) -> String {
        format!("\n#line {} \"{}\"\n", self.line, self.file.0)
    }

    /// Returns an error that says that vkfx does not support `feature`.
    pub fn refuse<T>(self, feature: impl fmt::Display) -> Result<T> {
        self.fault(format!("vkfx does not support {feature}"))
    }
}

/// An error whose file is a `FileId`, not yet resolved to a path.
#[derive(Debug)]
pub struct Fault {
    pub place: Place,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Fault>;
