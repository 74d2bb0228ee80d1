//! The environment variables through which a player, or `vkfx run`, sets the layer up.

use std::env;
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::LazyLock;

use vkfx_core::Settings;

use crate::Key;
use crate::messages::say;

/// A preset's file or name. Without this or [`RECIPE`], the layer leaves the program alone.
pub const PRESET: &str = "VKFX_PRESET";
/// A [`Recipe`](crate::Recipe), which takes the place of [`PRESET`].
pub const RECIPE: &str = "VKFX_RECIPE";
/// Unless it is 0, each pass's time is reported.
pub const TIMINGS: &str = "VKFX_TIMINGS";
/// The [`Key`] that switches the chain on and off.
pub const TOGGLE_KEY: &str = "VKFX_TOGGLE_KEY";
/// The [`Key`] that saves screenshots.
pub const SCREENSHOT_KEY: &str = "VKFX_SCREENSHOT_KEY";
/// The folder for screenshots.
pub const SCREENSHOTS: &str = "VKFX_SCREENSHOTS";
/// [`Settings::white_nits`], for HDR swapchains.
pub const WHITE_NITS: &str = "VKFX_WHITE_NITS";
/// Unless it is 0, every swapchain is created in the program's own format.
pub const KEEP_FORMAT: &str = "VKFX_KEEP_FORMAT";

pub(crate) struct Options {
    /// The current folder when the program created its first instance.
    pub folder: PathBuf,
    pub timings: bool,
    pub toggle_key: Key,
    pub screenshot_key: Key,
    pub screenshots: PathBuf,
    pub white_nits: f32,
    pub keep_format: bool,
}

/// `None` if the program has not asked for the layer.
pub(crate) static OPTIONS: LazyLock<Option<Options>> = LazyLock::new(|| {
    given(RECIPE).or_else(|| given(PRESET))?;
    let folder = env::current_dir().unwrap_or_default();
    Some(Options {
        timings: is_on(TIMINGS),
        toggle_key: parsed(TOGGLE_KEY).unwrap_or(Key::HOME),
        screenshot_key: parsed(SCREENSHOT_KEY).unwrap_or(Key::END),
        screenshots: folder.join(env::var_os(SCREENSHOTS).unwrap_or_default()),
        white_nits: parsed(WHITE_NITS).unwrap_or(Settings::default().white_nits),
        keep_format: is_on(KEEP_FORMAT),
        folder,
    })
});

/// A variable's value, unless it is unset or empty.
pub(crate) fn given(name: &str) -> Option<String> {
    env::var_os(name).filter(|value| !value.is_empty()).map(|value| value.to_string_lossy().into())
}

fn is_on(name: &str) -> bool {
    given(name).is_some_and(|value| value.trim() != "0")
}

fn parsed<T: FromStr<Err: Display>>(name: &str) -> Option<T> {
    given(name)?.trim().parse().map_err(|why| say(format_args!("{name} is ignored: {why}"))).ok()
}
