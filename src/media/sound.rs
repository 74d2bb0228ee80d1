//! The sound of a file.

use std::path::{Path, PathBuf};

use super::error::reading;
use super::ffmpeg::{Call, Probe};
use super::{Error, Problem};

/// The first sound track of a sound file or a video, from some moment on.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub(super) path: PathBuf,
    pub(super) start: f64,
}

impl Sound {
    /// Checks that `ffmpeg` finds sound in a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        reading(path, || match Probe::new(path)?.stream("audio") {
            Some(_) => Ok(Self { path: path.into(), start: 0.0 }),
            None => Err(Problem::Unsuitable("it has no sound")),
        })
    }

    /// The same sound without its first seconds. A negative number puts silence before it.
    pub fn skip(self, seconds: f64) -> Self {
        Self { start: self.start + seconds, ..self }
    }

    /// Starts a call whose first input is this sound. Its filters must begin with [`Self::ALIGN`].
    pub(super) fn call(&self) -> Call {
        let call = match self.start {
            0.0 => Call::ffmpeg(),
            ..0.0 => Call::ffmpeg().options(format!("-itsoffset {:.6}", -self.start)),
            _ => Call::ffmpeg().options(format!("-ss {:.6}", self.start)),
        };
        call.input(&self.path)
    }

    /// A filter that turns a late start, and any gaps, into silence.
    pub(super) const ALIGN: &str = "aresample=async=1:first_pts=0";
}
