//! From GLSL text to tokens that glslang can be trusted with. `vkfx-dialects` shares it.

pub mod expression;
pub mod limits;
mod macros;
pub mod place;
pub mod preprocess;
pub mod token;
pub mod types;
