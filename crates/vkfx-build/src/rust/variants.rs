//! The types that choose a kernel's variant, and the pipelines that an effect lists.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use vkfx_ir::abi;

use crate::header::HeaderError;
use crate::pipelines::Pipelines;
use crate::shader::ShaderFile;
use crate::variants::{Axis, AxisKind};

/// Generates the Rust type of a variant axis. A list of names becomes an enum. A table becomes a struct
/// with private fields, so that callers can choose only the rows that the header declares.
pub fn axis_type(axis: &Axis) -> String {
    let (name, count) = (axis.name.to_upper_camel_case(), axis.rows.len());
    let derive = "#[derive(Clone, Copy, Debug, PartialEq, Eq)]";
    if let AxisKind::Names(names) = &axis.kind {
        let names: Vec<_> = names.iter().map(|name| name.to_upper_camel_case()).collect();
        return format!("{derive}\npub enum {name} {{ {} }}\n", names.join(", "));
    }
    let rows: String = axis.rows.iter().map(|row| format!("Self({row:?}), ")).collect();
    let getter =
        |(column, key)| format!("pub const fn r#{key}(self) -> i32 {{ self.0[{column}] }}\n");
    let getters: String = axis.constants.iter().enumerate().map(getter).collect();
    format!(
        "{derive}\npub struct {name}([i32; {}]);\n\
         impl {name} {{\npub const ALL: [Self; {count}] = [{rows}];\n{getters}}}\n",
        axis.constants.len()
    )
}

/// Pads a variant's specialization constants with zeros, to the fixed-size array that the engine takes.
pub fn constants(values: &[i32]) -> [i32; abi::MAX_KERNEL_CONSTANTS] {
    std::array::from_fn(|id| values.get(id).copied().unwrap_or(0))
}

/// The body of an effect's `Params::standby`. `kernels` are the names of those `shaders` that are kernels.
pub fn standby(
    effect: &ShaderFile,
    shaders: &[ShaderFile],
    kernels: &[&str],
) -> Result<String, HeaderError> {
    let lists = &effect.header.pipelines;
    let mut body = String::new();
    for (method, list) in [("passes", &lists.passes), ("layer", &lists.layer)] {
        for listed in list {
            let Pipelines { shader, conditions, variants } = listed.resolve(effect, shaders)?;
            let item = format!("&super::calls::{}", shader.name.to_shouty_snake_case());
            let variant = |values: &Vec<i32>| match kernels.contains(&&*shader.name) {
                true => format!("vkfx::shader::Variant::Kernel({item}, {:?}), ", constants(values)),
                false => format!("vkfx::shader::Variant::Step({item}), "),
            };
            let [half, full] = variants.map(|all| all.iter().map(variant).collect::<String>());
            let test = |(param, set): &(_, _)| format!("self.r#{param}.is_some() == {set} && ");
            let tests: String = conditions.iter().map(test).collect();
            body += &format!(
                "if {tests}true {{ static BY_PRECISION: [&[vkfx::shader::Variant]; 2] = \
                 [&[{half}], &[{full}]]; _to.{method}(BY_PRECISION); }}\n"
            );
        }
    }
    Ok(body)
}
