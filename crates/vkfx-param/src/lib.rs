//! Parameter types, ranges and parsing for vkfx effects.
//!
//! The engine and its shader compiler both build on this crate, so that a default in a shader's
//! header and a value on the command line are read by the same code.

// This and `spirv` are between vkfx's own crates.
#[doc(hidden)]
pub mod abi;
mod color;
pub mod compiled;
mod declaration;
mod encoding;
mod kind;
mod length;
mod names;
mod owned;
#[doc(hidden)]
pub mod spirv;
mod text;
mod value;

pub use color::{Color, decode_srgb, encode_srgb};
pub use declaration::{Param, ValueError};
pub use encoding::decode_text;
pub use kind::{Cycle, Kind, Reading};
pub use length::Length;
pub use names::{UnknownName, find_name, find_word};
pub use owned::OwnedParam;
pub use value::{List, ParamType, Value};
