//! Generates the Rust side of a folder of shaders.

mod call;
mod effect;

use std::path::Path;

use heck::ToShoutySnakeCase;

use crate::link::Slots;
use crate::shader::Shader;

#[derive(Default)]
pub struct Code {
    effects: String,
    calls: String,
    /// An expression that makes each effect with its defaults.
    constructors: Vec<String>,
}

impl Code {
    pub fn add_step(&mut self, step: &Shader, index: usize) {
        self.calls += &call::step(step, index);
        self.add_effect(step);
    }

    pub fn add_kernel(&mut self, kernel: &Shader, spirv: &Path, slots: Option<Slots>) {
        self.calls += &call::kernel(kernel, spirv, slots);
        self.add_effect(kernel);
    }

    pub fn add_module(&mut self, file_name: &str, spirv: &Path) {
        let name = file_name.to_shouty_snake_case();
        self.calls += &format!("pub(crate) static {name}: &[u8] = include_bytes!({spirv:?});\n");
    }

    fn add_effect(&mut self, shader: &Shader) {
        if let Some(about) = &shader.header.about {
            self.effects += &effect::effect(shader, about);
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
