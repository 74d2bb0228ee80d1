//! Compiles one of a file's shaders, as a step or as a kernel.

use vkfx_param::compiled::Group;
use vkfx_param::{abi, spirv};

use crate::compile::{Compiler, Frame};
use crate::glsl::Unit;
use crate::header::Fault;
use crate::shader::Shader;
use crate::source::Source;
use crate::text::place::FileId;
use crate::text::token::Token;
use crate::{Error, inspect};

pub struct Module {
    pub words: Vec<u32>,
    /// Present if it is a kernel.
    pub group: Option<Group>,
}

impl Module {
    /// `neighbours` are the shaders whose choices it may name.
    pub fn compile(compiler: &Compiler, unit: &Unit, neighbours: &[Shader]) -> Result<Self, Error> {
        let shader = unit.shader;
        let source = compiler.preprocess(&unit.define())?;
        if shader.stands_alone() {
            refuse_bindings(&source)?;
        }
        let names = source.own_names();
        let is_kernel = names.contains("main");
        check_limits(unit, is_kernel).map_err(Error::at(&shader.path))?;

        let entry = if is_kernel { "main" } else { unit.function() };
        let in_file = |token: &&Token| token.is(entry) && token.place.file == FileId::MAIN;
        let found = source.tokens().iter().find(in_file);
        let line = found.map_or(unit.line(), |token| token.place.line as usize);
        let (before, after) = match is_kernel {
            true => (unit.before_kernel(neighbours), String::new()),
            false => (unit.before_step(neighbours), unit.after_step(line)),
        };
        let words = compiler.compile(
            &Frame { before: &before, after: &after, shared: &["Params", "Pixel"] },
            &names,
        )?;
        let group = inspect::group(&words);
        if shader.stands_alone() {
            let checked = inspect::check(&words, &unit.bindings(is_kernel))
                .and_then(|()| check_kind(unit, &words, group, is_kernel));
            checked.map_err(|message| Error::at(&shader.path)(Fault(line, message)))?;
        }
        inspect::check_linkable(&words)
            .map_err(|message| Error::at(&shader.path)(Fault(line, message)))?;
        Ok(Self { words, group: is_kernel.then_some(group) })
    }
}

/// The engine binds only what the header declares. This finds the line, and [`inspect::check`] makes sure.
pub fn refuse_bindings(source: &Source) -> Result<(), Error> {
    let refusal = |token: &Token| {
        let message = match &*token.text {
            "uniform" | "buffer" | "constant_id" => {
                "vkfx binds nothing that the shader declares itself; \
                declare parameters and pictures under `[params]` in the header"
            }
            "local_size_x_id" | "local_size_y_id" | "local_size_z_id" => {
                "a group's size must be a number"
            }
            "gl_NumWorkGroups" => "a large pass is dispatched in bands; use `output_size()`",
            word if word.starts_with("vkfx_") => "names that start with `vkfx_` are vkfx's own",
            _ => return Ok(()),
        };
        token.place.fault(format!("`{}`: {message}", token.text))
    };
    source.tokens().iter().try_for_each(refusal).map_err(|fault| source.explain([fault]))
}

fn check_limits(unit: &Unit, is_kernel: bool) -> Result<(), Fault> {
    let header = &unit.shader.header;
    let (kind, [images, outputs, constants]) = match is_kernel {
        true => (
            "compute shader",
            [abi::MAX_KERNEL_IMAGES, abi::MAX_KERNEL_OUTPUTS, abi::MAX_KERNEL_CONSTANTS],
        ),
        false => ("per-pixel function", [abi::MAX_STEP_IMAGES, 0, 0]),
    };
    let limits = [
        ("images", unit.samplers.len(), images, unit.line()),
        ("outputs", header.outputs.len(), outputs, header.line_of("outputs")),
        ("constants", header.constants.len(), constants, header.line_of("constants")),
    ];
    match limits.into_iter().find(|(_, count, most, _)| count > most) {
        Some((what, count, most, line)) => {
            Err(Fault(line, format!("{count} {what}; the limit for a {kind} is {most}")))
        }
        None => Ok(()),
    }
}

fn check_kind(unit: &Unit, words: &[u32], group: Group, is_kernel: bool) -> Result<(), String> {
    match (is_kernel, spirv::function_named(words, abi::STEPS_FUNCTION).is_some()) {
        (true, false) => Err("a compute shader hands each pixel to `emit(index, color)`".into()),
        (false, true) => {
            Err("a per-pixel function returns its colour, and does not `emit` it".into())
        }
        (false, _) if group.shared_bytes > 0 => Err(format!(
            "`{}` is a per-pixel function, and cannot have `shared` variables; put a compute pass's \
             inside its `#ifdef PASS_<NAME>`",
            unit.function()
        )),
        _ => Ok(()),
    }
}
