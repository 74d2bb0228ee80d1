//! Generates the Rust side of a folder of shaders.

mod call;
mod effect;

use std::path::Path;

use heck::ToShoutySnakeCase;
use vkfx_param::compiled::{Compiled, Datum, Group, Input};

use crate::Library;
use crate::shader::Shader;

#[derive(Default)]
pub struct Code {
    effects: String,
    calls: String,
    /// An expression that makes each effect with its defaults.
    constructors: Vec<String>,
}

/// Whether the effect is one step that binds only what is on its input. That is called directly.
pub fn is_single_step(effect: &Compiled) -> bool {
    let is_on_input =
        |input: &Input| matches!(input, Input::Source | Input::Depth | Input::Picture(_));
    effect.layer.kernel.is_none()
        && effect.taps == 0
        && effect.data.iter().all(|datum| *datum == Datum::Camera)
        && effect.layer.images.iter().all(is_on_input)
}

impl Code {
    pub fn add_step(&mut self, step: &Shader, spirv: &Path) {
        self.calls += &call::step(step, spirv);
        self.add_effect(step, false);
        if step.stands_alone() {
            self.effects += &effect::single_step(step);
        }
    }

    pub fn add_kernel(&mut self, kernel: &Shader, spirv: &Path, group: Group) {
        self.calls += &call::kernel(kernel, spirv, group);
        self.add_effect(kernel, false);
    }

    /// An effect that follows the recipe which is `stored` in a file.
    pub fn add_recipe(&mut self, shader: &Shader, compiled: &Compiled, stored: &Path) {
        let has_history = (0..compiled.passes.len()).any(|pass| compiled.remembers(pass));
        self.add_effect(shader, has_history);
        self.effects += &effect::recipe(shader, has_history, stored);
    }

    pub fn add_library(&mut self, library: Library) {
        self.calls += &format!("pub(crate) static LIBRARY: &[(&str, &str)] = &{library:?};\n");
    }

    pub fn add_module(&mut self, file_name: &str, spirv: &Path) {
        let name = file_name.to_shouty_snake_case();
        self.calls += &format!("pub(crate) static {name}: &[u8] = include_bytes!({spirv:?});\n");
    }

    fn add_effect(&mut self, shader: &Shader, has_history: bool) {
        if let Some(about) = &shader.header.about {
            self.effects += &effect::effect(shader, about, has_history);
            self.constructors.push(format!("Box::new({}::default())", shader.type_name()));
        }
    }

    pub fn finish(mut self) -> String {
        self.constructors.sort();
        format!(
            "/// The effects, with their parameters as fields.\n\
             #[allow(dead_code, clippy::all, reason = \"generated\")]\n\
             pub mod effects {{\n{}\n\
             /// Every effect with its defaults, in order of name.\n\
             pub fn all() -> Vec<Box<dyn vkfx::Effect>> {{ vec![{}] }}\n}}\n\
             /// A struct for each shader, with a field for all that it binds.\n\
             #[allow(dead_code, clippy::all, reason = \"generated\")]\n\
             pub(crate) mod calls {{\n{}}}\n",
            self.effects,
            self.constructors.join(", "),
            self.calls,
        )
    }
}
