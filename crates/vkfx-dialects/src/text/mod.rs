//! The front end that all dialects share: from text to a list of top-level declarations.
//! Statements and types are left to glslang.

pub mod expression;
pub mod item;
pub mod limits;
mod macros;
pub mod preprocess;
pub mod rewrite;
pub mod token;
pub mod types;
pub mod unit;
