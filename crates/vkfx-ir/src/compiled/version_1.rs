//! Reads the compiled effects of vkfx 0.1.
//!
//! Their SPIR-V still fits the engine, so only the description around it is converted. The types here
//! are the ones whose layout has changed since. Their fields and variants must keep their order.

use serde::Deserialize;
use vkfx_assets::Format;
use vkfx_param::Param;

use crate::{
    Blend, FrameValue, ImageSource, Module, Pass, Program, Shader, Target, TargetSize, Workgroup,
};

#[derive(Deserialize)]
struct StoredEffect {
    name: String,
    about: String,
    blend: Blend,
    params: Vec<Param>,
    data: Vec<FrameValue>,
    taps: u32,
    /// The passes before the last. In this format, each has a target of its own.
    passes: Vec<(StoredPass, StoredTarget)>,
    layer: StoredPass,
}

#[derive(Deserialize)]
struct StoredPass {
    name: String,
    spirv: Vec<u32>,
    vectors: usize,
    kernel: Option<(Workgroup, [u32; 2])>,
    ignores_color: bool,
    images: Vec<ImageSource>,
}

#[derive(Deserialize)]
struct StoredTarget {
    size: TargetSize,
    format: Option<StoredFormat>,
}

#[derive(Deserialize)]
enum StoredFormat {
    Byte,
    Half,
    Full,
}

pub(super) fn read(body: &[u8]) -> postcard::Result<Program> {
    let StoredEffect { name, about, blend, params, data, taps, passes, layer } =
        postcard::from_bytes(body)?;
    let mut program = Program { name, about, blend, params, data, taps, ..Program::default() };
    for (index, (pass, StoredTarget { size, format })) in passes.into_iter().enumerate() {
        let format = format.map(|format| match format {
            StoredFormat::Byte => Format::Rgba8,
            StoredFormat::Half => Format::RgbaF16,
            StoredFormat::Full => Format::RgbaF32,
        });
        program.targets.push(Target { name: pass.name.clone(), size, format, ..Target::default() });
        program.passes.push(pass.drawing(Some(index)));
    }
    program.passes.push(layer.drawing(None));
    program.mark_persistent_targets();
    Ok(program)
}

impl StoredPass {
    fn drawing(self, target: Option<usize>) -> Pass {
        let Self { name, spirv, vectors, kernel, ignores_color, images } = self;
        let module = Module { spirv, vectors, images };
        let shader = match kernel {
            Some((workgroup, tile)) => Shader::Compute { module, workgroup, tile },
            None => Shader::Step { module, ignores_color },
        };
        Pass { name, shader, target }
    }
}
