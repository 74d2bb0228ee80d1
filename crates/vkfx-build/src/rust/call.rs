//! The struct through which Rust code calls one shader.

use std::path::Path;

use heck::{ToKebabCase, ToShoutySnakeCase};

use crate::link::Slots;
use crate::shader::Shader;

const VOUCHED: &str = "vouched:\n// SAFETY: the SPIR-V and this description come from one header.\n\
    unsafe { vkfx::shader::Vouched::for_description() }";

/// `extension` is an expression for the `Option<&Extension>` that the shader is built into.
pub fn step(step: &Shader, index: usize, extension: &str) -> String {
    let description = format!(
        "vkfx::shader::Step {{ name: {:?}, extension: {extension}, index: {index}, vectors: {}, \
         images: {}, ignores_color: {}, {VOUCHED} }}",
        step.name.to_kebab_case(),
        step.vectors(),
        step.samplers().count(),
        step.header.ignores_color,
    );
    call(step, "Step", &description)
}

/// An expression for the `Kernel`.
pub fn describe_kernel(
    kernel: &Shader,
    spirv: &Path,
    slots: Option<Slots>,
    extension: &str,
) -> String {
    let slots = slots.map_or("None".into(), |Slots { callees, steps, skip }| {
        format!(
            "Some(vkfx::shader::Slots {{ extension: {extension}, callees: &{callees:?}, \
             steps: &{steps:?}, skip: {skip} }})"
        )
    });
    format!(
        "vkfx::shader::Kernel {{ name: {:?}, spirv: include_bytes!({spirv:?}), vectors: {}, \
         slots: {slots}, {VOUCHED} }}",
        kernel.name.to_kebab_case(),
        kernel.vectors(),
    )
}

pub fn kernel(kernel: &Shader, description: &str) -> String {
    call(kernel, "Kernel", description)
}

fn call(shader: &Shader, kind: &str, description: &str) -> String {
    // The name and type of each field, and the method of `Arguments` that takes it.
    let mut fields: Vec<(&str, String, &str)> = Vec::new();
    if shader.header.about.is_some() {
        fields.push(("params", format!("&'a super::effects::{}", shader.type_name()), "params"));
    }
    fields.extend(shader.data.iter().map(|field| (&*field.name, field.rust(), "data")));
    fields.extend(shader.images().map(|(name, optional)| {
        (name, if optional { "Option<vkfx::Image>" } else { "vkfx::Image" }.into(), "image")
    }));
    let header = &shader.header;
    fields.extend(header.outputs.iter().map(|name| (&**name, "vkfx::Image".into(), "output")));
    fields.extend(header.constants.iter().map(|name| (&**name, "i32".into(), "constant")));

    let borrows = fields.iter().any(|(_, rust, _)| rust.contains("'a"));
    let (declared, elided) = if borrows { ("<'a>", "<'_>") } else { ("", "") };
    let members: String =
        fields.iter().map(|(name, rust, _)| format!("pub r#{name}: {rust},\n")).collect();
    let binds: String =
        fields.iter().map(|(name, _, method)| format!("_to.{method}(self.r#{name});\n")).collect();
    let (name, constant) = (shader.call_name(), shader.name.to_shouty_snake_case());
    format!(
        "pub(crate) static {constant}: vkfx::shader::{kind} = {description};\n\
         pub(crate) struct {name}{declared} {{\n{members}}}\n\
         // SAFETY: the SPIR-V and these bindings come from one header.\n\
         unsafe impl vkfx::shader::Call for {name}{elided} {{\n\
         type Shader = vkfx::shader::{kind};\n\
         fn shader() -> &'static Self::Shader {{ &{constant} }}\n\
         fn bind(self, _to: &mut vkfx::shader::Arguments) {{\n{binds}}}\n}}\n"
    )
}
