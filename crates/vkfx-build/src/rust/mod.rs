//! Generates the Rust side of a folder of shaders.

mod call;
mod effect;

use std::path::Path;

use heck::ToShoutySnakeCase;

use crate::link::Slots;
use crate::shader::Shader;

#[derive(Default)]
pub struct Code {
    /// Whether the shaders are built on vkfx's own.
    extends: bool,
    /// An expression for each inherited kernel.
    inherited: Vec<String>,
    effects: String,
    calls: String,
    /// An expression that makes each effect with its defaults.
    constructors: Vec<String>,
}

impl Code {
    pub fn new(extends: bool) -> Self {
        Self { extends, ..Self::default() }
    }

    pub fn add_step(&mut self, step: &Shader, index: usize) {
        self.calls += &call::step(step, index, self.extension());
        self.add_effect(step);
    }

    pub fn add_kernel(&mut self, kernel: &Shader, spirv: &Path, slots: Option<Slots>) {
        let description = call::describe_kernel(kernel, spirv, slots, self.extension());
        if kernel.inherited {
            self.inherited.push(description);
        } else {
            self.calls += &call::kernel(kernel, &description);
            self.add_effect(kernel);
        }
    }

    fn extension(&self) -> &'static str {
        if self.extends { "Some(&VKFX_EXTENSION)" } else { "None" }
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
        if self.extends {
            self.calls += &format!(
                "static VKFX_EXTENSION: vkfx::shader::Extension = \
                 vkfx::shader::Extension {{ kernels: &[{}] }};\n",
                self.inherited.join(",\n"),
            );
        }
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
