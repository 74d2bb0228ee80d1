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
//! A step runs only in a kernel that it was compiled with. So a crate's build takes in vkfx's own
//! steps and fused kernels, and its effects fuse with those as they do with each other.

mod compile;
mod field;
mod glsl;
mod header;
mod link;
mod rust;
mod shader;
mod sources;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use compile::Compiler;
use shader::Shader;
pub use sources::{SourceError, Sources};

/// Why a folder of shaders did not build.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {message}", path.display())]
    Header { path: PathBuf, message: String },
    /// The compiler's own message, which names the file and the line.
    #[error("{0}")]
    Glsl(String),
    #[error(
        "{0}\nA name is declared twice. Steps share one module with each other, with vkfx's \
         shaders and with its prelude, so start a helper's name with its effect's."
    )]
    NameClash(String),
    #[error("cannot find vkfx's shaders: add `vkfx` to this crate's [dependencies]")]
    NoBase,
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }
}

/// Builds every shader under `folder` into `OUT_DIR/<name>.rs`. Call it from the build script of a
/// crate that depends on `vkfx`.
///
/// An error in a shader fails the build, with its file and line.
pub fn build(folder: impl AsRef<Path>, name: &str) {
    match env::var_os("DEP_VKFX_SHADERS") {
        Some(base) => build_on(Some(base.as_ref()), folder.as_ref(), name),
        None => report(&Error::NoBase),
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
    let write = |path: &Path, bytes: &[u8]| fs::write(path, bytes).map_err(Error::io(path));
    fs::create_dir_all(out).map_err(Error::io(out))?;

    let own = Shader::read_folder(folder)?;
    let mut shaders = base.map_or(Ok(Vec::new()), |base| Shader::inherit(base, &own))?;
    shaders.extend(own);
    let compiler = Compiler::new(base, folder)?;
    let mut code = rust::Code::new(base.is_some());
    for (index, step) in shader::steps(&shaders).enumerate().filter(|(_, step)| !step.inherited) {
        code.add_step(step, index);
    }
    for kernel in shaders.iter().filter(|shader| shader.is_kernel()) {
        let spirv = compiler.compile(&kernel.path, &glsl::kernel(kernel, &shaders))?;
        let path = out.join(kernel.symbol()).with_extension("spv");
        write(&path, spirv.as_binary_u8())?;
        let slots = kernel.header.fused.then(|| link::Slots::find(spirv.as_binary(), &shaders));
        code.add_kernel(kernel, &path, slots);
    }
    for (path, stage) in compile::raster_files(folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = shader::read_source(&path).map_err(Error::io(&path))?;
        let module = out.join(format!("{name}.spv"));
        write(
            &module,
            compiler.compile_as(stage, &path, &path.to_string_lossy(), &source)?.as_binary_u8(),
        )?;
        code.add_module(&name, &module);
    }
    write(&out.with_extension("rs"), code.finish().as_bytes())
}
