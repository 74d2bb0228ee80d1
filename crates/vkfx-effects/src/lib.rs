//! The built-in effects of vkfx, and the ways to choose effects while a program runs: by name in a
//! [`Chain`], from a preset, or from a user's [`EffectFile`].
//!
//! All of it is written on the public API of `vkfx-core`, so another crate can do whatever it does.

// The generated code refers to the engine's crate as `vkfx`.
extern crate vkfx_core as vkfx;

pub mod chain;
mod effect_file;
pub mod effects;
#[cfg(feature = "presets")]
pub mod preset;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::LazyLock;

use vkfx_assets::Assets;

pub use chain::{Chain, Stage};
pub use effect_file::EffectFile;
#[cfg(feature = "presets")]
pub use preset::Preset;

/// The loader that is used where a host gives none. It reads the file system, and with the `media`
/// feature it decodes pictures and SVG.
pub fn default_assets() -> &'static Assets {
    static ASSETS: LazyLock<Assets> = LazyLock::new(|| {
        cfg_select! {
            feature = "media" => Assets::new(vkfx_media::Files),
            _ => Assets::new(vkfx_assets::FileSystem),
        }
    });
    &ASSETS
}
