//! The `vkfx` command, run as a user runs it.

mod commands;
mod errors;
mod reference;
mod scene;
mod support;
