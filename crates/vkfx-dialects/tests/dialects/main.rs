//! From text to a program. What the programs draw is tested with the engine.

mod errors;
mod glsl;
mod homes;
mod limits;
mod parameters;
mod projects;
mod support;
