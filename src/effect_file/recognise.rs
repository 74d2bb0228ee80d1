//! Tells what kind of shader a file holds.

use std::error::Error;
use std::path::Path;

use vkfx_build::{Sources, UserFile};

use super::native::Native;
use super::{EffectFile, OpenError};
use crate::Effect;
use crate::generated::calls::LIBRARY;

pub(super) fn open(path: &Path) -> Result<EffectFile, OpenError> {
    let mut sources = Sources::default();
    let outcome = recognise(path, &mut sources);
    let files = sources.files().to_vec();
    match outcome {
        Ok(effect) => Ok(EffectFile { effect, files }),
        Err(error) => Err(OpenError { message: error.to_string(), files }),
    }
}

/// Each kind reads its other files through `sources`, and names the file and line in its errors.
fn recognise(path: &Path, sources: &mut Sources) -> Result<Box<dyn Effect>, Box<dyn Error>> {
    let text = &sources.read(path)?;
    if UserFile::is_effect(text) {
        let compiled = UserFile { path, text, sources, library: LIBRARY }.effect()?;
        // SAFETY: the compiler has just made it, and refuses what the engine does not bind or enable.
        return Ok(Box::new(unsafe { Native::new(compiled) }?));
    }
    Err(format!("{}: this is no kind of shader that vkfx knows", path.display()).into())
}
