//! Compiles preprocessed GLSL to SPIR-V through shaderc. `vkfx-dialects` uses this module too.

use std::sync::LazyLock;

pub use shaderc::ShaderKind;
use shaderc::{CompileOptions, EnvVersion, TargetEnv};

use crate::text::place::{Fault, FileId, Place};

/// Kept for the life of the process, because dropping the last compiler frees glslang's built-in symbol
/// tables, which are slow to rebuild.
static SHADERC: LazyLock<Result<shaderc::Compiler, String>> =
    LazyLock::new(|| shaderc::Compiler::new().map_err(|error| error.to_string()));

/// Compiles preprocessed text. A failure returns at least one fault. With `strict`, warnings are errors.
/// Optimising is left to the driver, which would do it again anyway.
pub fn compile(stage: ShaderKind, text: &str, strict: bool) -> Result<Vec<u32>, Vec<Fault>> {
    run(stage, text, strict).map_err(|error| {
        let faults: Vec<_> = match &error {
            shaderc::Error::CompilationError(_, log) => log.lines().filter_map(fault).collect(),
            _ => Vec::new(),
        };
        let unplaced = || Fault { place: Place::NOWHERE, message: error.to_string() };
        if faults.is_empty() { vec![unplaced()] } else { faults }
    })
}

fn run(stage: ShaderKind, text: &str, strict: bool) -> shaderc::Result<Vec<u32>> {
    let mut options = CompileOptions::new()?;
    // Vulkan 1.2 means SPIR-V 1.5, which needs no `maintenance4`.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    if strict {
        options.set_warnings_as_errors();
    } else {
        options.set_suppress_warnings();
    }
    let shaderc =
        SHADERC.as_ref().map_err(|why| shaderc::Error::InitializationError(why.clone()))?;
    Ok(shaderc.compile_into_spirv(text, stage, "0", "main", Some(&options))?.as_binary().into())
}

/// Parses a line of glslang's log that has the form `file:line: error: message`.
fn fault(line: &str) -> Option<Fault> {
    let (at, message) = line.split_once(": error: ")?;
    let place = at.split_once(':').and_then(|(file, line)| {
        Some(Place { file: FileId(file.parse().ok()?), line: line.parse().ok()? })
    });
    let words: Vec<_> = message.trim_start_matches("'' :").split_whitespace().collect();
    // "memory exhausted" is how glslang's parser reports that its own stack is full.
    let message = words.join(" ").replace("memory exhausted", "this is nested too deeply");
    // This crate and `vkfx-dialects` both rewrite `texelFetch` to `vkfx_fetch`. Show the name that the user
    // wrote.
    let message = message.replace("vkfx_fetch", "texelFetch");
    let is_noise = message.contains("compilation terminated");
    (!is_noise).then_some(Fault { place: place.unwrap_or(Place::NOWHERE), message })
}
