//! The `vkfx` command, run as a user runs it.

mod animation;
mod batch;
mod branches;
mod commands;
mod dialects;
mod effect_files;
mod errors;
mod limits;
mod long_runs;
mod presets;
mod profile;
mod reference;
mod scene;
mod support;
#[cfg(target_os = "linux")]
mod view;
