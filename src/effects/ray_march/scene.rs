//! A user's file in place of the scene in `ray-march`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use vkfx_param::{ParamType, Value, ValueError};

use crate::graph::{Held, Owner};
use crate::shader::{Call, Kernel};
use crate::{Graph, OpenError};

/// A distance function and materials for [`RayMarch`](crate::effects::RayMarch), compiled from a GLSL file.
#[derive(Clone, Debug)]
pub struct RayMarchScene {
    files: Arc<[PathBuf]>,
    /// The tracer's kernels, built again with the file in them.
    kernels: [Held<Kernel>; 2],
    owner: Owner,
}

impl RayMarchScene {
    /// Compiles a file. Without the `shader` feature it always fails.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        #[cfg(feature = "shader")]
        return OpenError::around(|sources| Self::compile(path.as_ref(), sources));
        #[cfg(not(feature = "shader"))]
        Err(OpenError::no_compiler(path.as_ref()))
    }

    #[cfg(feature = "shader")]
    pub(crate) fn compile(
        path: &Path,
        sources: &mut vkfx_build::Sources,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        use vkfx_build::{Socket, UserFile};

        use crate::generated::calls::{LIBRARY, MARCH_CENTRES, MARCH_EDGES};
        use crate::shader::Vouched;

        let (text, owner) = (&sources.read(path)?, Owner::default());
        let mut rebuild = |ours: &Kernel, kernel| {
            let required = &["float scene_distance(vec3 at)"];
            let shared = &["scene_distance", "scene_material", "scene_ground", "scene_sky"];
            let file = UserFile { path, text, sources, library: LIBRARY };
            let module = crate::graph::clamp_indices(&file.plugged_into(&Socket {
                kernel,
                required,
                shared,
            })?);
            // SAFETY: it has the header of `ours`, and the compiler lets the file bind nothing more.
            let vouched = unsafe { Vouched::for_description() };
            let spirv = bytemuck::cast_slice(&module).to_vec().into();
            Ok::<_, vkfx_build::Error>(owner.hold(Kernel {
                name: ours.name.clone(),
                spirv,
                vouched,
                ..*ours
            }))
        };
        let kernels = [
            rebuild(&MARCH_CENTRES, "ray_march/march_centres.comp")?,
            rebuild(&MARCH_EDGES, "ray_march/march_edges.comp")?,
        ];
        Ok(Self { files: sources.files().into(), kernels, owner })
    }

    /// The file, then its includes.
    pub(super) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Runs one of the tracer's kernels on this scene.
    pub(super) fn dispatch<C: Call<Shader = Kernel>>(
        &self,
        g: &mut Graph,
        part: &str,
        call: C,
        groups: UVec2,
    ) {
        let kernel = self.kernels.iter().find(|kernel| kernel.name == C::shader().name);
        g.dispatch_rebuilt(
            part,
            call,
            groups,
            kernel.expect("it is one of the tracer's"),
            &self.owner,
        );
    }
}

impl ParamType for RayMarchScene {
    fn to_value(&self) -> Value {
        Value::File(self.files[0].clone())
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        let opened = Self::open(PathBuf::from_value(value)?);
        opened.map_err(|OpenError { message, files }| ValueError::Shader { message, files })
    }
}
