//! Effects that come from a user's files while the program runs.

#[cfg(feature = "shader")]
mod foreign;
mod native;
mod params;
#[cfg(feature = "shader")]
mod recognise;

use std::path::{Path, PathBuf};

use vkfx_param::compiled::{Compiled, CompiledError};

use crate::{Effect, OpenError};
use native::Native;

/// An effect, with the files that it was made from.
#[derive(Clone)]
pub struct EffectFile {
    /// The effect, with its defaults. It is named after the file.
    pub effect: Box<dyn Effect>,
    /// The file that was opened, then its includes and whatever else it names.
    pub files: Vec<PathBuf>,
}

impl EffectFile {
    /// Compiles a shader, whose kind is told by its contents. It needs no device, writes no file and
    /// runs no program. Without the `shader` feature it always fails.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        #[cfg(feature = "shader")]
        return OpenError::around(|sources| {
            let effect = recognise::recognise(path.as_ref(), sources)?;
            Ok(Self { effect, files: sources.files().into() })
        });
        #[cfg(not(feature = "shader"))]
        Err(OpenError::no_compiler(path.as_ref()))
    }

    /// Compiles an effect in vkfx's own format to the bytes that
    /// [`from_compiled`](Self::from_compiled) takes. This is `vkfx compile`.
    #[cfg(feature = "shader")]
    pub fn compile(path: impl AsRef<Path>) -> Result<Vec<u8>, OpenError> {
        OpenError::around(|sources| Ok(recognise::only_native(path.as_ref(), sources)?.to_bytes()))
    }

    /// The effect that `vkfx compile` stored in these bytes. It needs no compiler, and fuses as any
    /// other does. No name or preset leads here, so a stranger cannot have a program load one.
    ///
    /// # Safety
    /// The bytes are from a source that is trusted as the program's own code is, because the driver
    /// runs their SPIR-V unchecked. The checksum catches damage, and not forgery.
    pub unsafe fn from_compiled(bytes: &[u8]) -> Result<Self, CompiledError> {
        // SAFETY: as the caller promises, the compiler made it.
        let effect = unsafe { Native::new(Compiled::from_bytes(bytes)?) };
        Ok(Self {
            effect: Box::new(effect.map_err(|_| CompiledError::Damaged)?),
            files: Vec::new(),
        })
    }
}
