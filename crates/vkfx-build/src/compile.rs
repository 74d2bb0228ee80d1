//! Compiles one GLSL file, with the generated code that wraps it, to SPIR-V.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use vkfx_ir::abi::constant;
use vkfx_ir::{Diagnostic, Diagnostics};

use crate::glslang::{self, ShaderKind};
use crate::includes::{File, Included, OWN};
use crate::preprocessed::Preprocessed;
use crate::text::preprocess::{Text, preprocess};
use crate::{Library, Sources, validate};

const VERSION: &str = "#version 450\n#extension GL_EXT_control_flow_attributes : require\n";
/// What glslang's own preprocessor would define.
const PREDEFINED: &str = "#define VULKAN 100\n#define GL_core_profile 1\n";
/// The prelude file that defines the bounds-checked replacement for [`FETCHES`].
const GUARDED: &str = "guarded.glsl";
const FETCHES: [&str; 2] = ["texelFetch", "texelFetchOffset"];

/// Compiles one file. The caller supplies the generated code that goes before and after it.
pub struct Compiler<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// Includes are searched for beside the including file, then under this folder, then in the library.
    pub root: &'a Path,
    pub library: Library<'a>,
    /// Reads the includes. The file at `path` must be the last that it [`read`](Sources::read).
    pub sources: RefCell<&'a mut Sources>,
    /// Whether the file is part of a crate, compiled by its build script. If so, warnings are errors, and
    /// fetches get no bounds checks: the author must keep them inside the image.
    pub trusted: bool,
}

/// The generated GLSL that goes around a file.
pub struct Wrapper<'a> {
    pub before: &'a str,
    pub after: &'a str,
    /// Names that the file and the wrapper share on purpose, and that are therefore never renamed.
    pub shared: &'a [&'a str],
}

impl Compiler<'_> {
    /// The file with its includes and macros resolved, after these `#define`s.
    pub fn preprocess(&self, defines: &str) -> Result<Preprocessed, Diagnostics> {
        self.expand(format!("{VERSION}{defines}#include \"{OWN}\"\n"))
    }

    /// Compiles the file inside `wrapper`. `names` are the globals that the file declares. If the wrapper
    /// declares one of them too, the file keeps the name and the wrapper's declaration is renamed.
    pub fn compile(
        &self,
        wrapper: &Wrapper,
        names: &BTreeSet<&str>,
    ) -> Result<Vec<u32>, Diagnostics> {
        let Wrapper { before, after, shared } = wrapper;
        let guard = match self.trusted {
            true => String::new(),
            false => format!(
                "#define VKFX_CONSTANT_GUARDS_FETCHES {}\n#include <vkfx/{GUARDED}>\n",
                constant::GUARDS_FETCHES
            ),
        };
        let hiding = |hidden: &[&str]| {
            let hide: String =
                hidden.iter().map(|name| format!("#define {name} vkfx_own_{name}\n")).collect();
            let show: String = hidden.iter().map(|name| format!("#undef {name}\n")).collect();
            let own = format!("#include \"{OWN}\"\n");
            let mut source =
                self.expand([VERSION, &guard, &hide, before, &show, &own, after].concat())?;
            guard_fetches(&mut source);
            self.finish(ShaderKind::Compute, &source)
        };
        // Try without renaming first, since a function with the same name may be a legal overload.
        hiding(&[]).or_else(|error| {
            let ours = self.expand(format!("{VERSION}{before}"))?;
            let mut clashes: Vec<&str> = ours.global_names().intersection(names).copied().collect();
            clashes.retain(|name| !shared.contains(name));
            if clashes.is_empty() { Err(error) } else { hiding(&clashes) }
        })
    }

    /// Compiles a file that is a whole shader, with a `#version` of its own.
    pub fn compile_alone(&self, stage: ShaderKind) -> Result<Vec<u32>, Diagnostics> {
        self.finish(stage, &self.expand(format!("#include \"{OWN}\"\n"))?)
    }

    fn expand(&self, generated: String) -> Result<Preprocessed, Diagnostics> {
        let sources = &mut self.sources.borrow_mut();
        let mut included = Included::new((self.path, self.text), self.root, self.library, sources);
        let expanded = preprocess(&[PREDEFINED, &generated].map(Text::prelude), &mut included);
        let source = |expanded| Preprocessed { expanded, files: included.files, generated };
        match expanded {
            Ok(expanded) => Ok(source(expanded)),
            Err(fault) => Err(source(Default::default()).explain([fault])),
        }
    }

    fn finish(&self, stage: ShaderKind, source: &Preprocessed) -> Result<Vec<u32>, Diagnostics> {
        let module = glslang::compile(stage, &source.text(), self.trusted)
            .map_err(|faults| source.explain(faults))?;
        validate(&module).map_err(|why| Diagnostic::new(self.path, why))?;
        Ok(module)
    }
}

/// Replaces every `texelFetch` with the bounds-checked version, if the source includes [`GUARDED`].
fn guard_fetches(Preprocessed { expanded, files, .. }: &mut Preprocessed) {
    let guarded = File::Inside(GUARDED.into());
    let Some(guarded) = files.iter().position(|file| *file == guarded) else { return };
    for token in &mut expanded.tokens {
        if token.is_any(&FETCHES) && token.place.file.0 as usize != guarded {
            *token = token.with_text("vkfx_fetch");
        }
    }
}
