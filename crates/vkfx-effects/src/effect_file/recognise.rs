//! Tells what kind of shader a file holds, and hands it to the right compiler.

use std::path::Path;

use vkfx_build::{Sources, UserFile};
use vkfx_core::Effect;
use vkfx_core::effect::LoadedEffect;
use vkfx_ir::{Diagnostic, Diagnostics, Program};

use crate::effects::{RayMarch, RayMarchScene};
use crate::generated::calls::LIBRARY;

enum Contents {
    Program(Box<Program>),
    /// Functions for `ray-march`.
    Scene,
}

pub(super) fn effect(path: &Path, sources: &mut Sources) -> Result<Box<dyn Effect>, Diagnostics> {
    Ok(match read(path, sources)? {
        Contents::Program(program) => {
            // SAFETY: `vkfx-build` or `vkfx-dialects` has just compiled the program, and both refuse any
            // resource or feature that the engine does not bind or enable.
            let effect = unsafe { LoadedEffect::new(*program) };
            Box::new(effect.map_err(|error| Diagnostic::new(path, error))?)
        }
        Contents::Scene => {
            let scene = Some(RayMarchScene::compile(path, sources)?);
            Box::new(RayMarch { scene, ..RayMarch::default() })
        }
    })
}

pub(super) fn program(path: &Path, sources: &mut Sources) -> Result<Program, Diagnostics> {
    match read(path, sources)? {
        Contents::Program(program) => Ok(*program),
        Contents::Scene => {
            Err(Diagnostic::new(path, "a scene for `ray-march` cannot be compiled ahead").into())
        }
    }
}

fn read(path: &Path, sources: &mut Sources) -> Result<Contents, Diagnostics> {
    let text = &sources.read(path)?;
    let program = match UserFile::is_effect(text) {
        true => Some(UserFile { path, text, sources, library: LIBRARY }.effect()?),
        false => vkfx_dialects::compile(path, text, sources)?,
    };
    match program {
        Some(program) => Ok(Contents::Program(program.into())),
        None if text.contains("scene_distance") => Ok(Contents::Scene),
        None => {
            let why = "this is no kind of shader that vkfx knows; `vkfx new NAME` writes one";
            Err(Diagnostic::new(path, why).into())
        }
    }
}
