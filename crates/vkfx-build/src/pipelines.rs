//! An effect's `[pipelines]`: the shaders that its Rust code may dispatch, listed so that their pipelines
//! can be compiled in advance.

use indexmap::IndexMap;
use serde::Deserialize;
use vkfx_assets::find_name;

use crate::header::HeaderError;
use crate::shader::ShaderFile;
use crate::variants::{Axis, AxisKind, combinations};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PipelinesDeclaration {
    /// Shaders that may run in a pass of their own.
    pub passes: Vec<Listed>,
    /// Shaders that may start the effect's layer, and so are fused with whatever follows it.
    pub layer: Vec<Listed>,
}

/// A shader's name, which stands for all its variants, or a table that narrows them down.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a pipeline is a shader's name, or a table with a `shader`")]
pub enum Listed {
    Shader(String),
    Narrowed {
        shader: String,
        /// The shader runs only if this optional parameter is set.
        if_set: Option<String>,
        /// The shader runs only if this optional parameter is not set.
        unless_set: Option<String>,
        /// Restricts each named axis of `[variants]` to one value.
        #[serde(flatten)]
        rows: IndexMap<String, String>,
    },
}

/// A [`Listed`] entry, resolved to its shader and variants.
pub struct Pipelines<'a> {
    pub shader: &'a ShaderFile,
    /// Optional parameters, each with whether it must be set.
    pub conditions: Vec<(&'a str, bool)>,
    /// The specialization constants of each variant: first for half precision, then for full precision.
    pub variants: [Vec<Vec<i32>>; 2],
}

impl Listed {
    /// `shaders` are all those in the `effect`'s folder.
    pub fn resolve<'a>(
        &'a self,
        effect: &ShaderFile,
        shaders: &'a [ShaderFile],
    ) -> Result<Pipelines<'a>, HeaderError> {
        let (name, conditions, rows) = match self {
            Self::Shader(shader) => (shader, Vec::new(), None),
            Self::Narrowed { shader, if_set, unless_set, rows } => {
                let set = if_set.as_deref().map(|param| (param, true));
                let unset = unless_set.as_deref().map(|param| (param, false));
                (shader, set.into_iter().chain(unset).collect(), Some(rows))
            }
        };
        let error = |why| effect.header.error("pipelines", why);
        let shader = find_name("shader", name, shaders.iter().map(|shader| &*shader.name));
        let shader = &shaders[shader.map_err(error)?];
        let optional = effect.params.iter().filter(|param| param.default.is_none());
        for (param, _) in &conditions {
            find_name("optional parameter", param, optional.clone().map(|p| &*p.name))
                .map_err(error)?;
        }
        for (axis, row) in rows.into_iter().flatten() {
            let axis = find_name("variant", axis, shader.axes.iter().map(|axis| &*axis.name));
            let names = shader.axes[axis.map_err(error)?].names();
            find_name("value", row, names.iter().map(String::as_str)).map_err(error)?;
        }
        if !shader.header.constants.is_empty() {
            let why =
                format!("`{name}` has `constants`, which can take any value; give it `[variants]`");
            return Err(effect.header.error("pipelines", why));
        }
        let variants = [0, 1].map(|precision| {
            combinations(&shader.axes, |axis: &Axis, row| {
                match rows.and_then(|r| r.get(&axis.name)) {
                    _ if axis.kind == AxisKind::Precision => row == precision,
                    Some(wanted) => axis.names()[row] == *wanted,
                    None => true,
                }
            })
        });
        Ok(Pipelines { shader, conditions, variants })
    }
}
