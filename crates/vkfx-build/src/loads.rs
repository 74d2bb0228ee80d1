//! The `loads` key of a kernel's header, which lets the planner fuse steps into the kernel's loads.

use vkfx_assets::find_name;
use vkfx_ir::{Loads, spirv};

use crate::shader::ShaderFile;

/// Reads the declaration, and checks it against the kernel's SPIR-V.
pub fn loads(kernel: &ShaderFile, words: &[u32]) -> Result<Loads, String> {
    let mut loads = Loads::default();
    for (name, &count) in &kernel.header.loads {
        if !(count > 0.0 && count.is_finite()) {
            return Err(format!("`{name}` needs a count of texels for each pixel, above 0"));
        }
        let names = kernel.samplers().chain(kernel.header.fused.then_some("input"));
        let names = Vec::from_iter(names);
        let position = find_name("image", name, names.into_iter()).map_err(|e| e.to_string())?;
        let function = if position == kernel.samplers().count() {
            loads.input = Some(count);
            "loaded_input"
        } else if loads.image.replace((position, count)).is_none() {
            "loaded"
        } else {
            return Err("`loads` takes `input`, and only one of the kernel's images".into());
        };
        if spirv::function_named(words, function).is_none() {
            return Err(format!("the kernel must pass each texel of `{name}` to `{function}`"));
        }
    }
    Ok(loads)
}
