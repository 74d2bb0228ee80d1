//! Chains saved as TOML, with the settings that their look depends on.

mod error;
mod migration;
mod read;
mod shell;
mod watcher;
mod write;

use std::path::Path;

use serde::{Deserialize, Serialize};
use vkfx_assets::{Assets, find_word};

pub use error::{PresetError, PresetProblem};
pub use shell::{quote, split_words};
pub use watcher::Watcher;

use vkfx_core::{Format, Precision, Settings, Space};
use vkfx_effects::default_assets;

use crate::Chain;

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),*]
    };
}

/// The name and the text of each preset inside the library.
const BUILT_IN: &[(&str, &str)] =
    built_in!["backdrop", "dream", "film", "flight", "scan", "spectrum", "sunbeams", "trails"];

/// The words for a preset's `space`.
pub const SPACES: [(&str, Space); 2] = [("linear", Space::Linear), ("gamma", Space::Gamma)];
/// The words for a preset's `precision`.
pub const PRECISIONS: [(&str, Precision); 2] =
    [("half", Precision::Half), ("full", Precision::Full)];

/// A chain, with the settings that its look depends on.
///
/// ```
/// let text = "version = 2\n[[stage]]\neffect = 'blur'\nsigma = 2";
/// let preset = vkfx_chain::Preset::parse(text, "soft.toml")?;
/// assert_eq!(preset.command_line(), "-e blur sigma=2px");
/// # Ok::<(), vkfx_chain::preset::PresetError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Preset {
    /// What it is for, in a sentence. May be empty.
    pub about: String,
    /// The effects.
    pub chain: Chain,
    /// The settings.
    pub look: Look,
}

/// A part of a chain, as a command line gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Link {
    /// A word after `-e`, for [`Chain::push_word`].
    Word(String),
    /// A preset's file or name, for [`Preset::open`].
    Preset(String),
}

/// The [`Settings`] that change how a picture looks. Each may be left unset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The working space. Linear if unset.
    pub space: Option<Space>,
    /// The precision of intermediate images. If unset, it is chosen to suit the input's format.
    pub precision: Option<Precision>,
    /// Whether 8-bit output is dithered. On if unset.
    pub dither: Option<bool>,
}

impl Look {
    /// Returns this look, with its unset fields taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            space: self.space.or(other.space),
            precision: self.precision.or(other.precision),
            dither: self.dither.or(other.dither),
        }
    }

    /// The settings at time 0, for an input whose file holds `stored` samples.
    pub fn settings(self, stored: Format) -> Settings {
        let deep = matches!(stored, Format::Rgba16 | Format::RgbaF32);
        let needed = if deep { Precision::Full } else { Precision::Half };
        let default = Settings::default();
        Settings {
            space: self.space.unwrap_or(default.space),
            precision: self.precision.unwrap_or(needed),
            dither: self.dither.unwrap_or(default.dither),
            ..default
        }
    }

    /// The format whose precision an output file should preserve, for an input whose file holds `stored`
    /// samples.
    pub fn samples_to_keep(self, stored: Format) -> Format {
        let full = self.precision == Some(Precision::Full);
        if full && stored != Format::Rgba16 { Format::RgbaF32 } else { stored }
    }
}

impl From<Settings> for Look {
    fn from(Settings { space, precision, dither, .. }: Settings) -> Self {
        Self { space: Some(space), precision: Some(precision), dither: Some(dither) }
    }
}

impl From<Chain> for Preset {
    fn from(chain: Chain) -> Self {
        Self { chain, ..Self::default() }
    }
}

impl Preset {
    /// The newest version of the format, and the one that is written.
    pub const VERSION: u32 = 2;

    /// The names of the built-in presets.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The built-in preset of this name.
    pub fn named(name: &str) -> Result<Self, PresetError> {
        Self::named_from(default_assets(), name)
    }

    fn named_from(assets: &Assets, name: &str) -> Result<Self, PresetError> {
        let index = find_word("preset", name, Self::names()).map_err(PresetError::UnknownName)?;
        Self::parse_from(assets, BUILT_IN[index].1, name)
    }

    /// A built-in preset if the word has no folder and no extension, and otherwise a file.
    pub fn open(name_or_file: impl AsRef<Path>) -> Result<Self, PresetError> {
        Self::open_from(default_assets(), name_or_file)
    }

    /// Like [`open`](Self::open), with a host's loader for the preset and for the files that it names.
    pub fn open_from(assets: &Assets, name_or_file: impl AsRef<Path>) -> Result<Self, PresetError> {
        let path = name_or_file.as_ref();
        let is_name = |word: &&str| !word.contains(|c| c == '.' || std::path::is_separator(c));
        path.to_str()
            .filter(is_name)
            .map_or_else(|| Self::load_from(assets, path), |name| Self::named_from(assets, name))
    }

    /// [Appends](Chain::append) another preset's chain, and takes from it the settings that are unset here.
    pub fn append(&mut self, other: Self) {
        self.chain.append(other.chain);
        self.look = self.look.or(other.look);
    }
}
