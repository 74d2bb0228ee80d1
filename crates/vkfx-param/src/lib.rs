//! Parameter types, ranges and parsing for vkfx effects.
//!
//! The engine and its shader compiler both build on this crate, so that a default in a shader's
//! header and a value on the command line are read by the same code.

mod declaration;
mod kind;
mod length;
mod rounding;
mod text;
mod value;

pub use declaration::{Param, ValueError};
pub use kind::{Cycle, Kind};
pub use length::Length;
pub use value::{List, ParamType, Value};
pub use vkfx_assets::{Color, Reading, UnknownName};
