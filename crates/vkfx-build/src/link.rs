//! Finds the words that the engine rewrites to choose a fused pass's steps.
//!
//! A fused kernel holds every step, and each of its slots is one call. Pointing that call at a
//! step changes one word of SPIR-V, and the driver then compiles only the steps that are used.
//! A `switch` on a specialization constant would have it inline every step into every slot first.

use vkfx_param::abi;

use crate::glsl::{SKIP, UNLINKED, slot_function};
use crate::shader::{Shader, steps};

const HEADER_WORDS: usize = 5;
const OP_NAME: u32 = 5;
const OP_FUNCTION_CALL: u32 = 57;
/// The callee follows the opcode, the result type and the result.
const CALLEE: usize = 3;

pub struct Slots {
    /// For each slot, the position of the word that names its callee.
    pub callees: Vec<usize>,
    /// The ID of each step's function.
    pub steps: Vec<u32>,
    /// The ID of the function that does nothing.
    pub skip: u32,
}

impl Slots {
    /// Reads an unoptimised module, which still has its functions and their names.
    /// A kernel that never calls `emit` has no slots, and gets none.
    pub fn find(spirv: &[u32], shaders: &[Shader]) -> Self {
        let unlinked = function(spirv, UNLINKED);
        let callees: Vec<usize> = instructions(spirv, OP_FUNCTION_CALL)
            .filter(|(_, words)| words[CALLEE] == unlinked)
            .map(|(position, _)| position + CALLEE)
            .collect();
        assert!(callees.is_empty() || callees.len() == abi::STEP_SLOTS);
        let steps = steps(shaders).map(|step| function(spirv, &slot_function(step)));
        Self { callees, steps: steps.collect(), skip: function(spirv, SKIP) }
    }
}

/// The position and the words of each instruction with this opcode.
fn instructions(spirv: &[u32], opcode: u32) -> impl Iterator<Item = (usize, &[u32])> {
    let mut position = HEADER_WORDS;
    std::iter::from_fn(move || {
        let start = position;
        position += (spirv.get(start)? >> 16) as usize;
        Some((start, &spirv[start..position]))
    })
    .filter(move |(_, words)| words[0] & 0xffff == opcode)
}

/// A function's ID, or 0, which is no ID. glslang follows a name with its signature in brackets.
fn function(spirv: &[u32], name: &str) -> u32 {
    let named = |words: &[u32]| {
        let text = words[2..].iter().flat_map(|word| word.to_le_bytes());
        text.take_while(|&byte| byte != b'(').eq(name.bytes())
    };
    instructions(spirv, OP_NAME).find(|(_, words)| named(words)).map_or(0, |(_, words)| words[1])
}
