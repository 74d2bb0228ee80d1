//! Tells what kind of shader a file holds.

use std::error::Error;
use std::path::Path;

use vkfx_build::{Sources, UserFile};
use vkfx_param::compiled::Compiled;

use super::foreign::Foreign;
use super::native::Native;
use crate::Effect;
use crate::effects::{RayMarch, RayMarchScene};
use crate::generated::calls::LIBRARY;

/// Each kind reads its other files through `sources`, and names the file and line in its errors.
pub(super) fn recognise(
    path: &Path,
    sources: &mut Sources,
) -> Result<Box<dyn Effect>, Box<dyn Error>> {
    let text = &sources.read(path)?;
    if UserFile::is_effect(text) {
        let compiled = UserFile { path, text, sources, library: LIBRARY }.effect()?;
        // SAFETY: the compiler has just made it, and refuses what the engine does not bind or enable.
        return Ok(Box::new(unsafe { Native::new(compiled) }?));
    }
    let Some(program) = vkfx_dialects::compile(path, text, sources)? else {
        if text.contains("scene_distance") {
            let scene = Some(RayMarchScene::compile(path, sources)?);
            return Ok(Box::new(RayMarch { scene, ..RayMarch::default() }));
        }
        let problem = "this is no kind of shader that vkfx knows; `vkfx new NAME` writes one";
        return Err(format!("{}: {problem}", path.display()).into());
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

pub(super) fn only_native(path: &Path, sources: &mut Sources) -> Result<Compiled, Box<dyn Error>> {
    let text = &sources.read(path)?;
    if !UserFile::is_effect(text) {
        let problem =
            "only an effect in vkfx's own format, with a `/* vkfx` header, is compiled ahead";
        return Err(format!("{}: {problem}", path.display()).into());
    }
    Ok(UserFile { path, text, sources, library: LIBRARY }.effect()?)
}
