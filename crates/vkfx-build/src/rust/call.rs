//! The struct through which Rust code calls one shader.

use std::path::Path;

use heck::ToShoutySnakeCase;
use vkfx_param::compiled::Group;

use crate::shader::Shader;

const VOUCHED: &str = "vouched:\n// SAFETY: the SPIR-V and this description come from one header.\n\
    unsafe { vkfx::shader::Vouched::for_description() }";

pub fn step(step: &Shader, spirv: &Path) -> String {
    let (images, ignores_color) = (step.samplers().count(), step.header.ignores_color);
    call(step, "Step", spirv, &format!("images: {images}, ignores_color: {ignores_color}"))
}

pub fn kernel(kernel: &Shader, spirv: &Path, group: Group) -> String {
    let own = format!("fused: {}, group: vkfx::shader::{group:?}", kernel.header.fused);
    call(kernel, "Kernel", spirv, &own)
}

/// `own` has the fields of the description that only this `kind` has.
fn call(shader: &Shader, kind: &str, spirv: &Path, own: &str) -> String {
    let description = format!(
        "vkfx::shader::{kind} {{ name: std::borrow::Cow::Borrowed({:?}), \
         spirv: std::borrow::Cow::Borrowed(include_bytes!({spirv:?})), vectors: {}, {own}, {VOUCHED} }}",
        shader.label(),
        shader.vectors(),
    );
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
