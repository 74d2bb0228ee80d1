//! One file, in the text that is put around it, to SPIR-V.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use vkfx_param::abi::constant;

use crate::glslang::{self, ShaderKind};
use crate::includes::{File, Included, OWN};
use crate::source::Source;
use crate::text::preprocess::{Text, preprocess};
use crate::{Error, Library, Sources, validate};

const VERSION: &str = "#version 450\n#extension GL_EXT_control_flow_attributes : require\n";
/// What glslang's own preprocessor would define.
const PREDEFINED: &str = "#define VULKAN 100\n#define GL_core_profile 1\n";
/// Has the function that stands in for [`FETCHES`].
const GUARDED: &str = "guarded.glsl";
const FETCHES: [&str; 2] = ["texelFetch", "texelFetchOffset"];

/// Compiles one file, in whatever text is put around it.
pub struct Compiler<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// Includes are looked for beside the including file, then under this, then in the library.
    pub root: &'a Path,
    pub library: Library<'a>,
    /// The last file that it [`read`](Sources::read) is this one.
    pub sources: RefCell<&'a mut Sources>,
    /// Whether the file is a program's own code. Then a warning is an error, and its author sees
    /// to it that no fetch lies beyond an image.
    pub trusted: bool,
}

/// The text around a file.
pub struct Frame<'a> {
    pub before: &'a str,
    pub after: &'a str,
    /// The names that mean the same in the file and around it.
    pub shared: &'a [&'a str],
}

impl Compiler<'_> {
    /// The file with its includes and macros resolved, after these `#define`s.
    pub fn preprocess(&self, defines: &str) -> Result<Source, Error> {
        self.expand(format!("{VERSION}{defines}#include \"{OWN}\"\n"))
    }

    /// Compiles the file, which declares `names`, in its frame. Where the frame declares one of
    /// those too, the file keeps the name and the frame takes another.
    pub fn compile(&self, frame: &Frame, names: &BTreeSet<&str>) -> Result<Vec<u32>, Error> {
        let Frame { before, after, shared } = frame;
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
        // First as it stands, since a function of the same name may be an overload.
        hiding(&[]).or_else(|error| {
            let ours = self.expand(format!("{VERSION}{before}"))?;
            let mut clashes: Vec<&str> = ours.global_names().intersection(names).copied().collect();
            clashes.retain(|name| !shared.contains(name));
            if clashes.is_empty() { Err(error) } else { hiding(&clashes) }
        })
    }

    /// Compiles a file that is a whole shader, with a `#version` of its own.
    pub fn compile_alone(&self, stage: ShaderKind) -> Result<Vec<u32>, Error> {
        self.finish(stage, &self.expand(format!("#include \"{OWN}\"\n"))?)
    }

    fn expand(&self, generated: String) -> Result<Source, Error> {
        let sources = &mut self.sources.borrow_mut();
        let mut included = Included::new((self.path, self.text), self.root, self.library, sources);
        let expanded = preprocess(&[PREDEFINED, &generated].map(Text::prelude), &mut included);
        let source = |expanded| Source { expanded, files: included.files, generated };
        match expanded {
            Ok(expanded) => Ok(source(expanded)),
            Err(fault) => Err(source(Default::default()).explain([fault])),
        }
    }

    fn finish(&self, stage: ShaderKind, source: &Source) -> Result<Vec<u32>, Error> {
        let module = glslang::compile(stage, &source.text(), self.trusted)
            .map_err(|faults| source.explain(faults))?;
        validate(&module)
            .map_err(|fault| Error(format!("{}: error: {fault}", self.path.display())))?;
        Ok(module)
    }
}

/// Sends every fetch through [`GUARDED`], if the source includes that.
fn guard_fetches(Source { expanded, files, .. }: &mut Source) {
    let guarded = File::Inside(GUARDED.into());
    let Some(guarded) = files.iter().position(|file| *file == guarded) else { return };
    for token in &mut expanded.tokens {
        if token.is_any(&FETCHES) && token.place.file.0 as usize != guarded {
            *token = token.with_text("vkfx_fetch");
        }
    }
}
