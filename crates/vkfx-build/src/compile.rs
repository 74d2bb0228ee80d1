//! GLSL to SPIR-V, through shaderc.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use shaderc::{
    CompilationArtifact, CompileOptions, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv,
};

use crate::Error;
use crate::shader::read_source;

/// The name of the generated source, which includes the shaders' own files by their paths.
const GENERATED: &str = "<generated>";

const LIBRARY: [(&str, &str); 6] = [
    ("vkfx/prelude.glsl", include_str!("../glsl/prelude.glsl")),
    ("vkfx/params.glsl", include_str!("../glsl/params.glsl")),
    ("vkfx/color.glsl", include_str!("../glsl/color.glsl")),
    ("vkfx/image.glsl", include_str!("../glsl/image.glsl")),
    ("vkfx/camera.glsl", include_str!("../glsl/camera.glsl")),
    ("vkfx/fused.glsl", include_str!("../glsl/fused.glsl")),
];

/// How glslang says that a name is taken.
const CLASHES: [&str; 4] =
    ["redefinition", "redeclaration", "already has a body", "overloaded functions"];

/// The vertex and fragment shaders under a folder, which are compiled as they are.
pub fn raster_files(folder: &Path) -> impl Iterator<Item = (PathBuf, ShaderKind)> {
    walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter_map(|entry| {
        let stage = match entry.path().extension()?.to_str()? {
            "vert" => ShaderKind::Vertex,
            "frag" => ShaderKind::Fragment,
            _ => return None,
        };
        Some((entry.into_path(), stage))
    })
}

pub struct Compiler {
    shaderc: shaderc::Compiler,
    base: Option<PathBuf>,
    root: PathBuf,
}

impl Compiler {
    /// Includes are looked for beside the including file, then under `root`, then under `base`.
    pub fn new(base: Option<&Path>, root: &Path) -> Result<Self, Error> {
        Ok(Self {
            shaderc: shaderc::Compiler::new()?,
            base: base.map(Into::into),
            root: root.into(),
        })
    }

    /// Leaves optimising to the driver, which would do it again anyway: linking needs the calls.
    pub fn compile(&self, kernel: &Path, source: &str) -> Result<CompilationArtifact, Error> {
        self.compile_as(ShaderKind::Compute, kernel, GENERATED, source)
    }

    /// `name` is what messages call the source itself.
    pub fn compile_as(
        &self,
        stage: ShaderKind,
        file: &Path,
        name: &str,
        source: &str,
    ) -> Result<CompilationArtifact, Error> {
        let included = RefCell::new(HashSet::new());
        let mut options = CompileOptions::new()?;
        // Vulkan 1.2 means SPIR-V 1.5, which needs no `maintenance4`.
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_warnings_as_errors();
        options.set_include_callback(|name, _, from, _| {
            let mut include = self.resolve(name, from)?;
            // Each file counts once, so that none needs a guard.
            let path = Path::new(&include.resolved_name);
            if !included.borrow_mut().insert(fs::canonicalize(path).unwrap_or(path.into())) {
                include.content.clear();
            }
            Ok(include)
        });
        self.shaderc.compile_into_spirv(source, stage, name, "main", Some(&options)).map_err(
            |error| {
                let message = format!("in {}: {}", file.display(), error.to_string().trim_end());
                let clash = CLASHES.iter().any(|words| message.contains(words));
                if clash { Error::NameClash(message) } else { Error::Glsl(message) }
            },
        )
    }

    fn resolve(&self, name: &str, from: &str) -> Result<ResolvedInclude, String> {
        if let Some((_, text)) = LIBRARY.iter().find(|(known, _)| *known == name) {
            return Ok(ResolvedInclude { resolved_name: name.into(), content: (*text).into() });
        }
        let (from, base) = (Path::new(from), self.base.as_deref());
        // The base's files never get a newcomer's file of the same name.
        let root = base.filter(|base| from.starts_with(base)).unwrap_or(&self.root);
        let mut paths = from.parent().into_iter().chain([root]).chain(base).map(|at| at.join(name));
        let path = paths.find(|path| path.exists()).ok_or(format!("{name}: no such file"))?;
        let content = read_source(&path).map_err(|error| format!("{name}: {error}"))?;
        Ok(ResolvedInclude { resolved_name: path.display().to_string(), content })
    }
}

impl From<shaderc::Error> for Error {
    fn from(error: shaderc::Error) -> Self {
        Self::Glsl(error.to_string())
    }
}
