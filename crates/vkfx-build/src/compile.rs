//! GLSL to SPIR-V, through shaderc.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use shaderc::{CompilationArtifact, CompileOptions, EnvVersion, ShaderKind, TargetEnv};

use crate::includes::{GENERATED, INSIDE, Includes, OWN, name_of};
use crate::tokens::{Token, global_names, tokens};
use crate::{Error, Library, Sources, validate};

const VERSION: &str = "#version 450\n#extension GL_EXT_control_flow_attributes : require\n";
const MAX_ERRORS: usize = 10;

/// Dropping the last compiler drops glslang's built-in symbols, which are slow to make again.
pub static SHADERC: LazyLock<Result<shaderc::Compiler, String>> =
    LazyLock::new(|| shaderc::Compiler::new().map_err(|error| error.to_string()));

/// Compiles one file, in whatever text is put around it.
pub struct Compiler<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// Includes are looked for beside the including file, then under this, then in the library.
    pub root: &'a Path,
    pub library: Library<'a>,
    /// The last file that it [`read`](Sources::read) is this one.
    pub sources: RefCell<&'a mut Sources>,
    /// Whether a warning is an error.
    pub strict: bool,
}

/// The text around a file.
pub struct Frame<'a> {
    pub before: &'a str,
    pub after: &'a str,
    /// The names that mean the same in the file and around it.
    pub shared: &'a [&'a str],
}

/// What the user's files declare, given their tokens and those of the library's that they include.
pub fn own_names<'a>(tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    global_names(&Vec::from_iter(
        tokens.iter().copied().filter(|token| !token.file.starts_with(INSIDE)),
    ))
}

impl Compiler<'_> {
    /// The file with its includes and macros resolved, after these `#define`s.
    pub fn preprocess(&self, defines: &str) -> Result<String, Error> {
        self.preprocess_text(&format!("{defines}#include \"{OWN}\"\n"))
    }

    /// Compiles the file, which declares `names`, in its frame. Where the frame declares one of
    /// those too, the file keeps the name and the frame takes another.
    ///
    /// Optimising is left to the driver, which would do it again anyway.
    pub fn compile(&self, frame: &Frame, names: &BTreeSet<&str>) -> Result<Vec<u32>, Error> {
        let Frame { before, after, shared } = frame;
        let hiding = |hidden: &[&str]| {
            let hide: String =
                hidden.iter().map(|name| format!("#define {name} vkfx_own_{name}\n")).collect();
            let show: String = hidden.iter().map(|name| format!("#undef {name}\n")).collect();
            let source = format!("{VERSION}{hide}{before}{show}#include \"{OWN}\"\n{after}");
            self.compile_as(ShaderKind::Compute, GENERATED, &source)
        };
        // First as it stands, since a function of the same name may be an overload.
        hiding(&[]).or_else(|error| {
            let ours = self.preprocess_text(before)?;
            let mut clashes: Vec<&str> =
                global_names(&tokens(&ours)).intersection(names).copied().collect();
            clashes.retain(|name| !shared.contains(name));
            if clashes.is_empty() { Err(error) } else { hiding(&clashes) }
        })
    }

    /// `name` is what messages call the source itself.
    pub fn compile_as(
        &self,
        stage: ShaderKind,
        name: &str,
        source: &str,
    ) -> Result<Vec<u32>, Error> {
        let module = self.run(source, |shaderc, options| {
            shaderc.compile_into_spirv(source, stage, name, "main", Some(options))
        });
        let module = module?.as_binary().to_vec();
        validate(&module)
            .map_err(|fault| Error(format!("{}: error: {fault}", name_of(self.path))))?;
        Ok(module)
    }

    fn preprocess_text(&self, text: &str) -> Result<String, Error> {
        let source = format!("{VERSION}{text}");
        let output = self.run(&source, |shaderc, options| {
            shaderc.preprocess(&source, GENERATED, "main", Some(options))
        });
        Ok(output?.as_text())
    }

    fn run(
        &self,
        source: &str,
        work: impl FnOnce(&shaderc::Compiler, &CompileOptions) -> shaderc::Result<CompilationArtifact>,
    ) -> Result<CompilationArtifact, Error> {
        let shaderc = SHADERC.as_ref().map_err(|message| Error(message.clone()))?;
        let includes = RefCell::new(Includes::new((self.path, self.text), self.root, self.library));
        let mut options = CompileOptions::new().map_err(|error| Error(error.to_string()))?;
        // Vulkan 1.2 means SPIR-V 1.5, which needs no `maintenance4`.
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        if self.strict {
            options.set_warnings_as_errors();
        } else {
            options.set_suppress_warnings();
        }
        options.set_include_callback(|name, _, from, depth| {
            includes.borrow_mut().resolve(&mut self.sources.borrow_mut(), name, from, depth)
        });
        work(shaderc, &options).map_err(|error| match error {
            shaderc::Error::CompilationError(_, log) => self.explain(&log, source),
            other => Error(format!("{}: {other}", self.path.display())),
        })
    }

    /// The compiler's errors, with those in generated text put in terms of the user's file.
    fn explain(&self, log: &str, source: &str) -> Error {
        let own = name_of(self.path);
        let in_own_terms = |error: &str| {
            let rest = error.strip_prefix(GENERATED)?.strip_prefix(':')?;
            let Some((Ok(line), said)) =
                rest.split_once(':').map(|(n, said)| (n.parse::<usize>(), said))
            else {
                return Some(format!("{own}:{rest}"));
            };
            let generated = source.lines().nth(line.saturating_sub(1));
            Some(
                match generated
                    .map(|text| text.split_once("// ").and_then(|(_, hint)| hint.split_once(": ")))
                {
                    Some(Some((line, hint))) => format!("{own}:{line}: error: {hint}"),
                    Some(None) => format!("{own}:{said}"),
                    // Past the end, where an `#if` turns out never to be closed.
                    None => format!("{own}:{}:{said}", self.text.lines().count()),
                },
            )
        };
        let is_noise = |line: &str| {
            line.is_empty()
                || line.ends_with("generated.")
                || line.contains("compilation terminated")
        };
        let mut errors: Vec<&str> =
            log.lines().map(str::trim_end).filter(|line| !is_noise(line)).collect();
        // Errors in the generated text that follow one in the user's are only its echo.
        if errors.first().is_some_and(|first| !first.starts_with(GENERATED)) {
            errors.retain(|error| !error.starts_with(GENERATED));
        }
        let mut errors: Vec<String> =
            errors.into_iter().map(|error| in_own_terms(error).unwrap_or(error.into())).collect();
        // The first on each line is the cause of the others there.
        errors.dedup_by_key(|error| {
            error.split_once(": error: ").map_or(error.clone(), |(place, _)| place.into())
        });
        errors.truncate(MAX_ERRORS);
        let message = errors.join("\n");
        Error(if message.contains(&own) {
            message
        } else {
            format!("{message}\nwhile compiling {own}")
        })
    }
}
