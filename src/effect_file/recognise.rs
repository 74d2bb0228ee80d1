//! Tells what kind of shader a file holds.

use std::error::Error;
use std::path::Path;

use vkfx_build::{Sources, UserFile};

use super::foreign::Foreign;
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
    let Some(program) = vkfx_dialects::compile(path, text, sources)? else {
        return Err(format!("{}: this is no kind of shader that vkfx knows", path.display()).into());
    };
    for picture in &program.pictures {
        if let vkfx_dialects::Fallback::File(file) = &picture.fallback {
            sources.note(file);
        }
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    // SAFETY: the compiler has just made it.
    let foreign = unsafe { Foreign::new(&name, program) };
    Ok(Box::new(foreign.map_err(|error| format!("{}: {error}", path.display()))?))
}
