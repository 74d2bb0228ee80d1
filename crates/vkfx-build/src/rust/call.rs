//! The struct through which Rust code calls one shader.

use std::path::Path;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use vkfx_ir::{Loads, Workgroup};

use super::variants::constants;
use crate::header::Header;
use crate::shader::ShaderFile;
use crate::tile::VariantTile;
use crate::variants::{Axis, AxisKind};

const VOUCHED: &str = "vouched:\n// SAFETY: the SPIR-V and this description come from one header.\n\
    unsafe { vkfx::shader::Vouched::for_description() }";

pub fn step(step: &ShaderFile, spirv: &Path) -> String {
    let (images, Header { ignores_color, cost, .. }) = (step.samplers().count(), &step.header);
    let own = format!("images: {images}, ignores_color: {ignores_color}, cost: {cost:?}");
    call(step, "Step", spirv, &own)
}

pub fn kernel(
    kernel: &ShaderFile,
    spirv: &Path,
    workgroup: Workgroup,
    tiles: &[VariantTile],
    loads: Loads,
) -> String {
    let tiles: Vec<_> = tiles.iter().map(|(values, tile)| (constants(values), tile)).collect();
    let own = format!(
        "fused: {}, loads: vkfx::shader::{loads:?}, \
         workgroup: vkfx::shader::{workgroup:?}, tiles: std::borrow::Cow::Borrowed(&{tiles:?})",
        kernel.header.fused
    );
    call(kernel, "Kernel", spirv, &own)
}

/// Generates the shader's static description and its call struct. `kind` is `Step` or `Kernel`, and `own`
/// is the source of the description's fields that are specific to that kind.
fn call(shader: &ShaderFile, kind: &str, spirv: &Path, own: &str) -> String {
    let description = format!(
        "vkfx::shader::{kind} {{ name: std::borrow::Cow::Borrowed({:?}), \
         spirv: vkfx::ir::spirv::ShaderCode::Deflated(include_bytes!({spirv:?})), vectors: {}, {own}, {VOUCHED} }}",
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
    let member = |name: &str, rust: &str| format!("pub r#{name}: {rust},\n");
    let mut members: String = fields.iter().map(|(name, rust, _)| member(name, rust)).collect();
    let mut binds: String =
        fields.iter().map(|(name, _, method)| format!("_to.{method}(self.r#{name});\n")).collect();
    for axis in &shader.axes {
        members.extend(axis_field(axis).map(|rust| member(&axis.name, &rust)));
        binds += &axis_binds(axis);
    }
    let size = |(name, value): (&String, _)| {
        format!("pub const {}: u32 = {value};\n", name.to_shouty_snake_case())
    };
    let sizes: String = header.sizes.iter().map(size).collect();
    let (name, constant) = (shader.call_name(), shader.name.to_shouty_snake_case());
    format!(
        "pub static {constant}: vkfx::shader::{kind} = {description};\n\
         pub struct {name}{declared} {{\n{members}}}\n\
         impl {name}{elided} {{\n{sizes}}}\n\
         // SAFETY: the SPIR-V and these bindings come from one header.\n\
         unsafe impl vkfx::shader::Call for {name}{elided} {{\n\
         type Shader = vkfx::shader::{kind};\n\
         fn shader() -> &'static Self::Shader {{ &{constant} }}\n\
         fn bind(self, _to: &mut vkfx::shader::Arguments) {{\n{binds}}}\n}}\n"
    )
}

/// The type of the field that chooses a row of an axis, unless the engine chooses it.
fn axis_field(axis: &Axis) -> Option<String> {
    match axis.kind {
        AxisKind::Precision => None,
        AxisKind::Bool => Some("bool".into()),
        _ => Some(format!("super::variants::{}", axis.name.to_upper_camel_case())),
    }
}

/// The statements that set an axis's constants.
fn axis_binds(Axis { name, kind, constants, .. }: &Axis) -> String {
    match kind {
        AxisKind::Precision => "_to.precision();\n".into(),
        AxisKind::Bool | AxisKind::Names(_) => format!("_to.constant(self.r#{name} as i32);\n"),
        AxisKind::Table => constants
            .iter()
            .map(|key| format!("_to.constant(self.r#{name}.r#{key}());\n"))
            .collect(),
    }
}
