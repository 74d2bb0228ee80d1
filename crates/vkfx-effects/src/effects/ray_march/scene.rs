//! Replaces the built-in scene of `ray-march` with one from a user's GLSL file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use vkfx_assets::{Assets, OpenError};
#[cfg(feature = "shader")]
use vkfx_build::{Diagnostics, Sources, Template, UserFile};
use vkfx_core::Graph;
use vkfx_core::shader::{Call, Kernel, RebuiltKernel};
use vkfx_param::{ParamType, Value, ValueError};

use crate::default_assets;
#[cfg(not(feature = "shader"))]
use crate::effect_file::no_compiler;
#[cfg(feature = "shader")]
use crate::effect_file::with_sources;
use crate::generated::calls;

/// A distance function and materials for [`RayMarch`](crate::effects::RayMarch), compiled from a GLSL file.
#[derive(Clone, Debug)]
pub struct RayMarchScene {
    files: Arc<[PathBuf]>,
    /// `march_centres.comp` and `march_edges.comp`, recompiled with the user's file.
    kernels: [RebuiltKernel; 2],
}

impl RayMarchScene {
    /// Compiles a file. Without the `shader` feature it always fails.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::open_from(default_assets(), path)
    }

    /// Like [`open`](Self::open), but reads files through the host's asset loader.
    pub fn open_from(assets: &Assets, path: impl AsRef<Path>) -> Result<Self, OpenError> {
        cfg_select! {
            feature = "shader" => with_sources(assets, |sources| Self::compile(path.as_ref(), sources)),
            _ => Err(no_compiler(assets, path.as_ref())),
        }
    }

    #[cfg(feature = "shader")]
    pub(crate) fn compile(path: &Path, sources: &mut Sources) -> Result<Self, Diagnostics> {
        use crate::generated::calls::{LIBRARY, MARCH_CENTRES, MARCH_EDGES};

        let text = &sources.read(path)?;
        let mut rebuild = |original, kernel| {
            let required = &["float scene_distance(vec3 at)"];
            let shared = &["scene_distance", "scene_material", "scene_ground", "scene_sky"];
            let file = UserFile { path, text, sources, library: LIBRARY };
            let spirv = file.plugged_into(&Template { kernel, required, shared })?;
            // SAFETY: the rebuilt kernel has the original's header, and the compiler does not let the
            // user's file declare any more bindings.
            Ok::<_, Diagnostics>(unsafe { RebuiltKernel::new(original, &spirv) })
        };
        let kernels = [
            rebuild(&MARCH_CENTRES, "ray_march/march_centres.comp")?,
            rebuild(&MARCH_EDGES, "ray_march/march_edges.comp")?,
        ];
        Ok(Self { files: sources.files().into(), kernels })
    }

    /// The path of the scene's file, followed by those of the files that it includes.
    pub(super) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Runs one of the tracer's kernels on this scene.
    pub(super) fn compute<C: Call<Shader = Kernel>>(
        &self,
        g: &mut Graph,
        part: &str,
        call: C,
        size: UVec2,
    ) {
        let finds_edges = C::shader().name == calls::MARCH_EDGES.name;
        g.compute_rebuilt(part, call, size, &self.kernels[usize::from(finds_edges)]);
    }
}

impl ParamType for RayMarchScene {
    fn to_value(&self) -> Value {
        Value::File(self.files[0].clone())
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        Self::load(value, default_assets())
    }

    fn load(value: Value, assets: &Assets) -> Result<Self, ValueError> {
        Ok(Self::open_from(assets, PathBuf::from_value(value)?)?)
    }
}
