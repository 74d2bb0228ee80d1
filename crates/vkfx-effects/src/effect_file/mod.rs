//! Effects that come from a user's files while the program runs.

#[cfg(feature = "shader")]
mod recognise;

use std::path::{Path, PathBuf};

use vkfx_assets::{Assets, OpenError};
use vkfx_core::Effect;
use vkfx_core::effect::LoadedEffect;
use vkfx_ir::{CompiledError, Diagnostic, Program};

use crate::default_assets;

/// An effect, with the files that it was made from.
#[derive(Clone)]
pub struct EffectFile {
    /// The effect, with its defaults. It is named after the file.
    pub effect: Box<dyn Effect>,
    /// The file that was opened, then its includes and whatever else it names.
    pub files: Vec<PathBuf>,
}

impl EffectFile {
    /// Compiles a shader, and detects its dialect from its contents. This needs no device, writes no file
    /// and runs no other program. Without the `shader` feature it always fails.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::open_from(default_assets(), path)
    }

    /// Like [`open`](Self::open), with a host's loader for the shader and for the files that it names. If the
    /// loader has a [compiled effect](vkfx_assets::AssetLoader::compiled_effect) under the path, that is
    /// loaded instead, which needs no compiler.
    pub fn open_from(assets: &Assets, path: impl AsRef<Path>) -> Result<Self, OpenError> {
        if let Some(compiled) = assets.compiled_effect(path.as_ref()) {
            let files = vec![path.as_ref().to_owned()];
            // SAFETY: only unsafe code can make a `CompiledEffect`, by making the same promise.
            return match unsafe { Self::from_compiled(compiled.bytes()) } {
                Ok(file) => Ok(Self { files, ..file }),
                Err(error) => Err(OpenError::new(Diagnostic::new(&files[0], error), &files)),
            };
        }
        cfg_select! {
            feature = "shader" => with_sources(assets, |sources| {
                let effect = recognise::effect(path.as_ref(), sources)?;
                Ok(Self { effect, files: sources.files().into() })
            }),
            _ => Err(no_compiler(assets, path.as_ref())),
        }
    }

    /// Compiles a shader of any dialect to the bytes that [`from_compiled`](Self::from_compiled)
    /// takes. This is `vkfx compile`.
    #[cfg(feature = "shader")]
    pub fn compile(path: impl AsRef<Path>) -> Result<Vec<u8>, OpenError> {
        Self::compile_from(default_assets(), path)
    }

    /// Like [`compile`](Self::compile), with a host's loader.
    #[cfg(feature = "shader")]
    pub fn compile_from(assets: &Assets, path: impl AsRef<Path>) -> Result<Vec<u8>, OpenError> {
        with_sources(assets, |sources| Ok(recognise::program(path.as_ref(), sources)?.to_bytes()))
    }

    /// Loads the effect that `vkfx compile` stored in these bytes. It needs no compiler, and fuses like any
    /// other effect. Effect names and presets reach only the compiled effects that a host has
    /// [registered](vkfx_assets::CompiledEffect), so untrusted input cannot supply SPIR-V of its own.
    ///
    /// # Safety
    /// The bytes are from a source that is trusted as the program's own code is, because the driver
    /// runs their SPIR-V unchecked. The checksum catches damage, and not forgery.
    pub unsafe fn from_compiled(bytes: &[u8]) -> Result<Self, CompiledError> {
        // SAFETY: the caller promises that vkfx's compiler produced the bytes.
        let effect = unsafe { LoadedEffect::new(Program::from_bytes(bytes)?) };
        Ok(Self {
            effect: Box::new(effect.map_err(|_| CompiledError::Damaged)?),
            files: Vec::new(),
        })
    }
}

/// Gives `compile` a reader of source files, and adds the files that it read to its error.
#[cfg(feature = "shader")]
pub(crate) fn with_sources<T>(
    assets: &Assets,
    compile: impl FnOnce(&mut vkfx_build::Sources) -> Result<T, vkfx_ir::Diagnostics>,
) -> Result<T, OpenError> {
    let mut sources = vkfx_build::Sources::new(assets.clone());
    compile(&mut sources).map_err(|errors| OpenError::new(errors, sources.files()))
}

#[cfg(not(feature = "shader"))]
pub(crate) fn no_compiler(_: &Assets, path: &Path) -> OpenError {
    let error = Diagnostic::new(path, "compiling a shader needs the `shader` feature");
    OpenError::new(error, &[path.into()])
}
