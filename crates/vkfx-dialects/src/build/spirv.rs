//! Compiles a stage, and refuses a module that would be too much for a driver.

use std::collections::HashMap;

use vkfx_build::glslang::{self, ShaderKind};
use vkfx_ir::spirv::{Capability, Op, instructions};

use super::ShaderStage;
use crate::error::{Fault, Place, Result};
use crate::text::rewrite::original_names;

/// The most scalars in one variable. Drivers reserve that much storage for each pixel in flight.
const MAX_NUMBERS: u64 = 1 << 16;

/// Compiles stages, and caches the SPIR-V by source text, because passes often share a stage.
#[derive(Default)]
pub struct Compiler(HashMap<String, Vec<u32>>);

impl Compiler {
    pub fn compile(&mut self, stage: ShaderStage, glsl: &str) -> Result<Vec<u32>> {
        if let Some(known) = self.0.get(glsl) {
            return Ok(known.clone());
        }
        let kind =
            if stage == ShaderStage::Vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
        let words = glslang::compile(kind, glsl, false).map_err(first_fault)?;
        check(&words)?;
        self.0.insert(glsl.into(), words.clone());
        Ok(words)
    }
}

/// Later errors tend to follow from the first.
fn first_fault(mut faults: Vec<Fault>) -> Fault {
    let Fault { place, message } = faults.swap_remove(0);
    Fault { place, message: original_names(&message) }
}

fn check(module: &[u32]) -> Result<()> {
    // By result ID: the number of scalars in a type, or the value of a constant.
    let mut counts: HashMap<u32, u64> = HashMap::new();
    for (opcode, words) in instructions(module) {
        let count = |id: &u32| counts.get(id).copied().unwrap_or(1);
        let mut size = None;
        match (opcode, &words[1..]) {
            (Op::Capability, &[capability]) => check_capability(capability)?,
            (Op::Constant, &[_, id, value]) => _ = counts.insert(id, value.into()),
            (Op::TypeVector | Op::TypeMatrix, &[id, part, parts]) => {
                size = Some((id, count(&part) * u64::from(parts)));
            }
            (Op::TypeArray, &[id, element, length]) => {
                size = Some((id, count(&element) * count(&length)))
            }
            (Op::TypeStruct, &[id, ref fields @ ..]) => {
                size = Some((id, fields.iter().map(count).sum()))
            }
            _ => {}
        }
        if size.is_some_and(|(_, numbers)| numbers > MAX_NUMBERS) {
            return Place::NOWHERE
                .fault(format!("an array is over the limit of {MAX_NUMBERS} numbers"));
        }
        counts.extend(size);
    }
    vkfx_build::validate(module).or_else(|message| Place::NOWHERE.fault(message))
}

/// Allows only the capabilities that need no optional device feature.
fn check_capability(number: u32) -> Result<()> {
    use Capability::*;
    Place::NOWHERE.refuse(match Capability::from_u32(number) {
        Some(Matrix | Shader | ImageQuery | DerivativeControl) => return Ok(()),
        Some(Geometry) => "`gl_PrimitiveID` and `gl_Layer`".into(),
        Some(Float64) => "double precision".into(),
        Some(ImageGatherExtended) => {
            "`textureGatherOffsets`, or a gather's offset that is not constant".into()
        }
        Some(ClipDistance | CullDistance) => "clip and cull distances".into(),
        Some(SampleRateShading | InterpolationFunction) => "shading by sample".into(),
        _ => format!("a feature that this shader uses (SPIR-V capability {number})"),
    })
}
