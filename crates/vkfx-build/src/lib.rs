//! Compiles a folder of vkfx shader files to SPIR-V and generates their Rust types.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! vkfx_build::build("shaders", "shaders");
//! ```
//!
//! The crate then includes `shaders.rs` from `OUT_DIR`. That has two modules: `effects`, with a
//! public struct for each effect, and `calls`, with a struct that binds each shader. A plain
//! `sky.vert` or `sky.frag`, for a raster pass, becomes the SPIR-V `calls::SKY_VERT` or `SKY_FRAG`.
//!
//! Each step is compiled alone, and the engine links it into whatever pass it joins. So a crate's
//! effects fuse with vkfx's and with any other crate's.
//!
//! With its `shader` feature, vkfx also calls this crate while it runs, for a [`UserFile`].

mod compile;
mod effect;
mod field;
mod glsl;
#[doc(hidden)]
pub mod glslang;
mod header;
mod includes;
mod inspect;
mod module;
mod run_time;
mod rust;
mod shader;
mod source;
mod sources;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod text;
mod validate;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use compile::Compiler;
use glsl::Unit;
use glslang::ShaderKind;
use header::Fault;
use module::Module;
#[doc(hidden)]
pub use run_time::on_deep_stack;
pub use run_time::{Socket, UserFile};
use shader::{Shader, files_under};
pub use sources::{SourceError, Sources};
pub use validate::validate;

/// Files that any shader may include: the path of each under vkfx's `shaders/`, and its text.
pub type Library<'a> = &'a [(&'a str, &'a str)];

/// Why a shader did not compile. The message names the file and, where there is one, the line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self(format!("{}: {error}", path.display()))
    }

    fn at(path: &Path) -> impl Fn(Fault) -> Self + Copy {
        move |Fault(line, message)| Self(format!("{}:{line}: error: {message}", path.display()))
    }
}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        Self(error.to_string())
    }
}

/// Builds every shader under `folder` into `OUT_DIR/<name>.rs`. Call it from the build script of a
/// crate that depends on `vkfx`.
///
/// An error in a shader fails the build, with its file and line.
pub fn build(folder: impl AsRef<Path>, name: &str) {
    match env::var_os("DEP_VKFX_SHADERS") {
        Some(base) => build_on(Some(base.as_ref()), folder.as_ref(), name),
        None => report(&Error(
            "cannot find vkfx's shaders: add `vkfx` to this crate's [dependencies]".into(),
        )),
    }
}

/// For vkfx's own build script. `base` is the folder of built-in shaders, unless `folder` is that.
#[doc(hidden)]
pub fn build_on(base: Option<&Path>, folder: &Path, name: &str) {
    for watched in base.into_iter().chain([folder]) {
        println!("cargo::rerun-if-changed={}", watched.display());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR for build scripts"));
    if let Err(error) = build_into(base, folder, &out.join(name)) {
        report(&error);
    }
}

fn report(error: &Error) {
    error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
}

fn build_into(base: Option<&Path>, folder: &Path, out: &Path) -> Result<(), Error> {
    fs::create_dir_all(out).map_err(Error::io(out))?;
    let write = |name: String, bytes: &[u8]| {
        let path = out.join(name);
        fs::write(&path, bytes).map_err(Error::io(&path)).map(|()| path)
    };
    let write_module = |name: &str, words: &[u32]| {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        write(format!("{name}.spv"), &bytes)
    };
    let texts = library_in(base.unwrap_or(folder))?;
    let texts: Vec<(&str, &str)> = texts.iter().map(|(name, text)| (&**name, &**text)).collect();
    let library = if base.is_some() { &texts[..] } else { &[] };
    let mut code = rust::Code::default();
    if base.is_none() {
        code.add_library(&texts);
    }

    let shaders = Shader::read_folder(folder)?;
    for path in &files_under(folder)? {
        let shader = shaders.iter().find(|shader| shader.path == *path);
        let stage = match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            _ if shader.is_some() => ShaderKind::Compute,
            _ => continue,
        };
        let mut sources = Sources::default();
        let text = &sources.read(path)?;
        let sources = RefCell::new(&mut sources);
        let compiler = Compiler { path, text, root: folder, library, sources, trusted: true };
        match shader {
            None => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let module = compiler.compile_alone(stage)?;
                code.add_module(&name, &write_module(&name, &module)?);
            }
            Some(shader) if shader.stands_alone() => {
                let compiled = effect::compile(&compiler, shader, &shaders)?;
                if rust::is_single_step(&compiled) {
                    code.add_step(shader, &write_module(&shader.symbol(), &compiled.layer.module)?);
                } else {
                    let stored = write(shader.symbol() + ".vkfx", &compiled.to_bytes())?;
                    code.add_recipe(shader, &compiled, &stored);
                }
            }
            Some(shader) => {
                let Module { words, group } =
                    Module::compile(&compiler, &Unit::own(shader), &shaders)?;
                let spirv = write_module(&shader.symbol(), &words)?;
                match group {
                    Some(group) => code.add_kernel(shader, &spirv, group),
                    None => code.add_step(shader, &spirv),
                }
            }
        }
    }
    let path = out.with_extension("rs");
    fs::write(&path, code.finish()).map_err(Error::io(&path))
}

fn library_in(folder: &Path) -> Result<Vec<(String, String)>, Error> {
    let entry = |path: &PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        Ok((name, Sources::default().read(path)?))
    };
    files_under(folder)?.iter().filter(|path| shader::is_glsl(path)).map(entry).collect()
}
