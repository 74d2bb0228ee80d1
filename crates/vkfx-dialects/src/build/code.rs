//! Assembles the GLSL text of one shader stage for glslang.

use std::collections::{BTreeMap, HashSet};

use vkfx_ir::UniformBlock;

use crate::error::Place;
use crate::text::rewrite::zero_variables;
use crate::text::token::{Token, spell};
use crate::text::unit::ENTRY;

/// A stage's GLSL, in the parts that grow separately.
#[derive(Default)]
pub struct Code {
    /// The declarations of the uniform block's members, keyed by byte offset.
    pub members: BTreeMap<usize, String>,
    pub resources: String,
    pub body: Vec<Token>,
    /// Statements that follow the entry point.
    pub ending: String,
    structs: HashSet<String>,
}

impl Code {
    pub fn push(&mut self, tokens: &[Token]) {
        self.body.extend(zero_variables(tokens, &mut self.structs));
    }

    pub fn finish(self) -> String {
        let standard = UniformBlock::STANDARD_MEMBERS;
        let members: String = self.members.into_values().collect();
        format!(
            "#version 450\n#extension GL_EXT_null_initializer : require\n{}\
             layout(binding = 0, std140) uniform vkfx_Block {{{standard}{members}}};\n{}{}\
             void main() {{ {ENTRY}(); {} }}\n",
            Place::NOWHERE.directive(),
            self.resources,
            spell(&self.body),
            self.ending
        )
    }
}
