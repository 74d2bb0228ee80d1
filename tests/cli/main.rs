//! The `vkfx` command, run as a user runs it.

mod reference;
mod scene;
mod support;
