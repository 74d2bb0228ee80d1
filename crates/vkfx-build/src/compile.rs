//! GLSL to SPIR-V, through shaderc.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use shaderc::{
    CompilationArtifact, CompileOptions, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv,
};

use crate::tokens::{Token, global_names, tokens};
use crate::{Error, Library, Sources};

/// What messages call the text around a file.
const GENERATED: &str = "<generated>";
/// How that text includes the file.
const OWN: &str = "<own>";
/// What the names of the prelude's and the library's files start with.
const INSIDE: &str = "vkfx/";
const VERSION: &str = "#version 450\n#extension GL_EXT_control_flow_attributes : require\n";
const MAX_ERRORS: usize = 10;

const PRELUDE: Library = &[
    ("prelude.glsl", include_str!("../glsl/prelude.glsl")),
    ("params.glsl", include_str!("../glsl/params.glsl")),
    ("color.glsl", include_str!("../glsl/color.glsl")),
    ("image.glsl", include_str!("../glsl/image.glsl")),
    ("camera.glsl", include_str!("../glsl/camera.glsl")),
    ("fused.glsl", include_str!("../glsl/fused.glsl")),
];

/// Dropping the last compiler drops glslang's built-in symbols, which are slow to make again.
static SHADERC: LazyLock<Result<shaderc::Compiler, String>> =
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

/// The tokens of preprocessed text that come from the user's files.
pub fn own_tokens(preprocessed: &str) -> Vec<Token<'_>> {
    tokens(preprocessed).into_iter().filter(|token| !token.file.starts_with(INSIDE)).collect()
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
        Ok(module?.as_binary().into())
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
        let included = RefCell::new(HashSet::new());
        let mut options = CompileOptions::new().map_err(|error| Error(error.to_string()))?;
        // Vulkan 1.2 means SPIR-V 1.5, which needs no `maintenance4`.
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        if self.strict {
            options.set_warnings_as_errors();
        } else {
            options.set_suppress_warnings();
        }
        options.set_include_callback(|name, _, from, depth| {
            let (path, text) = self.resolve(name, from, depth)?;
            // Each file counts once, so that none needs a guard.
            let is_new =
                included.borrow_mut().insert(fs::canonicalize(&path).unwrap_or(path.clone()));
            let content = if is_new { without_version(&text) } else { String::new() };
            Ok(ResolvedInclude { resolved_name: path.display().to_string(), content })
        });
        work(shaderc, &options).map_err(|error| match error {
            shaderc::Error::CompilationError(_, log) => self.explain(&log, source),
            other => Error(format!("{}: {other}", self.path.display())),
        })
    }

    fn resolve(&self, name: &str, from: &str, depth: usize) -> Result<(PathBuf, String), String> {
        if (name, from) == (OWN, GENERATED) {
            return Ok((self.path.into(), self.text.into()));
        }
        let inside = |name: &str| {
            let (name, text) =
                PRELUDE.iter().chain(self.library).find(|(known, _)| *known == name)?;
            Some((format!("{INSIDE}{name}").into(), (*text).into()))
        };
        let from_library = || name.strip_prefix(INSIDE).and_then(inside).or_else(|| inside(name));
        // The library's files never get a user's file of the same name.
        let is_users =
            from != GENERATED && (Path::new(from) == self.path || Path::new(from).exists());
        if !is_users {
            let folder = from.strip_prefix(INSIDE).and_then(|from| from.rsplit_once('/'));
            let beside = folder.and_then(|(folder, _)| inside(&joined(folder, name)));
            return beside.or_else(from_library).ok_or(format!("{name}: no such file"));
        }
        let paths = [Path::new(from).with_file_name("").join(name), self.root.join(name)];
        let path = match (paths.iter().find(|path| path.exists()), from_library()) {
            (Some(path), _) => path,
            (None, Some(found)) => return Ok(found),
            // Asking for it notes that it was missed.
            (None, None) => &paths[0],
        };
        // A plain vertex or fragment shader has no generated text above it.
        let text = self.sources.borrow_mut().include(path, depth.max(2) - 1);
        Ok((path.clone(), text.map_err(|error| error.to_string())?))
    }

    /// The compiler's errors, with those in generated text put in terms of the user's file.
    fn explain(&self, log: &str, source: &str) -> Error {
        let in_own_terms = |error: &str| {
            let (line, _) = error.strip_prefix(GENERATED)?.strip_prefix(':')?.split_once(':')?;
            let generated = source.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
            let (line, message) = generated.split_once("// ")?.1.split_once(": ")?;
            Some(format!("{}:{line}: error: {message}", self.path.display()))
        };
        let is_noise =
            |line: &str| line.ends_with("generated.") || line.contains("compilation terminated");
        let errors =
            log.lines().map(str::trim_end).filter(|line| !line.is_empty() && !is_noise(line));
        let mut errors: Vec<String> =
            errors.map(|error| in_own_terms(error).unwrap_or(error.into())).collect();
        errors.dedup();
        errors.truncate(MAX_ERRORS);
        // What follows an error in the user's file is only its echo.
        if errors.first().is_some_and(|first| !first.starts_with(GENERATED)) {
            errors.retain(|error| !error.starts_with(GENERATED));
        }
        let (own, message) =
            (self.path.display().to_string(), errors.join("\n").replace(GENERATED, "vkfx"));
        Error(if message.contains(&own) {
            message
        } else {
            format!("{message}\nwhile compiling {own}")
        })
    }
}

/// A path in the library, without its `..`.
fn joined(folder: &str, name: &str) -> String {
    match name.strip_prefix("../") {
        Some(name) => joined(folder.rsplit_once('/').map_or("", |(above, _)| above), name),
        None if folder.is_empty() => name.into(),
        None => format!("{folder}/{name}"),
    }
}

/// The version is the frame's to give. Lines keep their numbers, and the last one is ended.
fn without_version(text: &str) -> String {
    let kept = |line| if str::trim_start(line).starts_with("#version") { "" } else { line };
    text.lines().flat_map(|line| [kept(line), "\n"]).collect()
}
