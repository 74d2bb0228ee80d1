//! Compiles one of a file's shaders, as a step or as a kernel.

use vkfx_ir::{Diagnostics, Workgroup, abi, spirv};

use crate::compile::{Compiler, Wrapper};
use crate::glsl::Entry;
use crate::header::{HeaderError, in_file};
use crate::inspect;
use crate::preprocessed::Preprocessed;
use crate::shader::ShaderFile;
use crate::text::place::FileId;
use crate::text::token::Token;
use crate::tile::tiles;

/// SPIR-V that has passed every check.
pub struct Checked {
    pub words: Vec<u32>,
    /// The workgroup of a kernel, or `None` for a step.
    pub workgroup: Option<Workgroup>,
}

impl Checked {
    /// Compiles and checks one entry point. `neighbours` are the other shaders whose choices and sizes it
    /// may refer to.
    pub fn compile(
        compiler: &Compiler,
        entry: &Entry,
        neighbours: &[ShaderFile],
    ) -> Result<Self, Diagnostics> {
        let shader = entry.shader;
        let source = compiler.preprocess(&entry.define())?;
        refuse_words(&source, shader.needs_no_rust())?;
        let names = source.own_names();
        let is_kernel = source.global_names().contains("main");
        check_limits(entry, is_kernel).map_err(in_file(&shader.path))?;

        // A tile's expression is pasted into the GLSL verbatim, so check first that it is a valid
        // expression.
        let unit = Workgroup { size: [1; 3], shared_bytes: 0 };
        let tile = tiles(shader, entry.tile(), unit);
        tile.map_err(|why| in_file(&shader.path)(shader.header.error("tile", why)))?;

        let function = if is_kernel { "main" } else { entry.function() };
        let is_entry = |token: &&Token| token.is(function) && token.place.file == FileId::MAIN;
        let found = source.tokens().iter().find(is_entry);
        let line = found.map_or(entry.line(), |token| token.place.line as usize);
        let (before, after) = match is_kernel {
            true => (entry.before_kernel(neighbours), String::new()),
            false => (entry.before_step(neighbours), entry.after_step(line)),
        };
        let words = compiler.compile(
            &Wrapper { before: &before, after: &after, shared: &["Params", "Pixel"] },
            &names,
        )?;
        let group = inspect::workgroup(&words);
        if shader.needs_no_rust() {
            let checked = inspect::check(&words, &entry.bindings(is_kernel))
                .and_then(|()| check_kind(entry, &words, group, is_kernel));
            checked.map_err(|message| in_file(&shader.path)(HeaderError(line, message)))?;
        }
        inspect::check_linkable(&words)
            .map_err(|message| in_file(&shader.path)(HeaderError(line, message)))?;
        Ok(Self { words, workgroup: is_kernel.then_some(group) })
    }
}

/// Refuses the words that a shader may not use. One that needs no Rust may not declare its own resources, since
/// the engine binds only what the header declares. This check on tokens can report the line. [`inspect::check`] is
/// the authoritative check of bindings, on the SPIR-V.
pub fn refuse_words(source: &Preprocessed, needs_no_rust: bool) -> Result<(), Diagnostics> {
    let refusal = |token: &Token| {
        let message = match &*token.text {
            "gl_NumWorkGroups" => "a large pass is dispatched in bands; use `output_size()`",
            _ if !needs_no_rust => return Ok(()),
            "uniform" | "buffer" | "constant_id" => {
                "vkfx binds nothing that the shader declares itself; \
                declare parameters and pictures under `[params]` in the header"
            }
            "local_size_x_id" | "local_size_y_id" | "local_size_z_id" => {
                "a group's size must be a number"
            }
            word if word.starts_with("vkfx_") => "names that start with `vkfx_` are vkfx's own",
            _ => return Ok(()),
        };
        token.place.fault(format!("`{}`: {message}", token.text))
    };
    source.tokens().iter().try_for_each(refusal).map_err(|fault| source.explain([fault]))
}

fn check_limits(entry: &Entry, is_kernel: bool) -> Result<(), HeaderError> {
    let header = &entry.shader.header;
    let (kind, [images, outputs, constants]) = match is_kernel {
        true => (
            "compute shader",
            [abi::MAX_KERNEL_IMAGES, abi::MAX_KERNEL_OUTPUTS, abi::MAX_KERNEL_CONSTANTS],
        ),
        false => ("per-pixel function", [abi::MAX_STEP_IMAGES, 0, 0]),
    };
    let limits = [
        ("images", entry.samplers.len(), images, entry.line()),
        ("outputs", header.outputs.len(), outputs, header.line_of("outputs")),
        ("constants", entry.shader.constants().count(), constants, header.line_of("constants")),
    ];
    match limits.into_iter().find(|(_, count, most, _)| count > most) {
        Some((what, count, most, line)) => {
            Err(HeaderError(line, format!("{count} {what}; the limit for a {kind} is {most}")))
        }
        None => Ok(()),
    }
}

fn check_kind(
    entry: &Entry,
    words: &[u32],
    group: Workgroup,
    is_kernel: bool,
) -> Result<(), String> {
    match (is_kernel, spirv::function_named(words, abi::STEPS_FUNCTION).is_some()) {
        (true, false) => Err("a compute shader hands each pixel to `emit(index, color)`".into()),
        (false, true) => {
            Err("a per-pixel function returns its colour, and does not `emit` it".into())
        }
        (false, _) if group.shared_bytes > 0 => Err(format!(
            "`{}` is a per-pixel function, and cannot have `shared` variables; put a compute pass's \
             inside its `#ifdef PASS_<NAME>`",
            entry.function()
        )),
        _ => Ok(()),
    }
}
