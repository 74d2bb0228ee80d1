//! A lexer and preprocessor for GLSL, with limits on what reaches glslang. `vkfx-dialects` uses this module
//! too.

pub mod expression;
pub mod limits;
mod macros;
pub mod place;
pub mod preprocess;
pub mod token;
