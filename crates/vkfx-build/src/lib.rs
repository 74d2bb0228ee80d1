//! Compiles a folder of vkfx shader files to SPIR-V and generates their Rust types.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! vkfx_build::build("shaders", "shaders");
//! ```
//!
//! The crate then includes `shaders.rs` from `OUT_DIR`. That has three modules: `effects`, with a
//! struct for each effect; `calls`, with a struct that binds each shader; and `variants`, with the types
//! that choose among a kernel's variants. A plain `sky.vert` or `sky.frag`, for a raster pass, becomes
//! the SPIR-V `calls::SKY_VERT` or `SKY_FRAG`.
//!
//! Each step is compiled alone, and the engine links it into whatever pass it joins. So a crate's
//! effects fuse with vkfx's and with any other crate's.
//!
//! With its `shader` feature, vkfx also calls this crate at run time, to compile a [`UserFile`].

mod compile;
mod effect;
mod field;
mod folder;
mod glsl;
#[doc(hidden)]
pub mod glslang;
mod header;
mod includes;
mod inspect;
mod loads;
mod module;
mod pipelines;
mod preprocessed;
mod run_time;
mod rust;
mod shader;
mod sources;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod text;
mod tile;
mod validate;
mod variants;

use std::env;
use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use run_time::on_deep_stack;
pub use run_time::{Template, UserFile};
pub use sources::Sources;
pub use validate::validate;
pub use vkfx_ir::{Diagnostic, Diagnostics};

/// Files that any shader may include: the path of each within vkfx's shader folders, and its text.
pub type Library<'a> = &'a [(&'a str, &'a str)];

/// The environment variables through which Cargo tells a build script where a direct dependency's shaders
/// are. Each of these crates lists its own folder and those of the crates that it depends on.
const LIBRARY_VARIABLES: [&str; 3] =
    ["DEP_VKFX_SHADERS", "DEP_VKFX_EFFECTS_SHADERS", "DEP_VKFX_CORE_SHADERS"];
/// Separates the folders in such a list. A colon would not do, because real paths contain colons.
const SEPARATOR: &str = "\t";

/// Builds every shader under `folder` into `OUT_DIR/<name>.rs`. Call it from the build script of a
/// crate that depends on `vkfx`.
///
/// An error in a shader fails the build, with its file and line.
pub fn build(folder: impl AsRef<Path>, name: &str) {
    match library_folders() {
        library if library.is_empty() => {
            println!(
                "cargo::error=cannot find vkfx's shaders: add `vkfx` to this crate's [dependencies]"
            );
        }
        library => run(&library, folder.as_ref(), name, false),
    }
}

/// The build script of vkfx's own crates. It builds the crate's `shaders` folder, and adds that folder to
/// the library from which dependent crates can include. The generated `calls::LIBRARY` holds the library's
/// text.
#[doc(hidden)]
pub fn build_library() {
    let mut folders = library_folders();
    let own =
        std::path::absolute("shaders").expect("Cargo runs build scripts in the crate's folder");
    run(&folders, &own, "shaders", true);
    folders.push(own);
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    println!("cargo::metadata=shaders={}", folders.join(SEPARATOR));
}

fn library_folders() -> Vec<PathBuf> {
    let folders = LIBRARY_VARIABLES.into_iter().find_map(|name| env::var(name).ok());
    folders.iter().flat_map(|list| list.split(SEPARATOR)).map(PathBuf::from).collect()
}

fn run(library: &[PathBuf], folder: &Path, name: &str, embeds_library: bool) {
    for watched in library.iter().map(PathBuf::as_path).chain([folder]) {
        println!("cargo::rerun-if-changed={}", watched.display());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR for build scripts"));
    if let Err(errors) = folder::build_into(library, folder, &out.join(name), embeds_library) {
        errors.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}
