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

mod compile;
mod field;
mod glsl;
mod header;
mod link;
mod rust;
mod shader;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use compile::Compiler;
use shader::Shader;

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
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }
}

/// Builds every shader under `folder` into `OUT_DIR/<name>.rs`. Call it from a build script.
///
/// An error in a shader fails the build, with its file and line.
pub fn build(folder: impl AsRef<Path>, name: &str) {
    let folder = folder.as_ref();
    println!("cargo::rerun-if-changed={}", folder.display());
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR for build scripts"));
    if let Err(error) = build_into(folder, &out.join(name)) {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn build_into(folder: &Path, out: &Path) -> Result<(), Error> {
    let write = |path: &Path, bytes: &[u8]| fs::write(path, bytes).map_err(Error::io(path));
    fs::create_dir_all(out).map_err(Error::io(out))?;

    let shaders = Shader::read_folder(folder)?;
    let compiler = Compiler::new(folder)?;
    let mut code = rust::Code::default();
    for (index, step) in shader::steps(&shaders).enumerate() {
        code.add_step(step, index);
    }
    for kernel in shaders.iter().filter(|shader| shader.is_kernel()) {
        let spirv = compiler.compile(&kernel.path, &glsl::kernel(kernel, &shaders))?;
        let path = out.join(&kernel.name).with_extension("spv");
        write(&path, spirv.as_binary_u8())?;
        let slots = kernel.header.fused.then(|| link::Slots::find(spirv.as_binary(), &shaders));
        code.add_kernel(kernel, &path, slots);
    }
    for (path, stage) in compile::raster_files(folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = fs::read_to_string(&path).map_err(Error::io(&path))?;
        let module = out.join(format!("{name}.spv"));
        write(
            &module,
            compiler.compile_as(stage, &path, &path.to_string_lossy(), &source)?.as_binary_u8(),
        )?;
        code.add_module(&name, &module);
    }
    write(&out.with_extension("rs"), code.finish().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_for(files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        build_into(folder.path(), &folder.path().join("out")).unwrap_err().to_string()
    }

    #[test]
    fn a_glsl_error_names_its_file_and_line() {
        let kernel = ("run.comp", "/* vkfx\nfused = true\n*/\nvoid main() {}\n");
        let step = "/* vkfx\n*/\n#include \"part.glsl\"\n\
                    vec4 effect(Params p, vec4 color, Pixel pixel) { return missing; }\n";
        let message = error_for(&[kernel, ("step.glsl", step), ("part.glsl", "")]);
        assert!(message.contains("step.glsl:4: error: 'missing'"), "{message}");
        let message = error_for(&[kernel, ("step.glsl", step), ("part.glsl", "\nnonsense x;\n")]);
        assert!(message.contains("part.glsl:2: error"), "{message}");
    }

    #[test]
    fn a_header_error_names_its_file_and_cause() {
        let param = |fields| format!("/* vkfx\nabout = 'A'\n[params]\nx = {{ {fields} }}\n*/");
        let cases = [
            ("/* vkfx\n\nfuzed = true\n*/".to_owned(), "line 3"),
            ("/* vkfx\nfused = true".to_owned(), "never closed"),
            (param("type = 'flaot', about = 'X'"), "did you mean `float`?"),
            (param("type = 'float', default = 2, range = [0, 1], about = 'X'"), "out of range"),
        ];
        for (text, cause) in cases {
            let message = error_for(&[("bad.glsl", &text)]);
            assert!(message.contains("bad.glsl") && message.contains(cause), "{message}");
        }
    }
}
