//! Compiles a stage, and refuses a module that would be too much for a driver.

use std::collections::HashMap;

use vkfx_build::glslang::{self, ShaderKind};
use vkfx_param::spirv::{instructions, op};

use super::Stage;
use crate::error::{Fault, Place, Result};
use crate::text::rewrite::original_names;

/// In one variable. Drivers set this much aside for each pixel in flight.
const MAX_NUMBERS: u64 = 1 << 16;

/// Remembers its modules, because passes often share a stage.
#[derive(Default)]
pub struct Compiler(HashMap<String, Vec<u32>>);

impl Compiler {
    pub fn compile(&mut self, stage: Stage, glsl: &str) -> Result<Vec<u32>> {
        if let Some(known) = self.0.get(glsl) {
            return Ok(known.clone());
        }
        let kind = if stage == Stage::Vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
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
    // The numbers in each type, and the value of each constant.
    let mut counts: HashMap<u32, u64> = HashMap::new();
    for (opcode, words) in instructions(module) {
        let count = |id: &u32| counts.get(id).copied().unwrap_or(1);
        let mut size = None;
        match (opcode, &words[1..]) {
            (op::CAPABILITY, &[capability]) => check_capability(capability)?,
            (op::CONSTANT, &[_, id, value]) => _ = counts.insert(id, value.into()),
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[id, part, parts]) => {
                size = Some((id, count(&part) * u64::from(parts)));
            }
            (op::TYPE_ARRAY, &[id, element, length]) => {
                size = Some((id, count(&element) * count(&length)))
            }
            (op::TYPE_STRUCT, &[id, ref fields @ ..]) => {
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

/// Allows those that need no feature of the device.
fn check_capability(capability: u32) -> Result<()> {
    Place::NOWHERE.refuse(match capability {
        // Matrix, Shader, ImageQuery and DerivativeControl.
        0 | 1 | 50 | 51 => return Ok(()),
        2 => "`gl_PrimitiveID` and `gl_Layer`".into(),
        10 => "double precision".into(),
        25 => "`textureGatherOffsets`, or a gather's offset that is not constant".into(),
        32 | 33 => "clip and cull distances".into(),
        35 | 52 => "shading by sample".into(),
        other => format!("a feature that this shader uses (SPIR-V capability {other})"),
    })
}
